"""The budget and call limits that decide whether a run may make another paid call."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import select

from citeproof_contracts.runs import Stage
from citeproof_models.call_limits import CALL_LIMITS
from citeproof_models.calls import Call, LimitError, OutOfMoneyError
from citeproof_models.journal import RunSpend
from citeproof_models.model_settings import Task
from citeproof_runtime.database import Database
from citeproof_runtime.failures import SupersededError
from citeproof_runtime.stages.job import Job
from citeproof_runtime.usage import usage_of
from citeproof_views.admission import tenant_limits


class PhaseLimits(NamedTuple):
    """The limits in one phase of a run.

    `max_spend` and `reserve` (kept for later phases) are multiples of the run's estimate. `calls` is a share of its
    allowance of calls.
    """

    max_spend: Decimal
    reserve: Decimal
    calls: float


GATHERING = PhaseLimits(max_spend=Decimal("1.5"), reserve=Decimal("0.25"), calls=0.5)
JUDGING = PhaseLimits(max_spend=Decimal("1.75"), reserve=Decimal("0.125"), calls=0.9)
WRITING = PhaseLimits(max_spend=Decimal("1.875"), reserve=Decimal("0.0625"), calls=0.95)
GUARDING = PhaseLimits(max_spend=Decimal(2), reserve=Decimal(0), calls=1)
_LATER_STAGES = {Stage.VERIFY: JUDGING, Stage.SYNTHESIZE: GUARDING}


def _phase(job: Job, call: Call) -> PhaseLimits:
    # The writer leaves some room for the guard, which must judge what it wrote.
    return WRITING if call.purpose == Task.WRITE else _LATER_STAGES.get(job.stage, GATHERING)


async def remaining_budget(database: Database, job: Job, spend: RunSpend, now: datetime) -> Decimal:
    """Return what the tenant's monthly cap leaves for the rest of this run, including the run's own reservation."""
    async with database.transaction() as connection:
        cap: Decimal | None = await connection.scalar(
            select(tenant_limits.c.monthly_usd).where(tenant_limits.c.tenant_id == job.run.tenant_id)
        )
        if cap is None:
            # The tenant has been erased, and its runs with it.
            raise SupersededError
        usage = await usage_of(connection, job.run.tenant_id, now, count_runs=False)
    return cap - usage.spent_usd - usage.reserved_usd + max(job.run.estimate_usd - spend.cost_usd, Decimal(0))


def exceeded_limit(job: Job, call: Call, spend: RunSpend, room: Decimal) -> LimitError | None:
    """Return the error for the limit that the call would exceed, or None.

    The messages contain no figures, because a report may only show figures from the request and the sources.
    """
    phase, allowance, estimate = _phase(job, call), CALL_LIMITS[job.run.depth], job.run.estimate_usd
    if spend.out_of_money:
        return OutOfMoneyError()
    if spend.calls >= allowance.calls * phase.calls:
        return LimitError("the run has made all the paid calls that its depth allows")
    if call.searches and spend.searches + call.searches > allowance.searches:
        return LimitError("the run has made all the paid searches that its depth allows")
    if not call.estimate_usd:
        return None
    if call.estimate_usd > room - phase.reserve * estimate:
        return LimitError("the monthly budget has no room left")
    if spend.cost_usd + call.estimate_usd > phase.max_spend * estimate:
        return LimitError("the run has reached its budget")
    return None
