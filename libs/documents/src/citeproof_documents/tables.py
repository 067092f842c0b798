"""Tables as text: one row on each line, tabs between cells, and every figure under its header."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

CURRENCY = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥₹₩₽])")
FIGURE = re.compile(r"[(\[+\-−–<>~]?\s?(?:[A-Z]{0,2}\$|[€£¥₹₩₽])?\s?[(\-−–]?[.,]?\d[\d\s.,'/:\-–%)\]€$£*x]*|[-–—−]")
CLOSING_SIGN = re.compile(r"\)\s?%?|%\s?\)?")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/–]\d\d)?\*?")
_WIDEST_SPAN = 100
_HEADER_ROWS = 4
_REPEATED_CHARACTERS = 200


@dataclass(frozen=True)
class Cell:
    text: str
    columns: int = 1
    rows: int = 1


def is_amount(cell: str) -> bool:
    """Return whether the cell is a figure of a table's body. Years are not, since they head columns."""
    return bool(FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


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
            for text in [cell.text] + [""] * (min(cell.columns, _WIDEST_SPAN) - 1):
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
    rows = [_with_signs_joined(row) for row in grid if any(row)]
    full = [number for number, row in enumerate(rows) if len(row) - row.count("") > 1]
    if not full:
        return ["".join(row) for row in rows]
    end = len(rows)
    while end > full[-1] + 1 and _is_note("".join(rows[end - 1])):
        end -= 1
    caption = ["".join(row) for row in rows[: full[0]]]
    lines = list(zip(*_columns(rows[full[0] : end]), strict=True))
    body = [
        "\t".join(_align_group_headers(row, below))
        for row, below in zip_longest(lines, lines[1:_HEADER_ROWS], fillvalue=())
    ]
    return ["\n".join(caption + body), *("".join(row) for row in rows[end:])]


def _align_group_headers(names: Sequence[str], below: Sequence[str]) -> Sequence[str]:
    """Move a header from the middle or right of a group of columns to the first one, as in a merged cell.

    The groups are found from the row below, whose names repeat.
    """
    if not below or any(map(is_amount, (*names, *below))):
        return names
    places = [column for column, name in enumerate(names) if name and column]
    if len(places) < 2:
        return names
    width = places[1] - places[0]
    first = len(below) - width * len(places)
    group = list(below[first : first + width])
    inside = all(0 <= place - first - number * width < width for number, place in enumerate(places))
    if first < 1 or not inside or not all(group) or list(below[first:]) != group * len(places):
        return names
    return [*names[:first], *(cell for place in places for cell in (names[place], *[""] * (width - 1)))]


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


def _columns(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Return the columns, merging neighbours that no row fills both of: spacers, indents and offset headers."""
    columns: list[Sequence[str]] = []
    for column in reversed(list(zip_longest(*rows, fillvalue=""))):
        if columns and not any(left and right for left, right in zip(column, columns[-1], strict=True)):
            columns[-1] = [left or right for left, right in zip(column, columns[-1], strict=True)]
        else:
            columns.append(column)
    return columns[::-1]


def sheet_blocks(grid: Iterable[Sequence[str]]) -> list[str]:
    """Render a sheet's tables as blocks. An empty row ends a table only between figures and a new header."""
    tables: list[list[Sequence[str]]] = [[]]
    has_amounts = False
    gap: int | None = None
    for row in grid:
        filled = [cell for cell in row if cell]
        if not filled:
            gap = len(tables[-1])
            continue
        if len(filled) > 1:
            if gap is not None and has_amounts and _is_header(filled, tables[-1][gap - 1]):
                tables[-1:] = [tables[-1][:gap], tables[-1][gap:]]
                has_amounts = False
            has_amounts = has_amounts or any(map(is_amount, filled))
            gap = None
        tables[-1].append(row)
    return [block for table in tables for block in table_blocks(table)]


def _is_header(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Return whether a row has only words and years, unless the row above has as many cells and no figure either."""
    alike = len(cells) == sum(map(bool, above)) and not any(map(is_amount, above))
    return not alike and not any(map(is_amount, cells))
