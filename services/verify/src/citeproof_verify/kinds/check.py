"""Verifies a `check`, by judging each part of the claim against each relevant passage."""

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


async def verify(job: Job, dependencies: Tools) -> Ledger:
    plan, gathered = job.result(Plan), job.result(Gathered)
    findings: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in gathered.findings:
        findings[finding.question_ref].append(finding)
    entries = {
        part.ref: partial(_checked, job, dependencies, part, findings[part.ref], gathered) for part in plan.questions
    }
    ledger = await entered(job, entries, gathered.sources)
    return ledger.replace(unchecked=(*ledger.unchecked, *miscited(plan, gathered, ledger)))


async def _checked(
    job: Job, dependencies: Tools, part: Question, findings: Sequence[Finding], gathered: Gathered
) -> Ledger:
    """Judge one part of the claim and return a ledger with its verdict."""
    passages = await asyncio.to_thread(passages_on, part.text, findings, _PASSAGES[job.run.depth])
    results = await dependencies.judge.rulings(job, passages)
    unchecked = not_judged(part.text, results) if passages else await _unread(job, part.text)
    decide = partial(
        settle,
        part.text,
        sources=gathered.sources,
        ref=part.ref,
        min_sources=job.input.origins_needed,
        today=job.run.created_at.date(),
        unjudged=bool(unchecked) or part.ref in gathered.failed,
        question_ref=part.ref,
    )
    claim = await asyncio.to_thread(lambda: decide(_evidence(passages, results)))
    if side := _OTHER_SIDE.get(claim.verdict):
        claim = await asyncio.to_thread(lambda: decide(_evidence(passages, _looked_at_again(passages, results, side))))
    if not (claim.evidence or unchecked) and (quotes := await asyncio.to_thread(spread_over, part.text, passages)):
        # No single passage supports the whole claim, but several may together. They then count as one source.
        joint_evidence, results = await support(job, dependencies, part.text, quotes)
        unchecked = not_judged(part.text, results)
        claim = await asyncio.to_thread(decide, joint_evidence) if joint_evidence else claim
    return Ledger(claims=(claim,), unchecked=unchecked)


async def _unread(job: Job, statement: str) -> tuple[Unchecked, ...]:
    """Return a note if the local judge cannot read the claim's language, since finding nothing then says little."""
    if job.run.setup.provider is not Provider.LOCAL or await asyncio.to_thread(is_english, statement):
        return ()
    return (Unchecked(what=statement, reason=NOT_ENGLISH),)


def _looked_at_again(passages: Sequence[Passage], results: Sequence[Ruling], side: Stance) -> list[Ruling]:
    """Re-examine each result for `side`, the stance opposite to the verdict so far."""
    return [
        result._replace(label=result.label and passage.second_look(result.label, result.readings, side))
        for passage, result in zip(passages, results, strict=True)
    ]


def _evidence(passages: Sequence[Passage], results: Sequence[Ruling]) -> list[Evidence]:
    return [
        item
        for passage, (label, scores, _) in zip(passages, results, strict=True)
        if label and label.stance is not Stance.NEUTRAL
        for item in labelled(passage.telling(label.stance, scores), label)
    ]
