"""Periodic clean-up: fail stuck runs, and purge old stage results."""

from datetime import timedelta

from sqlalchemy import func, select, update

from citeproof_runtime.resources import Resources
from citeproof_runtime.stages import termination
from citeproof_runtime.tables import runs, steps

HEARTBEAT_TIMEOUT = timedelta(minutes=30)
QUEUE_TIMEOUT = timedelta(hours=6)
STAGE_RESULT_RETENTION = timedelta(days=30)


async def fail_stuck(resources: Resources) -> None:
    """Fail the runs whose worker holds on to them without progress, and those that no worker takes.

    A run between two stages, or whose worker has died, is only waiting.
    """
    now = resources.clock()
    stalled = (runs.c.leased_until > func.now(), runs.c.heartbeat_at < now - HEARTBEAT_TIMEOUT)
    await termination.fail(resources.outbox, "run_stalled", "no worker reported progress for 30 minutes", *stalled)
    waiting = runs.c.heartbeat_at < now - QUEUE_TIMEOUT
    await termination.fail(resources.outbox, "never_started", "no worker took the run within 6 hours", waiting)


async def purge_stage_results(resources: Resources) -> None:
    """Clear the stage results of old runs, as they hold quotes that the report does not show."""
    old = select(runs.c.id).where(runs.c.finished_at < resources.clock() - STAGE_RESULT_RETENTION)
    await resources.database.rows(
        update(steps).where(steps.c.result.is_not(None), steps.c.run_id.in_(old)).values(result=None)
    )
