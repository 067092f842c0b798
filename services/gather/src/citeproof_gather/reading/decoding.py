"""Bytes as text."""

import chardet

from citeproof_contracts.values import storable
from citeproof_gather.reading.file import File, Reason, UnreadableError


def decode(file: File) -> str:
    """The text as typed, apart from its line ends, its byte order mark and what cannot be stored."""
    # Among DOS and mainframe code pages too, the library would read a short "Café €3" as Hebrew.
    encoding = chardet.detect(
        file.data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(file.data), prefer_superset=True
    )["encoding"]
    if encoding is None:
        raise UnreadableError(Reason.UNSUPPORTED_FORMAT, "it is a binary file of a kind that is not read")
    text = file.data.decode(encoding, "replace")
    return storable(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
