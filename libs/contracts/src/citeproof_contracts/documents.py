"""Stored text, and the forms in which it arrives."""

from bisect import bisect_right
from datetime import date
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from citeproof_contracts.dates import parse_day
from citeproof_contracts.values import HAS_WORDS, ONE_LINE, STORABLE, CaseInsensitiveEnum, Value


class Form(CaseInsensitiveEnum):
    UPLOAD = "upload"
    PAGE = "page"
    SNIPPET = "snippet"


class Page(Value):
    """Where a page, slide or sheet starts in a document's text."""

    number: int
    start: int
    label: str | None = Field(default=None, description='Such as "slide 3" or "sheet Sales"; none for a plain page.')


class Content(Value):
    """What a reader gets from a file, a corpus row or a fetched page.

    In `text`, a blank line ends a paragraph. A table is one row a line, its cells parted by tabs or Markdown's pipes,
    with its caption and unit line directly above the header.
    """

    text: str
    external_id: str | None = None
    title: str = ""
    url: str | None = None
    published: date | None = None
    entity: str = Field(default="", description="Whom it is about, if a user has said so.")
    pages: tuple[Page, ...] = ()
    form: Form = Form.UPLOAD
    left_out: tuple[str, ...] = Field(default=(), description='Parts not read, as "pages 3-4: no_text_layer: ...".')

    def page_at(self, offset: int) -> Page | None:
        following = bisect_right(self.pages, offset, key=lambda page: page.start)
        return self.pages[following - 1] if following else None


class Document(Content):
    id: str
    sha256: str = Field(description="Of the text, as UTF-8.")


class Unreadable(Value):
    """A file, row or page that gave no text."""

    external_id: str | None = None
    code: str
    detail: str

    @property
    def reason(self) -> str:
        return f"{self.code}: {self.detail}"

    @property
    def added(self) -> "Added":
        return Added(document_id=None, external_id=self.external_id, status="unreadable", reason=self.reason)


def _blank_is_none(value: object) -> object:
    return (value.strip() or None) if isinstance(value, str) else value


def _day(value: object) -> object:
    return parse_day(str(value)) if isinstance(value, str | int) else value


Day = Annotated[date | None, BeforeValidator(_day)]


class CorpusRow(Value):
    """A row of a JSON Lines corpus, or of a request's `documents`."""

    id: Annotated[str, Field(min_length=1, max_length=500, coerce_numbers_to_str=True), ONE_LINE]
    text: Annotated[str, STORABLE, HAS_WORDS]
    title: Annotated[str | None, ONE_LINE] = None
    url: Annotated[str | None, BeforeValidator(_blank_is_none), ONE_LINE] = None
    published: Day = None

    @property
    def content(self) -> Content:
        return Content(
            text=self.text, external_id=self.id, title=self.title or "", url=self.url, published=self.published
        )


class DocumentName(Value):
    document_id: str
    external_id: str | None


class Added(Value):
    """The result of adding one file or corpus row."""

    document_id: str | None
    external_id: str | None
    status: Literal["ready", "unreadable"]
    reason: str | None = None
    pages: int | None = None
    published: date | None = None
    unchanged: bool = False
    replaced: tuple[str, ...] = Field(default=(), description="The ids of the documents that it replaced.")
    resembles: tuple[DocumentName, ...] = Field(
        default=(), description="The collection's documents of which it may be a new version. They were kept."
    )
    left_out: tuple[str, ...] = ()
