"""A BM25 index of sections. PostgreSQL is the source of truth, so an index may be dropped at any time."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import tantivy

from citeproof_gather.library.store import StoredDocument
from citeproof_gather.tokenizer import terms

_FILE_NAME = re.compile(r"([^/]+)\.[A-Za-z]{2,8}\Z")
# The boost for two words that are adjacent in both the section and the query.
_PAIR_WEIGHT = 0.15
_WRITER_BYTES = 64_000_000
SECTION_BITS = 32
_SCHEMA = (
    tantivy.SchemaBuilder()
    # Stored, so that a segment can be written again without its removed sections.
    .add_text_field("terms", stored=True, tokenizer_name="whitespace", index_option="position")
    .add_unsigned_field("document", indexed=True)
    .add_unsigned_field("key", indexed=True, fast=True)
    .build()
)


class SectionId(NamedTuple):
    document_id: str
    section: int


Ranking = list[tuple[SectionId, float]]


def section_key(document_number: int, section: int) -> int:
    """Return the one integer by which an index knows a section."""
    return document_number << SECTION_BITS | section


def section_of(key: int, ids: Mapping[int, str]) -> SectionId:
    document_number, section = divmod(key, 1 << SECTION_BITS)
    return SectionId(ids[document_number], section)


def searchable_text(stored: StoredDocument, section: int) -> str:
    """Return a section's indexed text: the title, file name, header of a table that it starts in, and its body."""
    document, (start, end) = stored.document, stored.spans[section]
    file = None if document.url else _FILE_NAME.search(document.external_id or "")
    parts = (document.title, file and file[1].replace("_", " "), stored.heads.get(start), document.text[start:end])
    return "\n".join(filter(None, parts))


@dataclass(frozen=True)
class KeywordSnapshot:
    """An immutable view of the index at one moment."""

    searcher: tantivy.Searcher
    ids: Mapping[int, str]
    languages: frozenset[str]

    def search(self, query: str, top: int) -> Ranking:
        """Return the `top` best sections. The query is treated as plain words, never parsed as query syntax."""
        terms_by_language = [terms(query, language) for language in self.languages]
        words = [
            tantivy.Query.term_query(_SCHEMA, "terms", term, "freq") for term in sorted(set(chain(*terms_by_language)))
        ]
        pairs = [
            tantivy.Query.boost_query(tantivy.Query.phrase_query(_SCHEMA, "terms", list(pair)), _PAIR_WEIGHT)
            for pair in sorted({pair for query_terms in terms_by_language for pair in pairwise(query_terms)})
        ]
        any_of = tantivy.Query.boolean_query([(tantivy.Occur.Should, clause) for clause in words + pairs])
        hits = self.searcher.search(any_of, top, count=False).hits
        keys = _keys(self.searcher, [address for _, address in hits])
        ranking = [(section_of(key, self.ids), float(score)) for key, (score, _) in zip(keys, hits, strict=True)]
        return sorted(ranking, key=lambda ranked: (-ranked[1], ranked[0]))


class KeywordIndex:
    """A mutable index, for one thread at a time. Changes appear in the next snapshot.

    It is memory-mapped from `folder`, or else held in memory. To open an earlier one, give its `numbers` (each
    document's, by id) and `languages`.
    """

    def __init__(
        self, folder: Path | None = None, numbers: Mapping[str, int] | None = None, languages: Iterable[str] = ()
    ) -> None:
        if folder:
            folder.mkdir(exist_ok=True)
        self._folder = folder
        self._index = tantivy.Index(_SCHEMA, str(folder) if folder else None)
        self._index.config_reader("manual")
        self._writer: tantivy.IndexWriter | None = None
        self.numbers = dict(numbers or {})
        self.languages = set(languages)
        self._last_number = max(self.numbers.values(), default=0)

    @property
    def section_count(self) -> int:
        return self._index.searcher().num_docs

    def add(self, stored: Iterable[StoredDocument]) -> None:
        for each in stored:
            self.numbers[each.document.id] = self._last_number = self._last_number + 1
            self.languages.add(each.language)
            for section in range(len(each.spans)):
                # The title counts twice.
                text = f"{each.document.title}\n{searchable_text(each, section)}"
                self._add_section(section_key(self._last_number, section), " ".join(terms(text, each.language)))

    def remove(self, ids: Iterable[str]) -> None:
        """Keep these documents from being found. Their terms stay in the files until `wipe_removed`."""
        if numbers := [self.numbers.pop(document_id) for document_id in ids]:
            self._delete("document", numbers)

    def segments_with_removals(self) -> set[int]:
        """Return the positions of the segments on disk that still hold the terms of removed documents."""
        segments = json.loads((self._folder / "meta.json").read_bytes())["segments"] if self._folder else []
        return {position for position, segment in enumerate(segments) if segment["deletes"]}

    def wipe_removed(self) -> None:
        """Delete the files that hold the terms of removed documents.

        Tantivy's Python API cannot force a merge, but a segment is deleted once nothing in it is left. So the other
        sections of such a segment are moved to a new one.
        """
        self.commit()
        if segments := self.segments_with_removals():
            searcher = self._index.searcher()
            hits = searcher.search(tantivy.Query.all_query(), searcher.num_docs, count=False).hits
            addresses = [address for _, address in hits if address.segment_ord in segments]
            self._delete("key", keys := _keys(searcher, addresses))
            for key, address in zip(keys, addresses, strict=True):
                self._add_section(key, searcher.doc(address).get_first("terms") or "")
            self.commit()

    def commit(self) -> None:
        if writer := self._writer:
            self._writer = None
            writer.commit()
            writer.wait_merging_threads()
            self._index.reload()

    def abandon_changes(self) -> None:
        """Stop writing, so that the folder can be deleted. The index must not be used again."""
        self._writer = None

    def snapshot(self) -> KeywordSnapshot:
        self.commit()
        ids = {number: document_id for document_id, number in self.numbers.items()}
        return KeywordSnapshot(self._index.searcher(), ids, frozenset(self.languages))

    def _add_section(self, key: int, section_terms: str) -> None:
        entry = tantivy.Document()
        entry.add_text("terms", section_terms)
        entry.add_unsigned("document", key >> SECTION_BITS)
        entry.add_unsigned("key", key)
        self._open_writer().add_document(entry)

    def _delete(self, field: str, values: list[int]) -> None:
        self._open_writer().delete_documents_by_query(tantivy.Query.term_set_query(_SCHEMA, field, values))

    def _open_writer(self) -> tantivy.IndexWriter:
        self._writer = self._writer or self._index.writer(_WRITER_BYTES, 1)
        return self._writer


def _keys(searcher: tantivy.Searcher, addresses: list[tantivy.DocAddress]) -> list[int]:
    return [int(key or 0) for key in searcher.fast_field_values("key", addresses)]
