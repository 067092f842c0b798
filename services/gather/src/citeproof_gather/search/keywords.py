"""An in-memory BM25 index of sections. PostgreSQL is the source of truth, so an index may be dropped at any time."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import tantivy

from citeproof_gather.library.store import StoredDocument
from citeproof_gather.tokenizer import terms

_FILE_NAME = re.compile(r"([^/]+)\.[A-Za-z]{2,8}\Z")
# The boost for two words that are adjacent in both the section and the query.
_PAIR_WEIGHT = 0.15
_WRITER_BYTES = 64_000_000
_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_text_field("terms", tokenizer_name="whitespace", index_option="position")
    .add_unsigned_field("document", indexed=True, fast=True)
    .add_unsigned_field("section", fast=True)
    .build()
)


class SectionId(NamedTuple):
    document_id: str
    section: int


Ranking = list[tuple[SectionId, float]]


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
        addresses = [address for _, address in hits]
        numbers, sections = (self.searcher.fast_field_values(field, addresses) for field in ("document", "section"))
        ranking = [
            (SectionId(self.ids[int(number or 0)], int(section or 0)), float(score))
            for number, section, (score, _) in zip(numbers, sections, hits, strict=True)
        ]
        return sorted(ranking, key=lambda ranked: (-ranked[1], ranked[0]))


class KeywordIndex:
    """A mutable index, for one thread at a time. Changes appear in the next snapshot."""

    def __init__(self) -> None:
        self._index = tantivy.Index(_SCHEMA)
        self._index.config_reader("manual")
        self._writer: tantivy.IndexWriter | None = None
        self._languages: set[str] = set()
        self._next = 0
        self.numbers: dict[str, int] = {}

    def add(self, stored: Iterable[StoredDocument]) -> None:
        for each in stored:
            self.numbers[each.document.id] = self._next = self._next + 1
            self._languages.add(each.language)
            for section in range(len(each.spans)):
                entry = tantivy.Document()
                # The title counts twice.
                entry.add_text(
                    "terms", " ".join(terms(f"{each.document.title}\n{searchable_text(each, section)}", each.language))
                )
                entry.add_unsigned("document", self._next)
                entry.add_unsigned("section", section)
                self._open_writer().add_document(entry)

    def remove(self, ids: Iterable[str]) -> None:
        if numbers := [self.numbers.pop(document_id) for document_id in ids]:
            self._open_writer().delete_documents_by_query(tantivy.Query.term_set_query(_SCHEMA, "document", numbers))

    def snapshot(self) -> KeywordSnapshot:
        if writer := self._writer:
            self._writer = None
            writer.commit()
            writer.wait_merging_threads()
            self._index.reload()
        ids = {number: document_id for document_id, number in self.numbers.items()}
        return KeywordSnapshot(self._index.searcher(), ids, frozenset(self._languages))

    def _open_writer(self) -> tantivy.IndexWriter:
        self._writer = self._writer or self._index.writer(_WRITER_BYTES, 1)
        return self._writer
