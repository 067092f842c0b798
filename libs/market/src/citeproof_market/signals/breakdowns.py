"""Builds the tables of rows that stand behind signals."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from citeproof_contracts.breakdowns import Breakdown, Column
from citeproof_contracts.exports import ExportKind
from citeproof_market.signals.measures import rounded

Cell = str | int | Decimal | date | None


def text_column(key: str, label: str) -> Column:
    return Column(key=key, label=label)


def number_column(key: str, label: str, unit: str = "") -> Column:
    return Column(key=key, label=f"{label} ({unit})" if unit else label, numeric=True)


def money(amount: Decimal | None) -> Decimal | None:
    """Return an amount with at least two decimal places, so that a column lines up. No digit is lost."""
    return amount if amount is None or rounded(amount) != amount else rounded(amount)


def breakdown(
    key: str, title: str, columns: Sequence[Column], rows: Iterable[Sequence[Cell]], *exports: ExportKind
) -> Breakdown:
    cells = tuple(tuple(map(_cell_text, row)) for row in rows)
    return Breakdown(key=key, title=title, exports=exports, columns=tuple(columns), rows=cells)


def _cell_text(cell: Cell) -> str | None:
    return None if cell is None else f"{cell:f}" if isinstance(cell, Decimal) else str(cell)
