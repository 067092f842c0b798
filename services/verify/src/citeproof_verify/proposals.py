"""Verifies the claims that a model or a rule proposed from findings."""

from collections.abc import Sequence
from functools import partial

from citeproof_contracts.evidence import Quote, Source
from citeproof_contracts.stages import Gathered, Ledger, ProposedClaim
from citeproof_judgement import decision
from citeproof_runtime.stages.job import Job
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.ledger import build_ledger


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
    case = decision.Case(
        proposed.statement,
        ref=ref,
        sources=sources,
        min_sources=job.input.origins_needed,
        today=job.run.created_at.date(),
        question_ref=proposed.question_ref,
        figure=proposed.figure,
        ceiling=proposed.ceiling,
    )
    claim, unchecked = await decision.ground(case, quotes, partial(dependencies.judge.label_pairs, job))
    return Ledger(claims=(claim,), unchecked=unchecked)
