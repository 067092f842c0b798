"""Which of a sentence's periods each of its figures is for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from citeproof_judgement.facts.directions import DIRECTION
from citeproof_judgement.facts.sentence import Figure, Role, Sentence, has_noun
from citeproof_judgement.facts.terms import names_among
from citeproof_text.quantities.reporting_periods import ReportingPeriod

Periods = tuple[ReportingPeriod | None, ReportingPeriod | None]
"""The period that is reported on, and the earlier one that it is compared with."""

_BASE_LEAD = re.compile(
    r"\b(?:from|since|than|compar\w+ (?:to|with)|versus|vs\.?|v\.|against|over|as|relative to|above|below"
    r"|twice|double|triple|times)"
    r"(?: (?:that|those|in|of|for|at|the|its|where it was|level|none|nothing|same [a-z]+))* $",
    re.IGNORECASE,
)
_PART_LEAD = re.compile(r"(?:,|\b(?:including|of which|of them)) $")
_BECAUSE = re.compile(
    r"\b(?:because(?! of)|which|(?:after|as) (?:it|we|they|the company))\b(?!.*\bcompared\b)|, with (?=[a-z]+ [a-z]+ )"
)
_YEAR_BEFORE = ReportingPeriod(back=12, start=-1)


def periods_of_change(sentence: Sentence, periods: Sequence[ReportingPeriod]) -> Periods:
    """Of some periods of a sentence, return the one that is reported on and the one that it is compared with."""
    dated = [period for period in periods if period.year] or [period for period in periods if period.month]
    if len({(period.year, period.month, period.quarter) for period in dated}) > 1:
        earlier, *_, later = sorted(dated, key=lambda each: (each.year or 0, each.month or (each.quarter or 4) * 3))
        if later.months is None and not later.month:
            later = later.completed_by(earlier)
        return later, _in_place(earlier, later if later.months or not earlier.fiscal else None)
    bases = [period for period in periods if period.back or _is_compared_with(sentence, period)]
    main = _merged([period for period in periods if period not in bases])
    return main, _in_place(bases[0], main) if bases else None


def period_reported(sentence: Sentence) -> ReportingPeriod | None:
    """Return the period that a parsed sentence is about, and not one that it compares with."""
    earlier = {each.period.start for each in sentence.figures if each.role is Role.EARLIER and each.period}
    return periods_of_change(sentence, [each for each in sentence.periods if each.start not in earlier])[0]


def _in_place(period: ReportingPeriod, outer: ReportingPeriod | None) -> ReportingPeriod:
    return replace(period.completed_by(outer), start=period.start, end=period.end)


def _is_compared_with(sentence: Sentence, period: ReportingPeriod) -> bool:
    """ "Over the three months" is no comparison, unlike "over the prior year"."""
    lead = _BASE_LEAD.search(sentence.text, max(0, period.start - 40), period.start)
    return bool(lead and (period.year or period.back or period.month or not lead[0].lower().startswith("over")))


def _merged(periods: Sequence[ReportingPeriod]) -> ReportingPeriod | None:
    """Join the pieces of one period, as in "quarterly sales in 2023"."""
    if not periods:
        return None
    if len({period.months for period in periods if period.start == periods[0].start}) > 1:
        # "The three and six months ended June 30" has no one length.
        return replace(periods[0], months=None)
    merged, *others = sorted(periods, key=lambda period: not period.year)
    for period in others:
        if not period.year and (period.months or period.month):
            merged = period.completed_by(merged)
    return merged


def with_periods(sentence: Sentence, figures: Sequence[Figure], borders: Sequence[int]) -> list[Figure]:
    """Give each figure the period among its own words, else that of the figure before it or of the whole sentence."""
    own = [
        (figure, [each for each in sentence.periods_within(*span) if not _dates_a_cause(sentence, figure, each)])
        for figure, span in zip(figures, pairwise(borders), strict=True)
    ]
    current = [periods for figure, periods in own if periods and figure.role is not Role.EARLIER]
    earlier = [periods for figure, periods in own if periods and figure.role is Role.EARLIER]
    main, base = periods_of_change(sentence, current[0]) if current else (None, None)
    base = base or (earlier[0][0].completed_by(main) if earlier else None)
    dated = []
    for figure, periods in own:
        if figure.role is Role.EARLIER:
            dated.append(_as_earlier(sentence, figure, periods, main, base))
            continue
        period, own_base = _own_periods(sentence, figure, periods)
        if period and not (period.year and _is_complete(period, main)):
            period = _in_place(period, main)
        inherited = None if _is_span(sentence, periods) or _is_dated_apart(sentence, figure, figures, main) else main
        dated.append(replace(figure, period=period or inherited, base=own_base or base))
        if period and period.start < figure.quantity.start:
            main = period
    return dated


def _dates_a_cause(sentence: Sentence, figure: Figure, period: ReportingPeriod) -> bool:
    """In "interest fell to $3 million because debt was repaid in 2022", the year is that of the repayment."""
    return bool(_BECAUSE.search(sentence.text, figure.quantity.end, period.start))


def _is_complete(period: ReportingPeriod, main: ReportingPeriod | None) -> bool:
    """In "in November 2012 it gave its revenue for 2011", the year takes nothing from the month."""
    is_other_event = main and main.month and not (main.day or main.months) and main.year not in (None, period.year)
    return bool(period.month or period.fiscal or period.months is not None or is_other_event)


def _is_dated_apart(
    sentence: Sentence, figure: Figure, figures: Sequence[Figure], period: ReportingPeriod | None
) -> bool:
    """In "970 will close, 600 of them in 2024", the year is only that of the 600."""
    between = [each for each in figures if period and figure.quantity.end < each.quantity.start < period.start]
    if not between or any(each.role is not Role.LEVEL for each in (figure, between[-1])):
        return False
    last = between[-1].quantity
    is_listed = re.search(r"\b(?:and|or)\b", sentence.text[figure.quantity.end : last.start])
    return last.unit == figure.quantity.unit and not is_listed and bool(_PART_LEAD.search(sentence.text, 0, last.start))


def _own_periods(sentence: Sentence, figure: Figure, periods: Sequence[ReportingPeriod]) -> Periods:
    if figure.role is Role.LEVEL:
        # In "was $4 million, where a year earlier there was none", the earlier period is not the figure's.
        periods = [each for each in periods if not each.back or each.start < figure.clause[1]]
    period, base = periods_of_change(sentence, periods)
    if figure.role is Role.LEVEL and _is_span(sentence, periods) and not sentence.find(DIRECTION):
        return None, None
    if figure.role is not Role.LEVEL or base is None or figure.direction or _is_compared_with(sentence, base):
        return period, base
    # A level that is compared with nothing has the date that follows it, or else the nearest before it.
    following = [each for each in periods if figure.quantity.end <= each.start < figure.clause[1]]
    preceding = [each for each in periods if each.start < figure.quantity.start]
    days = [each for each in preceding if _is_day_of_event(sentence, each)]
    if days and all(_is_day_of_event(sentence, each) for each in following):
        # In "on 5 May it declared $2, payable on 9 June", the second day is that of another event.
        return days[-1], base
    return (next(iter(following or preceding[-1:]), period) if period else base), base


def _is_day_of_event(sentence: Sentence, period: ReportingPeriod) -> bool:
    return bool(period.day) and period.months is None and sentence.text.lower().endswith("on ", 0, period.start)


def _is_span(sentence: Sentence, periods: Sequence[ReportingPeriod]) -> bool:
    """A count "between July 2015 and March 2016" is of neither month."""
    return (
        len(periods) == 2
        and all(each.month and not each.months for each in periods)
        and sentence.text.lower().endswith("between ", 0, periods[0].start)
    )


def _as_earlier(
    sentence: Sentence,
    figure: Figure,
    periods: Sequence[ReportingPeriod],
    main: ReportingPeriod | None,
    base: ReportingPeriod | None,
) -> Figure:
    """ "Against 33 a year ago" is an earlier level, but "against 33 for its rival" is a level of something else."""
    if named := next((each for each in periods if each.start > figure.quantity.start), base):
        return replace(figure, period=_in_place(named, main))
    after = sentence.terms(figure.quantity.end, figure.clause[1])
    if names_among(after) or (has_noun(after) and not figure.counted):
        return replace(figure, period=main, role=Role.LEVEL)
    return replace(figure, period=_YEAR_BEFORE)
