"""Resolve the sources that a request would read, and pin their current versions."""

from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission import kinds
from citeproof_admission.tables import uploads
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, Input
from citeproof_runtime import access
from citeproof_runtime.principal import Principal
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

    async def pin(self, caller: Principal, request: Input) -> PinnedSources:
        """Return the request's sources as they are now. Raise if one is missing or hidden, or if there are none."""
        _, own_documents = request.detach_documents()
        pinned = (
            PinnedSources()
            if own_documents is not None
            else await self._collection(caller, request.collection or DEFAULT_COLLECTION)
        )
        if request.needs_documents and not (pinned.collection_id or own_documents or request.uploads):
            if own_documents is not None:
                raise CiteproofError(Code.INVALID_INPUT, f"input.{request.own_text}: is empty")
            if self._collections[DEFAULT_COLLECTION].collection_id:
                raise access.limited_to_others(DEFAULT_COLLECTION)
            raise CiteproofError(Code.INVALID_INPUT, f"there are no documents to read. {_HOW_TO_ADD}")
        contents = await self._uploaded(caller, request), await kinds.contents(self._connection, caller, request)
        return pinned._replace(contents=contents)

    async def _collection(self, caller: Principal, name: str) -> PinnedSources:
        if name not in self._collections:
            found = await self._connection.execute(_COLLECTION, {"tenant_id": self._tenant_id, "name": name})
            self._collections[name] = PinnedSources(*(found.first() or ()))
        pinned = self._collections[name]
        if pinned.collection_id in caller.hidden:
            if name != DEFAULT_COLLECTION:
                raise access.no_such_collection(name)
            return PinnedSources()
        if name != DEFAULT_COLLECTION and not pinned.collection_id:
            raise CiteproofError(Code.INVALID_INPUT, f"input.collection: `{name}` has no documents. {_HOW_TO_ADD}")
        return pinned

    async def inherited_collections(self, caller: Principal, request: Input) -> list[str]:
        """Return the collections behind the earlier runs that the request names. Raise if one of those is hidden."""
        for field, run_id in request.earlier_runs.items():
            if await access.hides_run(self._connection, caller, run_id):
                raise CiteproofError(Code.NOT_FOUND, f"input.{field}: there is no such run")
        return await access.collections_read_by(self._connection, request.earlier_runs.values())

    async def _uploaded(self, caller: Principal, request: Input) -> list[tuple[str, str]]:
        if not request.uploads:
            return []
        conditions = (uploads.c.tenant_id == self._tenant_id, uploads.c.id.in_(request.uploads))
        found = (
            await self._connection.execute(select(*uploads.c["id", "name", "sha256", "url"]).where(*conditions))
        ).all()
        if len(found) < len(set(request.uploads)) or await access.hides_upload(
            self._connection, caller, request.uploads
        ):
            raise CiteproofError(Code.NOT_FOUND, "input.uploads: there is no such upload")
        # A page is fetched once for each upload of its URL, so two such uploads may differ.
        return sorted((upload.name, upload.id if upload.url else upload.sha256) for upload in found)
