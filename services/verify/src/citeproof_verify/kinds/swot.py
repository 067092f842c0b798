"""Verifies a `swot` run without a judge.

Signals become claims, and the claims of earlier reports are decided again under today's rules and date.
"""

import asyncio

from citeproof_contracts.collected import Collected
from citeproof_contracts.stages import Ledger
from citeproof_judgement.flags import flag_contested
from citeproof_judgement.verdicts import build_claim
from citeproof_runtime.stages.job import Job
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.market import signal_claims


async def verify(job: Job, dependencies: Dependencies) -> Ledger:
    return await asyncio.to_thread(_ledger, job, job.result(Collected))


def _ledger(job: Job, collected: Collected) -> Ledger:
    earlier = [
        build_claim(
            claim.statement,
            claim.evidence,
            collected.sources,
            ref=claim.ref,
            min_sources=claim.min_sources,
            today=job.run.created_at.date(),
            question_ref=claim.question_ref,
            figure=claim.figure,
            ceiling=claim.confidence,
        )
        for claim in collected.earlier
    ]
    return Ledger(claims=(*signal_claims(job, collected), *flag_contested(earlier)), sources=collected.sources)
