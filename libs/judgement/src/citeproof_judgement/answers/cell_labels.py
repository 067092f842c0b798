"""A table's cells, labelled as someone who asks about them would read them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.label_words import (
    ABOVE,
    BELOW,
    OPENING,
    OTHER,
    literal_words,
    without_details,
    without_footnotes,
)
from citeproof_judgement.facts.cell_periods import cell_periods
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.glossary import QUALIFIERS, STATISTIC, WHOLE
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.sentence import Role
from citeproof_judgement.facts.setting import label_terms
from citeproof_judgement.facts.terms import Terms
from citeproof_text.layout import is_row
from citeproof_text.quantities.reporting_periods import end_month, period_of_document
from citeproof_text.quantities.units import PERCENT, Unit, unit_named
from citeproof_text.tables import Row, row_of

_TRACE_WEIGHT = 0.01
_CONTRAST_WEIGHTS = {OPENING: 1.0, OTHER: 0.6, ABOVE: 1.0, BELOW: 1.0}
_FORECAST_LABEL = re.compile(r"guidance|outlook|forecast|estimated future|project(?:ed|ion)|expect|target", re.I)
_FORECAST_CAPTION = re.compile(
    r"(?<!new )(?<!recognition )(?<!accounting )guidance|outlook|forecast|estimated future"
    r"|project(?:ed|ion)|expects?\b",
    re.IGNORECASE,
)
_GUIDANCE = re.compile(r"\b(?:guidance|outlook)\b", re.IGNORECASE)
_PRO_FORMA = re.compile(r"\bpro[ -]?forma\b", re.IGNORECASE)
_CURRENCY = re.compile(r"[$€£¥₹]")
_SHARE_HEADING = re.compile(r"(?:%|percent(?:age)?) of\b", re.IGNORECASE)
_NOT_MONEY = re.compile(r"\b(?:number|shares|units|employees|members|per|average|days|years|ratio|volumes?)\b", re.I)


@lru_cache(maxsize=4096)
def facts_as_asked(quote: Quote, *, opening_by_column: bool = False) -> tuple[Fact, ...]:
    """Return the quote's facts, with the labels of a table's cells adjusted.

    An opening balance is dated to the end of the year before. With `opening_by_column` it has its column's period.
    """
    facts, row = facts_in(quote), row_of(quote)
    if not (row and facts and facts[0].in_table):
        return facts
    cells = [_relabelled(fact, row, facts) for fact in facts]
    if opening_by_column and OPENING in cells[0].labels[0]:
        return tuple(_dated_by_column(cells, row))
    return tuple(cells)


def column_of(fact: Fact) -> str:
    cells = row.cells if (row := row_of(fact.quote)) else ()
    return next((cell.column for cell in cells if fact.quote.start + cell.start == fact.start), "")


def row_label_of(fact: Fact) -> str:
    """Return the cells that stand before the row's first figure."""
    cells, first = row.cells if (row := row_of(fact.quote)) else (), facts_in(fact.quote)[0].start - fact.quote.start
    return ", ".join(cell.text for cell in cells if cell.start < first and any(map(str.isalnum, cell.text)))


def _relabelled(fact: Fact, row: Row, siblings: Sequence[Fact]) -> Fact:
    label, column, context = row_label_of(fact), column_of(fact), fact.quote.context
    common = _common_column_terms(fact, row, siblings)
    across = _weighted(label, fact.labels[0])
    down = {term: weight for term, weight in _weighted(column, fact.labels[1]).items() if term not in common}
    if {"gross", "margin"} <= across.keys() and fact.quantity.unit != PERCENT:
        across |= {"profit": 1.0, "margin": _TRACE_WEIGHT}
    paragraphs = [line for line in context.before.split("\n")[1:] if line.strip() and not is_row(line)]
    if _PRO_FORMA.search(" ".join((row.caption, *paragraphs[-1:]))) and _has_actual_figures(fact):
        across["forma"] = _TRACE_WEIGHT
    if not label and row.cells[0].start > 0:
        across[WHOLE] = _TRACE_WEIGHT
    in_header = label_terms(f"{row.cells[0].column}, {row.corner}, {column}")
    return replace(
        fact,
        figure=replace(
            fact.figure,
            label={term: weight for term, weight in fact.figure.label.items() if term == STATISTIC} | across | down,
            quantity=replace(fact.quantity, unit=fact.quantity.unit or _implied_unit(fact)),
        ),
        labels=(across, down),
        nearby={**dict.fromkeys(common, 1.0), **in_header, **fact.nearby},
        distant=fact.distant.union(*map(label_terms, paragraphs)),
        forecast=(fact.forecast and _says_forecast(fact, row, column)) or _is_guidance(fact, paragraphs[-2:]),
    )


def _weighted(label: str, terms: Terms) -> dict[str, float]:
    """Return a label's terms and literal words. Most of those weigh little, as a question need not say them."""
    plain = without_footnotes(label)
    if plain != label:
        terms = {**{term: terms[term] for term in terms.keys() - label_terms(label).keys()}, **label_terms(plain)}
    traces = {term: _CONTRAST_WEIGHTS.get(term, _TRACE_WEIGHT) for term in literal_words(plain)}
    return traces | without_details(plain, terms)


def _common_column_terms(fact: Fact, row: Row, siblings: Sequence[Fact]) -> set[str]:
    """Return the terms of a column's name that tell it from no other column of its period, such as "restated"."""
    if len(siblings) < 2 and (row.corner or not row_label_of(fact)):
        return set()
    peers = [
        each
        for each in siblings
        if (each.figure.role is Role.CHANGE) == (fact.figure.role is Role.CHANGE)
        and each.figure.period == fact.figure.period
    ]
    shared = set.intersection(*(set(_weighted(column_of(each), each.labels[1])) for each in peers))
    return shared - QUALIFIERS


def _has_actual_figures(fact: Fact) -> bool:
    """A whole report has the actual figures elsewhere. An excerpt with no entity may have only these."""
    return bool(fact.quote.context.profile.entity)


def _says_forecast(fact: Fact, row: Row, column: str) -> bool:
    """A table is a forecast only if it says so, and not for a "will" or a "due" in its caption."""
    above = f"{fact.quote.context.heading} {row.caption}"
    return bool(_FORECAST_LABEL.search(f"{column} {row.group}") or _FORECAST_CAPTION.search(above))


def _is_guidance(fact: Fact, paragraphs: Sequence[str]) -> bool:
    """Return whether the cell is for a period that its report has not reached, and follows words about guidance."""
    period, profile = fact.figure.period, fact.quote.context.profile
    own = period_of_document(profile)
    is_ahead = period and own and (end_month(period, profile) or 0) > (end_month(own, profile) or 0) + 1
    return bool(is_ahead and _GUIDANCE.search(" ".join((*fact.quote.context.outline[-1:], *paragraphs))))


def _implied_unit(fact: Fact) -> Unit | None:
    """Accounts print a currency's sign or a percent sign only in a table's first and last rows."""
    context, quantity = fact.quote.context, fact.quantity
    rows = context.before.rpartition("\n\n")[2] + fact.quote.quote + context.after.partition("\n\n")[0]
    signs = set(_CURRENCY.findall(rows))
    if quantity.scale == 1:
        is_share = _SHARE_HEADING.search(context.table) and "%" in rows and not signs and abs(quantity.value) <= 100
        return PERCENT if is_share else None
    return unit_named(signs.pop()) if len(signs) == 1 and not _NOT_MONEY.search(fact.description) else None


def _dated_by_column(cells: Sequence[Fact], row: Row) -> Iterator[Fact]:
    for fact in cells:
        period, _ = cell_periods(row, "", column_of(fact), fact.quote.context.profile.day_first)
        yield replace(fact, figure=replace(fact.figure, period=period)) if period and period.year else fact
