"""Verifies the measured signals and extracted claims of an `xray` run."""

import asyncio

from citeproof_contracts.collected import Collected
from citeproof_contracts.stages import Ledger
from citeproof_runtime.stages.job import Job
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.market import signal_claims, verify_extracted


async def verify(job: Job, dependencies: Dependencies) -> Ledger:
    collected, ledger = job.result(Collected), await verify_extracted(job, dependencies)
    measured = await asyncio.to_thread(signal_claims, job, collected)
    return ledger.replace(claims=(*measured, *ledger.claims), sources=(*collected.sources, *ledger.sources))
