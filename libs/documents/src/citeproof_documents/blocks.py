"""The layout of extracted text. A block is a paragraph on one line, or a table. Only tables contain tabs."""

import re
import unicodedata
from collections.abc import Iterable

from citeproof_contracts.documents import Content, Page
from citeproof_contracts.values import without_controls
from citeproof_documents.symbols import with_private_symbols

# Soft hyphens, zero-width spaces, and the private symbols with which word processors draw bullets.
_INVISIBLE = re.compile("[\xad\u200b\u2060\ue000-\uf8ff\ufffe\uffff\U000e0000-\U000e007f]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# A no-break space may hold a figure together, as in 1 200, so it is kept between digits.
_SPACES = re.compile(r"(?!(?<=\d)[\xa0\u202f\u2009]\d)\s+")
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻ"
_SUPERSCRIPTS = str.maketrans("0123456789+-−–‐‑()", f"{RAISED_DIGITS}⁺⁻⁻⁻⁻⁻⁽⁾")
# A raised "o" is typed for the degree sign.
_MARKS = _SUPERSCRIPTS | str.maketrans("abcdefghijklmnprstuvwxyzo", f"{RAISED_LETTERS}°")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Private characters that enclose lowered digits until their line is whole.
_LOWERED = "\ue010{}\ue011"
_LOWERED_RUN = f"(?:{_LOWERED.format('[0-9]+')})+"
_LOWERED_BESIDE_DIGIT = re.compile(rf"(?<=\d){_LOWERED_RUN}|{_LOWERED_RUN}(?=\d)")
_LISTED_MARKS = re.compile(r"[^,](?:, ?[^,])*")
NUMBERED_CAPTION = re.compile(r"(?i)(table|tab\.|tabelle|tableau|tabla|tabella|exhibit|таблица|表)\s*[A-Z]?[\dIVX]")
_CAPTION_CHARACTERS = 200
_CAPTION_LINES = 3
_DEEPEST_LEVEL = 6
_TITLE = re.compile(r"(?=.*[^\W\d]{2})\w[^\t\n]{1,120}(?<![.!;,。])")
# Such a line gets a full-width number sign, which looks the same and is no Markdown mark.
_FALSE_HEADING = re.compile(r"^#(?=#{0,5} )(?!.*\t)", re.MULTILINE)


def one_line(text: str) -> str:
    """Collapse white space, drop invisible characters and normalise to NFC."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    text = _LOWERED_BESIDE_DIGIT.sub(lambda lowered: lowered[0].translate(_SUBSCRIPTS), text)
    text = _SPACES.sub(" ", _TERMINAL_COLOUR.sub("", with_private_symbols(text)))
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", without_controls(text))).strip()


def to_superscript(text: str) -> str:
    """Write digits as superscripts, so that neither 10⁶ nor a footnote mark after 12 reads as a different number."""
    if _LISTED_MARKS.fullmatch(text):
        return text.translate(_MARKS)
    return text.translate(_SUPERSCRIPTS) if any(map(str.isdigit, text)) else text


def to_subscript(text: str) -> str:
    """Mark lowered digits for `one_line`, which keeps them lowered beside a figure, and writes CO₂ as it is typed."""
    return re.sub("^[0-9]+", lambda digits: _LOWERED.format(digits[0]), text)


def heading(text: str, level: int) -> str:
    """Return a heading's block, with Markdown's marks for its level."""
    return _Heading(f"{'#' * min(level, _DEEPEST_LEVEL)} {one_line(text)}") if text.strip() else ""


def could_be_title(text: str) -> bool:
    """Return whether a line is short and no sentence, so that bold type makes it a heading."""
    return bool(_TITLE.fullmatch(text)) and not text[0].islower() and not NUMBERED_CAPTION.match(text)


def is_heading(block: str) -> bool:
    return isinstance(block, _Heading)


class _Heading(str):
    """A block that is a heading, unlike a paragraph that merely starts with "#"."""

    __slots__ = ()


def is_table(block: str) -> bool:
    return "\t" in block


def join_blocks(blocks: Iterable[str]) -> str:
    """Join blocks with blank lines. A table's caption and unit line go directly above it."""
    parts: list[str] = []
    for block in filter(None, blocks):
        lines = [block if is_heading(block) else _FALSE_HEADING.sub("＃", block)]
        while is_table(block) and parts and len(lines) <= _CAPTION_LINES and _is_caption(parts[-1]):
            lines.insert(0, parts.pop())
            if NUMBERED_CAPTION.match(lines[0]) or lines[0].endswith(":") or lines[0].startswith("#"):
                break
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _is_caption(block: str) -> bool:
    if is_table(block) or block.startswith("• "):
        return False
    if NUMBERED_CAPTION.match(block) or block.endswith((":", ")")):
        return len(block) <= 2 * _CAPTION_CHARACTERS
    return len(block) <= _CAPTION_CHARACTERS and not block.rstrip("\"”’'").endswith((".", "!", "?", "。"))


def join_pages(pages: Iterable[tuple[str | None, str]]) -> Content:
    """Join (label, text) pages into one document with a page map. Each text must include its trailing separator."""
    starts: list[Page] = []
    texts: list[str] = []
    offset = 0
    for number, (label, text) in enumerate(pages, 1):
        starts.append(Page(number=number, start=offset, label=label))
        texts.append(text)
        offset += len(text)
    return Content(text="".join(texts), pages=tuple(starts))


def with_block_break(text: str) -> str:
    return f"{text}\n\n" if text else ""
