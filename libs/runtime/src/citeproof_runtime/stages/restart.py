"""Sends a run back to an earlier stage, so that newer rules judge it again."""

from sqlalchemy import func, update

from citeproof_contracts.events import StageQueued
from citeproof_contracts.runs import Stage
from citeproof_runtime.messaging.outbox import Outbox
from citeproof_runtime.stages.job import Job
from citeproof_runtime.tables import runs, steps


class OutdatedResultError(Exception):
    """Raised by a stage that cannot accept what an earlier stage made with older rules."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage


async def restart(outbox: Outbox, job: Job, stage: Stage, rules_version: int) -> bool:
    """Drop the results from `stage` on, and queue it for a replica with these rules. Return False if the lease is lost.

    Paid calls are journalled, so those that stay the same are not paid for again.
    """
    run = job.run
    still_leased = (runs.c.id == run.id, runs.c.lease == job.lease, runs.c.finished_at.is_(None))
    rewinding = update(runs).where(*still_leased).returning(runs.c.id)
    state = {"stage": stage, "rules_version": rules_version, "leased_until": None, "attempts": 0}
    async with outbox.transaction() as transaction:
        if not (await transaction.execute(rewinding.values(**state, queued_at=func.now()))).first():
            return False
        outdated = (steps.c.run_id == run.id, steps.c.stage.in_(run.stages[run.stages.index(stage) :]))
        await transaction.execute(update(steps).where(*outdated).values(result=None))
        transaction.emit(run.tenant_id, StageQueued(run_id=run.id, stage=stage), run.correlation_id)
    return True
