"""Decoding of a file's bytes as text."""

from citeproof_contracts.values import storable
from citeproof_gather.reading.file import File, Reason, UnreadableError
from citeproof_runtime.decoding import text_of


def decode(file: File) -> str:
    """Return the file's text, with line ends normalised and without characters that cannot be stored."""
    if (text := text_of(file.data)) is None:
        raise UnreadableError(Reason.UNSUPPORTED_FORMAT, "it is a binary file of a kind that is not read")
    return storable(text.replace("\r\n", "\n").replace("\r", "\n"))
