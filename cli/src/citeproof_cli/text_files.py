"""Reading the text files that a user writes: drafts and batches."""

import re
import sys
from pathlib import Path

from citeproof_client.uploads import read_limited
from citeproof_contracts import limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_text.charsets import decode_lines, decode_text

_ASCII_ROW = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t]*\{[ \t]*"', re.MULTILINE)


def read_text(path: Path) -> str:
    """Read a text file. Line endings are kept, so that offsets stay valid."""
    return _text(path, read_content(path))


def read_json_lines(path: Path, most_bytes: int) -> list[str]:
    """Read the lines of a JSON Lines file.

    Binary data among valid rows becomes a bad row. A file with no recognisable row is decoded whole, as it is either
    UTF-16 or not text.
    """
    content = read_content(path, most_bytes)
    return decode_lines(content if _ASCII_ROW.search(content) else _text(path, content).encode())


def read_content(path: Path, most_bytes: int = limits.DOCUMENT_BYTES) -> bytes:
    """Read a file's bytes, or standard input for `-`."""
    return sys.stdin.buffer.read() if str(path) == "-" else read_limited(path, most_bytes)


def _text(path: Path, content: bytes) -> str:
    if (text := decode_text(content)) is None:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: is not a text file")
    return text
