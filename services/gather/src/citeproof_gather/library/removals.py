"""Deletes a removed document with the copies of it that runs brought or fetched, and records that for publish.

The callers of functions that take a connection must hold the tenant's lock exclusively.
"""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_gather.library.sql import IS_MEMBER
from citeproof_gather.library.store import lock_tenant
from citeproof_gather.tables import documents, fetches, members, removals
from citeproof_models import journal
from citeproof_runtime.bulk import among
from citeproof_runtime.database import Database
from citeproof_runtime.tables import runs

_SAME_TEXT = documents.alias("same_text")
_TEXT_IS_HELD = exists().where(
    _SAME_TEXT.c.tenant_id == documents.c.tenant_id,
    _SAME_TEXT.c.sha256 == documents.c.sha256,
    members.c.document_id == _SAME_TEXT.c.id,
)
_EARLIER_RUN_IS_UNFINISHED = exists().where(
    runs.c.tenant_id == documents.c.tenant_id, runs.c.finished_at.is_(None), runs.c.created_at <= documents.c.removed_at
)
_COPY_IS_DUE = documents.c.removed_at.is_not(None) & ~_EARLIER_RUN_IS_UNFINISHED & ~IS_MEMBER
# The key of a page in the cache of fetches.
_URL_SHA256 = func.encode(func.sha256(func.convert_to(documents.c.external_id, "UTF8")), "hex")


async def delete_removed(connection: AsyncConnection, tenant_id: str, ids: Collection[str]) -> None:
    """Delete documents that have left their collection. Copies go too, unless some collection still has that text."""
    if not ids:
        return
    texts = select(_SAME_TEXT.c.sha256).where(among(_SAME_TEXT.c.id, ids))
    copies = update(documents).where(
        documents.c.tenant_id == tenant_id,
        documents.c.sha256.in_(texts),
        documents.c.used_at.is_not(None),
        ~_TEXT_IS_HELD,
    )
    await connection.execute(copies.values(removed_at=func.clock_timestamp()))
    await _delete(connection, tenant_id, among(documents.c.id, ids) & documents.c.used_at.is_(None) & ~IS_MEMBER)
    await _delete(connection, tenant_id, _COPY_IS_DUE)


async def sweep(database: Database) -> None:
    """Delete the copies that were waiting for a run to end, and the replies that may quote a deleted document."""
    for (tenant_id,) in await database.rows(select(documents.c.tenant_id).where(_COPY_IS_DUE).distinct()):
        async with database.transaction() as connection:
            await lock_tenant(connection, tenant_id, to_delete=True)
            await _delete(connection, tenant_id, _COPY_IS_DUE)
    pending = update(removals).where(~removals.c.replies_deleted).values(replies_deleted=True)
    async with database.transaction() as connection:
        for tenant_id in set(await connection.scalars(pending.returning(removals.c.tenant_id))):
            await journal.delete_replies(connection, tenant_id)


async def _delete(connection: AsyncConnection, tenant_id: str, which: ColumnElement[bool]) -> None:
    deleting = delete(documents).where(documents.c.tenant_id == tenant_id, which)
    if gone := (await connection.execute(deleting.returning(documents.c.id, _URL_SHA256.label("page")))).all():
        await connection.execute(insert(removals), [{"tenant_id": tenant_id, "document_id": row.id} for row in gone])
        cached = among(fetches.c.url_sha256, (row.page for row in gone if row.page))
        await connection.execute(delete(fetches).where(fetches.c.tenant_id == tenant_id, cached))
