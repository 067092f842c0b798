"""The facts of a table row: each cell with its labels, period, scale and unit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.directions import CHANGE_NOUN, sign_of
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figure_periods import periods_of_change
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.sentence import Figure, Role
from citeproof_judgement.facts.setting import FORECAST, label_terms, setting_of
from citeproof_judgement.facts.terms import Terms
from citeproof_text.cells import is_figure
from citeproof_text.column_alignment import UNKNOWN_COLUMN
from citeproof_text.quantities import Bound, Quantity, Unit, quantities_in
from citeproof_text.quantities.intervals import rates_in
from citeproof_text.quantities.notes import scale_in, unit_in, unit_notes
from citeproof_text.quantities.reporting_periods import INSTANT, ReportingPeriod, period_of_document
from citeproof_text.quantities.units import PERCENT, unit_named
from citeproof_text.tables import Cell, Row

_NEGATIVE = re.compile(r"[^\w(]{0,4}\([^a-z()]{1,30}\)[ %a-z]{0,5}|[^\w]{0,3}\d[\d.,]*[-−]|[^\w]{0,3}[△▲]\s?\d.*")
_NIL = re.compile(r"[$€£]? ?(?:[—–-]{1,2}|-0-) ?%?")
_CURRENCY = re.compile(r"[$€£¥₹]")
_UNSCALED = re.compile(r"\bper (?:\w+ ){0,3}(?:share|unit|employee|head|capita)\b|\bEPS\b", re.IGNORECASE)
_MAY_BE_UNSCALED = re.compile(r"\b(?:price|number|employees|staff|headcount|ratio|years|days|shares|stores|average|per)\b", re.I)
_IN_PERCENT = re.compile(r"%|\b(?:percent\w*|margin|rate|share of|accuracy)\b", re.IGNORECASE)
_CHANGE_COLUMN = re.compile(rf"{CHANGE_NOUN.pattern}|\bvs?\b\.?|\bversus\b|\binc\b.{{0,3}}\bdec", re.IGNORECASE)
_BOUNDING = re.compile(r"\b(?:(?P<AT_MOST>up to|at most|maximum|max|cap|ceiling)|(?P<AT_LEAST>at least|minimum|starting))\b", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_OPENING = re.compile(r"\bbeginning\b|\bopening balance|\bstart of", re.IGNORECASE)
_USUAL_SCALES = (Decimal(10**3), Decimal(10**6))


def row_facts(quote: Quote, row: Row) -> Iterator[Fact]:
    context, profile = quote.context, quote.context.profile
    setting = setting_of(context)
    labels = [cell for index, cell in enumerate(row.cells) if _is_label(cell, index)]
    label = ", ".join(cell.text for cell in labels)
    caption = row.caption.removesuffix(row.group)
    row_terms, group = label_terms(label, profile.day_first), label_terms(row.group)
    if max(row_terms.values(), default=0) < 1 and not any(label_terms(cell.column) for cell in row.cells if cell not in labels):
        # "Total" and "Balance at June 30" measure what their group or their table does.
        row_terms = {**{term: weight / 2 for term, weight in (group or label_terms(caption) or setting.heading).items()}, **row_terms}
    nearby = {**setting.heading, **label_terms(caption), **label_terms(" ".join(cell.column for cell in labels)), **group}
    around = "\n".join(line for line in context.before.rpartition("\n\n")[2].split("\n") if "|" in line or "\t" in line) + quote.quote
    values = [cell for cell in row.cells if cell not in labels]
    for cell in values:
        column = cell.column.replace(UNKNOWN_COLUMN, "")
        is_change = bool(_CHANGE_COLUMN.search(column)) and not re.search(r"\b(?:gain|loss)", column, re.IGNORECASE)
        is_change = is_change or bool(re.match(rf"(?:%|percent\w*|net)? ?{CHANGE_NOUN.pattern}(?! in)", label, re.IGNORECASE) and not label.lower().startswith("gain"))
        period, base = _period(quote, row, label, column, values if is_change else ())
        fallback = setting.period or period_of_document(profile)
        hints = (column, *unit_notes(label), *(each.column for each in labels), *unit_notes(row.group), *unit_notes(caption), row.corner)
        column_terms = _without_units(label_terms(column, profile.day_first))
        sign = 0 if is_change else sign_of(label) if row_terms.keys() & {"profit", "equiti", "cash"} else sign_of(row.group) if not sign_of(label) and "profit" in group else 0
        for quantity in _quantities(cell):
            typed, other_scales = _typed(quantity, cell, hints, f"{row.group} {label} {column}", around, profile.scale)
            if sign < 0 and typed.unit != PERCENT:
                typed = replace(typed, value=-abs(typed.value))
            yield Fact(
                Figure(
                    typed,
                    {**row_terms, **column_terms},
                    role=Role.CHANGE if is_change else Role.LEVEL,
                    period=period if period and period.year else period.completed_by(fallback) if period else fallback,
                    base=base,
                    sign=sign,
                    rates=rates_in(f"{column} {label}") or rates_in(" ".join(unit_notes(caption))),
                ),
                quote,
                quote.start + cell.start,
                quote.start + cell.end,
                description=", ".join(filter(None, (setting.part_name, *(line.rstrip(":") for line in row.group.splitlines()), label or "Total", column.strip()))),
                labels=(row_terms, column_terms),
                nearby=nearby,
                distant=setting.outline.union(label_terms(context.before[-300:].rpartition("\n\n")[0].replace("\t", "|").split("|")[0])),
                part=setting.part,
                group=group,
                in_table=True,
                forecast=setting.forecast or FORECAST.search(f"{column} {row.group} {caption}") is not None,
                assumed_period=period is None and setting.period is None,
                unknown_column=UNKNOWN_COLUMN in cell.column,
                other_scales=other_scales,
            )


def _is_label(cell: Cell, index: int) -> bool:
    if is_figure(cell.text) or _NIL.fullmatch(cell.text):
        return index == 0 and cell.text.isdecimal() and len(cell.text) < 4 and not _CURRENCY.search(cell.text) and bool(label_terms(cell.column))
    sentence = read_sentence(cell.text)
    return not sentence.figures or len(sentence.words) > 1 or (index == 0 and (bool(sentence.words) or len(sentence.figures) > 1))


def _without_units(terms: Terms) -> dict[str, float]:
    return {term: weight for term, weight in terms.items() if not (unit_named(term) or term in ("#0", "amt", "pct"))}


def _quantities(cell: Cell) -> list[Quantity]:
    if _NIL.fullmatch(cell.text):
        return [Quantity(Decimal(0), Decimal(1), PERCENT if "%" in cell.text else None)]
    negative = _NEGATIVE.fullmatch(cell.text)
    found = quantities_in(re.sub(r"[()△▲]|[-−]$", "", cell.text).replace("  ", " ") if negative else cell.text)
    bound = _BOUNDING.search(cell.column)
    return [
        replace(
            quantity,
            value=-abs(quantity.value) if negative else quantity.value,
            bound=Bound[bound.lastgroup] if bound and bound.lastgroup and quantity.bound is Bound.EXACT else quantity.bound,
        )
        for quantity in found
    ]


def _typed(quantity: Quantity, cell: Cell, hints: Sequence[str], names: str, around: str, usual_scale: int | None) -> tuple[Quantity, tuple[Decimal, ...]]:
    """Return the quantity with its unit and scale, and any other scales that it may have. The nearest note decides."""
    unit: Unit | None = quantity.unit or (PERCENT if re.search(r"%|\bpercent", cell.column, re.IGNORECASE) and not _CURRENCY.search(cell.text) else next(filter(None, map(unit_in, hints)), None))
    if not quantity.unit and (unit is None or unit.is_money) and abs(quantity.value) < 1000:
        if "%" in cell.column or (_IN_PERCENT.search(names) and ("%" in around or quantity.step < 1) and not _CURRENCY.search(cell.column) and "$" not in around[-200:]):
            unit = PERCENT
    if quantity.scale > 1 or (unit and unit.name in ("percent", "points")):
        return replace(quantity, unit=unit), ()
    if _UNSCALED.search(names) and not re.search(r"\bshares\b", names, re.IGNORECASE):
        return replace(quantity, unit=unit), ()
    typed = replace(quantity, unit=unit)
    if scale := next(filter(None, map(scale_in, hints)), None):
        may_be_unscaled = _MAY_BE_UNSCALED.search(names) and not scale_in(names)
        return typed.scaled(scale), (1 / scale,) if may_be_unscaled else ()
    if not usual_scale:
        return typed, ()
    if unit and unit.is_money or (_CURRENCY.search(around) and not _MAY_BE_UNSCALED.search(names)):
        # The note was lost, or stands pages away.
        scale = Decimal(usual_scale)
        return typed.scaled(scale), (1 / scale, *(other / scale for other in _USUAL_SCALES if other != scale and quantity.step < 1))
    return typed, tuple(dict.fromkeys((Decimal(usual_scale), _USUAL_SCALES[0])))


def _period(quote: Quote, row: Row, label: str, column: str, others: Sequence[Cell]) -> tuple[ReportingPeriod | None, ReportingPeriod | None]:
    """Return a cell's period and, for a change, its base. A change column has those of the columns before it."""
    day_first = quote.context.profile.day_first
    period = base = None
    caption = row.caption.removesuffix(row.group)
    for text in (*caption.splitlines(), row.corner if not row.corner[-4:].isdecimal() else "", *(cell.column for cell in row.cells[:1] if cell.text in label), column, *row.group.splitlines(), label):
        sentence = read_sentence(text, day_first)
        if text is label and len(sentence.periods) > 2:
            # A record with several dates is not of one period.
            return None, None
        if text is label and sentence.periods and not sentence.words:
            return sentence.periods[-1] if sentence.periods[-1].year else sentence.periods[-1].completed_by(period), None
        if text is label and period and period.year and (len(sentence.words) > 3 or _YEAR.search(column)):
            break
        if len({each.months for each in sentence.periods if each.months}) > 1:
            continue
        own, earlier = periods_of_change(sentence, sentence.periods)
        own = own or earlier
        if own:
            if earlier and text is not column and own is not earlier:
                own = replace(own, year=own.year if not column else None)
            period, base = own.completed_by(period), earlier if text is column and own is not earlier else None
    if others and not base:
        place = next(index for index, cell in enumerate(others) if cell.column.replace(UNKNOWN_COLUMN, "") == column)
        levels = [cell.column for cell in others if not _CHANGE_COLUMN.search(cell.column)]
        before = [cell.column for cell in others[:place] if cell.column in levels]
        dated = [found for name in dict.fromkeys(before if len(before) > 1 else levels) if (found := _period(quote, row, label, name, ())[0]) and found.year]
        dated = [each for each in dated if not (period and period.months) or each.months == period.months]
        if dated and not re.search(r"\d{4}", column):
            pair = sorted(dated[-2:] if len(dated) % 2 == 0 else dated[:2], key=lambda each: (each.year, each.month or 0))
            period, base = pair[-1], pair[0] if len(pair) > 1 else None
    if period and period.year and _OPENING.search(label):
        period = ReportingPeriod(back=12).completed_by(replace(period, months=INSTANT)) if period.months in (None, 12) else replace(period, month=None, day=None, quarter=None, year=period.year - 1)
    return period, base
