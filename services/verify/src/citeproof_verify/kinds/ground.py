"""Verifies a `ground` run, by treating the sentence as a claim that a model proposed."""

from citeproof_contracts.stages import Gathered, Ledger
from citeproof_runtime.stages.job import Job
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.proposals import verify_proposed


async def verify(job: Job, dependencies: Dependencies) -> Ledger:
    gathered = job.result(Gathered)
    return await verify_proposed(job, dependencies, gathered.proposed, gathered)
