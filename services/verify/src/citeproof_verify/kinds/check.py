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
from citeproof_judgement.judge.stances import FindingGroup, passages_on, spread_over
from citeproof_judgement.verdicts import build_claim
from citeproof_models.judge import NOT_ENGLISH, JudgeResult
from citeproof_runtime.stages.job import Job
from citeproof_text.language import is_english
from citeproof_verify.citations import miscitation_notes
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.ledger import as_evidence, build_ledger, unjudged_notes
from citeproof_verify.proposals import judge_support

_PASSAGES_BY_DEPTH = {Depth.QUICK: 3, Depth.STANDARD: 5, Depth.DEEP: 12}
_OTHER_SIDE = {Verdict.SUPPORTED: Stance.CONTRADICTS, Verdict.CONTRADICTED: Stance.SUPPORTS}


async def verify(job: Job, dependencies: Dependencies) -> Ledger:
    plan, gathered = job.result(Plan), job.result(Gathered)
    findings: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in gathered.findings:
        findings[finding.question_ref].append(finding)
    entries = {
        part.ref: partial(_check_part, job, dependencies, part, findings[part.ref], gathered) for part in plan.questions
    }
    ledger = await build_ledger(job, entries, gathered.sources)
    return ledger.replace(unchecked=(*ledger.unchecked, *miscitation_notes(plan, gathered, ledger)))


async def _check_part(
    job: Job, dependencies: Dependencies, part: Question, findings: Sequence[Finding], gathered: Gathered
) -> Ledger:
    """Judge one part of the claim and return a ledger with its verdict."""
    passages = await asyncio.to_thread(passages_on, part.text, findings, _PASSAGES_BY_DEPTH[job.run.depth])
    results = await dependencies.judge.judge_all(job, passages)
    unchecked = unjudged_notes(part.text, results) if passages else await _language_note(job, part.text)
    decide = partial(
        build_claim,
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
        claim = await asyncio.to_thread(
            lambda: decide(_evidence(passages, _recheck_other_side(passages, results, side)))
        )
    if not (claim.evidence or unchecked) and (quotes := await asyncio.to_thread(spread_over, part.text, passages)):
        # No single passage supports the whole claim, but several may together. They then count as one source.
        joint_evidence, results = await judge_support(job, dependencies, part.text, quotes)
        unchecked = unjudged_notes(part.text, results)
        claim = await asyncio.to_thread(decide, joint_evidence) if joint_evidence else claim
    return Ledger(claims=(claim,), unchecked=unchecked)


async def _language_note(job: Job, statement: str) -> tuple[Unchecked, ...]:
    """Return a note if the local judge cannot read the claim's language, since finding nothing then says little."""
    if job.run.setup.provider is not Provider.LOCAL or await asyncio.to_thread(is_english, statement):
        return ()
    return (Unchecked(what=statement, reason=NOT_ENGLISH),)


def _recheck_other_side(
    passages: Sequence[FindingGroup], results: Sequence[JudgeResult], side: Stance
) -> list[JudgeResult]:
    """Re-examine each result for `side`, the stance opposite to the verdict so far."""
    return [
        result._replace(label=result.label and passage.second_look(result.label, result.readings, side))
        for passage, result in zip(passages, results, strict=True)
    ]


def _evidence(passages: Sequence[FindingGroup], results: Sequence[JudgeResult]) -> list[Evidence]:
    return [
        item
        for passage, (label, scores, _) in zip(passages, results, strict=True)
        if label and label.stance is not Stance.NEUTRAL
        for item in as_evidence(passage.best_quotes(label.stance, scores), label)
    ]
