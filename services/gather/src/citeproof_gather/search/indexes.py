"""This replica's in-memory index of each collection, updated from PostgreSQL to the requested version."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Row, select

from citeproof_contracts.search import Retrieval
from citeproof_gather.library.sql import among, in_version
from citeproof_gather.library.store import DocumentStore
from citeproof_gather.search.keywords import KeywordIndex, KeywordSnapshot, Ranking, SectionId
from citeproof_gather.search.vectors import EMBEDDERS, FUSION_DEPTH, VECTOR_DTYPE, Vectors, embedder_name, fuse
from citeproof_gather.tables import collections, embeddings, members
from citeproof_models.local.catalog import Role
from citeproof_runtime.database import Database

_BATCH_SIZE = 500
_VERSIONS_KEPT = 2
_IDLE_SECONDS = 3_600


@dataclass(frozen=True)
class CollectionView:
    """The searchable index of one version of a collection."""

    keywords: KeywordSnapshot
    vectors: Vectors | None = None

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


class _ViewKey(NamedTuple):
    """A version, and when the collection last changed: a restored database gives the same numbers to other versions."""

    version: int
    changed_at: datetime | None


@dataclass
class _Index:
    tenant_id: str
    keywords: KeywordIndex = field(default_factory=KeywordIndex)
    views: dict[_ViewKey, CollectionView] = field(default_factory=dict)
    vectors: Vectors | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    used_at: float = 0


class IndexCache:
    def __init__(self, database: Database, store: DocumentStore, *, hybrid: bool) -> None:
        self._database, self._store, self._hybrid = database, store, hybrid
        self._indexes: dict[str, _Index] = {}

    async def view(self, tenant_id: str, collection_id: str, version: int) -> CollectionView:
        index = self._indexes.get(collection_id) or self._indexes.setdefault(collection_id, _Index(tenant_id))
        index.used_at = time.monotonic()
        state = select(*collections.c["changed_at", "embedder", "embedded_version"])
        collection = await self._database.row(state.where(collections.c.id == collection_id))
        key = _ViewKey(version, collection.changed_at if collection else None)
        embedder = _embedder(collection, version) if collection and self._hybrid else None
        if (view := index.views.get(key)) and (view.vectors or not embedder):
            return view
        # Shielded: cancelling would release the lock while a thread is still changing the index.
        return await asyncio.shield(self._catch_up(index, collection_id, key, embedder))

    async def drop_unused(self) -> None:
        """Free the indexes of collections that are idle or gone."""
        if known := list(self._indexes):
            rows = await self._database.rows(select(collections.c.id).where(among(collections.c.id, known)))
            alive, long_ago = {row.id for row in rows}, time.monotonic() - _IDLE_SECONDS
            for collection_id in known:
                index = self._indexes.get(collection_id)
                if index and (collection_id not in alive or index.used_at < long_ago):
                    del self._indexes[collection_id]

    async def _catch_up(
        self, index: _Index, collection_id: str, key: _ViewKey, embedder: Role | None
    ) -> CollectionView:
        async with index.lock:
            view = index.views.pop(key, None) or await self._keywords(index, collection_id, key.version)
            index.views[key] = view
            if embedder and not view.vectors:
                index.views[key] = view = replace(view, vectors=await self._vectors(index, view, embedder))
            for stale in list(index.views)[:-_VERSIONS_KEPT]:
                del index.views[stale]
            return view

    async def _keywords(self, index: _Index, collection_id: str, version: int) -> CollectionView:
        held = select(members.c.likeness, members.c.document_id).where(in_version(collection_id, version))
        # Of several copies, the one that was added first is the one that is found.
        first = {row.likeness: row.document_id for row in await self._database.rows(held.order_by(members.c.id.desc()))}
        wanted = set(first.values())
        if len(gone := index.keywords.numbers.keys() - wanted) > len(wanted) / 4:
            # Deleted sections would still count in the statistics of the terms.
            index.keywords, gone = KeywordIndex(), set()
        keywords = index.keywords
        await asyncio.to_thread(keywords.remove, gone)
        for ids in _batches(sorted(wanted - keywords.numbers.keys())):
            stored = await self._store.load(index.tenant_id, ids)
            await asyncio.to_thread(keywords.add, stored.values())
        return CollectionView(await asyncio.to_thread(keywords.snapshot))

    async def _vectors(self, index: _Index, view: CollectionView, embedder: Role) -> Vectors | None:
        """Load the view's vectors. Return None if one is missing, as when a section was removed unembedded."""
        wanted = set(view.keywords.ids.values())
        places: list[SectionId] = []
        blocks: list[NDArray[np.floating]] = []
        if (earlier := index.vectors) and earlier.embedder is embedder:
            kept = [row for row, place in enumerate(earlier.places) if place.document_id in wanted]
            places, blocks = [earlier.places[row] for row in kept], [earlier.matrix[kept]]
        stored = select(embeddings).where(embeddings.c.model == embedder_name(embedder))
        for ids in _batches(sorted(wanted - {place.document_id for place in places})):
            if rows := await self._database.rows(stored.where(among(embeddings.c.document_id, ids))):
                places += [SectionId(row.document_id, row.section) for row in rows]
                blocks.append(np.frombuffer(b"".join(row.vector for row in rows), VECTOR_DTYPE).reshape(len(rows), -1))
        if not places or len(places) != view.keywords.searcher.num_docs:
            return None
        index.vectors = Vectors(embedder, places, np.concatenate(blocks, dtype=np.float32))
        return index.vectors


def _embedder(collection: Row[Any], version: int) -> Role | None:
    """Return the model that has embedded all of this version, if any."""
    done = collection.embedded_version >= version
    return next((role for role in EMBEDDERS if done and embedder_name(role) == collection.embedder), None)


def _batches(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (ids[start : start + _BATCH_SIZE] for start in range(0, len(ids), _BATCH_SIZE))
