"""The facts of a sentence in a source."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from citeproof_contracts.evidence import Profile, Quote
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figure_periods import period_reported
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.implied_figures import other_forms, spans_of_years
from citeproof_judgement.facts.sentence import Figure, Role, Sentence
from citeproof_judgement.facts.setting import FORECAST, entity_terms, part_among, setting_of
from citeproof_judgement.facts.terms import names_among
from citeproof_text import sentences_of
from citeproof_text.layout import is_row
from citeproof_text.quantities.reporting_periods import ReportingPeriod, period_of_document

_LINE_ENDS = str.maketrans("\n\r\t\xa0", "    ")
_REFERS_BACK = re.compile(r"(?:It|Its|They|Their|He|She|This|These|That|The (?:increase|decrease|change|decline))\b")
_SENTENCES_BEFORE = 3
_MEASURES_OF_PARTS = frozenset({"revenu", "profit", "oper", "netprofit", "segment"})


def prose_facts(quote: Quote) -> Iterator[Fact]:
    context, profile = quote.context, quote.context.profile
    sentence = read_sentence(quote.quote.translate(_LINE_ENDS), profile.day_first)
    spans = list(spans_of_years(sentence))
    # A small number by itself is a page's, or stands on a chart's axis.
    if not (
        spans or any(sentence.words or figure.quantity.unit or "," in sentence.text for figure in sentence.figures)
    ):
        return
    setting = setting_of(context)
    before = [read_sentence(text, profile.day_first) for text in _sentences_before(context.before)]
    inherited = _period_before(before)
    inherited = inherited.completed_by(setting.period) if inherited else setting.period
    outer = inherited.completed_by(period_of_document(profile)) if inherited and not inherited.year else inherited
    outer = outer or period_of_document(profile)
    # In a periodic report, a date holds for the rest of its paragraph. In other prose it need not.
    is_dated = bool(setting.period or (inherited and period_of_document(profile)))
    lead = before[-1].terms() if before else {}
    nearby = {**setting.heading, **(lead if _REFERS_BACK.match(sentence.text) else {}), **sentence.terms()}
    distant = setting.outline.union(*(each.terms() for each in before))
    latest = next((figure.period for figure in sentence.figures if figure.role is not Role.EARLIER), None)
    implied = (each for figure in sentence.figures for each in other_forms(sentence, figure))
    for figure in (*sentence.figures, *implied, *spans):
        subject = sentence.text[figure.subject[0] : figure.quantity.start]
        yield Fact(
            _dated(figure, latest.completed_by(outer) if latest else outer, outer),
            quote,
            quote.start + figure.quantity.start,
            quote.start + figure.quantity.end,
            description=" ".join(sentence.text[slice(*figure.clause)].split()).strip(" ,;."),
            labels=(figure.label,),
            nearby=nearby,
            distant=distant,
            part=_part(sentence, figure, quote) or setting.part,
            forecast=setting.forecast or FORECAST.search(subject) is not None,
            assumed_period=not is_dated and not (figure.period and (figure.period.year or figure.period.months)),
            other_scales=_other_scales(figure, profile),
        )


def _other_scales(figure: Figure, profile: Profile) -> tuple[Decimal, ...]:
    """Some reports say once that amounts are in millions, and then write "$5,844" in their sentences too."""
    quantity = figure.quantity
    is_bare = (
        quantity.unit and quantity.unit.is_money and quantity.scale == quantity.step == 1 and quantity.value % 1000
    )
    return (Decimal(profile.scale),) if is_bare and profile.scale and "pershar" not in figure.label else ()


def _dated(figure: Figure, latest: ReportingPeriod | None, outer: ReportingPeriod | None) -> Figure:
    period = figure.period
    if period is None:
        return replace(figure, period=outer)
    if (
        period.year
        and not period.month
        and period.months is None
        and not (outer and outer.months and outer.months < 12)
    ):
        return figure
    return replace(figure, period=period.completed_by(latest if figure.role is Role.EARLIER else outer))


def _sentences_before(before: str) -> list[str]:
    """Return the last sentences of the same paragraph, or of the line that introduces its list."""
    lines = before.translate({13: None}).split("\n")
    introduction = next((line for line in reversed(lines[:-1]) if line.rstrip().endswith(":") and not is_row(line)), "")
    paragraph = re.split(r"\n\s*\n", before)[-1]
    is_item = lines[-1].strip() in ("•", "-", "*", "●")
    text = introduction if is_item else "\n".join(line for line in paragraph.split("\n") if not is_row(line))
    return [sentence.translate(_LINE_ENDS) for sentence in sentences_of(text)[-_SENTENCES_BEFORE:]]


def _period_before(before: Sequence[Sentence]) -> ReportingPeriod | None:
    for sentence in reversed(before):
        current = [figure.period for figure in sentence.figures if figure.role is not Role.EARLIER and figure.period]
        if period := current[0] if current else period_reported(sentence):
            return period
    return None


def _part(sentence: Sentence, figure: Figure, quote: Quote) -> frozenset[str]:
    """Return the segment that the figure's words name, or else the name in front of its measure: "Nordic sales"."""
    profile = quote.context.profile
    if part := part_among(figure.label, profile):
        return part
    words = [word for word in sentence.words if figure.subject[0] <= word.start < figure.subject[1]]
    names = names_among(figure.label) - entity_terms(profile)
    return frozenset(
        word.term
        for word, following in pairwise(words)
        if word.term in names and following.start - word.end == 1 and following.term in _MEASURES_OF_PARTS
    )
