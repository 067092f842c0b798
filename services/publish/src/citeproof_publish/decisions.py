"""Bring a published SWOT up to date with the decisions and proposals that users have made since."""

from citeproof_contracts.report import Report
from citeproof_market.swot.decisions import with_current_state
from citeproof_market.swot.matrix import with_items
from citeproof_runtime.database import Database
from citeproof_views import market_queries


async def with_current_decisions(database: Database, tenant_id: str, report: Report) -> Report:
    if not report.items:
        return report
    async with database.transaction() as connection:
        decided = await market_queries.decisions_of(connection, tenant_id)
        proposed = await market_queries.proposals_on(connection, tenant_id, [i.evidence_hash for i in report.items])
    return with_items(report, [with_current_state(item, decided, proposed) for item in report.items])
