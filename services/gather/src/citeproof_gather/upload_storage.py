"""Stores parsed uploads, batching many into one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from typing import Any

from sqlalchemy import Row, select
from sqlalchemy.dialects.postgresql import insert as upsert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.documents import Added, Unreadable
from citeproof_contracts.events import UploadRead
from citeproof_contracts.library import UploadResult
from citeproof_gather.library import store, versions
from citeproof_gather.library.retention import RETENTION_PERIOD
from citeproof_gather.library.sql import among
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.tables import files, members, readings
from citeproof_runtime.resources import Resources

# A collection upload's result is needed only by the command that sent the file.
_COLLECTION_READING_TTL = timedelta(days=1)
_SUPERSEDED = Unreadable(code="superseded", detail="a later upload of the same file has been read")


@dataclass(frozen=True)
class ParsedUpload:
    """An upload's row and the result of parsing it. `stored` is empty if its collection already has the file."""

    upload: Row[Any]
    added: Sequence[Added]
    stored: Sequence[StoredDocument]


def file_id(collection_id: str, identity: str) -> str:
    return store.digest(collection_id, identity)


def as_json(added: Iterable[Added]) -> str:
    return UploadResult(added=tuple(added)).model_dump_json(exclude_defaults=True)


async def store_uploads(resources: Resources, parsed: Sequence[ParsedUpload]) -> list[None]:
    """Store parsed uploads, in one transaction for each tenant and collection."""

    def place(each: ParsedUpload) -> tuple[str, str]:
        return each.upload.tenant_id, each.upload.collection or ""

    for (tenant_id, name), same_collection in groupby(sorted(parsed, key=place), key=place):
        await _store_group(resources, tenant_id, name, list(same_collection))
    return [None] * len(parsed)


async def _store_group(resources: Resources, tenant_id: str, name: str, parsed: list[ParsedUpload]) -> None:
    now = resources.clock()
    async with resources.outbox.transaction() as transaction:
        connection = transaction.connection
        await store.lock_tenant(connection, tenant_id)
        if name:
            results = await _add_to_collection(connection, tenant_id, name, parsed)
        else:
            await store.insert(connection, tenant_id, (new for each in parsed for new in each.stored), now)
            results = {each.upload.id: each.added for each in parsed}
        common = {"tenant_id": tenant_id, "expires_at": now + (_COLLECTION_READING_TTL if name else RETENTION_PERIOD)}
        rows = [{"upload_id": upload_id, "added": as_json(added), **common} for upload_id, added in results.items()]
        # If two replicas race to parse one upload, the first result wins.
        record = upsert(readings).on_conflict_do_nothing().returning(readings.c.upload_id)
        for first in await connection.execute(record, rows):
            transaction.emit(tenant_id, UploadRead(upload_id=first.upload_id))


async def _add_to_collection(
    connection: AsyncConnection, tenant_id: str, name: str, parsed: list[ParsedUpload]
) -> dict[str, Sequence[Added]]:
    """Add the uploads' documents to a collection, replacing older versions. Return the results by upload id."""
    results = {each.upload.id: each.added for each in parsed}
    readable = [each for each in parsed if any(added.document_id for added in each.added)]
    if not readable:
        return results
    collection = await versions.open_collection(connection, tenant_id, name)
    by_file = [(file_id(collection.id, each.upload.identity), each) for each in readable]
    ids = [file for file, _ in by_file]
    known = await connection.execute(select(files.c.id, files.c.uploaded_at).where(among(files.c.id, ids)))
    latest = {row.id: row.uploaded_at for row in known}
    held = defaultdict(list)
    for member in (
        await connection.execute(versions.CURRENT_MEMBERS.where(among(members.c.file_id, ids))) if latest else ()
    ):
        held[member.file_id].append(member)

    joining, leaving, records = [], [], {}
    for file, each in sorted(by_file, key=lambda pair: pair[1].upload.created_at, reverse=True):
        upload = each.upload
        if file in records or latest.get(file, upload.created_at) > upload.created_at:
            results[upload.id] = [_SUPERSEDED.replace(external_id=upload.name).added]
            continue
        present = {member.document_id for member in held[file]}
        joining += [versions.NewMember(file, new) for new in each.stored if new.document.id not in present]
        leaving += versions.replaced_members(held[file], each.added)
        results[upload.id] = [added.replace(unchanged=added.document_id in present) for added in each.added]
        again = as_json(added.replace(unchanged=bool(added.document_id)) for added in each.added)
        records[file] = {"id": file, "sha256": upload.sha256, "added": again, "uploaded_at": upload.created_at}

    await store.insert(connection, tenant_id, (new.stored for new in joining))
    await versions.create_version(connection, collection, joining, leaving)
    if records:
        record = upsert(files).values(collection_id=collection.id)
        newer = {column: record.excluded[column] for column in ("sha256", "added", "uploaded_at")}
        await connection.execute(record.on_conflict_do_update(index_elements=["id"], set_=newer), [*records.values()])
    return results
