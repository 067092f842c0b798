"""Figures that are paired with periods or names by their order, as in "5 and 6 in 2019 and 2020, respectively"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from citeproof_judgement.facts.sentence import Figure, Role, Sentence
from citeproof_judgement.facts.terms import Terms, names_among
from citeproof_text.quantities.reporting_periods import ReportingPeriod

_RESPECTIVELY = re.compile(r"\brespectively\b")
_LIST_JOINT = re.compile(r",? and\b|,")


def in_listed_order(sentence: Sentence, figures: Sequence[Figure]) -> list[Figure]:
    """Return the figures, with those before each "respectively" paired by order."""
    ends = [match.end() for match in _RESPECTIVELY.finditer(sentence.text)]
    ordered: list[Figure] = []
    for start, end in pairwise([0, *ends]):
        group = [figure for figure in figures if start <= figure.quantity.start < end]
        ordered += _paired(sentence, group, start, end) if len(group) > 1 else group
    return [*ordered, *figures[len(ordered) :]]


def _paired(sentence: Sentence, group: Sequence[Figure], start: int, end: int) -> list[Figure]:
    dated = [period for period in sentence.periods if period.year] or [each for each in sentence.periods if each.months]
    periods = [period for period in dated if start <= period.start < end] or dated
    if len(periods) > 1 and len(group) % len(periods) == 0:
        label = {term: weight for figure in group for term, weight in figure.label.items()}
        if len(group) == len(periods):
            # In "11% and 10% growth", the last figure's words are said of all.
            like = group[-1] if group[-1].role is Role.CHANGE else None
            group = [
                replace(each, label=label, role=(like or each).role, direction=(like or each).direction)
                for each in group
            ]
        return [_for_period(figure, periods[place % len(periods)]) for place, figure in enumerate(group)]
    items = _listed_items(sentence, group, start, end) or [{}] * len(group)
    common = {
        term: weight for term, weight in sentence.terms(start, end).items() if not any(term in each for each in items)
    }
    return [replace(figure, label={**common, **item}, shared={}) for figure, item in zip(group, items, strict=True)]


def _for_period(figure: Figure, period: ReportingPeriod) -> Figure:
    if figure.role is not Role.CHANGE:
        return replace(figure, period=period)
    quantity = (
        replace(figure.quantity, value=abs(figure.quantity.value) * figure.direction)
        if figure.direction
        else figure.quantity
    )
    # A change "over the prior-year quarter" is this year's.
    return replace(figure, quantity=quantity, period=replace(period, back=None))


def _listed_items(sentence: Sentence, group: Sequence[Figure], start: int, end: int) -> list[Terms]:
    """Return the terms of each item of the list before or after the figures, if it has an item for each."""
    for left, right in ((start, group[0].quantity.start), (group[-1].quantity.end, end)):
        cuts = [match.start() for match in sentence.find(_LIST_JOINT, left, right)]
        items = [terms for span in pairwise([left, *cuts, right]) if (terms := sentence.terms(*span))]
        # In "A and B, which earned $5 and $6", the last words are said of both.
        is_predicate = len(items) > len(group) and not names_among(items[-1])
        if is_predicate and all(map(names_among, items[-len(group) - 1 : -1])):
            items.pop()
        items = items[-len(group) :]
        if len(items) == len(group):
            named = [{term: item[term] for term in names_among(item)} for item in items]
            return list(named if all(named) else items)
    return []
