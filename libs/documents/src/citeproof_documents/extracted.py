"""A file's text together with what ties it to the file."""

from pydantic import ConfigDict, Field

from citeproof_contracts.documents import Content

READER_VERSION = 3
"""Raise this when the readers would give other text for the same file, so that adding it again reads it again."""


class Extracted(Content):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    original: bytes | None = Field(default=None, repr=False)
    media_type: str = "application/octet-stream"
    # Whether the original's pages can be drawn, which takes a PDF that opens without a password.
    has_page_images: bool = False
    # For each page, as `citeproof_contracts.boxes` describes them.
    word_boxes: tuple[tuple[int, ...], ...] = Field(default=(), repr=False)

    @classmethod
    def of(cls, content: Content) -> "Extracted":
        return content if isinstance(content, Extracted) else cls.model_construct(**dict(content))
