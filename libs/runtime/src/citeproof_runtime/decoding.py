"""Bytes as text."""

import chardet


def text_of(content: bytes) -> str | None:
    """Without its byte order mark; None if it is not text."""
    # Among DOS and mainframe code pages too, the library would read a German price list as Hebrew.
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    return None if encoding is None else content.decode(encoding, "replace").removeprefix("\ufeff")
