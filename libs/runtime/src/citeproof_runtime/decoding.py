"""Bytes as text."""

import chardet


def encoding_of(sample: bytes) -> str | None:
    """For a file that is read as a stream, of which this is the start; None if it is not text."""
    match = from_bytes(sample, cp_isolation=_ENCODINGS).best()
    return None if match is None else match.encoding


def text_of(content: bytes) -> str | None:
    """Without its byte order mark; None if it is not text."""
    # Among DOS and mainframe code pages too, the library would read a German price list as Hebrew.
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    return None if encoding is None else content.decode(encoding, "replace").removeprefix("\ufeff")
