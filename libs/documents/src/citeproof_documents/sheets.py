"""The tables of a sheet or a delimited file: those above one another, and those side by side."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from citeproof_documents.column_names import is_property, kind_of_subject
from citeproof_documents.date_serials import with_dates
from citeproof_documents.scales import states_scale
from citeproof_documents.side_by_side import boundaries
from citeproof_documents.tables import filled_cells, is_amount, table_blocks

Rows = list[Sequence[str]]

_ANSWER = re.compile(r"(?i)(?:yes|no|not|none|true|false|n/?a|tb[acd]|closed|pending|unknown)$")
_ROW_DOUBT = (
    "ambiguous_layout: it may head a second table, and is read so;"
    " if it does not, make it the last row, and if it does, put an empty row above it"
)
_COLUMN_DOUBT = (
    "ambiguous_layout: it may start a second table, and is read so;"
    " if it does not, move it next to the first column, and if it does, put an empty column before it"
)


class SheetText(NamedTuple):
    blocks: list[str]
    left_out: list[str]


def sheet_text(grid: Iterable[Sequence[str]]) -> SheetText:
    tables: list[Rows] = []
    left_out: list[str] = []
    rows = list(grid)
    for at, is_doubtful in reversed(list(_touching_headers(rows))):
        left_out[:0] = [f"row {filled_cells(rows[at])[0]}: {_ROW_DOUBT}"] if is_doubtful else []
        rows.insert(at - (len(filled_cells(rows[at - 1])) == 1), [])
    for band in _stacked(rows):
        found = boundaries([row for row in band if len(filled_cells(row)) > 1])
        sides = _cut(band, [boundary.column for boundary in found]) if found else []
        tables += [table for side in sides for table in _stacked(side)] or [band]
        left_out += (f"column {boundary.doubt}: {_COLUMN_DOUBT}" for boundary in found if boundary.doubt)
    return SheetText([block for table in tables for block in table_blocks(_with_dates(table))], left_out)


def _touching_headers(rows: Rows) -> Iterator[tuple[int, bool]]:
    """Yield each row that gives new names to columns of figures with no empty row above it, and whether in doubt."""
    header: list[str] = []
    above: list[str] = []
    for at, (row, below) in enumerate(pairwise(map(filled_cells, rows))):
        if not row:
            header, above = [], []
        elif any(map(is_amount, row)):
            above = row
        elif len(row) > 1 and not above:
            header = header or row
        elif header and _renames_columns(row, header, below):
            is_certain = row[0] == header[0]
            # Where the subjects head the columns, one of their properties may well be a row of words.
            lists_subjects = len(header) == len(above) and (kind_of_subject(header[0]) or is_property(header[0]))
            if is_certain or (lists_subjects and kind_of_subject(row[0])):
                yield at, not is_certain
                header, above = row, []


def _renames_columns(row: list[str], header: list[str], below: list[str]) -> bool:
    are_names = len(set(row)) == len(row) > 2 and all(cell[0].isupper() and not _ANSWER.match(cell) for cell in row)
    return are_names and row[1:] != header[1:] and len(below) == len(row) and all(map(is_amount, below[1:]))


def _stacked(rows: Rows) -> list[Rows]:
    """Split the rows into tables. An empty row ends a table only between figures and a new header."""
    tables: list[Rows] = [[]]
    has_amounts = False
    gap: int | None = None
    for row in rows:
        if not (filled := filled_cells(row)):
            gap = len(tables[-1])
            continue
        if len(filled) > 1:
            if gap is not None and has_amounts and _is_header(filled, tables[-1][gap - 1]):
                tables[-1:] = [tables[-1][:gap], tables[-1][gap:]]
                has_amounts = False
            has_amounts = has_amounts or any(map(is_amount, filled))
            gap = None
        tables[-1].append(row)
    return tables


def _is_header(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Return whether a row has only words and years, unless the row above has as many cells and no figure either."""
    alike = len(cells) == len(filled_cells(above)) and not any(map(is_amount, above))
    return not alike and not any(map(is_amount, cells))


def _cut(rows: Rows, starts: list[int]) -> list[Rows]:
    """Cut the rows before each of these columns. A unit line above the first table alone holds for them all."""
    titles = list(takewhile(lambda row: len(filled_cells(row)) < 2, rows))
    is_shared = not any(filled_cells(row[starts[0] :]) for row in titles)
    units = [row for row in titles if is_shared and states_scale("".join(row))]
    return [
        [*(units if start else []), *(row[start:end] for row in rows)]
        for start, end in zip([0, *starts], [*starts, None], strict=True)
    ]


def _with_dates(rows: Rows) -> Rows:
    """Write out the serial numbers under a header, or after a label, that names a date."""
    start = next((at for at, row in enumerate(rows) if len(filled_cells(row)) > 1), len(rows))
    body = rows[start + 1 :]
    for column, name in enumerate(rows[start] if body else ()):
        cells = [row[column] if column < len(row) else "" for row in body]
        if (dated := with_dates(name, cells)) != cells:
            body = [
                [*row[:column], day, *row[column + 1 :]] if day else row for row, day in zip(body, dated, strict=True)
            ]
    return [[row[0], *with_dates(row[0], row[1:])] if row else row for row in (*rows[: start + 1], *body)]
