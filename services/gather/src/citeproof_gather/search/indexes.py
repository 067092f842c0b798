"""This replica's index of each collection, kept on disk and updated from PostgreSQL to the requested version."""

import asyncio
import time
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import Row, select

from citeproof_contracts.search import Retrieval
from citeproof_gather.library.store import DocumentStore
from citeproof_gather.search.disk_index import DiskIndex, VersionKey, delete_folder, read_record
from citeproof_gather.search.folder import ReplicaFolder
from citeproof_gather.search.keywords import KeywordSnapshot, Ranking
from citeproof_gather.search.loader import IndexLoader
from citeproof_gather.search.vector_index import VectorSnapshot
from citeproof_gather.search.vectors import EMBEDDERS, FUSION_DEPTH, embedder_name, fuse
from citeproof_gather.tables import collections
from citeproof_models.local.catalog import Role
from citeproof_runtime.bulk import among
from citeproof_runtime.database import Database

_VERSIONS_KEPT = 2
_CLOSE_AFTER_SECONDS = 3_600
_DELETE_AFTER_SECONDS = 30 * 86_400
_STATE = select(*collections.c["id", "tenant_id", "version", "changed_at", "embedder", "embedded_version"])


@dataclass(frozen=True)
class CollectionView:
    """The searchable index of one version of a collection."""

    keywords: KeywordSnapshot
    vectors: VectorSnapshot | None = None

    @property
    def retrieval(self) -> Retrieval:
        return Retrieval.HYBRID if self.vectors else Retrieval.KEYWORD

    async def search(self, query: str, top: int) -> Ranking:
        if not self.vectors:
            return await asyncio.to_thread(self.keywords.search, query, top)
        from citeproof_models.local.inference import embed

        depth = max(top, FUSION_DEPTH)
        by_keyword, (query_vector,) = await asyncio.gather(
            asyncio.to_thread(self.keywords.search, query, depth), embed([query], self.vectors.embedder)
        )
        return fuse(by_keyword, await asyncio.to_thread(self.vectors.nearest, query_vector, depth))[:top]


@dataclass
class _OpenIndex:
    files: DiskIndex
    views: dict[VersionKey, CollectionView] = field(default_factory=dict)
    used_at: float = field(default_factory=time.monotonic)


class IndexCache:
    def __init__(self, database: Database, store: DocumentStore, parent_folder: Path, *, hybrid: bool) -> None:
        self._database, self._parent_folder, self._hybrid = database, parent_folder, hybrid
        self._loader = IndexLoader(database, store)
        self._open: dict[str, _OpenIndex] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @cached_property
    def _folder(self) -> ReplicaFolder:
        return ReplicaFolder(self._parent_folder)

    async def view(self, tenant_id: str, collection_id: str, version: int) -> CollectionView:
        collection = await self._database.row(_STATE.where(collections.c.id == collection_id))
        key = _version_key(collection, version)
        embedder = _embedder(collection, version) if collection and self._hybrid else None
        if index := self._open.get(collection_id):
            index.used_at = time.monotonic()
        # Shielded: cancelling would release the lock while a thread is still changing the index.
        return self._cached(collection_id, key, embedder) or await asyncio.shield(
            self._build_view(tenant_id, collection_id, key, embedder)
        )

    async def drop_unused(self) -> None:
        """Delete the indexes of collections that are gone or long unused, and close those that are idle."""
        await asyncio.to_thread(self._folder.empty_abandoned)
        known = self._on_disk()
        alive = {row.id for row in await self._states(known)}
        for collection_id in known - alive:
            await asyncio.shield(self._delete(collection_id))
        for collection_id in alive:
            if self._lock(collection_id).locked():
                continue
            if index := self._open.get(collection_id):
                if index.used_at < time.monotonic() - _CLOSE_AFTER_SECONDS:
                    del self._open[collection_id]
                elif index.files.is_saved():
                    # The folder's time is when it was last in use.
                    self._path(collection_id).touch()
            elif self._unused_seconds(collection_id) > _DELETE_AFTER_SECONDS:
                await asyncio.shield(self._delete(collection_id))

    async def wipe_removed(self) -> None:
        """Bring each index to its collection's latest version, and leave no trace on disk of what that has lost."""
        for collection in await self._states(self._on_disk()):
            record = read_record(self._path(collection.id))
            if not record and self._lock(collection.id).locked():
                # It is being built, which must not hold up the others.
                continue
            if not record or record.has_removed_terms or record.key != _version_key(collection, collection.version):
                await asyncio.shield(self._wipe_removed(collection.id))

    async def close(self) -> None:
        """Give up the folder. If a thread may still be writing there, it stays locked until the process ends."""
        if "_folder" in vars(self) and not any(lock.locked() for lock in self._locks.values()):
            self._open.clear()
            self._folder.release()
            del self._folder

    def _path(self, collection_id: str) -> Path:
        return self._folder.path / collection_id

    def _unused_seconds(self, collection_id: str) -> float:
        try:
            return time.time() - self._path(collection_id).stat().st_mtime
        except FileNotFoundError:
            return 0

    def _on_disk(self) -> set[str]:
        return {path.name for path in self._folder.path.glob("*")}

    async def _states(self, ids: Collection[str]) -> Sequence[Row[Any]]:
        return await self._database.rows(_STATE.where(among(collections.c.id, ids))) if ids else []

    def _lock(self, collection_id: str) -> asyncio.Lock:
        return self._locks.setdefault(collection_id, asyncio.Lock())

    def _cached(self, collection_id: str, key: VersionKey, embedder: Role | None) -> CollectionView | None:
        view = index.views.get(key) if (index := self._open.get(collection_id)) else None
        return view if view and (view.vectors or not embedder) else None

    async def _delete(self, collection_id: str) -> None:
        async with self._lock(collection_id):
            self._open.pop(collection_id, None)
            await asyncio.to_thread(delete_folder, self._path(collection_id))

    async def _build_view(
        self, tenant_id: str, collection_id: str, key: VersionKey, embedder: Role | None
    ) -> CollectionView:
        async with self._lock(collection_id):
            if view := self._cached(collection_id, key, embedder):
                return view
            async with self._at_version(tenant_id, collection_id, key) as index:
                view = CollectionView(await asyncio.to_thread(index.files.keywords.snapshot))
                if embedder and await self._loader.load_vectors(index.files, key, embedder):
                    vectors = VectorSnapshot(embedder, tuple(index.files.vectors.blocks), view.keywords.ids)
                    view = replace(view, vectors=vectors)
                index.views = dict([*index.views.items(), (key, view)][-_VERSIONS_KEPT:])
                return view

    async def _wipe_removed(self, collection_id: str) -> None:
        async with self._lock(collection_id):
            collection = await self._database.row(_STATE.where(collections.c.id == collection_id))
            if not collection or not read_record(self._path(collection_id)):
                self._open.pop(collection_id, None)
                await asyncio.to_thread(delete_folder, self._path(collection_id))
                return
            key = _version_key(collection, collection.version)
            async with self._at_version(collection.tenant_id, collection_id, key) as index:
                if index.files.keywords.segments_with_removals():
                    index.files.begin_change()
                    await asyncio.to_thread(index.files.keywords.wipe_removed)
                    await asyncio.to_thread(index.files.save, key)
                    # They keep the deleted files mapped.
                    index.views = {}

    @asynccontextmanager
    async def _at_version(self, tenant_id: str, collection_id: str, key: VersionKey) -> AsyncIterator[_OpenIndex]:
        """Yield the index, holding this version. The caller must hold its lock. Any failure closes it."""
        index = self._open.get(collection_id)
        if not (index and index.files.is_saved()):
            files = await asyncio.to_thread(DiskIndex, self._path(collection_id))
            index = self._open[collection_id] = _OpenIndex(files)
        try:
            if index.files.key != key:
                await self._loader.load_keywords(index.files, tenant_id, collection_id, key)
            yield index
        except Exception:
            self._open.pop(collection_id, None)
            await asyncio.to_thread(index.files.keywords.abandon_changes)
            raise


def _version_key(collection: Row[Any] | None, version: int) -> VersionKey:
    return VersionKey(version, collection.changed_at.timestamp() if collection and collection.changed_at else None)


def _embedder(collection: Row[Any], version: int) -> Role | None:
    """Return the model that has embedded all of this version, if any."""
    done = collection.embedded_version >= version
    return next((role for role in EMBEDDERS if done and embedder_name(role) == collection.embedder), None)
