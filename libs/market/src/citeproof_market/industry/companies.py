"""Reads a company's revenue, and that of its segments, from the tables of its own quarterly or annual report."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import accumulate, islice
from typing import NamedTuple, TypeVar

from citeproof_contracts.claims import Figure
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Profile, Quote
from citeproof_judgement.facts.directions import CHANGE_NOUN
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import Role
from citeproof_judgement.facts.quotes import facts_in
from citeproof_market.industry.figures import is_money, unit_name
from citeproof_market.industry.places import without_places
from citeproof_text import quotes_in
from citeproof_text.profile import short_name
from citeproof_text.quantities.reporting_periods import end_month, length_of, period_of_document
from citeproof_text.tables import row_of
from citeproof_text.terms import terms_of

REVENUE, QUARTERLY_REVENUE = "revenue", "quarterly revenue"
COMPANIES = "companies"
"""The `question_ref` of the claims of revenue rows, which code puts into sentences and a table."""
PART_MARK = ": "
"""Joins a company and one of its segments in a figure's subject."""

_REVENUE = r"(?:(?:total|net|reported|consolidated|operating|group) )*(?:revenues?|sales|turnover)(?:,? net)?"
_REVENUE_ROW = re.compile(rf"^[| ]*{_REVENUE}[^\w\t|\n]*[\t|][^\n]*\d", re.IGNORECASE | re.MULTILINE)
_TOTAL_ROW = re.compile(r"^[| ]*(?:total|worldwide|consolidated|group|revenues?|net )[^\n]*[\t|][^\n]*\d", re.I | re.M)
_FOOTNOTE = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾*†]+|\(\w\)|(?<=[a-z])\d\)$")
_NOT_ACTUAL = re.compile(r"pro.?forma|adjusted|non-GAAP", re.IGNORECASE)
_NO_SEGMENT = re.compile(
    rf"[\W\d]*$|(?:{_REVENUE}|total|other|unallocated|corporate|elimination|intersegment|less)\b", re.I
)
_ABROAD = re.compile(r"\b(?:intl|international|domestic|exports?)\b", re.IGNORECASE)
_ALL_PLACES = re.compile(r"WW|worldwide|global|total", re.IGNORECASE)
_MOST_REVENUE_ROWS, _MOST_TOTAL_ROWS, _MOST_SEGMENTS = 12, 400, 10
_TABLE_CHARACTERS, _LONG_TABLE_CHARACTERS, _MOST_LONG_TABLES = 2_000, 15_000, 6
_ROUNDING = Decimal("0.002")
# A table's total may leave out a small part of revenue, such as fees.
_NEARLY_ALL = Decimal("0.9")

AnyQuote = TypeVar("AnyQuote", bound=Quote)


class _Span(NamedTuple):
    """A period: the month in which it ends, counted from the year 0, and its length."""

    end: int
    months: int


class RevenueRow(NamedTuple):
    """A table row, with its figures for its latest period and for a year earlier."""

    quote: Quote
    label: str
    span: _Span
    current: Fact
    earlier: Fact | None

    @property
    def value(self) -> Decimal:
        return self.current.quantity.value


def company_name(profile: Profile) -> str:
    return short_name(profile.entity) or profile.entity


def _span_of(fact: Fact) -> _Span | None:
    """Return when an amount's period ends and how long it is, if it is an actual quarter's or year's."""
    period, profile = fact.figure.period, fact.quote.context.profile
    # A banner such as "Sales vs. prior period" stands over amounts too.
    is_change = fact.figure.role is Role.CHANGE and (fact.figure.base or CHANGE_NOUN.search(fact.description))
    is_amount = (fact.quantity.unit is None or is_money(fact.quantity)) and not is_change
    if not (period and is_amount) or fact.forecast or fact.unknown_column or fact.assumed_period:
        return None
    months = length_of(period, profile) or (None if profile.quarter else 12)
    end = end_month(period, profile)
    return _Span(end, months) if end and months and months in (3, 12) else None


def revenue_row(quote: Quote) -> RevenueRow | None:
    """Return the row with its amounts for its latest quarter or year, or None if it has none."""
    row = row_of(quote)
    dated = [(span, fact) for fact in facts_in(quote) if (span := _span_of(fact))]
    if not (row and dated) or _NOT_ACTUAL.search(row.caption):
        return None
    latest, current = max(dated, key=lambda each: each[0])
    earlier = (fact for span, fact in dated if span.months == latest.months and abs(latest.end - 12 - span.end) <= 1)
    named = row.group if row.group and _ALL_PLACES.fullmatch(row.cells[0].text) else row.cells[0].text
    label = " ".join(_FOOTNOTE.sub("", named).split())
    label = re.sub(r"[A-Z]{4,}", lambda word: word[0].capitalize(), label) if label.isupper() else label
    return RevenueRow(quote, label, latest, current, next(earlier, None))


def _rows_matching(document: Document, pattern: re.Pattern[str], most: int, digits: str = "") -> Iterator[RevenueRow]:
    matches = (match for match in pattern.finditer(document.text) if digits in match[0].replace(",", ""))
    for match in islice(matches, most):
        yield from filter(None, map(revenue_row, quotes_in(document, match.start(), match.end())))


def total_revenue(document: Document) -> RevenueRow | None:
    """Return the row of the whole company's revenue: the largest that is so labelled, since a segment's is smaller."""
    rows = [row for row in _rows_matching(document, _REVENUE_ROW, _MOST_REVENUE_ROWS) if not row.current.part]
    # The first table gives the period that the report is about.
    rows = [row for row in rows if row.span == rows[0].span]
    largest = max((row.value for row in rows), default=Decimal(0))
    # A row that is not the first of its table often has no currency sign.
    priced = (row for row in rows if is_money(row.current.quantity) and row.value >= largest * _NEARLY_ALL > 0)
    return max(priced, key=lambda row: (row.value, row.earlier is not None), default=None)


def segment_rows(document: Document, total: RevenueRow) -> list[RevenueRow]:
    """Return the rows of the first table that divides the company's revenue by something other than place.

    Such a table is known by its arithmetic: it ends in that revenue, and the rows above add up to it.
    """
    for last in _rows_matching(document, _TOTAL_ROW, _MOST_TOTAL_ROWS, f"{total.value:f}"[:2]):
        if last.value != total.value:
            continue
        above = quotes_in(document, max(0, last.quote.start - _TABLE_CHARACTERS), last.quote.start - 1)
        start = document.text.rfind("\n\n", 0, last.quote.start)
        rows = [row for quote in above if quote.start > start and (row := revenue_row(quote))]
        parts = [
            row
            for row in rows
            if row.span == last.span and 0 < row.value < total.value and not _NO_SEGMENT.match(row.label)
        ]
        by_place = 2 * sum(not terms_of(without_places(row.label)) for row in parts) >= len(parts)
        if (
            1 < len(parts) <= _MOST_SEGMENTS
            and not by_place
            and sum(row.value for row in parts) >= total.value * _NEARLY_ALL
        ):
            return parts
    return []


def parts_adding_up(whole: Decimal, values: Iterable[Decimal]) -> int:
    """Return how many of the first values, two at least, add up to `whole`. It is 0 if none do."""
    errors = ((abs(total - whole), count) for count, total in enumerate(accumulate(values), 1) if count > 1)
    error, count = min(errors, key=lambda each: (each[0], -each[1]), default=(whole, 0))
    return count if error <= whole * _ROUNDING else 0


def rows_within(document: Document, segment: RevenueRow) -> list[RevenueRow]:
    """Return the main rows of a table that ends in the segment's total, such as its product groups.

    The table is read upwards. A row that the rows under it add up to takes their place.
    """
    closing = re.compile(rf"^[| ]*total {re.escape(segment.label)}\b.*(?:\n.+){{0,4}}", re.IGNORECASE | re.MULTILINE)
    for last in _rows_matching(document, closing, _MOST_LONG_TABLES):
        if (last.value, last.span) != (segment.value, segment.span):
            continue
        above = quotes_in(document, max(0, last.quote.start - _LONG_TABLE_CHARACTERS), last.quote.start - 1)
        main: list[RevenueRow] = []
        for row in filter(None, map(revenue_row, reversed(above))):
            if row.span != last.span or not without_places(_ABROAD.sub("", row.label)).strip():
                continue
            under = parts_adding_up(row.value, (each.value for each in main))
            if not under and parts_adding_up(segment.value, (each.value for each in main)) == len(main) > 1:
                break
            main = [row, *main[under:]]
        if 1 < parts_adding_up(segment.value, (each.value for each in main)) == len(main) <= _MOST_SEGMENTS:
            return main
    return []


def revenue_figures(quotes: Sequence[AnyQuote]) -> Iterator[tuple[AnyQuote, Figure]]:
    """Yield the figures of one report's revenue rows: each for the report's period, then for a year earlier."""
    rows = [(quote, row) for quote in quotes if (row := revenue_row(quote))]
    currency = next((unit_name(row.current.quantity) for _, row in rows if is_money(row.current.quantity)), "")
    for quote, row in rows:
        profile = row.quote.context.profile
        whole = re.fullmatch(_REVENUE, row.label, re.IGNORECASE)
        subject = company_name(profile) + ("" if whole else PART_MARK + row.label)
        metric = QUARTERLY_REVENUE if row.span.months == 3 else REVENUE
        for years_back, fact in enumerate((row.current, row.earlier)):
            if fact:
                period = _period_name(row, years_back)
                yield (
                    quote,
                    Figure(metric=metric, subject=subject, value=fact.quantity.value, unit=currency, period=period),
                )


def _period_name(row: RevenueRow, years_back: int) -> str:
    """Return a name such as "Q2 2023", or "fiscal 2022" if the company's year is not the calendar's."""
    profile, period = row.quote.context.profile, row.current.figure.period
    own = period_of_document(profile)
    if own and abs((end_month(own, profile) or 0) - row.span.end) <= 1:
        year, quarter = profile.fiscal_year or 0, profile.quarter or 4
    else:
        year, quarter = (period.year or 0, period.quarter or 0) if period else (0, 0)
    if not (year and quarter):
        year, month = divmod(row.span.end - 1, 12)
        return f"the {row.span.months} months to {date(year - years_back, month + 1, 1):%B %Y}"
    fiscal = "fiscal " * bool((row.span.end - 3 * quarter) % 12)
    return f"Q{quarter} " * (row.span.months == 3) + f"{fiscal}{year - years_back}"
