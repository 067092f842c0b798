"""Stores parsed uploads, batching many into one transaction."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from typing import Any

from sqlalchemy import Row, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.documents import Added, Unreadable
from citeproof_contracts.events import UploadRead
from citeproof_contracts.library import COLLECTION_GONE, UploadResult
from citeproof_documents.extracted import READER_VERSION
from citeproof_gather.library import former_names, permissions, store, versions
from citeproof_gather.library.file_versions import is_new_version, likely_earlier_versions
from citeproof_gather.library.retention import RETENTION_PERIOD
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.library.versions import MemberRow
from citeproof_gather.tables import files, members, readings
from citeproof_runtime.bulk import among, insert_many
from citeproof_runtime.principal import Principal
from citeproof_runtime.resources import Resources

# A collection upload's result is needed only by the command that sent the file.
_COLLECTION_READING_TTL = timedelta(days=1)
_CHANGING_COLUMNS = ("sha256", "added", "uploaded_at", "reader_version", "added_by")
_SUPERSEDED = Unreadable(code="superseded", detail="a later upload of the same file has been read")
_GONE = Unreadable(code=COLLECTION_GONE, detail="its collection was removed or renamed while it was being added")


@dataclass(frozen=True)
class ParsedUpload:
    """An upload's row and the result of parsing it. `stored` is empty if its collection already has the file."""

    upload: Row[Any]
    added: Sequence[Added]
    stored: Sequence[StoredDocument]

    @property
    def size(self) -> int:
        """The bytes of its file plus the characters of its text."""
        return len(self.upload.content or b"") + sum(len(each.document.text) for each in self.stored)


def file_id(collection_id: str, identity: str) -> str:
    return store.digest(collection_id, identity)


def as_json(added: Iterable[Added]) -> str:
    return UploadResult(added=tuple(added)).model_dump_json(exclude_defaults=True)


def _ids(added: Iterable[Added]) -> list[str]:
    return [each.document_id for each in added if each.document_id]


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
            results = await _add_to_named(connection, tenant_id, name, parsed)
        else:
            await store.insert(connection, tenant_id, (new for each in parsed for new in each.stored), now)
            results = {each.upload.id: each.added for each in parsed}
        common = {"tenant_id": tenant_id, "expires_at": now + (_COLLECTION_READING_TTL if name else RETENTION_PERIOD)}
        rows = [
            {"upload_id": upload_id, "added": as_json(added), "document_ids": None if name else _ids(added), **common}
            for upload_id, added in results.items()
        ]
        # If two replicas race to parse one upload, the first result wins.
        record = insert_many(readings, rows).on_conflict_do_nothing().returning(readings.c.upload_id)
        if first := (await connection.scalars(record)).all():
            transaction.emit(tenant_id, UploadRead.of(first))


async def _add_to_named(
    connection: AsyncConnection, tenant_id: str, name: str, parsed: list[ParsedUpload]
) -> dict[str, Sequence[Added]]:
    """Add each upload to the collection that had this name when it was sent. Return the results by upload id."""
    former = await former_names.find(connection, tenant_id, name)
    by_destination = defaultdict(list)
    for each in parsed:
        by_destination[former_names.destination(each.upload, former)].append(each)
    results: dict[str, Sequence[Added]] = {}
    for destination, bound in by_destination.items():
        if destination:
            results |= await _add_to_collection(connection, tenant_id, destination, bound)
        else:
            results |= {each.upload.id: [_GONE.replace(external_id=each.upload.name).added] for each in bound}
    return results


async def _add_to_collection(
    connection: AsyncConnection, tenant_id: str, name: str, parsed: list[ParsedUpload]
) -> dict[str, Sequence[Added]]:
    """Add the uploads' documents to a collection, replacing older versions. Return the results by upload id."""
    results = {each.upload.id: each.added for each in parsed}
    readable = [each for each in parsed if any(added.document_id for added in each.added)]
    senders = await permissions.uploaders(connection, tenant_id, results.keys())
    for each in _in_rounds(readable):
        collection = await versions.open_collection(connection, tenant_id, name, senders[each[0].upload.id].user_id)
        results |= await _add_round(connection, tenant_id, collection, each, senders)
    return results


def _in_rounds(parsed: list[ParsedUpload]) -> list[list[ParsedUpload]]:
    """Part uploads of the same identity, oldest first, so that each is compared with the one before it."""
    rounds: dict[int, list[ParsedUpload]] = defaultdict(list)
    seen: Counter[str] = Counter()
    for each in sorted(parsed, key=lambda each: each.upload.created_at):
        rounds[seen[each.upload.identity]].append(each)
        seen[each.upload.identity] += 1
    return list(rounds.values())


async def _add_round(
    connection: AsyncConnection,
    tenant_id: str,
    collection: Row[Any],
    parsed: list[ParsedUpload],
    senders: Mapping[str, Principal],
) -> dict[str, Sequence[Added]]:
    file_ids = await _file_ids(connection, tenant_id, collection.id, parsed)
    known = select(files.c.id, files.c.uploaded_at).where(among(files.c.id, file_ids))
    latest = {row.id: row.uploaded_at for row in await connection.execute(known)}
    held = await _members_of(connection, latest)
    results: dict[str, Sequence[Added]] = {}
    stored, joining, leaving, records = [], [], [], {}
    successors: dict[str, str] = {}
    for file, each in zip(file_ids, parsed, strict=True):
        upload = each.upload
        if latest.get(file, upload.created_at) > upload.created_at:
            results[upload.id] = [_SUPERSEDED.replace(external_id=upload.name).added]
            continue
        each = _with_details(tenant_id, each, held[file])
        details = {member.external_id: member.details for member in held[file]}
        present = {member.document_id for member in held[file]}
        changes = any(new.document.id not in present for new in each.stored)
        gone = versions.replaced_members(held[file], each.added)
        if refusal := permissions.refusal_of_upload(senders[upload.id], collection, held[file] if changes else gone):
            results[upload.id] = [refusal.replace(external_id=upload.name).added]
            continue
        # A document that is already there may now get its original.
        stored += [new for new in each.stored if new.source or new.document.id not in present]
        joining += [
            versions.NewMember(file, new, details.get(new.document.external_id))
            for new in each.stored
            if new.document.id not in present
        ]
        leaving += gone
        replaced = _predecessors(gone, each.added)
        successors |= {old: new for new, olds in replaced.items() for old in olds}
        results[upload.id] = [
            added.replace(unchanged=added.document_id in present, replaced=replaced.get(added.document_id or "", ()))
            for added in each.added
        ]
        again = as_json(added.replace(unchanged=bool(added.document_id)) for added in each.added)
        records[file] = {"id": file, "sha256": upload.sha256, "added": again, "uploaded_at": upload.created_at}
        records[file]["added_by"] = held[file][0].added_by if held[file] else senders[upload.id].user_id

    await store.insert(connection, tenant_id, stored)
    # Before they join, so that the files of one batch are not offered in place of one another.
    new_files = [new.stored for new in joining if new.stored.document.id not in successors.values()]
    resembled = await likely_earlier_versions(connection, collection.id, new_files)
    await versions.create_version(connection, collection, joining, leaving, successors)
    if records:
        common = {"collection_id": collection.id, "reader_version": READER_VERSION}
        record = insert_many(files, [common | each for each in records.values()])
        newer = {column: record.excluded[column] for column in _CHANGING_COLUMNS}
        await connection.execute(record.on_conflict_do_update(index_elements=["id"], set_=newer))
    return {
        upload_id: [added.replace(resembles=resembled.get(added.document_id or "", ())) for added in outcome]
        for upload_id, outcome in results.items()
    }


async def _file_ids(
    connection: AsyncConnection, tenant_id: str, collection_id: str, parsed: list[ParsedUpload]
) -> list[str]:
    """Return the file that each upload is a version of. One that only shares another's name is a file of its own."""
    ids = [file_id(collection_id, each.upload.identity) for each in parsed]
    in_doubt = {at: each for at, each in enumerate(parsed) if each.stored and not each.upload.replaces}
    held = await _members_of(connection, [ids[at] for at in in_doubt])
    for at, each in in_doubt.items():
        new = _with_details(tenant_id, each, held[ids[at]]).stored
        earlier, may_replace = held[ids[at]], each.upload.replaces is None
        if earlier and not await is_new_version(connection, earlier, new, of_single_file=may_replace):
            ids[at] = store.digest(ids[at], [one.document.id for one in each.stored])
    return ids


async def _members_of(connection: AsyncConnection, file_ids: Collection[str]) -> dict[str, list[MemberRow]]:
    held = defaultdict(list)
    if file_ids:
        for member in await connection.execute(versions.CURRENT_MEMBERS.where(among(members.c.file_id, file_ids))):
            held[member.file_id].append(member)
    return held


def _with_details(tenant_id: str, parsed: ParsedUpload, held: Sequence[MemberRow]) -> ParsedUpload:
    """Give the upload's documents the details that users gave their earlier versions."""
    if not (details := {member.external_id: member.details for member in held if member.details}):
        return parsed
    described = {
        new.document.id: new.with_details(tenant_id, details.get(new.document.external_id)) for new in parsed.stored
    }
    added = [
        each.replace(document_id=new.document.id, published=new.document.published)
        if (new := described.get(each.document_id or ""))
        else each
        for each in parsed.added
    ]
    return ParsedUpload(parsed.upload, added, list(described.values()))


def _predecessors(leaving: Sequence[MemberRow], added: Sequence[Added]) -> dict[str, tuple[str, ...]]:
    """Return the ids of the documents that each added one replaces.

    Those with no namesake, such as the rows that a corpus no longer has, count as replaced by the first.
    """
    ready = {each.external_id: each.document_id for each in added if each.document_id}
    replaced = defaultdict(list)
    for member in leaving:
        replaced[ready.get(member.external_id) or next(iter(ready.values()))].append(member.document_id)
    return {new: tuple(olds) for new, olds in replaced.items()}
