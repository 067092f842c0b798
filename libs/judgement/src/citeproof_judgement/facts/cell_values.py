"""The value of a table's cell: its sign, and the unit and scale that the notes around it give."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from citeproof_text.quantities import Bound, Quantity, Unit, quantities_in
from citeproof_text.quantities.notes import scale_in, unit_in
from citeproof_text.quantities.units import PERCENT
from citeproof_text.tables import Cell

NIL = re.compile(r"[$€£]? ?(?:[—–-]{1,2}|-0-) ?%?")
"""A dash that stands for zero."""

_NEGATIVE = re.compile(r"[^\w(]{0,4}\([^a-z()]{1,30}\)[ %a-z]{0,5}|[^\w]{0,3}\d[\d.,]*[-−]|[^\w]{0,3}[△▲]\s?\d.*")
_NEGATIVE_MARKS = re.compile(r"[()△▲]|[-−]$")
_CURRENCY = re.compile(r"[$€£¥₹]")
_PER_ITEM = re.compile(r"\bper (?:\w+ ){0,3}(?:share|unit|employee|head|capita)\b|\bEPS\b", re.IGNORECASE)
_SHARES = re.compile(r"\bshares\b", re.IGNORECASE)
_MAY_BE_UNSCALED = re.compile(
    r"\b(?:price|number|employees|staff|headcount|ratio|years|days|shares|stores|average|per)\b", re.IGNORECASE
)
_PERCENT_COLUMN = re.compile(r"^(?:(?!\bexcept\b).)*(?:%|\bpercent)", re.IGNORECASE)
_SCALE_OF_SHARES = re.compile(r"\W*shares in\b", re.IGNORECASE)
_USUALLY_PERCENT = re.compile(r"%|\b(?:percent\w*|margin|rate|share of|accuracy)\b", re.IGNORECASE)
_BOUNDING = re.compile(
    r"\b(?:(?P<AT_MOST>up to|at most|maximum|max|cap|ceiling)|(?P<AT_LEAST>at least|minimum|starting))\b", re.IGNORECASE
)
_USUAL_SCALES = (Decimal(10**3), Decimal(10**6))


@dataclass(frozen=True, slots=True)
class CellSurroundings:
    """`notes` may name a unit or a scale, the nearest first. `names` are the cell's group, row and column.

    `rows` is the text of the rows above and of its own, and `usual_scale` that of the document's tables.
    """

    notes: Sequence[str]
    names: str
    rows: str
    usual_scale: int | None
    has_column_of_shares: bool = False


def cell_values(cell: Cell, around: CellSurroundings) -> Iterator[tuple[Quantity, tuple[Decimal, ...]]]:
    """Yield each of the cell's quantities, with the factors that it may need where no note settles the scale."""
    for quantity in _as_written(cell):
        yield _scaled(replace(quantity, unit=_unit(quantity, cell, around)), around)


def _as_written(cell: Cell) -> Iterator[Quantity]:
    if NIL.fullmatch(cell.text):
        yield Quantity(Decimal(0), Decimal(1), PERCENT if "%" in cell.text else None)
        return
    if cell.text.isdecimal() and len(cell.text) == len("2000"):
        # Alone it would be read as a year.
        yield Quantity(Decimal(cell.text), Decimal(1), end=len(cell.text))
        return
    is_negative = _NEGATIVE.fullmatch(cell.text)
    bounding = _BOUNDING.search(cell.column)
    bound = Bound[bounding.lastgroup] if bounding and bounding.lastgroup else Bound.EXACT
    for each in quantities_in(_NEGATIVE_MARKS.sub("", cell.text).replace("  ", " ") if is_negative else cell.text):
        value = -abs(each.value) if is_negative else each.value
        yield replace(each, value=value, bound=bound if each.bound is Bound.EXACT else each.bound)


def _unit(quantity: Quantity, cell: Cell, around: CellSurroundings) -> Unit | None:
    if quantity.unit:
        return quantity.unit
    if _PERCENT_COLUMN.search(cell.column) and not _CURRENCY.search(cell.text):
        return PERCENT
    unit = next(filter(None, map(unit_in, around.notes)), None)
    # Tables print the percent sign in the first row alone.
    is_rate = _USUALLY_PERCENT.search(around.names) and ("%" in around.rows or quantity.step < 1)
    is_money = _CURRENCY.search(cell.column) or "$" in around.rows[-200:]
    could_be_percent = (unit is None or unit.is_money) and abs(quantity.value) < 1000
    could_be_percent &= not around.has_column_of_shares
    return PERCENT if could_be_percent and is_rate and not is_money else unit


def _scaled(quantity: Quantity, around: CellSurroundings) -> tuple[Quantity, tuple[Decimal, ...]]:
    unit, names = quantity.unit, around.names
    is_per_item = _PER_ITEM.search(names) and not _SHARES.search(names)
    if quantity.scale > 1 or is_per_item or (unit and unit.name in ("percent", "points")):
        return quantity, ()
    is_money = unit is not None and unit.is_money
    notes = (note for note in around.notes if not (is_money and _SCALE_OF_SHARES.match(note)))
    if scale := next(filter(None, map(scale_in, notes)), None):
        return quantity.scaled(scale), (1 / scale,) if _MAY_BE_UNSCALED.search(names) and not scale_in(names) else ()
    if not around.usual_scale:
        return quantity, ()
    # The note was lost, or stands pages away.
    scale = Decimal(around.usual_scale)
    if is_money or (_CURRENCY.search(around.rows) and not _MAY_BE_UNSCALED.search(names)):
        others = (other / scale for other in _USUAL_SCALES if other != scale and quantity.step < 1)
        return quantity.scaled(scale), (1 / scale, *others)
    return quantity, tuple(dict.fromkeys((scale, _USUAL_SCALES[0])))
