"""Deletes removed and expired documents."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import delete, exists, func, or_, select, update
from sqlalchemy.dialects.postgresql import array
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.documents import Form
from citeproof_gather.library import removals
from citeproof_gather.library.sql import IS_MEMBER, in_version
from citeproof_gather.library.store import lock_tenant
from citeproof_gather.tables import collections, documents, embeddings, members, originals, readings, word_boxes
from citeproof_runtime import usage
from citeproof_runtime.bulk import among
from citeproof_runtime.database import Database
from citeproof_runtime.tables import runs
from citeproof_views.admission import scheduled_ids, uploads

RETENTION_PERIOD = timedelta(days=180)

_USED_BY_UNFINISHED_RUN = exists().where(
    runs.c.finished_at.is_(None), in_version(runs.c.collection_id, runs.c.collection_version)
)
# A replaced document stays readable for the reports that may cite it.
_REPLACED_AFTER_A_RUN = members.c.replaced_by.is_not(None) & exists().where(
    in_version(runs.c.collection_id, runs.c.collection_version)
)
_UNNEEDED = members.c.removed_in.is_not(None) & ~_USED_BY_UNFINISHED_RUN & ~_REPLACED_AFTER_A_RUN
_EMPTIED = collections.c.name.is_(None) & ~exists().where(members.c.collection_id == collections.c.id)
_IS_SCHEDULED = readings.c.upload_id.in_(select(scheduled_ids.c.id))
_SCHEDULED_DOCUMENTS = select(func.unnest(readings.c.document_ids)).where(_IS_SCHEDULED)
_UPLOAD_IS_DELETED = readings.c.document_ids.is_not(None) & ~exists().where(uploads.c.id == readings.c.upload_id)
_IS_OWN_UPLOAD = exists().where(readings.c.document_ids.op("@>")(array([documents.c.id])))


async def sweep(database: Database) -> None:
    """Delete the removed documents that no unfinished run reads."""
    due = select(*collections.c["id", "tenant_id"]).where(
        or_(collections.c.id.in_(select(members.c.collection_id).where(_UNNEEDED)), _EMPTIED)
    )
    for collection in await database.rows(due):
        async with database.transaction() as connection:
            await lock_tenant(connection, collection.tenant_id, to_delete=True)
            await sweep_collection(connection, collection.tenant_id, collection.id)
    await removals.sweep(database)


async def sweep_collection(connection: AsyncConnection, tenant_id: str, collection_id: str) -> None:
    """Delete a collection's removed documents. The caller must hold the tenant's lock exclusively."""
    # Admission holds this lock from reading a collection's version until it has stored the run, so no run is missed.
    await usage.lock_tenant(connection, tenant_id)
    gone = delete(members).where(members.c.collection_id == collection_id, _UNNEEDED)
    left = (await connection.execute(gone.returning(*members.c["document_id", "replaced_by"]))).all()
    await removals.delete_removed(connection, tenant_id, [each.document_id for each in left if not each.replaced_by])
    orphan = among(documents.c.id, (each.document_id for each in left)) & ~IS_MEMBER
    await connection.execute(delete(documents).where(orphan, documents.c.used_at.is_(None)))
    await connection.execute(delete(embeddings).where(embeddings.c.document_id == documents.c.id, orphan))
    await connection.execute(delete(collections).where(collections.c.id == collection_id, _EMPTIED))


async def delete_own_sources(database: Database, upload_ids: Sequence[str] | None = None) -> None:
    """Delete the documents of these deleted uploads, by default of all, unless another upload brought them too."""
    orphaned = (
        _UPLOAD_IS_DELETED if upload_ids is None else _UPLOAD_IS_DELETED & among(readings.c.upload_id, upload_ids)
    )
    for (tenant_id,) in await database.rows(select(readings.c.tenant_id).where(orphaned).distinct()):
        async with database.transaction() as connection:
            await lock_tenant(connection, tenant_id, to_delete=True)
            gone = delete(readings).where(readings.c.tenant_id == tenant_id, orphaned)
            ids = {each for read in await connection.scalars(gone.returning(readings.c.document_ids)) for each in read}
            # Another run may have fetched the same page, so a page is left to expire.
            brought = among(documents.c.id, ids) & (documents.c.form == Form.UPLOAD)
            await connection.execute(delete(documents).where(brought, ~IS_MEMBER, ~_IS_OWN_UPLOAD))


async def purge(database: Database, now: datetime) -> None:
    """Drop the text and original of fetched pages and of runs' own documents. The URL and the hash stay.

    What a schedule reads is kept.
    """
    expired = (documents.c.used_at < now - RETENTION_PERIOD) & documents.c.text.is_not(None) & ~IS_MEMBER
    expired &= documents.c.id.not_in(_SCHEDULED_DOCUMENTS)
    for (tenant_id,) in await database.rows(select(documents.c.tenant_id).where(expired).distinct()):
        async with database.transaction() as connection:
            await lock_tenant(connection, tenant_id, to_delete=True)
            purged = update(documents).where(documents.c.tenant_id == tenant_id, expired)
            purged = purged.values(text=None, fingerprint=None, lookup_keys=None)
            ids = (await connection.scalars(purged.returning(documents.c.id))).all()
            for table in (originals, word_boxes):
                await connection.execute(delete(table).where(among(table.c.document_id, ids)))
    await database.rows(delete(readings).where(readings.c.expires_at < now, ~_IS_SCHEDULED))
