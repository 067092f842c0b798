"""The text of a draft, in any format that is read."""

from citeproof_contracts.documents import Unreadable
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_documents.file import File, UnreadableError
from citeproof_documents.formats import is_typed_text, read_file
from citeproof_documents.plain_text import decode_as_typed


def read_draft(name: str, data: bytes, password: str | None = None) -> str:
    """Return a draft's text, reading it in this process.

    Plain text and Markdown stay as typed, so that offsets into the result are offsets into the file. Other formats give
    the text that a collection would store.
    """
    file = File(name, data, password)
    try:
        if is_typed_text(file):
            return decode_as_typed(file)
    except UnreadableError as error:
        raise _refusal(name, error.about(name).reason) from None
    first, *others = read_file(file)
    if isinstance(first, Unreadable):
        raise _refusal(name, first.reason)
    if others:
        raise _refusal(name, f"holds {len(others) + 1} documents, and a draft is one")
    return first.text


def _refusal(name: str, reason: str) -> CiteproofError:
    return CiteproofError(Code.INVALID_INPUT, f"{name}: {reason}")
