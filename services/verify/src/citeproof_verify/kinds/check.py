"""`check`: each part of the claim against each passage that bears on it."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from citeproof_contracts.claims import Verdict
from citeproof_contracts.evidence import Evidence, Finding, Stance
from citeproof_contracts.report import Unchecked
from citeproof_contracts.runs import Depth, Provider
from citeproof_contracts.stages import Gathered, Ledger, Plan, Question
from citeproof_judgement.answering.language import is_english
from citeproof_judgement.judging.stances import Passage, passages_on, spread_over
from citeproof_judgement.verdicts import settle
from citeproof_models.judge import NOT_ENGLISH, Ruling
from citeproof_runtime.stages.job import Job
from citeproof_verify.citations import miscited
from citeproof_verify.ledger import entered, labelled, not_judged
from citeproof_verify.proposals import support
from citeproof_verify.tools import Tools

_PASSAGES = {Depth.QUICK: 3, Depth.STANDARD: 5, Depth.DEEP: 12}
_OTHER_SIDE = {Verdict.SUPPORTED: Stance.CONTRADICTS, Verdict.CONTRADICTED: Stance.SUPPORTS}


async def verify(job: Job, tools: Tools) -> Ledger:
    plan, gathered = job.result(Plan), job.result(Gathered)
    findings: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in gathered.findings:
        findings[finding.question_ref].append(finding)
    entries = {part.ref: partial(_checked, job, tools, part, findings[part.ref], gathered) for part in plan.questions}
    ledger = await entered(job, entries, gathered.sources)
    return ledger.replace(unchecked=(*ledger.unchecked, *miscited(plan, gathered, ledger)))


async def _checked(job: Job, tools: Tools, part: Question, findings: Sequence[Finding], gathered: Gathered) -> Ledger:
    passages = await asyncio.to_thread(passages_on, part.text, findings, _PASSAGES[job.run.depth])
    rulings = await tools.judge.rulings(job, passages)
    unchecked = not_judged(part.text, rulings) if passages else await _unread(job, part.text)
    settled = partial(
        settle,
        part.text,
        sources=gathered.sources,
        ref=part.ref,
        min_sources=job.input.origins_needed,
        today=job.run.created_at.date(),
        unjudged=bool(unchecked) or part.ref in gathered.failed,
        question_ref=part.ref,
    )
    claim = await asyncio.to_thread(lambda: settled(_evidence(passages, rulings)))
    if side := _OTHER_SIDE.get(claim.verdict):
        claim = await asyncio.to_thread(lambda: settled(_evidence(passages, _looked_at_again(passages, rulings, side))))
    if not (claim.evidence or unchecked) and (quotes := await asyncio.to_thread(spread_over, part.text, passages)):
        # No passage says it all, but several may between them. They then count as one witness.
        jointly, rulings = await support(job, tools, part.text, quotes)
        unchecked = not_judged(part.text, rulings)
        claim = await asyncio.to_thread(settled, jointly) if jointly else claim
    return Ledger(claims=(claim,), unchecked=unchecked)


async def _unread(job: Job, statement: str) -> tuple[Unchecked, ...]:
    """That nothing was found says little of a claim which the judge could not have read."""
    if job.run.setup.provider is not Provider.LOCAL or await asyncio.to_thread(is_english, statement):
        return ()
    return (Unchecked(what=statement, reason=NOT_ENGLISH),)


def _looked_at_again(passages: Sequence[Passage], rulings: Sequence[Ruling], side: Stance) -> list[Ruling]:
    return [
        ruling._replace(label=ruling.label and passage.second_look(ruling.label, ruling.readings, side))
        for passage, ruling in zip(passages, rulings, strict=True)
    ]


def _evidence(passages: Sequence[Passage], rulings: Sequence[Ruling]) -> list[Evidence]:
    return [
        item
        for passage, (label, readings, _) in zip(passages, rulings, strict=True)
        if label and label.stance is not Stance.NEUTRAL
        for item in labelled(passage.telling(label.stance, readings), label)
    ]
