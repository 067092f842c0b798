"""The figures of a table row, each with its column, period, scale and unit."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from citeproof_judgement.agreement.mentions import Mention, distinctive_terms, numbered, rates_in
from citeproof_judgement.agreement.parsed_sentence import parse_sentence
from citeproof_text.quantities import Bound, Period, Quantity, Unit
from citeproof_text.quantities.numerals import LETTER_SCALES, SCALES
from citeproof_text.quantities.units import CURRENCY_SIGN, PERCENT, UNIT, pattern_for_spellings, unit_named
from citeproof_text.tables import Cell, Row
from citeproof_text.vocabulary import term_set

_ALSO_WORDS = ("mill", "mille", "md", "bil", "dozen", "hundred")
_SCALE = re.compile(
    rf"(?<![^\W\d])(?<!\d )(?P<word>{pattern_for_spellings(word for word in SCALES if word not in _ALSO_WORDS)})"
    rf"|(?:{CURRENCY_SIGN}|\() ?['’]?(?P<letter>mm|[kmb]|bn|mn)\b(?<!\(m)(?<!\(b)(?<!\(mm)"
    r"|(?<![\d,.])['’]?(?P<zeros>000)['’]?s?\b",
    re.IGNORECASE,
)
_UNIT = re.compile(rf"(?<![^\W\d])(?:{UNIT})|{CURRENCY_SIGN}(?=[kmb]n?\b)", re.IGNORECASE)
_SIGN = re.compile(r"[$€£¥₹]")
_UNIT_LINE = re.compile(
    r"\([^()]{1,120}\)|(?:\bin|,) [^().,]{1,40}(?=[.:]?$)|\bin (?:thousands|millions|billions"
    r"|\S{0,4} ?\S?000)[^().]{0,30}",
    re.I | re.M,
)
_UNSCALED = re.compile(r"\bper (?:\w+ ){0,3}(?:share|unit|employee|head|capita)\b|\bEPS\b", re.IGNORECASE)
_MAY_BE_UNSCALED = re.compile(r"\b(?:price|number of|employees|staff|headcount|ratio|years|days)\b", re.IGNORECASE)
_A_SHARE = re.compile(r"%|\b(?:percent\w*|margin|rate|share of)\b", re.IGNORECASE)
_BRACKETED = re.compile(r"[^\w(]{0,4}\([^a-z()]{1,30}\)[ %]{0,2}")
_BOUNDING = re.compile(
    r"\b(?:(?P<AT_MOST>up to|at most|maximum|max|cap|ceiling)|(?P<AT_LEAST>at least|minimum|starting))\b", re.IGNORECASE
)
_ANY_ROW = term_set("total all overall value amount sum actual group balance")


@lru_cache(maxsize=4096)
def cell_mentions(row: Row, around: str) -> tuple[Mention, ...]:
    """`around` is the text near the row: accounts give the currency sign on their first row alone."""
    labels = [cell for index, cell in enumerate(row.cells) if _is_label(cell, index)]
    label = parse_sentence(" ; ".join(cell.text for cell in labels))
    found = [Mention(quantity, label.terms) for quantity in (*label.quantities, *_header_figures(row))]
    caption = parse_sentence(row.caption)
    unit_line = " ".join(_UNIT_LINE.findall(row.caption)[::-1])
    for cell in row.cells:
        if cell in labels:
            continue
        column = parse_sentence(cell.column)
        hints = (cell.column, *_UNIT_LINE.findall(label.text), *(c.column for c in labels), unit_line, row.corner)
        found += [
            Mention(
                typed,
                distinctive_terms(column.terms | label.terms) | numbered((*column.quantities, *label.quantities)),
                shared=caption.terms | parse_sentence(row.corner).terms,
                names=label.name_terms,
                periods=_merged((*column.periods, *label.periods), caption.periods),
                rates=rates_in(f"{cell.column} {label.text}") or rates_in(unit_line),
                text=f"{label.text} {cell.column}",
                row_label=parse_sentence(labels[0].text).terms - _ANY_ROW if labels else frozenset(),
                bracketed=bool(_BRACKETED.fullmatch(cell.text)),
            )
            for quantity in parse_sentence(cell.text).quantities
            for typed in _typed(_bounded(quantity, cell.column), hints, f"{label.text} {cell.column}", around)
        ]
    return tuple(found)


def _bounded(quantity: Quantity, column: str) -> Quantity:
    """A column headed "Up to" bounds each of its figures."""
    found = _BOUNDING.search(column) if quantity.bound is Bound.EXACT else None
    return replace(quantity, bound=Bound[found.lastgroup]) if found and found.lastgroup else quantity


def _is_label(cell: Cell, index: int) -> bool:
    written = parse_sentence(cell.text)
    return (
        not written.quantities
        or len(written.terms) > 1
        or (index == 0 and not cell.text[0].isdecimal())
        or (index == 0 and (len(written.quantities) > 1 or bool(written.terms) or written.text.isdecimal()))
    )


def _header_figures(row: Row) -> Iterator[Quantity]:
    for text in (row.caption, *(cell.column for cell in row.cells)):
        yield from parse_sentence(text).quantities


def _merged(own: tuple[Period, ...], captioned: tuple[Period, ...]) -> tuple[Period, ...]:
    """A quarter in the row and a year above the column are one period."""
    parts = own + captioned if len(captioned) == 1 else own
    if len({period.year for period in own if period.year}) > 1 or not parts:
        return own
    fields = {name: value for period in reversed(parts) for name, value in period.stated.items()}
    return (Period(**fields),)


def _typed(quantity: Quantity, hints: tuple[str, ...], heading: str, around: str) -> Iterator[Quantity]:
    """Each way to read the cell. The nearest hint decides; a unit that nothing states may be left unsaid."""
    unit = quantity.unit or next(filter(None, map(unit_in, hints)), None)
    in_shares = _A_SHARE.search(heading) or (unit is None and "%" in around)
    if not quantity.unit and in_shares and (unit is None or unit.is_money):
        yield replace(quantity, unit=PERCENT)
    unscaled = quantity.scale > 1 or unit == PERCENT or _UNSCALED.search(heading)
    scale = None if unscaled else next(filter(None, map(scale_in, hints)), None)
    scaled = quantity.scaled(scale) if scale else quantity
    yield replace(scaled, unit=unit)
    if unit is None and (sign := _SIGN.search(around)):
        yield replace(scaled, unit=unit_named(sign[0]))
    if scale and _MAY_BE_UNSCALED.search(heading) and not scale_in(heading):
        yield replace(quantity, unit=unit)


def unit_in(hint: str) -> Unit | None:
    """Years and months in a header are its period, and a lone letter is a footnote or a scale."""
    units = (
        unit_named(found) for found in _UNIT.findall(hint.replace("’", " ")) if len(found) > 1 or not found.isalpha()
    )
    timed = re.search(r"(?:\(|\bin )(?:years|months|weeks|days|hours|minutes|seconds|ms)\b", hint)
    if metres := re.search(r"\((m|g|t)\)", hint):
        return unit_named(metres[1])
    return next((unit for unit in units if unit and (timed or unit.name not in ("month", "second"))), None)


def scale_in(hint: str) -> Decimal | None:
    found = _SCALE.search(hint)
    if found is None:
        return None
    written = found[found.lastgroup or 0].lower()
    return Decimal(1000) if found["zeros"] else SCALES.get(written) or LETTER_SCALES.get(written)
