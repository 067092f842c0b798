"""Plans and their limits, with per-tenant overrides."""

from pydantic import Field
from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.tables import plans
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import Depth
from citeproof_contracts.values import Money, Value
from citeproof_runtime.database import Database
from citeproof_runtime.tables import tenants

_TENANT_LIMITS = (
    select(plans.c.limits.concat(tenants.c.limits))
    .join_from(tenants, plans, plans.c.name == tenants.c.plan)
    .where(tenants.c.id == bindparam("tenant_id"))
)


class Limits(Value):
    """A tenant's limits. None means no limit."""

    kinds: tuple[str, ...] | None = None
    depths: tuple[Depth, ...] = tuple(Depth)
    runs_in_flight: int = Field(ge=0)
    monthly_runs: int | None = Field(ge=0)
    monthly_usd: Money = Field(ge=0)
    requests_per_minute: int | None = Field(ge=1)
    storage_mb: int | None = Field(default=None, ge=0)
    report_days: int | None = Field(default=None, ge=1, le=36_500, description="How long a finished run is kept.")


async def load_plans(database: Database) -> dict[str, Limits]:
    rows = await database.rows(select(plans).order_by(plans.c.name))
    return {plan.name: Limits.model_validate(plan.limits) for plan in rows}


async def retention_periods(database: Database) -> list[tuple[str, int]]:
    """Return each tenant that has a retention period for its runs, with that period in days."""
    days = plans.c.limits.concat(tenants.c.limits)["report_days"].as_integer()
    query = select(tenants.c.id, days.label("days")).join_from(tenants, plans, plans.c.name == tenants.c.plan)
    return [(tenant.id, tenant.days) for tenant in await database.rows(query.where(days.is_not(None)))]


def limits_from(plan: Limits, overrides: dict[str, object]) -> Limits:
    return Limits.model_validate({**dict(plan), **overrides})


async def limits_of(connection: AsyncConnection, tenant_id: str) -> Limits:
    if limits := await connection.scalar(_TENANT_LIMITS, {"tenant_id": tenant_id}):
        return Limits.model_validate(limits)
    raise CiteproofError(Code.FORBIDDEN, "there is no such tenant")
