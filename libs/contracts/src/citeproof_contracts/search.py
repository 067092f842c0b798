"""Searching a collection."""

from typing import Annotated

from pydantic import Field

from citeproof_contracts.documents import CorpusRow
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, CollectionName, Id, Statement
from citeproof_contracts.limits import SOURCES_PER_RUN
from citeproof_contracts.report import Unchecked
from citeproof_contracts.values import CaseInsensitiveEnum, RequestModel, Value


class Retrieval(CaseInsensitiveEnum):
    KEYWORD = "keyword"
    HYBRID = "hybrid"


class SearchRequest(RequestModel):
    query: Statement
    collection: CollectionName = DEFAULT_COLLECTION
    documents: tuple[CorpusRow, ...] | None = Field(default=None, description="If given, the only ones searched.")
    uploads: tuple[Id, ...] = Field(default=(), max_length=SOURCES_PER_RUN, description="Searched as well.")
    top: Annotated[int, Field(ge=1, le=1000)] = 10


class Hit(Value):
    """A section of a document: `text` is `document.text[start:end]`."""

    document_id: str
    external_id: str | None
    score: float
    text: str
    title: str
    start: int
    end: int
    page: int | None = None
    page_label: str | None = None


class SearchResult(Value):
    hits: tuple[Hit, ...]
    retrieval: Retrieval = Retrieval.KEYWORD
    unchecked: tuple[Unchecked, ...] = Field(default=(), description="What could not be read of the uploads.")
