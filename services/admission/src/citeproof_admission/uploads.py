"""Store uploaded files until the gather service has read them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from pydantic_core import to_json
from sqlalchemy import delete, func, select, update

from citeproof_admission.tables import upload_pieces, uploads
from citeproof_admission.upload_bodies import UploadBody
from citeproof_contracts.documents import CorpusRow
from citeproof_contracts.events import TenantEvent, UploadRead, UploadReceived, work_subject
from citeproof_runtime.bulk import among
from citeproof_runtime.database import Database
from citeproof_runtime.messaging.outbox import Transaction
from citeproof_runtime.messaging.streams import overdue_after
from citeproof_runtime.resources import Resources
from citeproof_views.admission import scheduled_ids

UploadRow = dict[str, Any]

_INSERT = uploads.insert()
_UNREAD_RETENTION = timedelta(days=7)


def row_for(
    tenant_id: str,
    name: str,
    body: UploadBody,
    *,
    user_id: str | None,
    identity: str | None = None,
    replaces: bool | None = None,
    collection: str | None = None,
    url: str | None = None,
    password: str | None = None,
    begun_at: datetime | None = None,
) -> UploadRow:
    # The hash includes the password, so that a locked file is read again when its password is supplied.
    sha256 = body.sha256.copy()
    sha256.update(f"{url or ''}{password or ''}".encode())
    return {
        "id": body.upload_id,
        "tenant_id": tenant_id,
        "user_id": user_id,
        "name": name,
        "identity": identity or name,
        # An identity or a URL says which file this is. A name alone does not.
        "replaces": True if replaces is None and (identity or url) else replaces,
        "collection": collection,
        "url": url,
        "content": body.content,
        "password": password,
        "sha256": sha256.hexdigest(),
        "size": body.size,
        "begun_at": begun_at,
    }


async def store(transaction: Transaction, rows: Sequence[UploadRow]) -> list[str]:
    """Store uploads and return their ids."""
    await transaction.execute(_INSERT, rows)
    return [row["id"] for row in rows]


async def store_rows(transaction: Transaction, tenant_id: str, user_id: str | None, rows: Sequence[CorpusRow]) -> str:
    """Store inline documents as one JSON Lines upload and return its id."""
    corpus = b"\n".join(to_json(row, exclude_none=True) for row in rows)
    (upload_id,) = await store(
        transaction, [row_for(tenant_id, "documents.jsonl", UploadBody(corpus), user_id=user_id)]
    )
    return upload_id


async def clear_content(database: Database, event: TenantEvent[UploadRead]) -> None:
    """Clear the bytes and passwords of uploads that gather has read."""
    conditions = (uploads.c.tenant_id == event.tenantid, among(uploads.c.id, event.data.upload_ids))
    read = update(uploads).where(*conditions).values(content=None, password=None, read_at=func.now())
    cleared = read.returning(uploads.c.id).cte()
    await database.rows(delete(upload_pieces).where(upload_pieces.c.upload_id.in_(select(cleared.c.id))))


async def republish_unread(resources: Resources) -> None:
    """Publish `UploadReceived` again for the collections' uploads that are overdue: the broker may have lost them."""
    unread = select(uploads.c.id).where(uploads.c.read_at.is_(None), uploads.c.collection.is_not(None))
    if not (await resources.database.row(unread.limit(1)) and resources.broker.connection.is_connected):
        return
    waited = await overdue_after(resources.broker.connection.jetstream(), work_subject("gather", UploadReceived.name))
    overdue = unread.where(uploads.c.queued_at <= func.now() - waited).with_for_update(skip_locked=True)
    requeue = update(uploads).where(uploads.c.id.in_(overdue)).values(queued_at=func.now())
    async with resources.outbox.transaction() as transaction:
        for upload in await transaction.execute(requeue.returning(uploads.c.id, uploads.c.tenant_id)):
            transaction.emit(upload.tenant_id, UploadReceived(upload_id=upload.id))


async def delete_unread(database: Database) -> None:
    """Delete old uploads that were meant for one run and never read, as when the run was cancelled."""
    stale = (
        uploads.c.read_at.is_(None),
        uploads.c.collection.is_(None),
        uploads.c.created_at < func.now() - _UNREAD_RETENTION,
        uploads.c.id.not_in(select(scheduled_ids.c.id)),
    )
    await database.rows(uploads.delete().where(*stale))
