"""The input to a reader, and the error that it raises for an unreadable file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from enum import StrEnum
from functools import cached_property
from pathlib import PurePosixPath

from citeproof_contracts.documents import Unreadable
from citeproof_contracts.limits import DOCUMENT_PAGES

_DEEPEST_ENCLOSURE = 5


class UnreadableReason(StrEnum):
    EMPTY = "empty"
    UNSUPPORTED_FORMAT = "unsupported_format"
    DAMAGED = "damaged"
    TOO_LARGE = "input_too_large"
    TIMED_OUT = "timed_out"
    NEEDS_PASSWORD = "needs_password"
    NO_TEXT_LAYER = "no_text_layer"
    BROKEN_TEXT_LAYER = "broken_text_layer"
    BOT_CHECK = "bot_check"
    INVALID_ROW = "invalid_row"
    DUPLICATE_ID = "duplicate_id"


class UnreadableError(Exception):
    def __init__(self, reason: UnreadableReason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail

    def about(self, name: str) -> Unreadable:
        return Unreadable(external_id=name, code=self.reason.value, detail=self.detail)


@dataclass(frozen=True)
class File:
    """An upload, or the body of a fetched page."""

    name: str
    data: bytes = field(repr=False)
    password: str | None = field(default=None, repr=False)
    url: str | None = None
    content_type: str | None = None
    # A reader that works page by page calls this after each, so that a long file is not taken for a hang.
    progress: Callable[[], None] | None = None
    depth: int = 0

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def charset(self) -> str | None:
        """The character set that the media type declares."""
        header = Message()
        header["Content-Type"] = self.content_type or ""
        return header.get_content_charset()

    def enclosed(self, name: str, data: bytes, content_type: str | None = None) -> "File":
        """Return a file that is packed in this one or attached to it."""
        if self.depth >= _DEEPEST_ENCLOSURE:
            raise UnreadableError(UnreadableReason.TOO_LARGE, "its archives or attachments are too deeply nested")
        return File(name, data, self.password, None, content_type, self.progress, self.depth + 1)

    @property
    def labels(self) -> set[str]:
        """The file's declared types: its suffix and its media type."""
        return {self.suffix, (self.content_type or "").partition(";")[0].strip().lower()}


def check_page_count(count: int) -> None:
    if count > DOCUMENT_PAGES:
        raise UnreadableError(
            UnreadableReason.TOO_LARGE, f"its {count:,} pages are over the limit of {DOCUMENT_PAGES:,}"
        )
