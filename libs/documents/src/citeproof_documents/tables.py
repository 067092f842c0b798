"""Tables as text: one row on each line, tabs between cells, and every figure under its header."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, zip_longest

from citeproof_documents.blocks import RAISED_DIGITS, RAISED_LETTERS

_MARKS = f"*⁽⁾{RAISED_DIGITS}{RAISED_LETTERS}"
CURRENCY = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥₹₩₽])")
FIGURE = re.compile(
    rf"[(\[+\-−–<>~]?\s?(?:[A-Z]{{0,2}}\$|[€£¥₹₩₽])?\s?[(\-−–]?[.,]?\d[\d\s.,'/:\-–%)\]€$£x{_MARKS}]*|[-–—−]"
)
CLOSING_SIGN = re.compile(r"\)\s?%?|%\s?\)?")
_YEAR = re.compile(rf"(?:19|20)\d\d(?:[-/–]\d\d)?[{_MARKS}]*")
_WIDEST_SPAN = 100
_HEADER_ROWS = 4
_REPEATED_CHARACTERS = 200

Grid = list[list[str]]
SPANNED = "\0"
"""Stands in a grid for a cell that the merged cell to its left covers."""


@dataclass(frozen=True)
class Cell:
    text: str
    columns: int = 1
    rows: int = 1


def join_wrapped(upper: str, lower: str) -> str:
    """Join two lines of one cell."""
    return upper + lower if re.search(r"\w-$", upper) else f"{upper} {lower}".strip()


def is_amount(cell: str) -> bool:
    """Return whether the cell is a figure of a table's body. Years are not, since they head columns."""
    return bool(FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def filled_cells(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell and cell != SPANNED]


def expand_merged_cells(rows: Iterable[Iterable[Cell]]) -> list[list[str]]:
    """Lay merged cells out on a plain grid. A label that spans rows is repeated, so each row can be quoted alone."""
    grid: list[list[str]] = []
    open_merges: dict[int, tuple[str, int]] = {}
    for number, cells in enumerate(rows):
        open_merges = {column: held for column, held in open_merges.items() if held[1] > number}
        row = {column: text for column, (text, _) in open_merges.items()}
        column = 0
        for cell in cells:
            while column in row:
                column += 1
            for text in [cell.text] + [SPANNED] * (min(cell.columns, _WIDEST_SPAN) - 1):
                row[column] = text
                if cell.rows > 1:
                    open_merges[column] = (repeated_label(text), number + cell.rows)
                column += 1
        grid.append([row.get(column, "") for column in range(max(row, default=-1) + 1)])
    return grid


def repeated_label(text: str) -> str:
    """Return the text for the lower rows of a merged cell: the same text, unless it is too long."""
    return text if len(text) <= _REPEATED_CHARACTERS else ""


def table_blocks(grid: Iterable[Sequence[str]]) -> list[str]:
    """Render a grid as blocks: the table, with title rows as its caption, then the notes below it as paragraphs."""
    merged = [row for row in grid if any(row) and any(cell and cell != SPANNED for cell in row)]
    rows = [_with_signs_joined(["" if cell == SPANNED else cell for cell in row]) for row in merged]
    full = [number for number, row in enumerate(rows) if len(row) - row.count("") > 1]
    if not full:
        return ["".join(row) for row in rows]
    start, end = full[0], len(rows)
    # A lone name over some of the columns is part of the header, where a title would start in the first.
    while start and SPANNED in merged[start - 1] and _first_filled(rows[start - 1]) > min(map(_first_filled, rows)):
        start -= 1
    while end > full[-1] + 1 and _is_note("".join(rows[end - 1])):
        end -= 1
    caption = ["".join(row) for row in rows[:start]]
    header = range(start, next((at for at in full if any(map(is_amount, rows[at]))), full[0] + 1))[:_HEADER_ROWS]
    spanning = {at: _with_spans_repeated(merged[at], rows[header.stop : end]) for at in header if SPANNED in merged[at]}
    lines = _lines([spanning.get(at, rows[at]) for at in range(start, end)], {at - start for at in spanning})
    # The corner of a header of several rows is named once, which tells those rows from the body.
    lines[1 : len(header)] = [("", *row[1:]) if row[0] == lines[0][0] else row for row in lines[1 : len(header)]]
    body = [
        "\t".join(_repeat_group_names(row, below))
        for row, below in zip_longest(lines, lines[1:_HEADER_ROWS], fillvalue=())
    ]
    return ["\n".join(caption + body), *("".join(row) for row in rows[end:])]


def _first_filled(row: Sequence[str]) -> int:
    return next(column for column, cell in enumerate(row) if cell)


def _with_spans_repeated(names: Sequence[str], body: Sequence[Sequence[str]]) -> list[str]:
    """Repeat each merged name over its columns. A name that is alone among the labels is not repeated."""
    labels = min(map(_first_filled, body), default=0)
    row: list[str] = []
    origin = 0
    for column, name in enumerate(names):
        origin = origin if name == SPANNED else column
        alone = origin <= labels and sum(cell not in ("", SPANNED) for cell in names) == 1
        row.append("" if name == SPANNED and (alone or names[origin] == SPANNED) else names[origin])
    return row


def _repeat_group_names(names: Sequence[str], below: Sequence[str]) -> Sequence[str]:
    """Repeat a name that stands somewhere over a group of columns in each of them.

    The groups are found from the row below: its names repeat, or it has one in every column from the first group on.
    """
    if not below or any(map(is_amount, (*names, *below))):
        return names
    if len(places := [column for column, name in enumerate(names) if name and column]) < 2:
        return names
    width = places[1] - places[0]
    first = len(below) - width * len(places)
    group = list(below[first : first + width])
    inside = all(0 <= place - first - number * width < width for number, place in enumerate(places))
    if first >= 1 and inside and all(group) and list(below[first:]) == group * len(places):
        return [*names[:first], *(names[place] for place in places for _ in group)]
    if not (names[0] and below[0]) and all(below[places[0] :]) and all(b - a > 1 for a, b in pairwise(places)):
        filled: Iterable[str] = accumulate(names[places[0] :], lambda left, name: name or left)
        return [*names[: places[0]], *filled]
    return names


def _is_note(text: str) -> bool:
    return text.count(" ") >= 3 or ": " in text


def _with_signs_joined(cells: Sequence[str]) -> list[str]:
    """Attach "$", ")" and "%" to their figures. Typeset financial tables give them cells of their own."""
    row = list(cells)
    if not any(0 < len(cell) <= 3 and not cell.isalnum() for cell in row):
        return row
    filled = [column for column, cell in enumerate(row) if cell]
    signs_lead = not CURRENCY.fullmatch(row[filled[-1]])
    for left, right in pairwise(filled):
        if signs_lead and CURRENCY.fullmatch(row[left]) and FIGURE.fullmatch(row[right]):
            row[left], row[right] = "", row[left] + row[right]
    for left, right in reversed(list(pairwise(filled))):
        trails = CLOSING_SIGN.fullmatch(row[right]) or (not signs_lead and CURRENCY.fullmatch(row[right]))
        if trails and right == left + 1 and (is_amount(row[left]) or CLOSING_SIGN.fullmatch(row[left])):
            row[left], row[right] = row[left] + row[right], ""
    return row


def _lines(rows: Sequence[Sequence[str]], spanning: set[int]) -> list[Sequence[str]]:
    """Return the rows, merging neighbouring columns that no row fills both of: spacers, indents and offset headers.

    In the `spanning` rows, a name that is repeated over both counts as one.
    """
    columns: list[Sequence[str]] = []
    for column in reversed(list(zip_longest(*rows, fillvalue=""))):
        pairs = enumerate(zip(column, columns[-1], strict=True)) if columns else None
        if pairs and not any(left and right and (at not in spanning or left != right) for at, (left, right) in pairs):
            columns[-1] = [left or right for left, right in zip(column, columns[-1], strict=True)]
        else:
            columns.append(column)
    return list(zip(*columns[::-1], strict=True))
