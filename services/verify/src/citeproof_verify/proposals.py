"""Verifies the claims that a model or a rule proposed from findings."""

import asyncio
from collections.abc import Sequence
from functools import partial

from citeproof_contracts.evidence import Evidence, Quote, Source, Stance
from citeproof_contracts.stages import Gathered, Ledger, ProposedClaim
from citeproof_judgement.agreement import disagreement
from citeproof_judgement.judge.entailment import Grounding
from citeproof_judgement.verdicts import build_claim
from citeproof_models.judge import JudgeResult
from citeproof_runtime.stages.job import Job
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.ledger import as_evidence, build_ledger, unjudged_notes


async def verify_proposed(
    job: Job, dependencies: Dependencies, proposed: Sequence[ProposedClaim], gathered: Gathered, *, prefix: str = "c"
) -> Ledger:
    """Verify claims, numbering them `c1`, `c2`… by position. A claim that cites an unknown finding is dropped."""
    findings = {finding.ref: finding for finding in gathered.findings}
    entries = {
        f"{prefix}{number}": partial(
            _verify_claim,
            job,
            dependencies,
            f"{prefix}{number}",
            claim,
            [findings[r] for r in claim.finding_refs],
            gathered.sources,
        )
        for number, claim in enumerate(proposed, 1)
        if all(ref in findings for ref in claim.finding_refs)
    }
    return await build_ledger(job, entries, gathered.sources)


async def _verify_claim(
    job: Job,
    dependencies: Dependencies,
    ref: str,
    proposed: ProposedClaim,
    quotes: Sequence[Quote],
    sources: Sequence[Source],
) -> Ledger:
    evidence, results = await judge_support(job, dependencies, proposed.statement, quotes)
    unchecked = unjudged_notes(proposed.statement, results)
    claim = await asyncio.to_thread(
        build_claim,
        proposed.statement,
        evidence,
        sources,
        ref=ref,
        min_sources=job.input.origins_needed,
        today=job.run.created_at.date(),
        unjudged=bool(unchecked),
        question_ref=proposed.question_ref,
        figure=proposed.figure,
        ceiling=proposed.ceiling,
    )
    return Ledger(claims=(claim,), unchecked=unchecked)


async def judge_support(
    job: Job, dependencies: Dependencies, statement: str, quotes: Sequence[Quote]
) -> tuple[list[Evidence], list[JudgeResult]]:
    """Judge the quotes together, and return the supporting evidence and the judge's result.

    A source counts as independent support only if it supports the whole statement by itself.
    """
    if not quotes:
        return [], []
    joint_request = Grounding(statement, tuple(quotes))
    (result,) = await dependencies.judge.judge_all(job, [joint_request])
    joint_evidence = _supporting_evidence(joint_request, result)
    refs = dict.fromkeys(item.source_ref for item in joint_evidence)
    if len(refs) < 2:
        return joint_evidence, [result]
    requests_by_source = [
        Grounding(statement, tuple(quote for quote in quotes if quote.source_ref == ref)) for ref in refs
    ]
    results = await dependencies.judge.judge_all(job, requests_by_source)
    independent_evidence = [
        item for pair in zip(requests_by_source, results, strict=True) for item in _supporting_evidence(*pair)
    ]
    if independent_evidence:
        return independent_evidence, [result]
    # Check the quotes together. Checked alone, an irrelevant source would break no rule and outvote one that does.
    refused = await asyncio.to_thread(disagreement, statement, joint_evidence)
    return [] if refused else joint_evidence, [result]


def _supporting_evidence(request: Grounding, result: JudgeResult) -> list[Evidence]:
    label = result.label
    return as_evidence(request.read, label) if label and label.stance is Stance.SUPPORTS else []
