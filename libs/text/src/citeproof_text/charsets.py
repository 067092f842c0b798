"""Character set detection and decoding."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

import chardet
import webencodings

_BLOCK_BYTES = 1 << 18
_LONGEST_LINE = 5_000_000
_UNICODE = ["utf-8", "utf-8-sig", "utf-16"]


def detect_encoding(content: bytes, declared: str | None = None) -> str | None:
    """Return the encoding, or None if the content is not text. A `declared` one gives way only to valid Unicode."""
    stated = webencodings.lookup(declared or "")
    name = stated.codec_info.name if stated and stated.name not in ("utf-8", "replacement", "x-user-defined") else None
    return chardet.detect(
        content,
        # If DOS and mainframe code pages were candidates, chardet would read a German price list as Hebrew.
        encoding_era=chardet.EncodingEra.ALL if name else chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        include_encodings=[name, *_UNICODE] if name else None,
        no_match_encoding=name or "cp1252",
    )["encoding"]


def decode_text(content: bytes, declared: str | None = None) -> str | None:
    """Decode the content and drop its byte order mark. Return None if it is not text."""
    encoding = detect_encoding(content, declared)
    return None if encoding is None else content.decode(encoding, "replace").removeprefix("\ufeff")


def stream_lines(file: IO[bytes]) -> Iterator[str]:
    """Yield the lines of a file too large to hold. Raise UnicodeError if it is not text.

    The encoding is detected on the first block that is more than ASCII, however late that comes.
    """
    decoder: codecs.IncrementalDecoder | None = None
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    while block := file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES):
        if decoder is None and (not block.isascii() or b"\0" in block):
            if (encoding := detect_encoding(block)) is None:
                raise UnicodeError("not text")
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        *lines, rest = (rest + newlines.decode(decoder.decode(block) if decoder else block.decode())).split("\n")
        yield from (f"{line}\n" for line in lines)
        rest = rest[:_LONGEST_LINE]
    if rest:
        yield rest
