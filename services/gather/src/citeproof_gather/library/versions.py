"""Changes to a collection. Each makes a new version, and leaves the earlier ones readable."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import Row, func, select, text, update
from sqlalchemy.dialects.postgresql import insert as upsert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.documents import Added
from citeproof_gather.library.sql import SECTION_COUNT
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.tables import collections, documents, files, members
from citeproof_gather.tokenizer import ENGLISH
from citeproof_runtime.bulk import among
from citeproof_runtime.ids import new_id

_INSERT_MEMBERS = text("""
    INSERT INTO gather.members (collection_id, file_id, document_id, likeness, added_in, details)
    SELECT :collection_id, file_id, document_id, likeness, :version, details
    FROM json_to_recordset(CAST(:rows AS json)) AS joining(file_id text, document_id text, likeness text, details jsonb)
""")
# Earlier versions pass to the new successor too, so that each names a document that the collection still has.
_SET_SUCCESSORS = text("""
    UPDATE gather.members SET replaced_by = successor.value
    FROM json_each_text(CAST(:successors AS json)) AS successor
    WHERE collection_id = :collection_id AND removed_in IS NOT NULL
        AND successor.key = CASE WHEN removed_in = :version THEN document_id ELSE replaced_by END
""")
MemberRow = Row[*tuple[Any, ...]]
CURRENT_MEMBERS = (
    select(
        *members.c["id", "file_id", "document_id", "details"],
        *documents.c["external_id", "language", "fingerprint"],
        SECTION_COUNT.label("sections"),
        select(files.c.added_by).where(files.c.id == members.c.file_id).label("added_by"),
    )
    .join_from(members, documents)
    .where(members.c.removed_in.is_(None))
)


class NewMember(NamedTuple):
    file_id: str
    stored: StoredDocument
    details: Mapping[str, object] | None = None


async def open_collection(connection: AsyncConnection, tenant_id: str, name: str, owner_id: str | None) -> Row[Any]:
    """Return the collection, creating it for `owner_id` if needed, and lock it against other changes."""
    make = upsert(collections).values(id=new_id(), tenant_id=tenant_id, name=name, owner_id=owner_id)
    lock = make.on_conflict_do_update(index_elements=["tenant_id", "name"], set_={"size": collections.c.size})
    return (await connection.execute(lock.returning(collections))).one()


def replaced_members(held: Sequence[MemberRow], added: Sequence[Added]) -> list[MemberRow]:
    """Return the members that a file's new version replaces or omits. Those that became unreadable are kept."""
    ready = {each.external_id: each.document_id for each in added if each.document_id}
    broken = {each.external_id for each in added if not each.document_id}

    def is_replaced(member: MemberRow) -> bool:
        if member.external_id in ready:
            return bool(ready[member.external_id] != member.document_id)
        return bool(ready) and not {member.external_id, None} & broken

    return list(filter(is_replaced, held))


async def create_version(
    connection: AsyncConnection,
    collection: Row[Any],
    joining: Sequence[NewMember],
    leaving: Sequence[MemberRow],
    successors: Mapping[str, str],
) -> None:
    """Create the next version of a locked collection, unless nothing changes.

    `successors` gives, by id, the document that replaces one that leaves. The others that leave are removed, and with
    them the versions that they had replaced.
    """
    if not joining and not leaving:
        return
    version = collection.version + 1
    if leaving:
        gone = among(members.c.id, (str(member.id) for member in leaving))
        await connection.execute(update(members).where(gone).values(removed_in=version))
        fates = {member.document_id: successors.get(member.document_id) for member in leaving}
        values = {"collection_id": collection.id, "version": version, "successors": to_json(fates).decode()}
        await connection.execute(_SET_SUCCESSORS, values)
    if joining:
        rows = [
            {"file_id": file, "document_id": new.document.id, "likeness": new.likeness, "details": details}
            for file, new, details in joining
        ]
        values = {"collection_id": collection.id, "version": version, "rows": to_json(rows).decode()}
        await connection.execute(_INSERT_MEMBERS, values)
    gained = [(new.language, len(new.spans)) for _, new, _ in joining]
    sections = gained + [(member.language, -member.sections) for member in leaving]
    counts = update(collections).values(
        version=version,
        changed_at=func.clock_timestamp(),
        size=collections.c.size + len(joining) - len(leaving),
        sections=collections.c.sections + sum(count for _, count in sections),
        english_sections=collections.c.english_sections + sum(n for language, n in sections if language == ENGLISH),
    )
    await connection.execute(counts.where(collections.c.id == collection.id))
