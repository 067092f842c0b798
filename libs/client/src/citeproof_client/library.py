"""Collections, their documents, and search."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from citeproof_client.api import path_segment
from citeproof_client.files import Location
from citeproof_client.ingestion import Ingestion
from citeproof_contracts.documents import Added, Document
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, collection_name
from citeproof_contracts.library import Collection, Collections, Embedding, Member, MemberPage
from citeproof_contracts.search import SearchResult

_PAGE = 1_000
_POLL_SECONDS = 0.5


class Library(Ingestion):
    def search(self, query: str, *, sources: Iterable[Location] = (), **fields: Any) -> SearchResult:
        """Search a collection and any `sources`. `fields` are `collection`, `top`, `documents` and `uploads`."""
        request = {"query": query, "uploads": self.upload_all(sources), **fields}
        return self.call(SearchResult, "POST", "/v1/search", request)

    def upload_all(self, locations: Iterable[Location], password: str | None = None) -> list[str]:
        """Upload files, folders and pages, and return their ids for the `uploads` of a search."""
        sent = self.sources(locations, password)
        return [*sent["uploads"], *map(self.upload_page, sent["urls"])]

    def document(self, document_id: str) -> Document:
        return self.call(Document, "GET", f"/v1/documents/{path_segment(document_id)}")

    def text(self, document_id: str) -> str:
        """Return a document's stored text, into which quotes' offsets point."""
        return self.document(document_id).text

    def collections(self) -> tuple[Collection, ...]:
        return self.call(Collections, "GET", "/v1/collections").collections

    def collection(self, name: str = DEFAULT_COLLECTION) -> Collection:
        return self.call(Collection, "GET", _path(name))

    def embedding(self, name: str = DEFAULT_COLLECTION) -> Iterator[Collection]:
        """Poll a collection and yield its state, until its embeddings are no longer pending."""
        while (state := self.collection(name)).embedding is Embedding.PENDING:
            yield state
            time.sleep(_POLL_SECONDS)
        yield state

    def documents(self, collection: str = DEFAULT_COLLECTION) -> Iterator[Member]:
        """Yield a collection's documents in the order they were added, fetching pages as needed."""
        after = None
        while True:
            found = self.call(MemberPage, "GET", f"{_path(collection)}/documents", after=after, limit=_PAGE)
            yield from found.documents
            if not (after := found.next):
                return

    def remove_document(self, document_id: str, collection: str = DEFAULT_COLLECTION) -> None:
        self.request("DELETE", _document_path(collection, document_id))

    def replace_document(self, document_id: str, replaced_by: str, collection: str = DEFAULT_COLLECTION) -> None:
        """Take a document out in favour of another of the collection. It stays readable for reports that cite it."""
        self.request("DELETE", _document_path(collection, document_id), params={"replaced_by": replaced_by})

    def describe_document(self, document_id: str, collection: str = DEFAULT_COLLECTION, **details: Any) -> Added:
        """Set a document's `title`, `published` or `entity`. The result has the id of the document that replaces it."""
        return self.call(Added, "PATCH", _document_path(collection, document_id), details)

    def reread_document(self, document_id: str, collection: str = DEFAULT_COLLECTION) -> Added:
        """Read a document's original again."""
        return self.call(Added, "POST", f"{_document_path(collection, document_id)}/reread")

    def original(self, document_id: str) -> bytes:
        """Return the file that a document was read from."""
        return self.request("GET", f"/v1/documents/{path_segment(document_id)}/original").content

    def rename_collection(self, name: str, new_name: str) -> Collection:
        return self.call(Collection, "PATCH", _path(name), {"name": new_name})

    def share_collection(self, name: str, users: Iterable[str] | None) -> Collection:
        """Limit a collection and its reports to `users` and the admins or, with None, open it to the whole tenant."""
        return self.call(Collection, "PUT", f"{_path(name)}/access", {"users": None if users is None else list(users)})

    def remove_collection(self, name: str) -> None:
        self.request("DELETE", _path(name))


def _document_path(collection: str, document_id: str) -> str:
    return f"{_path(collection)}/documents/{path_segment(document_id)}"


def _path(collection: str) -> str:
    return f"/v1/collections/{path_segment(collection_name(collection))}"
