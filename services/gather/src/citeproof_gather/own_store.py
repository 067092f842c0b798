"""Loads the tenant's own store from its exports."""

from collections.abc import Mapping

from sqlalchemy import select

from citeproof_contracts.exports import ExportKind
from citeproof_market.store import OwnStore
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Job
from citeproof_views import market_queries
from citeproof_views.admission import exports


async def load_store(job: Job, database: Database, wanted: Mapping[ExportKind, str], currency: str | None) -> OwnStore:
    tenant_id = job.run.tenant_id
    async with database.transaction() as connection:
        receipts = await market_queries.exports_of(connection, tenant_id, wanted)
        ids = exports.c.export_id.in_([export.export_id for export in receipts.values()])
        rows = await connection.execute(
            select(exports.c.kind, exports.c.content).where(exports.c.tenant_id == tenant_id, ids)
        )
    return OwnStore(receipts, {ExportKind(row.kind): row.content for row in rows}, currency, job.run.created_at.date())
