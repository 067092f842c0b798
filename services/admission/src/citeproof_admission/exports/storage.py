"""Store a tenant's exports, and purge the superseded ones."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, exists, select, tuple_
from sqlalchemy.dialects.postgresql import insert

from citeproof_admission.tables import customer_keys, exports
from citeproof_contracts.exports import Export
from citeproof_runtime.database import Database
from citeproof_runtime.resources import Resources
from citeproof_views.admission import scheduled_ids

SUPERSEDED_RETENTION = timedelta(days=180)


async def customer_key(database: Database, tenant_id: str) -> bytes:
    """Return the tenant's key for pseudonymising customers, creating it on first use."""
    await database.rows(
        insert(customer_keys).values(tenant_id=tenant_id, key=secrets.token_bytes(32)).on_conflict_do_nothing()
    )
    [(key,)] = await database.rows(select(customer_keys.c.key).where(customer_keys.c.tenant_id == tenant_id))
    return bytes(key)


async def store(resources: Resources, tenant_id: str, export: Export, content: bytes) -> None:
    """Store an export. If the same rows were sent before, they become the latest export again."""
    received = {"received_at": resources.clock(), "name": export.name}
    statement = insert(exports).values(tenant_id=tenant_id, content=content, **export.model_dump() | received)
    await resources.database.rows(statement.on_conflict_do_update(constraint=exports.primary_key, set_=received))


async def purge_superseded(resources: Resources) -> None:
    """Delete old exports. The latest of each kind is kept, and so is any that a schedule names."""
    newer = exports.alias()
    superseded = exists().where(
        newer.c.tenant_id == exports.c.tenant_id,
        newer.c.kind == exports.c.kind,
        newer.c.received_at > exports.c.received_at,
    )
    old = exports.c.received_at < resources.clock() - SUPERSEDED_RETENTION
    unnamed = tuple_(exports.c.tenant_id, exports.c.export_id).not_in(select(scheduled_ids))
    await resources.database.rows(delete(exports).where(old, superseded, unnamed))
