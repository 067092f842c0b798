"""`xray`: the measured signals, and the extracted claims."""

import asyncio

from citeproof_contracts.collected import Collected
from citeproof_contracts.stages import Ledger
from citeproof_runtime.stages.job import Job
from citeproof_verify.market import signal_claims, verify_extracted
from citeproof_verify.tools import Tools


async def verify(job: Job, tools: Tools) -> Ledger:
    collected, ledger = job.result(Collected), await verify_extracted(job, tools)
    measured = await asyncio.to_thread(signal_claims, job, collected)
    return ledger.replace(claims=(*measured, *ledger.claims), sources=(*collected.sources, *ledger.sources))
