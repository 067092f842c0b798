"""Where one table of a sheet ends and the next begins, when they stand side by side."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from citeproof_documents.column_names import is_property, kind_of_subject
from citeproof_documents.tables import SPANNED, filled_cells, is_amount

_SUMMARY = re.compile(r"(?i)(?:grand |sub-?)?(?:total|sum|average|mean|median|summe|gesamt|durchschnitt)\b")
# A figure with an exponent or a unit.
_QUANTITY = re.compile(r"[^\w<*]{0,3}\d[\d.,]*(?:[eE][-+]?\d+| [^\W\d]{1,3}|[kmx]|bn)")
# Two unrelated lists are not both this long and equally so.
_LONGEST_COINCIDENCE = 25


class Boundary(NamedTuple):
    """The first column of a table. `doubt` is that column's name, if it could also go on the table to its left."""

    column: int
    doubt: str | None = None


def boundaries(rows: Sequence[Sequence[str]]) -> list[Boundary]:
    """Return the start of each table but the first. `rows` have at least two filled cells each."""
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell and cell != SPANNED})
    starts = used[:1]
    for before, column in pairwise(used):
        left, right = _Side(rows, starts[-1], column), _Side(rows, column, used[-1] + 1)
        is_parted = column - before > 1 or _repeats_first_name(left, right) or _differ_in_layout(left, right)
        if is_parted and left.has_own_labels and right.has_own_labels:
            starts.append(column)
    found = [Boundary(column) for column in starts[1:]]
    for start, end in pairwise([*starts, used[-1] + 1] if used else []):
        found += _doubtful_boundaries(_Side(rows, start, end))
    return sorted(found)


def _is_figure(cell: str) -> bool:
    """A dash is not counted, since a row of units may have one."""
    return (is_amount(cell) and len(cell.strip("-–—−")) > 0) or bool(_QUANTITY.fullmatch(cell))


def _is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _is_figure(cell)


class _Side:
    """Some neighbouring columns of the rows."""

    def __init__(self, rows: Sequence[Sequence[str]], start: int, end: int) -> None:
        self.rows, self.start, self.end = rows, start, end

    def column(self, at: int) -> Iterator[str]:
        return (row[at] if at < len(row) else "" for row in self.rows)

    def cells(self, number: int) -> Sequence[str]:
        return self.rows[number][self.start : self.end]

    @cached_property
    def body(self) -> range:
        """The rows from the first with a figure to the last that is filled."""
        numbers = range(len(self.rows))
        first = next((at for at in numbers if any(map(_is_figure, self.cells(at)))), len(numbers))
        return range(first, next((at + 1 for at in reversed(numbers) if any(self.cells(at))), 0))

    @cached_property
    def names(self) -> Sequence[str]:
        headers = (self.cells(at) for at in reversed(range(self.body.start if self.body else 0)))
        return next((cells for cells in headers if any(cells[:1])), ())

    @cached_property
    def kind(self) -> str | None:
        return kind_of_subject(self.names[0]) if self.names else None

    @cached_property
    def labels(self) -> list[str]:
        return list(self.column(self.start))[self.body.start : self.body.stop]

    @cached_property
    def lists_subjects(self) -> bool:
        """Whether every row of the body starts with a name, and no two with the same."""
        is_named = self.body and _is_name("".join(self.cells(self.body.start)[:1]))
        return bool(is_named) and all(map(_is_name, self.labels)) and len(set(self.labels)) == len(self.labels)

    @cached_property
    def has_own_labels(self) -> bool:
        """Whether the rows start with a label, a year or their rank before a name, and go on."""
        parts = [cells for at in range(len(self.rows)) if len(cells := filled_cells(self.cells(at))) > 1]
        is_ranked = len(parts) > 2 and all(
            cells[0] == str(rank) and _is_name(cells[1]) for rank, cells in enumerate(parts[1:], 1)
        )
        return is_ranked or (
            len(parts) > 1
            and not any(is_amount(cells[0]) and not re.search(r"\d-\d\d-", cells[0]) for cells in parts[1:])
        )


def _repeats_first_name(left: _Side, right: _Side) -> bool:
    name = next(right.column(right.start))
    return bool(name) and name == next(left.column(left.start))


def _differ_in_layout(left: _Side, right: _Side) -> bool:
    """Return whether each side has its own title, header, total or height."""
    if not (right.lists_subjects and left.body) or SPANNED in right.column(right.start):
        return False
    has_titles = any(
        all(list(side.cells(at)[:1]) == filled_cells(side.cells(at)) != [] for side in (left, right))
        for at in range(min(left.body.start, right.body.start) - 1)
    )
    measures = list(left.names[1:])
    repeats_measures = any(measures) and list(right.names[1 : len(left.names)]) == measures
    has_totals = all(any(map(_SUMMARY.match, side.labels)) for side in (left, right))
    higher, lower = sorted((left, right), key=lambda side: side.body.start)
    is_offset = (
        0 < higher.body.start < lower.body.start
        and all(len(filled_cells(side.names)) > 1 for side in (left, right))
        and len(filled_cells(lower.cells(higher.body.start - 1))) < 2
    )
    # One table may leave its last row unfinished, or give an item more rows than one.
    runs_on = right.body.stop > left.body.stop and all(left.labels)
    rest = left.labels[max(right.body.stop - left.body.start, 0) :]
    stops_short = sum(not _SUMMARY.match(label) for label in rest) > 1 and not _names_property(right)
    return has_titles or repeats_measures or has_totals or is_offset or runs_on or stops_short


def _doubtful_boundaries(table: _Side) -> list[Boundary]:
    """Return each column of names between columns of figures that lists the same kind of subject as the first.

    The figures after it could belong to either. Other names, such as a product's supplier, describe the first.
    """
    if not (len(table.body) <= _LONGEST_COINCIDENCE and table.lists_subjects):
        return []
    columns = range(table.start, table.end)
    figures = [at for at in columns if any(map(_is_figure, table.column(at)))]
    words = [at for at in columns if any(map(_is_name, _Side(table.rows, at, table.end).labels))]
    starts = [between[0] for low, high in pairwise(figures) if (between := [at for at in words if low < at < high])]
    sides = [_Side(table.rows, start, end) for start, end in pairwise([*starts, table.end])]
    if not (table.kind and all(side.lists_subjects and side.kind == table.kind for side in sides)):
        return []
    return [Boundary(side.start, side.names[0]) for side in sides]


def _names_property(side: _Side) -> bool:
    return bool(side.names and is_property(side.names[0]))
