"""Pair a table row's cells with their column names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate

from citeproof_contracts.evidence import Quote
from citeproof_text.cells import CellText, cells_of, is_figure, split_row
from citeproof_text.layout import is_row
from citeproof_text.stacked_tables import is_stacked, stacked_cells

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")

# Raised digits after a figure, a word or punctuation. After "10" they are a power, and after "m" or "km" a unit.
_FOOTNOTE_MARK = re.compile(r"(?:(?<=[\d.,%)])(?<!\b10)|(?<=[^\W\d]{3}))⁽?[⁰¹²³⁴-⁹]+⁾?")


@dataclass(frozen=True, slots=True)
class Cell:
    """`start` and `end` are offsets in the row."""

    column: str
    text: str
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Row:
    """A row's filled cells.

    `corner` holds the header's names for the empty columns before the row's first figure, where a unit may stand.
    `group` holds the labels that the row stands under, one a line. They are also the last lines of `caption`.
    """

    caption: str
    cells: tuple[Cell, ...]
    corner: str = ""
    group: str = ""


def group_label(line: str) -> str | None:
    """Return the first cell of a row whose other cells are empty. Such a row names the rows under it."""
    first, *others = cells_of(line)
    return first if first and others and not any(others) else None


def row_of(quote: Quote) -> Row | None:
    """Return the quote's cells under their column names, or None if it is not a table row."""
    return _parse_row(quote.quote, quote.context.table) if quote.context.table else None


@lru_cache(maxsize=4096)
def _parse_row(line: str, table: str) -> Row | None:
    stacked = is_stacked(line)
    if not (stacked or ("\n" not in line and is_row(line))):
        return None
    lines = table.split("\n")
    cells = [CellText(cell, 0, len(line)) for cell in stacked_cells(line)] if stacked else split_row(line)
    places = [place for place, each in enumerate(lines) if is_row(each) or "\t" in each]
    header = [_align_header(cells_of(lines[place]), len(cells)) for place in places]
    header[:-1] = map(_fill_right, header[:-1])
    names = [" ".join(dict.fromkeys(row[index] for row in header if row[index])) for index in range(len(cells))]
    caption = "\n".join(each for place, each in enumerate(lines) if place not in places)
    filled = tuple(Cell(name, *cell) for name, cell in zip(names, cells, strict=True) if cell.text)
    first_value = next((index for index, cell in enumerate(cells) if is_figure(cell.text)), len(cells))
    corner = " ".join(name for name, cell in zip(names[:first_value], cells, strict=False) if name and not cell.text)
    return Row(caption, filled, corner, "\n".join(lines[places[-1] + 1 :]) if places else "")


def _align_header(names: list[str], width: int) -> list[str]:
    """Fit a header row to `width` columns.

    A short header is taken to omit its top-left cell. A single name spans every value column.
    """
    names = ([""] * (width - len(names)) + names)[:width]
    filled = [name for name in names[1:] if name]
    return [names[0], *filled * (width - 1)] if len(filled) == 1 and not _YEAR.fullmatch(filled[0]) else names


def _fill_right(names: list[str]) -> list[str]:
    """Copy each name in an upper header row into the empty cells to its right."""
    filled: Iterable[str] = accumulate(names[1:], lambda left, name: name or left)
    return [names[0], *filled]


def text_for_model(quote: Quote) -> str:
    """Return the quote as one line of prose for a model. A table row is spelled out with its column names and unit."""
    row = row_of(quote)
    if row is None:
        return _as_one_line(quote.quote)
    cells = "; ".join(f"{cell.column}: {cell.text}" if cell.column else cell.text for cell in row.cells)
    return _as_one_line(f"{row.caption.rstrip('.:')}. {cells}.".lstrip(". "))


def _as_one_line(text: str) -> str:
    """Footnote marks are dropped, because a model's tokenizer reads "320¹" as 3201."""
    return " ".join(_FOOTNOTE_MARK.sub("", text).split())
