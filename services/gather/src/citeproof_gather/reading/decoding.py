"""Bytes as text."""

from charset_normalizer import from_bytes

from citeproof_contracts.values import storable
from citeproof_gather.reading.file import File, Reason, UnreadableError

# Among all its hundred code pages, the library reads a short "Café €3" as Baltic or Arabic.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "gb18030"]


def decode(file: File) -> str:
    """The text as typed, apart from its line ends, its byte order mark and what cannot be stored."""
    match = from_bytes(file.data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise UnreadableError(
            Reason.UNSUPPORTED_FORMAT, "it is binary, or text in an unknown encoding (save it as UTF-8)"
        )
    return storable(str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
