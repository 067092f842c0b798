"""Plans and their limits, with per-tenant overrides."""

from decimal import Decimal

from pydantic import Field
from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import Depth
from citeproof_contracts.values import Money, Value
from citeproof_runtime.tables.tenants import tenants

_TENANT = select(tenants.c.plan, tenants.c.limits).where(tenants.c.id == bindparam("tenant_id"))


class Limits(Value):
    """A tenant's limits. None means no limit."""

    kinds: tuple[str, ...] | None = None
    depths: tuple[Depth, ...] = tuple(Depth)
    runs_in_flight: int = Field(ge=0)
    monthly_runs: int | None = Field(ge=0)
    monthly_usd: Money = Field(ge=0)
    requests_per_minute: int | None = Field(ge=1)


PLANS = {
    "basic": Limits(
        kinds=("check", "brief", "ground"),
        depths=(Depth.QUICK, Depth.STANDARD),
        runs_in_flight=1,
        monthly_runs=100,
        monthly_usd=Decimal(5),
        requests_per_minute=120,
    ),
    "standard": Limits(runs_in_flight=3, monthly_runs=1_000, monthly_usd=Decimal(50), requests_per_minute=600),
    "scale": Limits(runs_in_flight=20, monthly_runs=100_000, monthly_usd=Decimal(1_000), requests_per_minute=6_000),
    "local": Limits(runs_in_flight=64, monthly_runs=None, monthly_usd=Decimal(25), requests_per_minute=None),
}


def limits_from(plan: str, overrides: dict[str, object]) -> Limits:
    return Limits.model_validate({**dict(PLANS[plan]), **overrides}) if overrides else PLANS[plan]


async def limits_of(connection: AsyncConnection, tenant_id: str) -> Limits:
    if tenant := (await connection.execute(_TENANT, {"tenant_id": tenant_id})).first():
        return limits_from(*tenant)
    raise CiteproofError(Code.FORBIDDEN, "there is no such tenant")
