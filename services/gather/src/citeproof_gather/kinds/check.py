"""`check`: splits each sentence into claims, and searches for each claim and for its opposite."""

import asyncio
from functools import partial
from itertools import chain

from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Gathered, Plan, Question
from citeproof_gather.claim_splitter import split_claim
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.findings import RetrievalOptions
from citeproof_gather.research import research
from citeproof_gather.web.audit import CitedSentence, citation_problems, cited_sentences
from citeproof_judgement.judge.drafts import assertions_in
from citeproof_judgement.judge.opposites import opposite_of
from citeproof_judgement.judge.parts import parts_of, standalone
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job

_RETRIEVAL = RetrievalOptions(sections=6, findings=18, per_document=4)
_NOTHING_TO_CHECK = Unchecked(what="the draft", reason="it has no factual sentence", fault=False)
_SPLIT_CONCURRENCY = 8


async def plan(job: Job, dependencies: Dependencies) -> Plan:
    request = job.input_as(CheckInput)
    if request.claim:
        whole = Plan(questions=(Question(ref="", text=request.claim),))
    else:
        whole = await asyncio.to_thread(_sentences_of, request.draft or "", cited=request.cited)
    parts = await gather_limited(
        (partial(_parts, job, dependencies, sentence) for sentence in whole.questions), _SPLIT_CONCURRENCY
    )
    return whole.replace(questions=tuple(chain.from_iterable(parts)))


async def gather(job: Job, dependencies: Dependencies) -> Gathered:
    return await research(job, dependencies, job.result(Plan).questions, _RETRIEVAL)


def _sentences_of(draft: str, *, cited: bool) -> Plan:
    audited = cited_sentences(draft) if cited else []
    sentences = audited if cited else [CitedSentence(text, start, end) for start, end, text in assertions_in(draft)]
    statements = standalone([sentence.text for sentence in sentences])
    questions = tuple(
        Question(ref=f"s{number}", text=statement, urls=each.urls if cited else None, start=each.start, end=each.end)
        for number, (each, statement) in enumerate(zip(sentences, statements, strict=True), 1)
    )
    return Plan(questions=questions, unchecked=tuple(citation_problems(audited)) if questions else (_NOTHING_TO_CHECK,))


async def _parts(job: Job, dependencies: Dependencies, sentence: Question) -> list[Question]:
    by_rule = await asyncio.to_thread(parts_of, sentence.text)
    return [
        sentence.replace(ref=f"{sentence.ref}c{number}", text=part, queries=(opposite_of(part),))
        for number, part in enumerate(await split_claim(job, dependencies.gateway, sentence.text, by_rule), 1)
    ]
