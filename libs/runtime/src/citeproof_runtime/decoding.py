"""Bytes as text."""

import chardet


def encoding_of(content: bytes) -> str | None:
    """None if it is not text."""
    # Among DOS and mainframe code pages too, the library would read a German price list as Hebrew.
    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]


def text_of(content: bytes) -> str | None:
    """Without its byte order mark; None if it is not text."""
    encoding = encoding_of(content)
    return None if encoding is None else content.decode(encoding, "replace").removeprefix("\ufeff")
