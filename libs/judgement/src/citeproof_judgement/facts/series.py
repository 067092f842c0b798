"""Which facts belong together: those of one measure over time, of one table, or of one period."""

from dataclasses import replace

from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.scopes import FactSet
from citeproof_judgement.facts.sentence import Role
from citeproof_judgement.facts.terms import strong_terms
from citeproof_text.quantities.reporting_periods import (
    INSTANT,
    PeriodMatch,
    ReportingPeriod,
    compare_periods,
    end_month,
    length_of,
)
from citeproof_text.quantities.units import PERCENT

_TABLE_RANGE = 5_000


def earlier_levels(facts: FactSet, later: Fact, base: ReportingPeriod | None) -> list[Fact]:
    """Return the facts of the same series for the base period. With none given, those that a change is usually from."""
    profile, period = later.quote.context.profile, later.figure.period
    series = same_series(facts, later)
    if base and base.back and not base.year and period:
        # "The start of the year" is the date of the last balance sheet, however long ago that was.
        base = base.completed_by(period) if period.year and base.months != INSTANT else None
    if base and (base.year or base.month):
        if later.in_table and not period:
            return []
        if period and base.year and not (base.month or base.quarter or base.months) and period.month:
            options = [base, replace(period, year=base.year, day=None)]
        else:
            options = [base]
        matches = [
            (fact, max(compare_periods(option, fact.figure.period, fact.quote.context.profile) for option in options))
            for fact in series
            if fact.figure.period and fact.figure.period != period and _same_length(fact, later)
        ]
        best = max((match for _, match in matches), default=PeriodMatch.DIFFERENT)
        return [fact for fact, match in matches if match is best and match][:1]
    end = end_month(period, profile) if period else None
    ends = {
        fact: end_month(fact.figure.period, fact.quote.context.profile)
        for fact in series
        if fact.figure.period and _same_length(fact, later)
    }
    gaps = {fact: end - own for fact, own in ends.items() if end and own and own < end}
    own = [fact for fact in series if fact.figure.role is Role.EARLIER and fact.quote == later.quote][:1]
    year_before = [fact for fact, gap in gaps.items() if abs(gap - 12) <= 1][:1]
    last = [fact for fact, gap in gaps.items() if gap == min(gaps.values())][:1]
    if later.in_table and year_before and year_before[0].quote == later.quote:
        # The row makes its own comparison, and another table's like row may be a segment's.
        last = [fact for fact in last if fact.quote == later.quote]
    return list(dict.fromkeys([*own, *year_before, *last]))


def same_series(facts: FactSet, fact: Fact) -> list[Fact]:
    """Return the other levels that have the same labels, those of the same row or sentence first."""
    others = [
        other
        for other in facts.facts
        if other is not fact
        and other.figure.role is not Role.CHANGE
        and not other.unknown_column
        and other.part == fact.part
        and other.forecast == fact.forecast
        and (other.quantity.unit == PERCENT) == (fact.quantity.unit == PERCENT)
        and _has_same_labels(fact, other)
    ]
    return sorted(
        others,
        key=lambda other: (
            other.quote != fact.quote,
            fact.in_table and other.figure.label.keys() != fact.figure.label.keys(),
            not in_same_table(fact, other),
            abs(other.start - fact.start),
        ),
    )


def _has_same_labels(fact: Fact, other: Fact) -> bool:
    mine, theirs = strong_terms(fact.figure.label), strong_terms(other.figure.label)
    if fact.quote == other.quote and not fact.in_table:
        return mine == theirs or (other.figure.subject == fact.figure.subject and (mine <= theirs or theirs <= mine))
    same_entity = fact.quote.context.profile.entity == other.quote.context.profile.entity
    return (
        mine == theirs
        and same_entity
        and fact.group.keys() == other.group.keys()
        and (bool(mine) or in_same_table(fact, other))
    )


def _same_length(one: Fact, other: Fact) -> bool:
    lengths = {length_of(fact.figure.period) for fact in (one, other) if fact.figure.period}
    return len(lengths - {None, 0}) < 2


def in_same_table(one: Fact, other: Fact) -> bool:
    if not (one.in_table and other.in_table and one.quote.source_ref == other.quote.source_ref):
        return False
    tops = {fact.quote.context.table.partition("\n")[0].replace("\t", "") for fact in (one, other)}
    return len(tops) == 1 and abs(one.start - other.start) < _TABLE_RANGE


def same_period(one: Fact, other: Fact) -> bool:
    mine, theirs = one.figure.period, other.figure.period
    if mine is None or theirs is None or mine == theirs:
        return True
    return (
        _same_length(one, other)
        and compare_periods(mine, theirs, other.quote.context.profile) is not PeriodMatch.DIFFERENT
    )


def closeness(one: Fact, other: Fact) -> float:
    """Return a bonus for operands that stand in one row, one column or one sentence."""
    if one.quote == other.quote or (in_same_table(one, other) and one.labels[1].keys() == other.labels[1].keys()):
        return 0.03
    return -0.02 if one.quote.source_ref == other.quote.source_ref else -0.04


def years_between(later: Fact, earlier: Fact) -> int:
    years = [fact.figure.period.year for fact in (later, earlier) if fact.figure.period and fact.figure.period.year]
    return max(1, years[0] - years[-1]) if years else 1
