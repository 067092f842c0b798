"""Loads the earlier market reports that a run's user may see. The run is then limited as they are."""

import asyncio
from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.exports import unpack_rows
from citeproof_contracts.report import Report
from citeproof_contracts.signals import Offer
from citeproof_gather.tables import catalogues
from citeproof_market.swot.market_reports import addresses_of
from citeproof_runtime import access
from citeproof_runtime.accounts import principal_for_user
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Run
from citeproof_views import market_queries
from citeproof_views.publish import reports


async def load_reports(database: Database, run: Run, named: Sequence[str] | None) -> list[Report]:
    """Return the `named` reports or, if that is None, the latest on each market and competitor, newest first."""
    async with database.transaction() as connection:
        user = await principal_for_user(connection, run.tenant_id, run.user_id)
        return await _load(
            connection, run, await market_queries.earlier_reports(connection, run.tenant_id, user.hidden, named)
        )


async def load_xrays(database: Database, run: Run, addresses: set[str]) -> list[Report]:
    """Return the latest X-Rays of the shop that has these addresses, newest first."""
    async with database.transaction() as connection:
        user = await principal_for_user(connection, run.tenant_id, run.user_id)
        found = await _load(
            connection, run, await market_queries.xrays_at(connection, run.tenant_id, user.hidden, addresses)
        )
    return [report for report in found if addresses_of(report) & addresses]


async def _load(connection: AsyncConnection, run: Run, run_ids: Sequence[str]) -> list[Report]:
    await access.inherit_limits(connection, run.id, run_ids)
    rows = await connection.execute(select(reports.c.run_id, reports.c.report).where(reports.c.run_id.in_(run_ids)))
    stored = {row.run_id: row.report for row in rows}
    return [await asyncio.to_thread(Report.model_validate_json, stored[each]) for each in run_ids if each in stored]


async def load_older_offers(database: Database, tenant_id: str, earlier: Collection[Report]) -> list[Offer]:
    """Return the prices of X-Rays from before reports held a catalogue, which were stored in a table instead."""
    sellers = {signal.subject for report in earlier if not report.competitor for signal in report.signals}
    query = select(catalogues.c.offers).where(catalogues.c.tenant_id == tenant_id, catalogues.c.seller.in_(sellers))
    return [offer for (content,) in await database.rows(query) for offer in unpack_rows(content, Offer)]
