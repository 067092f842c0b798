"""Read a SWOT's items as they stand today. The report itself never changes."""

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.items import Item
from citeproof_contracts.report import Report
from citeproof_market.swot.decisions import with_current_state
from citeproof_views import market_queries
from citeproof_views.publish import reports


async def lock_decisions(connection: AsyncConnection, tenant_id: str) -> None:
    """Hold off the tenant's other decisions and proposals until this transaction ends."""
    await connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(f"decisions {tenant_id}", 0))))


async def find_report(connection: AsyncConnection, tenant_id: str, run_id: str) -> Report | None:
    """Return the report with each item's current decision and proposal, or None if there is no such report."""
    query = select(reports.c.report).where(reports.c.run_id == run_id, reports.c.tenant_id == tenant_id)
    if (stored := await connection.scalar(query)) is None:
        return None
    report = Report.model_validate_json(stored)
    decided = await market_queries.decisions_of(connection, tenant_id)
    proposed = await market_queries.proposals_on(connection, tenant_id, [item.evidence_hash for item in report.items])
    return report.replace(items=tuple(with_current_state(item, decided, proposed) for item in report.items))


async def load_report(connection: AsyncConnection, tenant_id: str, run_id: str) -> Report:
    if report := await find_report(connection, tenant_id, run_id):
        return report
    raise CiteproofError(Code.NOT_FOUND, "there is no such report")


def item_of(report: Report, ref: str) -> Item:
    items = {item.ref: item for item in report.items}
    if ref.upper() not in items:
        raise CiteproofError(Code.NOT_FOUND, f"the report has no such item; it has {', '.join(items) or 'none'}")
    return items[ref.upper()]
