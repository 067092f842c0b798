"""The set of documents that one run, or one search, may read."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import Self

from citeproof_contracts.documents import Content, Document
from citeproof_contracts.report import Retrieved, Unchecked
from citeproof_contracts.search import Retrieval
from citeproof_gather.library.store import DocumentStore, StoredDocument, prepare
from citeproof_gather.search.indexes import CollectionView
from citeproof_gather.search.keywords import KeywordIndex, KeywordSnapshot, Ranking, SectionId
from citeproof_judgement.sources import canonical_url


@dataclass(frozen=True)
class Section:
    """A part of a document, with its score for a query."""

    document: Document
    start: int
    end: int
    score: float

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def retrieved(self) -> Retrieved:
        return Retrieved(
            document_id=self.document.id,
            external_id=self.document.external_id,
            title=self.document.title,
            start=self.start,
            end=self.end,
            score=self.score,
        )


@dataclass(frozen=True)
class Corpus:
    """A version of a collection, a run's own documents, or both. `struck` are the ids and URLs not to read."""

    tenant_id: str
    store: DocumentStore
    collection: CollectionView | None = None
    unchecked: tuple[Unchecked, ...] = ()
    struck: tuple[str, ...] = ()
    _own: tuple[StoredDocument, ...] = ()
    _keywords: KeywordSnapshot | None = None

    @property
    def retrieval(self) -> Retrieval:
        return self.collection.retrieval if self.collection else Retrieval.KEYWORD

    @property
    def unreadable_reason(self) -> str | None:
        """An error message if sources were given and none could be read, otherwise None."""
        if not self.unchecked or self._own or (self.collection and self.collection.keywords.ids):
            return None
        return "nothing could be read. " + "; ".join(f"{each.what}: {each.reason}" for each in self.unchecked)

    def documents(self) -> list[Document]:
        """Return the run's own documents in the order given, without the collection's."""
        return [each.document for each in self._own if self.allows(each.document)]

    def allows(self, document: Document) -> bool:
        """Return whether the user has left this document in."""
        if document.id in self.struck:
            return False
        return not (document.url and any(canonical_url(key) == canonical_url(document.url) for key in self.struck))

    async def including(self, documents: Iterable[Content]) -> Self:
        """Return a copy with more own documents. They are not stored: see `DocumentStore.put`."""
        return await self.with_stored(await prepare(self.tenant_id, documents))

    async def with_stored(self, stored: Sequence[StoredDocument]) -> Self:
        if not stored:
            return self
        distinct: dict[str, StoredDocument] = {}
        for each in (*self._own, *stored):
            distinct.setdefault(each.likeness, each)
        own = tuple(distinct.values())
        return replace(self, _own=own, _keywords=await asyncio.to_thread(_build_index, own))

    async def search(self, query: str, top: int, *, fill: bool = True) -> list[Section]:
        """Return the `top` best sections, best first.

        Results from own documents and from the collection are interleaved, as their scores are not comparable. With
        `fill`, a short result is padded with sections that share no word with the query, scored 0: a reranker may still
        find the answer in them.
        """
        wanted = top
        while True:
            found = await self._search(query, wanted, fill=fill)
            allowed = [section for section in found if self.allows(section.document)]
            if len(allowed) >= top or len(found) < wanted:
                return allowed[:top]
            wanted *= 4

    async def _search(self, query: str, top: int, *, fill: bool) -> list[Section]:
        own = {each.document.id: each for each in self._own}
        own_hits = await asyncio.to_thread(self._keywords.search, query, top) if self._keywords else []
        collection_hits = await self.collection.search(query, top) if self.collection else []
        loaded = await self.store.load(self.tenant_id, {place.document_id for place, _ in collection_hits})
        spare = self._own
        if (
            fill
            and len(collection_hits) < top
            and self.collection
            and self.collection.keywords.searcher.num_docs <= top
        ):
            loaded = await self.store.load(self.tenant_id, self.collection.keywords.ids.values())
            spare = (*spare, *loaded.values())
        copies = {each.likeness for each in self._own} if loaded else set()
        known = {key: each for key, each in loaded.items() if each.likeness not in copies} | own
        interleaved = chain.from_iterable(
            zip_longest(own_hits, [ranked for ranked in collection_hits if ranked[0].document_id in known])
        )
        scores: dict[SectionId, float] = {}
        for place, score in chain(filter(None, interleaved), _unranked(spare, top) if fill else ()):
            if place.document_id in known:
                scores.setdefault(place, score)
        return [
            Section(known[document_id].document, *known[document_id].spans[section], score)
            for (document_id, section), score in islice(scores.items(), top)
        ]


def _build_index(stored: Iterable[StoredDocument]) -> KeywordSnapshot:
    index = KeywordIndex()
    index.add(stored)
    return index.snapshot()


def _unranked(stored: Iterable[StoredDocument], top: int) -> Ranking:
    places = (SectionId(each.document.id, section) for each in stored for section in range(len(each.spans)))
    return [(place, 0.0) for place in islice(places, top)]
