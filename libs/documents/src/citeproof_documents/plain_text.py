"""Decoding of a file's bytes as text."""

from citeproof_contracts.values import storable
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_text.charsets import decode_text


def decode(file: File) -> str:
    """Return the file's text, with line ends normalised and without characters that cannot be stored."""
    if (text := decode_text(file.data)) is None:
        raise UnreadableError(UnreadableReason.UNSUPPORTED_FORMAT, "it is a binary file of a kind that is not read")
    return storable(text.replace("\r\n", "\n").replace("\r", "\n"))
