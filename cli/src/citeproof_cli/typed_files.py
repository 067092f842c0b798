"""Reading the text files that a user writes: drafts and batches."""

import sys
from pathlib import Path

from citeproof_client.uploads import content_of
from citeproof_contracts import limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.decoding import text_of


def read_text(path: Path, most_bytes: int = limits.DOCUMENT_BYTES) -> str:
    """`-` is standard input. Line ends stay as they are, so that offsets hold."""
    content = sys.stdin.buffer.read() if str(path) == "-" else content_of(path, most_bytes)
    if (text := text_of(content)) is None:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: is not a text file")
    return text
