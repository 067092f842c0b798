"""Resolve the sources that a request would read, and pin their current versions."""

from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission import kinds
from citeproof_admission.tables import uploads
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, Input
from citeproof_views.gather import collections

_COLLECTION = select(*collections.c["id", "version"]).where(
    collections.c.tenant_id == bindparam("tenant_id"), collections.c.name == bindparam("name"), collections.c.size > 0
)
_HOW_TO_ADD = "Add documents with `citeproof add PATH`, give some with `--source PATH`, or search with `--web`."


class PinnedSources(NamedTuple):
    """The collection version and other stored content that a run's result depends on."""

    collection_id: str | None = None
    collection_version: int | None = None
    contents: object = None


class SourceResolver:
    """Resolve one tenant's sources, caching collections for the length of one transaction."""

    def __init__(self, connection: AsyncConnection, tenant_id: str) -> None:
        self._connection, self._tenant_id = connection, tenant_id
        self._collections: dict[str, PinnedSources] = {}

    async def pin(self, request: Input) -> PinnedSources:
        """Return the request's sources as they are now. Raise if one is missing or there is nothing to read."""
        _, own_documents = request.detach_documents()
        pinned = (
            PinnedSources()
            if own_documents is not None
            else await self._collection(request.collection or DEFAULT_COLLECTION)
        )
        if request.needs_documents and not (pinned.collection_id or own_documents or request.uploads):
            if own_documents is not None:
                raise CiteproofError(Code.INVALID_INPUT, f"input.{request.own_text}: is empty")
            raise CiteproofError(Code.INVALID_INPUT, f"there are no documents to read. {_HOW_TO_ADD}")
        contents = await self._uploaded(request), await kinds.contents(self._connection, self._tenant_id, request)
        return pinned._replace(contents=contents)

    async def _collection(self, name: str) -> PinnedSources:
        if name not in self._collections:
            found = await self._connection.execute(_COLLECTION, {"tenant_id": self._tenant_id, "name": name})
            self._collections[name] = PinnedSources(*(found.first() or ()))
        if name != DEFAULT_COLLECTION and not self._collections[name].collection_id:
            raise CiteproofError(Code.INVALID_INPUT, f"input.collection: `{name}` has no documents. {_HOW_TO_ADD}")
        return self._collections[name]

    async def _uploaded(self, request: Input) -> list[tuple[str, str]]:
        if not request.uploads:
            return []
        conditions = (uploads.c.tenant_id == self._tenant_id, uploads.c.id.in_(request.uploads))
        found = (await self._connection.execute(select(*uploads.c["name", "sha256"]).where(*conditions))).all()
        if len(found) < len(set(request.uploads)):
            raise CiteproofError(Code.NOT_FOUND, "input.uploads: there is no such upload")
        return sorted((name, sha256) for name, sha256 in found)
