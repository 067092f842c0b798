"""Bytes as text."""

from charset_normalizer import from_bytes

# Among all its hundred code pages, the library reads a short "Café €3" as Baltic or Arabic.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "gb18030"]


def text_of(content: bytes) -> str | None:
    """Without its byte order mark; None if it is not text."""
    match = from_bytes(content, cp_isolation=_ENCODINGS).best()
    return None if match is None else str(match).removeprefix("\ufeff")
