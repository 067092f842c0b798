"""What a request would read, pinned as it is now."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission import kinds
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, Input
from citeproof_runtime.tables.library import collections
from citeproof_runtime.tables.uploads import uploads

_COLLECTION = select(collections.c["id", "version"]).where(
    collections.c.tenant_id == bindparam("tenant_id"), collections.c.name == bindparam("name"), collections.c.size > 0
)
_HOW_TO_ADD = "Add documents with `citeproof add PATH`, give some with `--source PATH`, or search with `--web`."


@dataclass(frozen=True)
class Pinned:
    collection_id: str | None
    collection_version: int | None
    contents: object


async def pin(connection: AsyncConnection, tenant_id: str, request: Input) -> Pinned:
    _, own_documents = request.detach_documents()
    collection = None
    if own_documents is None:
        name = request.collection or DEFAULT_COLLECTION
        collection = (await connection.execute(_COLLECTION, {"tenant_id": tenant_id, "name": name})).first()
        if collection is None and name != DEFAULT_COLLECTION:
            raise CiteproofError(Code.INVALID_INPUT, f"input.collection: `{name}` has no documents. {_HOW_TO_ADD}")
    if request.needs_documents and not (collection or own_documents or request.uploads):
        empty = "input.documents: is empty" if own_documents is not None else "there are no documents to read"
        raise CiteproofError(Code.INVALID_INPUT, f"{empty}. {_HOW_TO_ADD}")
    contents = await _uploaded(connection, tenant_id, request), await kinds.contents(connection, tenant_id, request)
    return Pinned(*(collection or (None, None)), contents)


async def _uploaded(connection: AsyncConnection, tenant_id: str, request: Input) -> list[tuple[str, str]]:
    if not request.uploads:
        return []
    mine = (uploads.c.tenant_id == tenant_id, uploads.c.id.in_(request.uploads))
    found = (await connection.execute(select(uploads.c["name", "sha256"]).where(*mine))).all()
    if len(found) < len(set(request.uploads)):
        raise CiteproofError(Code.NOT_FOUND, "input.uploads: there is no such upload")
    return sorted((name, sha256) for name, sha256 in found)
