"""The facts of a table row: each cell with its labels, period, scale and unit."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.cell_periods import CHANGE_COLUMN, cell_periods, change_periods
from citeproof_judgement.facts.cell_values import NIL, CellSurroundings, cell_values
from citeproof_judgement.facts.directions import CHANGE_NOUN, sign_of
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.glossary import STATISTIC, WHOLE
from citeproof_judgement.facts.sentence import Figure, Role
from citeproof_judgement.facts.setting import FORECAST, label_terms, part_among, setting_of
from citeproof_judgement.facts.terms import WEAK_WEIGHT, Terms
from citeproof_text.cells import is_figure
from citeproof_text.column_alignment import UNKNOWN_COLUMN
from citeproof_text.quantities.intervals import rates_in
from citeproof_text.quantities.notes import unit_notes
from citeproof_text.quantities.reporting_periods import ReportingPeriod, period_of_document
from citeproof_text.quantities.units import unit_named
from citeproof_text.tables import Cell, Row

_CHANGE_ROW = re.compile(rf"(?!gain)(?:.*%|percent\w*|net)? ?{CHANGE_NOUN.pattern}(?! in)", re.IGNORECASE)
_GAIN_OR_LOSS = re.compile(r"\b(?:gain|loss)", re.IGNORECASE)
_NO_VALUE = re.compile(r"n/?a|n\.?[ms]\.?|n\.a\.|[†‡#]+", re.IGNORECASE)
_PLAIN_THOUSANDS = re.compile(r"\d{4,}")
_DATE_COLUMN = re.compile(r"^$|\b(?:year|date|due|since|matur\w+|expir\w+|founded|opened|built)$", re.IGNORECASE)
_AMOUNT = re.compile(r"[$€£¥]|\d,\d{3}")
_PERCENT_CHANGE_OF_YEAR = re.compile(r"(?:%|percent\w*) change (?=\d{4}$)", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_SHARE_OF_SALES = re.compile(r"% ?of (?:total |net )*(?:sales|revenues?)\b", re.IGNORECASE)
_SPREAD = re.compile(r"[(\[±]")
_SIGNED_MEASURES = frozenset({"profit", "equiti", "cash"})


def row_facts(quote: Quote, row: Row) -> Iterator[Fact]:
    """Yield a fact for each figure in the row."""
    reader = _RowReader(quote, row)
    facts = [fact for cell in reader.values for fact in reader.facts_of(cell)]
    by_period: dict[ReportingPeriod | None, list[Fact]] = {}
    for fact in facts:
        by_period.setdefault(fact.figure.period, []).append(fact)
    totals = [_total_among(group) for group in by_period.values()]
    yield from (_labelled_as_total(fact) if fact in totals else fact for fact in facts)


def _total_among(facts: list[Fact]) -> Fact | None:
    """Return the first or last of a row's cells for one period if it adds up the others, whatever its column's name."""
    if len(facts) < 3 or any(WHOLE in each.labels[1] or each.figure.role is Role.CHANGE for each in facts):
        return None
    whole = sum(each.quantity.value for each in facts)
    # Of two equal cells beside zeros, the first is the total.
    total = next((each for each in facts if 2 * each.quantity.value == whole > 0), None)
    if total is None or not total.labels[1]:
        return None
    others = [each.start for each in facts if each is not total]
    return total if total.start < min(others) or total.start > max(others) else None


def _labelled_as_total(fact: Fact) -> Fact:
    total = label_terms("total")
    figure = replace(fact.figure, label={**fact.figure.label, **total})
    return replace(fact, figure=figure, labels=(fact.labels[0], {**fact.labels[1], **total}))


class _RowReader:
    """What the cells of one row have in common."""

    def __init__(self, quote: Quote, row: Row) -> None:
        self.quote, self.row = quote, row
        self.profile, self.setting = quote.context.profile, setting_of(quote.context)
        cells = [cell for cell in row.cells if not _NO_VALUE.fullmatch(cell.text)]
        # A spreadsheet may have no thousands separators, and then 2068 is no year.
        has_plain_thousands = any(_PLAIN_THOUSANDS.fullmatch(cell.text) and is_figure(cell.text) for cell in cells[1:])
        self.labels = [cell for index, cell in enumerate(cells) if _is_label(cell, index, has_plain_thousands)]
        self.values = _with_years_of_shares([cell for cell in cells if cell not in self.labels])
        self.has_column_of_shares = any(_SHARE_OF_SALES.search(each.column) for each in self.values)
        self.label = ", ".join(cell.text for cell in self.labels)
        self.caption = row.caption.removesuffix(row.group)
        self.group = label_terms(row.group)

    def facts_of(self, cell: Cell) -> Iterator[Fact]:
        quote, row, label, setting = self.quote, self.row, self.label, self.setting
        cell = _without_stray_heading(cell)
        column, day_first = cell.column.replace(UNKNOWN_COLUMN, ""), self.profile.day_first
        is_change = _CHANGE_ROW.match(label) or (CHANGE_COLUMN.search(column) and not _GAIN_OR_LOSS.search(column))
        own, base = (
            change_periods(row, label, cell, self.values, day_first)
            if is_change
            else cell_periods(row, label, column, day_first)
        )
        outer = setting.period or period_of_document(self.profile)
        period = (own if own.year else own.completed_by(outer)) if own else outer
        column_terms = _without_units(label_terms(column, day_first))
        if _SHARE_OF_SALES.search(column):
            # A writer calls this a margin or a share, and seldom says of what.
            column_terms |= {"revenu": WEAK_WEIGHT}
        sign = 0 if is_change else self._sign
        around = CellSurroundings(
            (column, *self._notes),
            f"{row.group} {label} {column}",
            self._rows,
            self.profile.scale,
            has_column_of_shares=self.has_column_of_shares,
        )
        names = (
            setting.part_name,
            *(line.rstrip(":") for line in row.group.splitlines()),
            label or "Total",
            column.strip(),
        )
        values = list(cell_values(cell, around))
        for place, (quantity, other_scales) in enumerate(values):
            is_loss = sign < 0 and (quantity.unit is None or quantity.unit.is_money)
            # In "1306 (300)" and "1306 ± 300", the second figure is the spread of the first.
            is_spread = place and quantity.unit == values[0][0].unit and _SPREAD.search(cell.text, 0, quantity.start)
            figure = Figure(
                replace(quantity, value=-abs(quantity.value)) if is_loss else quantity,
                {**self._terms, **column_terms, **({STATISTIC: 1} if is_spread else {})},
                role=Role.CHANGE if is_change else Role.LEVEL,
                period=period,
                base=base,
                sign=sign,
                rates=rates_in(f"{column} {label}") or rates_in(" ".join(unit_notes(self.caption))),
            )
            yield Fact(
                figure,
                quote,
                quote.start + cell.start,
                quote.start + cell.end,
                description=", ".join(filter(None, names)),
                labels=(self._terms, column_terms),
                nearby=self._nearby,
                distant=self._distant,
                part=self._part,
                group=self.group,
                in_table=True,
                forecast=self._is_forecast(column, own),
                assumed_period=own is None and setting.period is None,
                unknown_column=UNKNOWN_COLUMN in cell.column,
                other_scales=other_scales,
            )

    def _is_forecast(self, column: str, period: ReportingPeriod | None) -> bool:
        """A long caption may say what is expected, but a column with a date in the past holds what was."""
        end, dated = self.profile.period_end, period if _YEAR.search(column) else None
        is_past = end and dated and dated.day and (dated.year or 0, dated.month or 0) <= (end.year, end.month)
        words = f"{column} {self.row.group} {'' if is_past else self.caption}"
        return self.setting.forecast or FORECAST.search(words) is not None

    @cached_property
    def _terms(self) -> Terms:
        """Rows such as "Total" and "Balance at June 30" measure what their group or their table does."""
        own = label_terms(self.label, self.profile.day_first)
        if max(own.values(), default=0) >= 1 or any(label_terms(cell.column) for cell in self.values):
            return own
        outer = self.group or label_terms(self.caption) or self.setting.heading
        return {**{term: weight / 2 for term, weight in outer.items()}, **own}

    @cached_property
    def _part(self) -> frozenset[str]:
        return part_among(self._terms, self.profile) or self.setting.part

    @cached_property
    def _sign(self) -> int:
        """A row such as "Net loss" gives the sign that its figures do not print."""
        own = sign_of(self.label)
        if _SIGNED_MEASURES & self._terms.keys():
            return own
        return sign_of(self.row.group) if not own and "profit" in self.group else 0

    @cached_property
    def _notes(self) -> tuple[str, ...]:
        outer = (*unit_notes(self.row.group), *unit_notes(self.caption), self.row.corner)
        return (*unit_notes(self.label), *(cell.column for cell in self.labels), *outer)

    @cached_property
    def _rows(self) -> str:
        lines = self.quote.context.before.rpartition("\n\n")[2].split("\n")
        return "\n".join(line for line in lines if "|" in line or "\t" in line) + self.quote.quote

    @cached_property
    def _nearby(self) -> Terms:
        label_columns = " ".join(cell.column for cell in self.labels)
        return {**self.setting.heading, **label_terms(self.caption), **label_terms(label_columns), **self.group}

    @cached_property
    def _distant(self) -> frozenset[str]:
        introduction = self.quote.context.before[-300:].rpartition("\n\n")[0].replace("\t", "|").split("|")[0]
        return self.setting.outline.union(label_terms(introduction))


def _with_years_of_shares(cells: list[Cell]) -> list[Cell]:
    """Under "2023, % of sales, 2022, % of sales", each share is for the year on its left."""
    repeated = {name for name, count in Counter(cell.column for cell in cells).items() if count > 1}
    dated = cells[:1]
    for left, cell in pairwise(cells):
        is_share = cell.column in repeated and "%" in cell.column and not CHANGE_COLUMN.search(cell.column)
        if is_share and _YEAR.search(left.column) and not _YEAR.search(cell.column):
            own = [word for word in cell.column.split() if word not in left.column.split()]
            dated.append(replace(cell, column=" ".join([left.column, *own])))
        else:
            dated.append(cell)
    return dated


def _without_stray_heading(cell: Cell) -> Cell:
    """A heading "Percent Change" over other columns may be taken to span a year's. An amount is no percentage."""
    is_amount = "%" not in cell.text and _AMOUNT.search(cell.text)
    return replace(cell, column=_PERCENT_CHANGE_OF_YEAR.sub("", cell.column)) if is_amount else cell


def _is_label(cell: Cell, index: int, has_plain_thousands: bool) -> bool:
    """A small number in the first column names its row if the column has a name: "Store", 12."""
    if is_figure(cell.text) or NIL.fullmatch(cell.text):
        return index == 0 and cell.text.isdecimal() and len(cell.text) < 4 and bool(label_terms(cell.column))
    if index and has_plain_thousands and _PLAIN_THOUSANDS.fullmatch(cell.text):
        return _DATE_COLUMN.search(cell.column) is not None
    sentence = read_sentence(cell.text)
    if index == 0 and (sentence.words or not any(map(str.isdecimal, cell.text)) or len(sentence.figures) > 1):
        return True
    return not sentence.figures or len(sentence.words) > 1


def _without_units(terms: Terms) -> dict[str, float]:
    return {term: weight for term, weight in terms.items() if not (unit_named(term) or term in ("#0", "amt", "pct"))}
