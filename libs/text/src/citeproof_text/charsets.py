"""Character set detection and decoding."""

import chardet


def detect_encoding(content: bytes) -> str | None:
    """Detect the encoding. Return None if the content is not text."""
    # If DOS and mainframe code pages were candidates, chardet would read a German price list as Hebrew.
    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]


def decode_text(content: bytes) -> str | None:
    """Decode the content and drop its byte order mark. Return None if it is not text."""
    encoding = detect_encoding(content)
    return None if encoding is None else content.decode(encoding, "replace").removeprefix("\ufeff")


def decode_lines(content: bytes) -> list[str]:
    """Decode independent lines, as in JSON Lines. A damaged line does not affect those that are valid UTF-8."""
    lines = content.splitlines()
    others = dict.fromkeys(line for line in lines if not _is_utf8(line))
    guess = (others and detect_encoding(b"\n".join(others))) or "utf-8"
    return [line.decode(guess if line in others else "utf-8", "replace").removeprefix("\ufeff") for line in lines]


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True
