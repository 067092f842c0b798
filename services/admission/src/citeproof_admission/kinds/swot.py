"""`swot`: its paid work, and the exports, reports and decisions that it reads."""

from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.work import Work
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_contracts.runs import Depth
from citeproof_runtime.principal import Principal
from citeproof_views import market_queries

_ITEMS = 16


def work(request: SwotInput, depth: Depth) -> Work:
    return Work(statements=_ITEMS, writings=1)


async def contents(connection: AsyncConnection, caller: Principal, request: SwotInput) -> object:
    tenant_id = caller.tenant_id
    exports = await market_queries.exports_of(connection, tenant_id, request.exports)
    reports = await market_queries.earlier_reports(connection, tenant_id, caller.hidden, request.reports)
    if len(reports) < len(set(request.reports or ())):
        raise CiteproofError(Code.NOT_FOUND, "input.reports: there is no such report")
    if not (exports or reports or request.signals):
        raise CiteproofError(
            Code.INVALID_INPUT,
            "there is nothing to read. Give an export with `--orders`, `--products`, `--inventory` or `--reviews`, "
            "push `signals`, or first run `citeproof industry` or `citeproof xray`.",
        )
    decided = await market_queries.decisions_of(connection, tenant_id)
    export_ids = [export.export_id for export in exports.values()]
    # The run chooses its reports later, from those that its user sees. So only users who see the same may share it.
    return export_ids, reports, [each.model_dump() for each in decided], sorted(caller.hidden)
