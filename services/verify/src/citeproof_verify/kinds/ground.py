"""`ground`: the sentence is a proposed claim like any that a model writes."""

from citeproof_contracts.stages import Gathered, Ledger
from citeproof_runtime.stages.job import Job
from citeproof_verify.proposals import verify_proposed
from citeproof_verify.tools import Tools


async def verify(job: Job, tools: Tools) -> Ledger:
    gathered = job.result(Gathered)
    return await verify_proposed(job, tools, gathered.proposed, gathered)
