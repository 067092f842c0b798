"""The period of a table's cell, from its caption, its column, its group and its row."""

import re
from collections.abc import Sequence
from dataclasses import replace

from citeproof_judgement.facts.directions import CHANGE_NOUN
from citeproof_judgement.facts.figure_periods import periods_of_change
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.sentence import Sentence
from citeproof_text.column_alignment import UNKNOWN_COLUMN
from citeproof_text.quantities.reporting_periods import INSTANT, ReportingPeriod
from citeproof_text.tables import Cell, Row

CHANGE_COLUMN = re.compile(rf"{CHANGE_NOUN.pattern}|\b(?:vs?|versus)\b.{{0,22}}$|\binc\b.{{0,3}}\bdec", re.IGNORECASE)

_YEAR = re.compile(r"(?:19|20)\d\d")
_ORDINAL = re.compile(r"first|second|third|fourth|1st|2nd|3rd|4th", re.IGNORECASE)
_OPENING = re.compile(r"\bbeginning\b|\bopening balance|\bstart of", re.IGNORECASE)

Periods = tuple[ReportingPeriod | None, ReportingPeriod | None]
"""A period and, for a change, its base."""


def cell_periods(row: Row, label: str, column: str, day_first: bool | None) -> Periods:
    """Return the periods that a cell's labels give. The nearer label completes or replaces the farther."""
    if _ORDINAL.fullmatch(column) and "quarter" in row.caption.lower():
        column += " quarter"
    corner = "" if row.corner[-4:].isdecimal() else row.corner
    label_column = [cell.column for cell in row.cells[:1] if cell.text in label]
    periods: Periods = (None, None)
    for text in (
        *row.caption.removesuffix(row.group).splitlines(),
        corner,
        *label_column,
        column,
        *row.group.splitlines(),
    ):
        periods = _narrowed(periods, read_sentence(text, day_first), column)
    sentence, period = read_sentence(label, day_first), periods[0]
    if len(sentence.periods) > 2:
        # A record with several dates is not of one period.
        return None, None
    if sentence.periods and not sentence.words:
        own = sentence.periods[-1]
        return own if own.year else own.completed_by(period), None
    # A date in a long label belongs to the item, as in "Notes due in 2031".
    if not (period and period.year and (len(sentence.words) > 3 or _YEAR.search(column))):
        periods = _narrowed(periods, sentence, column)
    period, base = periods
    return _before(period) if period and _OPENING.search(label) else period, base


def change_periods(row: Row, label: str, cell: Cell, values: Sequence[Cell], day_first: bool | None) -> Periods:
    """Return the periods of a change. A column that names none compares the two columns before it."""
    column = cell.column.replace(UNKNOWN_COLUMN, "")
    period, base = cell_periods(row, label, column, day_first)
    if base or _YEAR.search(column):
        return period, base
    levels = [each.column for each in values if not CHANGE_COLUMN.search(each.column)]
    place = next(index for index, each in enumerate(values) if each.column == cell.column)
    before = [each.column for each in values[:place] if each.column in levels]
    found = (
        cell_periods(row, label, name, day_first)[0] for name in dict.fromkeys(before if len(before) > 1 else levels)
    )
    months = period.months if period else None
    dated = [each for each in found if each and each.year and (not months or each.months == months)]
    if not dated:
        return period, base
    pair = sorted(dated[:2] if len(dated) % 2 else dated[-2:], key=lambda each: (each.year, each.month or 0))
    return pair[-1], pair[0] if len(pair) > 1 else None


def _narrowed(outer: Periods, sentence: Sentence, column: str) -> Periods:
    """A caption that lists several years or lengths leaves the choice to the column."""
    later, earlier = periods_of_change(sentence, sentence.periods)
    own = later or earlier
    if not own or len({each.months for each in sentence.periods if each.months}) > 1:
        return outer
    if sentence.text == column:
        return own.completed_by(outer[0]), earlier if later else None
    return (replace(own, year=None) if later and earlier and column else own).completed_by(outer[0]), None


def _before(period: ReportingPeriod) -> ReportingPeriod:
    """Return the date of a period's opening balance."""
    if not period.year:
        return period
    if period.months in (None, 12) or (period.months and period.month):
        return ReportingPeriod(back=period.months or 12).completed_by(replace(period, months=INSTANT))
    return replace(period, month=None, day=None, quarter=None, year=period.year - 1)
