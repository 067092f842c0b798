"""Verifies the claims that a model or a rule proposed from findings."""

import asyncio
from collections.abc import Sequence
from functools import partial

from citeproof_contracts.evidence import Evidence, Quote, Source
from citeproof_contracts.stages import Gathered, Ledger, ProposedClaim
from citeproof_judgement.judge.support import supporting_evidence
from citeproof_judgement.verdicts import build_claim
from citeproof_models.judge import JudgeResult
from citeproof_runtime.stages.job import Job
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.ledger import build_ledger, unjudged_notes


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
    """Return the quotes that support the statement, as evidence, and the judge's result."""
    return await supporting_evidence(partial(dependencies.judge.judge_all, job), statement, quotes)
