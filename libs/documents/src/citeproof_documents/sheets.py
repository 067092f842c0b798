"""The tables of a sheet or a delimited file: those above one another, and those side by side."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from citeproof_documents.date_serials import with_dates
from citeproof_documents.scales import states_scale
from citeproof_documents.tables import SPANNED, is_amount, table_blocks

Rows = list[Sequence[str]]


def sheet_blocks(grid: Iterable[Sequence[str]]) -> list[str]:
    return [block for table in _tables(list(grid)) for block in table_blocks(_with_dates(table))]


def _tables(rows: Rows) -> Iterator[Rows]:
    for band in _stacked(rows):
        sides = _side_by_side(band)
        yield from sides if len(sides) == 1 else (table for side in sides for table in _stacked(side))


def _filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell and cell != SPANNED]


def _stacked(rows: Rows) -> list[Rows]:
    """Split the rows into tables. An empty row ends a table only between figures and a new header."""
    tables: list[Rows] = [[]]
    has_amounts = False
    gap: int | None = None
    for row in rows:
        if not (filled := _filled(row)):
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
    alike = len(cells) == len(_filled(above)) and not any(map(is_amount, above))
    return not alike and not any(map(is_amount, cells))


def _side_by_side(rows: Rows) -> list[Rows]:
    """Split where there is a table with labels of its own on either side of an empty column or a repeated header."""
    full = [row for row in rows if len(_filled(row)) > 1]
    used = sorted({column for row in full for column, cell in enumerate(row) if cell and cell != SPANNED})
    names = dict(enumerate(full[0])) if full else {}
    starts = [0]
    for before, column in pairwise(used):
        is_parted = column - before > 1 or (names.get(column) and names[column] == names.get(used[0]))
        if is_parted and all(_has_own_labels(full, *side) for side in ((starts[-1], column), (column, None))):
            starts.append(column)
    if len(starts) == 1:
        return [rows]
    units = [row for row in rows[: rows.index(full[0])] if states_scale("".join(row))]
    shared = units if all(not any(row[starts[1] :]) for row in rows[: rows.index(full[0])]) else []
    return [
        [*(shared if start else []), *(row[start:end] for row in rows)]
        for start, end in zip(starts, [*starts[1:], None], strict=True)
    ]


def _has_own_labels(rows: Rows, start: int, end: int | None) -> bool:
    """Return whether these columns hold rows that start with a label or a year, and go on."""
    parts = [cells for row in rows if len(cells := _filled(row[start:end])) > 1]
    return len(parts) > 1 and not any(
        is_amount(cells[0]) and not re.search(r"\d-\d\d-", cells[0]) for cells in parts[1:]
    )


def _with_dates(rows: Rows) -> Rows:
    """Write out the serial numbers under a header, or after a label, that names a date."""
    start = next((at for at, row in enumerate(rows) if len(_filled(row)) > 1), len(rows))
    body = rows[start + 1 :]
    for column, name in enumerate(rows[start] if body else ()):
        cells = [row[column] if column < len(row) else "" for row in body]
        if (dated := with_dates(name, cells)) != cells:
            body = [
                [*row[:column], day, *row[column + 1 :]] if day else row for row, day in zip(body, dated, strict=True)
            ]
    return [[row[0], *with_dates(row[0], row[1:])] if row else row for row in (*rows[: start + 1], *body)]
