"""`check`: each part of each sentence is researched by itself, and so is its opposite."""

import asyncio

from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Gathered, Plan, Question
from citeproof_gather.findings import Wanted
from citeproof_gather.research import research
from citeproof_gather.tools import Tools
from citeproof_judgement.judging.drafts import assertions_in
from citeproof_judgement.judging.opposites import opposite_of
from citeproof_judgement.judging.parts import parts_of, standalone
from citeproof_runtime.stages.job import Job

_WANTED = Wanted(sections=6, findings=18, per_document=4)
_NOTHING_TO_CHECK = Unchecked(what="the draft", reason="it has no factual sentence", fault=False)


async def plan(job: Job, tools: Tools) -> Plan:
    request = job.input_as(CheckInput)
    if request.claim:
        return Plan(questions=tuple(await asyncio.to_thread(_questions, "c", request.claim)))
    return await asyncio.to_thread(_draft_plan, request.draft or "")


async def gather(job: Job, tools: Tools) -> Gathered:
    return await research(job, tools, job.result(Plan).questions, _WANTED)


def _draft_plan(draft: str) -> Plan:
    assertions = list(assertions_in(draft))
    statements = standalone([assertion.text for assertion in assertions])
    questions = tuple(
        question.replace(start=assertion.start, end=assertion.end)
        for number, (assertion, statement) in enumerate(zip(assertions, statements, strict=True), 1)
        for question in _questions(f"s{number}c", statement)
    )
    return Plan(questions=questions, unchecked=() if questions else (_NOTHING_TO_CHECK,))


def _questions(prefix: str, statement: str) -> list[Question]:
    return [
        Question(ref=f"{prefix}{number}", text=part, queries=(opposite_of(part),))
        for number, part in enumerate(parts_of(statement), 1)
    ]
