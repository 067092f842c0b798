"""Stored text laid out for reading, with one span of it marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from citeproof_contracts.evidence import Quote
from citeproof_judgement.text.layout import is_row
from citeproof_judgement.text.tables import cells_of, row_of

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_HEADING = re.compile(r"#{1,6}[ \t]+")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_WRAP = re.compile(r"(?<=[\w,])\r?\n(?=[a-z(])")
_BEFORE, _AFTER = 240, 160
_CELLS_ACROSS = 4

Piece = tuple[str, bool]


@dataclass(frozen=True)
class Passage:
    """A heading or paragraph has one row, of pieces; a table has a row of cells for each line. True is marked."""

    shape: str
    start: int
    rows: tuple[tuple[Piece, ...], ...]


def passages_of(text: str, start: int = 0, end: int = 0) -> Iterator[Passage]:
    flowing = _WRAP.sub(lambda wrap: " " * len(wrap[0]), text)
    for shape, grouped in groupby(_LINE.finditer(text), key=lambda line: _shape(line[0])):
        lines = list(grouped)
        left, right = lines[0].start(), lines[-1].start() + len(lines[-1][0].rstrip())
        if shape == "table":
            marks = [
                (line[0], line.start() < end and start < line.end()) for line in lines if not _RULE.fullmatch(line[0])
            ]
            yield Passage(
                shape, left, tuple(tuple((cell, on) for cell in cells_of(row.strip("\r\n"))) for row, on in marks)
            )
        elif shape:
            first = hashes.end() if (hashes := _HEADING.match(text, left, right)) else left
            low, high = (min(max(edge, first), right) for edge in (start, max(start, end)))
            pieces = (flowing[first:low], False), (flowing[low:high], True), (flowing[high:right], False)
            yield Passage(shape, left, (tuple(piece for piece in pieces if piece[0]),))


def _shape(line: str) -> str:
    if is_row(line):
        return "table"
    return "heading" if _HEADING.match(line) else "paragraph" if line.strip() else ""


def excerpt_of(quote: Quote) -> list[Passage]:
    """A quote with a little of the text around it; a table's row under its header, or beside it if it is wide."""
    context, row = quote.context, row_of(quote)
    if row and len(row.cells) > _CELLS_ACROSS and any(cell.column for cell in row.cells):
        # Across the panel, the figure or its period would be out of sight.
        cells = tuple(((cell.column, False), (cell.text, True)) for cell in row.cells)
        return [*passages_of(f"{row.caption}\n{row.corner}"), Passage("table", 0, cells)]
    if context.table and is_row(quote.quote):
        before, after = f"{context.table}\n", ""
    else:
        before, after = _opening(context.before[::-1], _BEFORE)[::-1], _opening(context.after, _AFTER)
    return list(passages_of(before + quote.quote + after, len(before), len(before) + len(quote.quote)))


def _opening(text: str, most: int) -> str:
    """Cut where a paragraph ends, or else between words."""
    if len(text) <= most:
        return text
    paragraphs, found, _ = text[:most].rpartition("\n\n")
    return paragraphs if found else re.sub(r"\s+\S{0,30}$", "", text[:most]) + " …"
