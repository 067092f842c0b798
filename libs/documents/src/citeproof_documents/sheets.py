"""The tables of a sheet or a delimited file: those above one another, and those side by side."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise

from citeproof_documents.tables import SPANNED, is_amount, table_blocks

Rows = list[Sequence[str]]

STATES_SCALE = re.compile(
    r"(?i)\b(?:thousands?|millions?|billions?|tsd|mio|mrd|tausend|millionen|milliers|mn|bn|[tkm](?:eur|usd|chf|gbp))\b"
    r"|(?<![\d,.])000s?\b|(?:[$€£]|eur|usd|gbp|chf) ?(?:k|m|mm|b)\b|\b[tkm][€$]|\((?:k|m|mm)\)"
)
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(?:date|day|dob|datum|fecha|deadline)(?![a-z])|[a-z]datum$|ed[ _](?:on|at)$")
_EVENT_NAME = re.compile(r"(?i)[a-z]{3,}ed|start|end|due|since|from|until|born|expiry|month|period")
# A spreadsheet counts days from here. These serial numbers are the years 1954 to 2064.
_EPOCH = date(1899, 12, 30)
_DATE_SERIAL = re.compile(r"([2-5]\d{4})(?:\.\d+)?")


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
    """Split at each empty column that has a table with labels of its own on either side. Others are only spacers."""
    full = [row for row in rows if len(_filled(row)) > 1]
    used = sorted({column for row in full for column, cell in enumerate(row) if cell and cell != SPANNED})
    starts = [0]
    for before, column in pairwise(used):
        if column - before > 1 and all(_has_own_labels(full, *side) for side in ((starts[-1], column), (column, None))):
            starts.append(column)
    if len(starts) == 1:
        return [rows]
    units = [row for row in rows[: rows.index(full[0])] if STATES_SCALE.search("".join(row))]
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
    """Write out the dates in a column of serial numbers. Where its name leaves doubt, keep the number too."""
    start = next((at for at, row in enumerate(rows) if len(_filled(row)) > 1), len(rows))
    body = rows[start + 1 :]
    for column, name in enumerate(rows[start] if body else ()):
        if not (_DATE_NAME.search(name) or _EVENT_NAME.fullmatch(name)):
            continue
        if all(_DATE_SERIAL.fullmatch(row[column]) for row in body if column < len(row) and row[column]):
            form = "{day}" if _DATE_NAME.search(name) else "{serial} ({day})"
            body = [
                [_dated(cell, form) if at == column and cell else cell for at, cell in enumerate(row)] for row in body
            ]
    return [*rows[: start + 1], *body]


def _dated(serial: str, form: str) -> str:
    return form.format(serial=serial, day=_EPOCH + timedelta(int(float(serial))))
