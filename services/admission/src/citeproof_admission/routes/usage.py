"""The route that reports a tenant's usage."""

from fastapi import APIRouter

from citeproof_admission import plans
from citeproof_contracts.usage import Allowance
from citeproof_runtime import usage
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.resources import Resources
from citeproof_runtime.storage_quota import MEGABYTE, stored_bytes


def routes(resources: Resources) -> APIRouter:
    router = APIRouter(prefix="/v1/usage", tags=["usage"])

    @router.get("")
    async def read_usage(caller: Caller) -> Allowance:
        """Return the tenant's usage and limits for the current UTC month."""
        async with resources.database.transaction() as connection:
            limits = await plans.limits_of(connection, caller.tenant_id)
            used = await usage.usage_of(connection, caller.tenant_id, resources.clock())
            stored = await stored_bytes(connection, caller.tenant_id)
        return Allowance(
            **dict(used),
            max_runs=limits.monthly_runs,
            max_runs_in_flight=limits.runs_in_flight,
            max_usd=limits.monthly_usd,
            stored_bytes=stored,
            max_stored_bytes=limits.storage_mb and limits.storage_mb * MEGABYTE,
            report_days=limits.report_days,
        )

    return router
