"""Reading the text files that a user writes: drafts and batches."""

import re
import sys
from pathlib import Path

from citeproof_client.uploads import read_limited
from citeproof_contracts import limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_text.charsets import decode_text, detect_encoding


def read_text(path: Path) -> str:
    """Read a text file. Line endings are kept, so that offsets stay valid."""
    if (text := decode_text(read_content(path))) is None:
        raise _not_text(path)
    return text


def read_json_lines(path: Path, most_bytes: int) -> list[str]:
    """Read the lines of a JSON Lines file. Unless it is all Unicode, each is decoded alone and harms no other."""
    content = read_content(path, most_bytes)
    encoding = detect_encoding(content)
    if encoding and encoding.lower().startswith("utf"):
        return re.split(r"\r\n?|\n", content.decode(encoding, "replace").removeprefix("\ufeff"))
    if not encoding and not re.search(rb'(?m)^\s*\{\s*"', content):
        raise _not_text(path)
    return [
        line.decode() if line.isascii() else decode_text(line, encoding) or "\ufffd" for line in content.splitlines()
    ]


def _not_text(path: Path) -> CiteproofError:
    return CiteproofError(Code.INVALID_INPUT, f"{path}: is not a text file")


def read_content(path: Path, most_bytes: int = limits.DOCUMENT_BYTES) -> bytes:
    """Read a file's bytes, or standard input for `-`."""
    return sys.stdin.buffer.read() if str(path) == "-" else read_limited(path, most_bytes)
