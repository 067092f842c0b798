"""A tenant's usage, summed from the rows of its runs, deleted ones included. There is no counter to drift.

So that a busy month is not read again for each request, the sum of its earlier, ended runs is kept as a subtotal.
Triggers delete that if a run within it is added, changed or deleted, as when a cancelled run's last call is priced.
"""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.usage import Usage

# With more ended runs than this to read, admission extends the subtotal.
_MOST_RUNS_READ = 200
# A run is dated before it waits for the tenant's lock. One dated within the subtotal would delete it.
_SUBTOTAL_LAG = timedelta(seconds=10)

# A run that ended with no report and spent nothing is free.
_IS_COUNTED = "(status NOT IN ('failed', 'cancelled') OR cost_usd > 0)"
_RECENT = """
WITH recent AS NOT MATERIALIZED (
    SELECT status, cost_usd, created_at FROM runtime.runs WHERE tenant_id = :tenant_id AND created_at >= :until
    UNION ALL
    SELECT status, cost_usd, created_at FROM runtime.deleted_runs WHERE tenant_id = :tenant_id AND created_at >= :until
)"""
# A run in flight reserves what is left of its estimate.
_USAGE = text(f"""{_RECENT}
SELECT * FROM (
    SELECT count(*) AS runs_in_flight, coalesce(sum(greatest(estimate_usd - cost_usd, 0)), 0) AS reserved_usd
    FROM runtime.runs WHERE tenant_id = :tenant_id AND finished_at IS NULL
) in_flight, (
    SELECT count(*) AS paid_runs, coalesce(sum(cost_usd), 0) AS spent_usd FROM recent WHERE cost_usd > 0
) paid, (
    SELECT count(*) FILTER (WHERE {_IS_COUNTED}) AS runs, count(*) AS all_runs FROM recent WHERE :count_runs
) counted
""")
# It ends before the oldest run in flight, whose changes no trigger watches.
_EXTEND_SUBTOTAL = text(f"""{_RECENT}, bound AS (
    SELECT greatest(:until, least(:latest, min(created_at) FILTER (WHERE created_at >= :since))) AS until
    FROM runtime.runs WHERE tenant_id = :tenant_id AND finished_at IS NULL
)
INSERT INTO runtime.usage_subtotals (tenant_id, since, until, runs, spent_usd)
SELECT :tenant_id, :since, (SELECT until FROM bound),
    :runs + count(*) FILTER (WHERE {_IS_COUNTED}), :spent_usd + coalesce(sum(cost_usd), 0)
FROM recent WHERE created_at < (SELECT until FROM bound)
ON CONFLICT (tenant_id) DO UPDATE
SET since = excluded.since, until = excluded.until, runs = excluded.runs, spent_usd = excluded.spent_usd
""")
_SUBTOTAL = text("""
SELECT since, until, runs, spent_usd FROM runtime.usage_subtotals WHERE tenant_id = :tenant_id AND since = :since
""")
_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(:tenant_id, 0))")
# The triggers share this lock, so no subtotal is made while a change to one of its runs is uncommitted.
_TRY_LOCK_SUBTOTAL = text("SELECT pg_try_advisory_xact_lock(hashtext('usage_subtotals'), hashtext(:tenant_id))")


class _Subtotal(NamedTuple):
    """The usage of the runs that were created in a period, all of which have ended."""

    since: datetime
    until: datetime
    runs: int = 0
    spent_usd: Decimal = Decimal(0)


async def lock_tenant(connection: AsyncConnection, tenant_id: str) -> None:
    """Take the lock that serializes decisions on this tenant's usage, until the transaction ends."""
    await connection.execute(_LOCK, {"tenant_id": tenant_id})


async def usage_of(
    connection: AsyncConnection, tenant_id: str, now: datetime, *, count_runs: bool = True, save_subtotal: bool = False
) -> Usage:
    """Return usage in the UTC month of `now`. Without `count_runs`, free runs are not read and `runs` is 0.

    Only admission may `save_subtotal`, within a transaction.
    """
    month = now.astimezone(UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    earlier = await _subtotal(connection, tenant_id, month)
    values = {"tenant_id": tenant_id, "until": earlier.until, "count_runs": count_runs}
    recent = (await connection.execute(_USAGE, values)).one()
    if save_subtotal and max(recent.all_runs, recent.paid_runs) - recent.runs_in_flight > _MOST_RUNS_READ:
        await _extend_subtotal(connection, tenant_id, month, now - _SUBTOTAL_LAG)
    return Usage(
        month=f"{month:%Y-%m}",
        runs=earlier.runs + recent.runs if count_runs else 0,
        runs_in_flight=recent.runs_in_flight,
        spent_usd=earlier.spent_usd + recent.spent_usd,
        reserved_usd=recent.reserved_usd,
    )


async def _subtotal(connection: AsyncConnection, tenant_id: str, month: datetime) -> _Subtotal:
    # A statement of its own, so that the planner knows how few runs come after it.
    row = (await connection.execute(_SUBTOTAL, {"tenant_id": tenant_id, "since": month})).first()
    return _Subtotal(*row) if row else _Subtotal(month, month)


async def _extend_subtotal(connection: AsyncConnection, tenant_id: str, month: datetime, latest: datetime) -> None:
    if await connection.scalar(_TRY_LOCK_SUBTOTAL, {"tenant_id": tenant_id}):
        # Read again under the lock, as it may have been deleted since.
        earlier = await _subtotal(connection, tenant_id, month)
        await connection.execute(_EXTEND_SUBTOTAL, {"tenant_id": tenant_id, "latest": latest, **earlier._asdict()})
