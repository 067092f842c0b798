"""Classify the lines of a text as prose, headings, list items, code or table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

Span = tuple[int, int]

_LINE = re.compile(r"([^\n\r\f\u2028\u2029]*)(?:\r\n|[\n\r\f\u2028\u2029]|\Z)")
_MARKUP = re.compile(r"```.*|~~~.*|[-=_*|:+ \t]*")
_HEADING = re.compile(r"#{1,6}[ \t]+")
_ITEM = re.compile(r"(?:[-*+–—]|\d{1,2}[.)]|\(?[a-z]\))[ \t]+(?:\[[ xX]\] )?|[•◦▪●‣·][ \t]*")
_INDENT = re.compile(r"[\s\ufeff]*(?:> ?)*")
# A row that labels the rows under it and has no other cells. One stray tab after a line of prose does not match.
_LABEL_ALONE = re.compile(r"\S[^\t]{0,40}(?<![.!?])\t+\s*|\S[^\t]{0,200}(?<![.!?])\t\t+\s*")
_ENDS_SENTENCE = re.compile(r"[.!?。！？؟।][\"'”’»)\]]{0,2}$")
_UNFINISHED_ENDING = re.compile(
    r"(?:[,\-–(，、]|\b(?:the|an?|of|and|or|to|in|on|at|by|for|with|from|that|is|was|are|were))$"
)

# Page widths, in characters. A line longer than the widest page was not wrapped. A line shorter than `_FULL_LINE` times
# its longest neighbour was ended on purpose.
_WIDEST_PAGE = 160
_NARROWEST_PAGE = 30
_FULL_LINE = 0.7


class LineShape(Enum):
    BLANK = auto()
    MARKUP = auto()
    HEADING = auto()
    ITEM = auto()
    ROW = auto()
    PROSE = auto()


@dataclass(frozen=True, slots=True)
class Line:
    """A line without its markers and margins."""

    shape: LineShape
    start: int
    end: int
    text: str


def is_row(line: str) -> bool:
    """Return whether the line is a table row, with cells separated by pipes or tabs."""
    bare = line.strip()
    if bare.count("|") >= 2 and (bare[0] == "|" or bare.count(" | ") >= 2):
        return True
    if _LABEL_ALONE.fullmatch(line):
        return True
    item = _ITEM.match(bare)
    return "\t" in (bare[item.end() :] if item and bare.count("\t") == 1 else bare)


def lines_in(text: str, start: int, end: int) -> Iterator[Line]:
    """Yield the classified lines of `text[start:end]`."""
    for match in _LINE.finditer(text, start, end):
        if match.start() < end:
            yield _parse_line(match[1], match.start())


def _parse_line(raw: str, start: int) -> Line:
    if not raw.strip():
        return Line(LineShape.BLANK, start, start, "")
    if _MARKUP.fullmatch(raw.strip()):
        return Line(LineShape.MARKUP, start, start + len(raw), raw)
    if is_row(raw):
        # Tabs at either end are empty cells, which keep the columns in place.
        margin = len(raw) - len(raw.lstrip(" "))
        row = raw.strip(" ")
        return Line(LineShape.ROW, start + margin, start + margin + len(row), row)
    shape, margin = LineShape.PROSE, indent.end() if (indent := _INDENT.match(raw)) else 0
    for marked, marker in ((LineShape.HEADING, _HEADING), (LineShape.ITEM, _ITEM)):
        if found := marker.match(raw, margin):
            shape, margin = marked, found.end()
            break
    words = raw[margin:].rstrip()
    return Line(shape, start + margin, start + margin + len(words), words)


def blocks_in(text: str, start: int, end: int) -> Iterator[tuple[LineShape, Span]]:
    """Yield the spans of headings, table rows and runs of prose. No sentence crosses a block boundary."""
    for blank, group in groupby(
        lines_in(text, start, end), key=lambda line: line.shape in (LineShape.BLANK, LineShape.MARKUP)
    ):
        if blank:
            continue
        lines = list(group)
        first = lines[0]
        for index, line in enumerate(lines):
            following = lines[index + 1] if index + 1 < len(lines) else None
            if following and _is_soft_wrap(line, following, lines[max(0, index - 3) : index + 4]):
                continue
            yield first.shape, (first.start, line.end)
            first = following or line


def _is_soft_wrap(line: Line, following: Line, neighbours: list[Line]) -> bool:
    """Return whether the break after `line` is only line wrapping, so that the text continues in `following`."""
    if line.shape not in (LineShape.PROSE, LineShape.ITEM) or following.shape is not LineShape.PROSE:
        return False
    ending = line.text[-12:]
    if _ENDS_SENTENCE.search(ending):
        # The splitter knows abbreviations, but a file of one sentence a line needs no guessing.
        return not all(_ENDS_SENTENCE.search(other.text[-4:]) for other in neighbours)
    if following.text[:1].islower() or _UNFINISHED_ENDING.search(ending):
        return True
    width = max(len(other.text) for other in neighbours)
    full = _NARROWEST_PAGE <= width <= _WIDEST_PAGE and len(line.text) >= _FULL_LINE * width
    return full and not ending.endswith(":") and any("." in other.text or "。" in other.text for other in neighbours)
