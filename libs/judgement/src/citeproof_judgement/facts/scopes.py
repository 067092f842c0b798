"""How well a fact's scope fits the one that a statement asks for. Values play no part in this."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from functools import cached_property, lru_cache

from citeproof_contracts.evidence import Profile, Quote
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.glossary import BASES, STATISTIC, WHOLE
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.sentence import Role
from citeproof_judgement.facts.setting import entity_terms, label_terms
from citeproof_judgement.facts.statements import Target
from citeproof_judgement.facts.term_overlap import Overlap, is_among, overlap_of
from citeproof_judgement.facts.terms import names_among, numbers_clash
from citeproof_text.profile import short_name
from citeproof_text.quantities.reporting_periods import (
    PeriodMatch,
    ReportingPeriod,
    compare_periods,
    length_of,
    period_of_document,
)
from citeproof_text.quantities.units import PERCENT

_QUALIFIER_PENALTY = 0.12
_TOPIC_BONUS = 0.18
_PERIOD_BONUS = 0.1
_PART_PENALTY = 0.05
_WHOLE_BONUS = 0.04
_UNKNOWN_COLUMN_PENALTY = 0.15
_GROUP_PENALTY = 0.02
_YEARS_REPORTED = 3
_TICKER = re.compile(r"\b[A-Z]{3,5}\b")


class Mismatch(StrEnum):
    """Why a fact cannot be the one that a statement is about."""

    ENTITY = "entity"
    PERIOD = "period"
    PART = "part"
    NAME = "name"
    MEASURE = "measure"
    BASIS = "basis"


@dataclass(frozen=True, slots=True)
class Fit:
    """`found` is the share of the statement's terms that the fact has, and `named` that of the fact's that it has.

    `certain` says that nothing about the entity, the period or a qualifier is left open.
    """

    fact: Fact
    score: float
    found: float
    named: float
    mismatch: Mismatch | None
    certain: bool
    period_certain: bool


class FactSet:
    """The facts of some quotes, to be ranked against targets."""

    def __init__(self, quotes: Iterable[Quote]) -> None:
        self._quotes = list(quotes)
        self.facts = list(dict.fromkeys(fact for quote in self._quotes for fact in facts_in(quote)))

    @cached_property
    def _entities(self) -> dict[Profile, set[str]]:
        """For each document's profile, the terms that start its entity's names."""
        profiles = {quote.context.profile for quote in self._quotes}
        return {profile: _name_starts(profile) for profile in profiles}

    @cached_property
    def _parts(self) -> set[str]:
        return {term for profile in self._entities for part in profile.parts for term in label_terms(part)}

    def related(self, target: Target) -> list[Fact]:
        """Return the facts that have any of the target's terms, or could abbreviate one."""
        terms = {*target.label, *target.shared, *target.statement.topic, *target.statement.abbreviations} - {WHOLE}
        return [
            fact
            for fact in self.facts
            if not (terms.isdisjoint(fact.figure.label) and terms.isdisjoint(fact.nearby))
            or not target.label
            or names_among(target.label)
        ]

    def rank(self, target: Target, facts: Iterable[Fact] | None = None) -> list[Fit]:
        """Return how well each fact fits, best first. `facts` narrows the choice."""
        meant = self.entities_meant(target)
        starts = set().union(*self._entities.values())
        label = {term: weight for term, weight in target.label.items() if term not in starts or term in self._parts}
        if label.keys() - {WHOLE}:
            target = replace(target, label=label)
        else:
            target = replace(target, label={**target.shared, **label}, shared={})
        fits = (_fit(target, fact, meant) for fact in (self.facts if facts is None else facts))
        return sorted(_with_largest_first(list(fits)), key=lambda fit: (-fit.score, fit.fact.start))

    def entities_meant(self, target: Target) -> set[Profile] | None:
        """Return the profiles of the entity that was named last, or None if no document's entity is named."""
        statement = target.statement
        around = map(label_terms, (*statement.scope.names, *reversed(statement.scope.topic.split("\n"))))
        own = ([term] for term in reversed(list(target.label)))
        for terms in (*own, target.shared, statement.terms.keys() - target.excluded, *around):
            if named := {profile for profile, starts in self._entities.items() if not starts.isdisjoint(terms)}:
                return named
        tickers = _TICKER.findall(" ".join((statement.text, statement.scope.topic)))
        return {
            profile for profile in self._entities if any(_could_be_ticker(each, profile) for each in tickers)
        } or None


def _with_largest_first(fits: Sequence[Fit]) -> Iterator[Fit]:
    """Of amounts with the same labels and period, a smaller one is a part's, even if nothing says whose."""

    def key(fit: Fit) -> object:
        period = fit.fact.figure.period
        return (
            frozenset(fit.fact.figure.label.keys() - {WHOLE} - entity_terms(fit.fact.quote.context.profile)),
            period and (period.year, length_of(period) or None),
            round(fit.score, 1),
        )

    amounts = [
        fit
        for fit in fits
        if fit.fact.in_table
        and fit.fact.quantity.unit != PERCENT
        and fit.fact.figure.role is not Role.CHANGE
        and not fit.mismatch
        and not fit.fact.other_scales[1:]
    ]
    largest: dict[object, Decimal] = {}
    for fit in amounts:
        largest[key(fit)] = max(largest.get(key(fit), Decimal(0)), abs(fit.fact.quantity.value))
    smaller = {
        id(fit)
        for fit in amounts
        if Decimal("0.002") * largest[key(fit)] < abs(fit.fact.quantity.value) < Decimal("0.9") * largest[key(fit)]
    }
    return (replace(fit, score=fit.score - _PART_PENALTY) if id(fit) in smaller else fit for fit in fits)


@lru_cache(maxsize=256)
def _name_starts(profile: Profile) -> set[str]:
    return {term for name in (profile.entity, *profile.aliases) for term in list(label_terms(name))[:1]}


def _could_be_ticker(letters: str, profile: Profile) -> bool:
    """Return whether the letters come in this order in the entity's name, starting with its first."""
    return re.match(".*".join(letters), short_name(profile.entity), re.IGNORECASE) is not None


def _fit(target: Target, fact: Fact, meant: set[Profile] | None) -> Fit:
    overlap = overlap_of(target, fact)
    period, period_certain = _period_match(target, fact)
    profile = fact.quote.context.profile
    certain = (
        period_certain
        and not (fact.assumed_period and fact.in_table and profile.period_end)
        and (meant is not None or _could_be_meant(target, fact))
        and not (overlap.missing_qualifiers or overlap.extra_qualifiers or overlap.missing_names or fact.unknown_column)
        and fact.forecast == target.forecast
    )
    mismatch = (
        Mismatch.ENTITY if is_of_other_entity(profile, fact.nearby, meant) else _mismatch(target, fact, overlap, period)
    )
    return Fit(
        fact, _score(target, fact, overlap, period), overlap.found, overlap.named, mismatch, certain, period_certain
    )


def _score(target: Target, fact: Fact, overlap: Overlap, period: PeriodMatch) -> float:
    statement = target.statement
    # A label that the statement names in full proves little if it has none of the statement's other terms.
    trust = min(1, 0.4 + 2 * overlap.found) if overlap.has_terms else 1
    period_weight = (0.2 if fact.in_table else 0.7) if fact.assumed_period else 1
    unsaid_group = sum(
        weight for term, weight in fact.group.items() if term not in statement.terms and term not in statement.topic
    )
    wants_whole = WHOLE in target.label or WHOLE in target.shared
    return (
        0.6 * overlap.found
        + 0.4 * overlap.named * trust
        + _PERIOD_BONUS * (period is PeriodMatch.SAME) * period_weight
        + (_WHOLE_BONUS * (WHOLE in fact.figure.label) if wants_whole else _TOPIC_BONUS * overlap.on_topic)
        - _QUALIFIER_PENALTY * len(overlap.missing_qualifiers | overlap.extra_qualifiers)
        - _UNKNOWN_COLUMN_PENALTY * fact.unknown_column
        - _GROUP_PENALTY * min(2, unsaid_group)
    )


def _mismatch(target: Target, fact: Fact, overlap: Overlap, period: PeriodMatch) -> Mismatch | None:
    profile = fact.quote.context.profile
    is_dated = not fact.assumed_period or (target.own_period and _in_another_year(target, fact))
    is_periodic = fact.in_table or period_of_document(profile) is not None
    # A date in the sentence before says little about this one, unless the source reports by period.
    is_meant = target.own_period or (is_periodic and not _is_remote(target, fact)) or target.statement.has_dated_heading
    if period is PeriodMatch.DIFFERENT and target.periods and is_dated and is_meant:
        return Mismatch.PERIOD
    own = fact.figure.period
    if own and own.back and not (own.year or target.periods):
        # "A year ago" is not what a statement with no period means.
        return Mismatch.PERIOD
    if (
        target.own_period
        and target.periods[0].day
        and not (fact.in_table or (own and own.day))
        and period is not PeriodMatch.SAME
        and not profile.period_end
    ):
        return Mismatch.PERIOD
    if overlap.has_part_label or (
        is_of_other_part(fact.part, target, profile) and (fact.in_table or fact.quantity.unit)
    ):
        return Mismatch.PART
    numbered = target.label if any("#" in term for term in target.label) else [*target.label, *target.statement.topic]
    names = names_among(target.label) - entity_terms(profile)
    if numbers_clash(numbered, fact.figure.label) or 2 * len(overlap.missing_names) > len(names):
        return Mismatch.NAME
    missing, extra = overlap.missing_qualifiers, overlap.extra_qualifiers
    if (
        (missing and extra)
        or missing & {"nongaap", STATISTIC}
        or STATISTIC in extra
        or (fact.in_table and extra & BASES)
    ):
        return Mismatch.MEASURE
    is_future = target.periods and target.own_period and (target.periods[0].year or 0) > (profile.fiscal_year or 9999)
    return Mismatch.BASIS if fact.forecast and not (target.forecast or is_future) else None


def _is_remote(target: Target, fact: Fact) -> bool:
    """A report's sentences are about its last few years. Another year that a draft has named is that of some event."""
    latest = fact.quote.context.profile.fiscal_year
    years = [period.year for period in target.periods]
    return not fact.in_table and all(year and latest and not 0 <= latest - year < _YEARS_REPORTED for year in years)


def _could_be_meant(target: Target, fact: Fact) -> bool:
    """Where a draft names someone, but no document's entity, the fact must have that name."""
    names, around = target.statement.scope.names, [*fact.nearby, *fact.figure.label, *fact.distant]
    if not (names and fact.quote.context.profile.entity):
        return True
    return any(not label_terms(name).keys().isdisjoint(around) for name in names)


def is_of_other_entity(profile: Profile, terms: Iterable[str], meant: set[Profile] | None) -> bool:
    """Return whether a quote with these terms is from another entity's document, and does not name the one meant."""
    if meant is None or not profile.entity or profile in meant:
        return False
    return all(_name_starts(each).isdisjoint(terms) for each in meant)


def is_of_other_part(part: frozenset[str], target: Target, profile: Profile) -> bool:
    """A statement that names no part is about the whole."""
    around = () if WHOLE in target.label else target.statement.surrounding_terms
    known = target.said.union(around)
    is_named = any(is_among(term, known) or term in target.statement.abbreviations for term in part)
    return bool(part) and not is_named and (WHOLE in target.label or not part <= entity_terms(profile))


def _in_another_year(target: Target, fact: Fact) -> bool:
    own = fact.figure.period
    return bool(own and own.year) and all(
        period.year not in (own and own.year, fact.quote.context.profile.fiscal_year) for period in target.periods
    )


def _is_unfinished_year(period: ReportingPeriod, profile: Profile) -> bool:
    """Under the heading "Fiscal 2024", a draft may be about the quarter of that year that a report covers."""
    return period.year == profile.fiscal_year and not (period.month or period.quarter) and (profile.quarter or 4) < 4


def _period_match(target: Target, fact: Fact) -> tuple[PeriodMatch, bool]:
    """Return how the periods compare, and whether that is sure. With none given, the document's own is meant."""
    period, profile = fact.figure.period, fact.quote.context.profile
    own = period_of_document(profile)
    if period is None:
        # A table's total is what a statement with no period means, and not its latest month.
        is_total = fact.in_table and WHOLE in fact.labels[0] and not target.periods
        return PeriodMatch.SAME if is_total else PeriodMatch.LOOSE, not target.own_period
    if not target.periods:
        match = compare_periods(own, period, profile) if own else PeriodMatch.LOOSE
        return match, match is PeriodMatch.SAME or (own is None and not fact.in_table)
    stated = [each if each.year else each.completed_by(own) for each in target.periods]
    if period.back and not period.year:
        if stated[0].back:
            return PeriodMatch.SAME, True
        return PeriodMatch.LOOSE if target.own_period else PeriodMatch.DIFFERENT, False
    if own and not target.own_period and _is_unfinished_year(stated[-1], profile):
        stated.append(replace(own, months=stated[0].months if stated[0].months != 12 else None))
        stated = stated[-1:] if stated[0].months == 3 and not (stated[0].month or stated[0].quarter) else stated
    matches = [compare_periods(each, period, profile) for each in stated]
    is_documents_own = (
        matches[-1] is PeriodMatch.SAME and own and compare_periods(stated[-1], own, profile) is matches[-1]
    )
    if matches[0] is PeriodMatch.SAME or (matches[0] is PeriodMatch.LOOSE and is_documents_own):
        return PeriodMatch.SAME, True
    return min(max(matches), PeriodMatch.LOOSE), False
