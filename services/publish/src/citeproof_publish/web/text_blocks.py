"""Split stored text into headings, paragraphs and tables for display, with one span highlighted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from citeproof_contracts.evidence import Quote
from citeproof_text.cells import cells_of
from citeproof_text.layout import is_row
from citeproof_text.tables import row_of

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_HEADING = re.compile(r"#{1,6}[ \t]+")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_WRAP = re.compile(r"(?<=[\w,])\r?\n(?=[a-z(])")
_BEFORE, _AFTER = 240, 160
_MAX_CELLS_ACROSS = 4

Piece = tuple[str, bool]


@dataclass(frozen=True)
class TextBlock:
    """A heading, paragraph or table, as rows of (text, highlighted) pieces.

    A heading or paragraph has one row. A table has a row for each line, and a piece for each cell.
    """

    shape: str
    start: int
    rows: tuple[tuple[Piece, ...], ...]


def split_blocks(text: str, start: int = 0, end: int = 0) -> Iterator[TextBlock]:
    unwrapped = _WRAP.sub(lambda wrap: " " * len(wrap[0]), text)
    for shape, grouped in groupby(_LINE.finditer(text), key=lambda line: _shape(line[0])):
        lines = list(grouped)
        left, right = lines[0].start(), lines[-1].start() + len(lines[-1][0].rstrip())
        if shape == "table":
            marks = [
                (line[0], line.start() < end and start < line.end()) for line in lines if not _RULE.fullmatch(line[0])
            ]
            yield TextBlock(
                shape, left, tuple(tuple((cell, on) for cell in cells_of(row.strip("\r\n"))) for row, on in marks)
            )
        elif shape:
            first = hashes.end() if (hashes := _HEADING.match(text, left, right)) else left
            low, high = (min(max(edge, first), right) for edge in (start, max(start, end)))
            pieces = (unwrapped[first:low], False), (unwrapped[low:high], True), (unwrapped[high:right], False)
            yield TextBlock(shape, left, (tuple(piece for piece in pieces if piece[0]),))


def _shape(line: str) -> str:
    if is_row(line):
        return "table"
    return "heading" if _HEADING.match(line) else "paragraph" if line.strip() else ""


def excerpt_of(quote: Quote) -> list[TextBlock]:
    """Return a quote with some surrounding text. A table row goes under its header or, if wide, beside it."""
    context, row = quote.context, row_of(quote)
    if row and len(row.cells) > _MAX_CELLS_ACROSS and any(cell.column for cell in row.cells):
        # Laid out horizontally, the figure or its period would not fit in the panel.
        cells = tuple(((cell.column, False), (cell.text, True)) for cell in row.cells)
        return [*split_blocks(f"{row.caption}\n{row.corner}"), TextBlock("table", 0, cells)]
    if context.table and is_row(quote.quote):
        before, after = f"{_with_labels_as_rows(context.table)}\n", ""
    else:
        before, after = _truncate(context.before[::-1], _BEFORE)[::-1], _truncate(context.after, _AFTER)
    return list(split_blocks(before + quote.quote + after, len(before), len(before) + len(quote.quote)))


def _with_labels_as_rows(head: str) -> str:
    """Make a row of each group's label under a table's header, so that the quoted row stays in the header's columns."""
    lines = head.split("\n")
    header = next((number for number, line in enumerate(lines) if is_row(line)), len(lines))
    return "\n".join(f"{line}\t\t" if n > header and not is_row(line) else line for n, line in enumerate(lines))


def _truncate(text: str, limit: int) -> str:
    """Shorten the text to about `limit` characters, at the end of a paragraph or else between words."""
    if len(text) <= limit:
        return text
    paragraphs, found, _ = text[:limit].rpartition("\n\n")
    return paragraphs if found else re.sub(r"\s+\S{0,30}$", "", text[:limit]) + " …"
