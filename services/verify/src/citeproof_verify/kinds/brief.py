"""Verifies a `brief`. Each finding becomes a quoted claim, and a computed answer a claim with its derivation."""

import asyncio

from citeproof_contracts.stages import Gathered, Ledger
from citeproof_judgement.answers.claims import BriefClaims
from citeproof_judgement.answers.selection import has_answer
from citeproof_runtime.stages.job import Job
from citeproof_verify.dependencies import Dependencies


async def verify(job: Job, dependencies: Dependencies) -> Ledger:
    gathered = job.result(Gathered)
    if not has_answer(gathered.findings):
        return Ledger()
    builder = BriefClaims(gathered, job.input.origins_needed, job.run.created_at.date())
    claims = await asyncio.to_thread(tuple, map(builder.quoted, gathered.findings))
    derived = await asyncio.to_thread(builder.derived)
    return Ledger(claims=(*claims, derived) if derived else claims, sources=gathered.sources)
