"""Decoding of a file's bytes as text."""

import re

from citeproof_contracts.values import storable
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_text.charsets import decode_text


def decode_as_typed(file: File) -> str:
    """Return the file's text with every character in its place. A lone carriage return becomes a line feed."""
    if (text := decode_text(file.data, file.charset)) is None:
        raise UnreadableError(UnreadableReason.UNSUPPORTED_FORMAT, "it is a binary file of a kind that is not read")
    return re.sub("\r(?!\n)", "\n", text)


def decode(file: File) -> str:
    """Return the file's text, with line ends normalised and without characters that cannot be stored."""
    return storable(decode_as_typed(file).replace("\r\n", "\n"))
