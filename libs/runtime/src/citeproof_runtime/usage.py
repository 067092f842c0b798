"""A tenant's usage, summed from the rows of its runs, deleted ones included. There is no counter to drift."""

from datetime import UTC, datetime

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.usage import Usage

# A run in flight reserves what is left of its estimate. A run that ended with no report and spent nothing is free.
_USAGE = text("""
WITH this_month AS NOT MATERIALIZED (
    SELECT status, cost_usd FROM runtime.runs WHERE tenant_id = :tenant_id AND created_at >= :month
    UNION ALL
    SELECT status, cost_usd FROM runtime.deleted_runs WHERE tenant_id = :tenant_id AND created_at >= :month
)
SELECT * FROM (
    SELECT count(*) AS runs_in_flight, coalesce(sum(greatest(estimate_usd - cost_usd, 0)), 0) AS reserved_usd
    FROM runtime.runs WHERE tenant_id = :tenant_id AND finished_at IS NULL
) in_flight, (
    SELECT coalesce(sum(cost_usd), 0) AS spent_usd FROM this_month WHERE cost_usd > 0
) paid, (
    SELECT count(*) AS runs FROM this_month
    WHERE :count_runs AND (status NOT IN ('failed', 'cancelled') OR cost_usd > 0)
) counted
""")
_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(:tenant_id, 0))")


async def lock_tenant(connection: AsyncConnection, tenant_id: str) -> None:
    """Take the lock that serializes decisions on this tenant's usage, until the transaction ends."""
    await connection.execute(_LOCK, {"tenant_id": tenant_id})


async def usage_of(connection: AsyncConnection, tenant_id: str, now: datetime, *, count_runs: bool = True) -> Usage:
    """Return usage in the UTC month of `now`. `count_runs` reads every run, so turn it off if there is no quota."""
    month = now.astimezone(UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    found = await connection.execute(_USAGE, {"tenant_id": tenant_id, "month": month, "count_runs": count_runs})
    return Usage(month=f"{month:%Y-%m}", **found.one()._asdict())
