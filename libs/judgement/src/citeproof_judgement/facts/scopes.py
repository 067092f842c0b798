"""How well a fact's scope fits the one that a statement asks for. Values play no part in this."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from functools import cached_property, lru_cache

from citeproof_contracts.evidence import Profile, Quote
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.glossary import QUALIFIERS, WHOLE
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.sentence import Role
from citeproof_judgement.facts.setting import entity_terms, label_terms
from citeproof_judgement.facts.statements import Target
from citeproof_judgement.facts.terms import NAME_WEIGHT, Terms, abbreviations_in, names_among, numbers_clash
from citeproof_text.profile import short_name
from citeproof_text.quantities.reporting_periods import PeriodMatch, compare_periods, length_of, period_of_document
from citeproof_text.quantities.units import PERCENT

# How much a term of the statement counts as found, by where the fact has it.
_IN_LABEL, _NEARBY, _DISTANT = 1.0, 0.8, 0.5
# A term that the figure only shares with the rest of its sentence counts this much.
_SHARED = 0.4
_QUALIFIER_PENALTY = 0.12
_TOPIC_BONUS = 0.18
_PERIOD_BONUS = 0.1
_PART_PENALTY = 0.05
_PREFIX = 5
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
        return [fact for fact in self.facts if not (terms.isdisjoint(fact.figure.label) and terms.isdisjoint(fact.nearby)) or not target.label or names_among(target.label)]

    def rank(self, target: Target, facts: Iterable[Fact] | None = None) -> list[Fit]:
        """Return how well each fact fits, best first. `facts` narrows the choice."""
        meant = self.entities_meant(target)
        starts = set().union(*self._entities.values())
        label = {term: weight for term, weight in target.label.items() if term not in starts or term in self._parts}
        target = replace(target, label=label, shared={}) if not target.shared else replace(target, label=label) if label.keys() - {WHOLE} else replace(target, label={**target.shared, **label}, shared={})
        fits = (_fit(target, fact, meant) for fact in (self.facts if facts is None else facts))
        return sorted(_with_largest_first(list(fits)), key=lambda fit: (-fit.score, fit.fact.start))

    def entities_meant(self, target: Target) -> set[Profile] | None:
        """Return the profiles of the entity that was named last, or None if no document's entity is named."""
        statement = target.statement
        around = map(label_terms, statement.scope.names)
        own = ([term] for term in reversed(list(target.label)))
        for terms in (*own, target.shared, statement.terms.keys() - target.excluded, *around):
            if named := {profile for profile, starts in self._entities.items() if not starts.isdisjoint(terms)}:
                return named
        tickers = _TICKER.findall(" ".join((statement.text, statement.scope.topic)))
        return {profile for profile in self._entities if any(_could_be_ticker(each, profile) for each in tickers)} or None


def _with_largest_first(fits: Sequence[Fit]) -> Iterator[Fit]:
    """Of amounts with the same labels and period, a smaller one is a part's, even if nothing says whose."""

    def key(fit: Fit) -> object:
        period = fit.fact.figure.period
        return frozenset(fit.fact.figure.label.keys() - {WHOLE} - entity_terms(fit.fact.quote.context.profile)), period and (period.year, length_of(period) or None), round(fit.score, 1)

    amounts = [fit for fit in fits if fit.fact.in_table and fit.fact.quantity.unit != PERCENT and fit.fact.figure.role is not Role.CHANGE and not fit.mismatch and not fit.fact.other_scales[1:]]
    largest: dict[object, Decimal] = {}
    for fit in amounts:
        largest[key(fit)] = max(largest.get(key(fit), Decimal(0)), abs(fit.fact.quantity.value))
    smaller = {id(fit) for fit in amounts if Decimal("0.002") * largest[key(fit)] < abs(fit.fact.quantity.value) < Decimal("0.9") * largest[key(fit)]}
    return (replace(fit, score=fit.score - _PART_PENALTY) if id(fit) in smaller else fit for fit in fits)


@lru_cache(maxsize=256)
def _name_starts(profile: Profile) -> set[str]:
    return {term for name in (profile.entity, *profile.aliases) for term in list(label_terms(name))[:1]}


def _could_be_ticker(letters: str, profile: Profile) -> bool:
    """Return whether the letters come in this order in the entity's name, starting with its first."""
    return re.match(".*".join(letters), short_name(profile.entity), re.IGNORECASE) is not None


def _fit(target: Target, fact: Fact, meant: set[Profile] | None) -> Fit:
    statement, profile = target.statement, fact.quote.context.profile
    entity = entity_terms(profile)
    wanted = {term: weight * _SHARED for term, weight in target.shared.items()} | dict(target.label)
    wants_whole = wanted.pop(WHOLE, None) is not None
    wanted = {term: weight for term, weight in wanted.items() if term not in entity}
    credits = {term: _credit(term, weight, fact, target) for term, weight in wanted.items()}
    found = sum(wanted[term] * credit for term, credit in credits.items()) / max(sum(wanted.values()), 0.6)
    shares = [_share_named(labels, target, fact) for labels in fact.labels]
    named = min(shares) * 0.4 + sum(shares) / len(shares) * 0.6
    if not fact.in_table:
        named = 0.3 + 0.7 * named
    stated_qualifiers = {term for term in QUALIFIERS.intersection(target.label) if credits.get(term, 1) < _NEARBY}
    own_qualifiers = QUALIFIERS.intersection([*fact.figure.label, *(term for term in fact.group if term in ("nongaap", "pershar", "forma"))]) - _said(target) - statement.topic.keys()
    if not QUALIFIERS.intersection(target.label) - {"pershar"}:
        # "Profit" alone is net profit.
        own_qualifiers -= {"netprofit"}
    period, period_certain = _period_match(target, fact)
    on_topic = {term for term in statement.topic if term not in entity and term != WHOLE and (term in fact.figure.label or term in fact.part or term in fact.nearby)}
    score = (
        0.6 * found
        + 0.4 * named * (min(1, 0.4 + 2 * found) if wanted else 1)
        + _PERIOD_BONUS * (period is PeriodMatch.SAME) * (0.2 if fact.assumed_period and fact.in_table else 0.7 if fact.assumed_period else 1)
        + (0 if wants_whole else _TOPIC_BONUS * min(1, sum(statement.topic[term] for term in on_topic)))
        + 0.04 * (WHOLE in fact.figure.label and wants_whole)
        - _QUALIFIER_PENALTY * len(stated_qualifiers | own_qualifiers)
        - 0.15 * fact.unknown_column
        - 0.02 * min(2, sum(weight for term, weight in fact.group.items() if term not in statement.terms and term not in statement.topic))
    )
    missing_names = {term for term in names_among(target.label) if credits.get(term, 1) == 0}
    mismatch = None
    if is_of_other_entity(profile, fact.nearby, meant):
        mismatch = Mismatch.ENTITY
    elif period is PeriodMatch.DIFFERENT and target.periods and not (fact.assumed_period and not (target.own_period and _in_another_year(target, fact))):
        mismatch = Mismatch.PERIOD
    elif is_of_other_part(fact.part, target, profile) and (fact.in_table or fact.quantity.unit):
        mismatch = Mismatch.PART
    elif fact.in_table and min(shares) < 0.1 and found > 0.75 and _has_part_label(fact, shares):
        mismatch = Mismatch.PART
    elif numbers_clash([*target.label, *(statement.topic if not any("#" in term for term in target.label) else ())], fact.figure.label) or missing_names and len(missing_names) * 2 > len(names_among(target.label) - entity):
        mismatch = Mismatch.NAME
    elif stated_qualifiers and own_qualifiers or own_qualifiers & {"nongaap", "pershar", "forma"} and fact.in_table or "nongaap" in stated_qualifiers:
        mismatch = Mismatch.MEASURE
    elif fact.forecast and not target.forecast and not (target.periods and target.own_period and (target.periods[0].year or 0) > (profile.fiscal_year or 9999)):
        mismatch = Mismatch.BASIS
    entity_certain = meant is not None or not profile.entity or not statement.scope.names or any(not label_terms(name).keys().isdisjoint([*fact.nearby, *fact.figure.label, *fact.distant]) for name in statement.scope.names)
    certain = period_certain and not (fact.assumed_period and fact.in_table and profile.period_end) and entity_certain and not (stated_qualifiers or own_qualifiers or missing_names or fact.unknown_column) and fact.forecast == target.forecast
    return Fit(fact, score, found, named, mismatch, certain, period_certain)


def is_of_other_entity(profile: Profile, terms: Iterable[str], meant: set[Profile] | None) -> bool:
    """Return whether a quote with these terms is from another entity's document, and does not name the one meant."""
    if meant is None or not profile.entity or profile in meant:
        return False
    return all(_name_starts(each).isdisjoint(terms) for each in meant)


def is_of_other_part(part: frozenset[str], target: Target, profile: Profile) -> bool:
    """A statement that names no part is about the whole."""
    around = () if WHOLE in target.label else target.statement.surrounding_terms
    known = _said(target).union(around)
    is_named = any(_is_among(term, known) or term in target.statement.abbreviations for term in part)
    return bool(part) and not is_named and (WHOLE in target.label or not part <= entity_terms(profile))


def _in_another_year(target: Target, fact: Fact) -> bool:
    own = fact.figure.period
    return bool(own and own.year) and all(period.year not in (own and own.year, fact.quote.context.profile.fiscal_year) for period in target.periods)


def _said(target: Target) -> set[str]:
    return (target.statement.terms.keys() - target.excluded) | target.label.keys()


def _has_part_label(fact: Fact, shares: list[float]) -> bool:
    return any(share < 0.1 and sum(labels.values()) >= 1 and WHOLE not in labels for labels, share in zip(fact.labels, shares, strict=True))


def _is_among(term: str, terms: Iterable[str]) -> bool:
    """ "Canadian" is among "Canada"."""
    return any(other == term or (len(term) >= _PREFIX and other[:_PREFIX] == term[:_PREFIX]) for other in terms)


def _credit(term: str, weight: float, fact: Fact, target: Target) -> float:
    label = fact.figure.label
    if term in label or term in fact.part:
        return _IN_LABEL
    if any(term in target.statement.abbreviations.get(other, ()) for other in label) or (len(term) <= _PREFIX and term in abbreviations_in(fact.description)):
        return _IN_LABEL
    if term in fact.figure.shared or term in fact.group:
        return 0.9
    if weight >= NAME_WEIGHT and term[0] != "#" and _is_among(term, [*label, *fact.part]):
        return 0.9
    if term in fact.nearby:
        # A number names a row or a column, so another one in the label rules this out.
        return 0 if term[0] == "#" and any(other[0] == "#" for other in label) else _NEARBY if fact.in_table else 0.65
    return _DISTANT if term in fact.distant and not (term[0] == "#" and any(other[0] == "#" for other in label)) else 0


def _share_named(labels: Terms, target: Target, fact: Fact) -> float:
    statement, entity = target.statement, entity_terms(fact.quote.context.profile)
    spelled_out = {term for key, terms in abbreviations_in(fact.description).items() if key in target.label for term in terms}
    total = named = 0.0
    for term, weight in labels.items():
        if term == WHOLE or term in entity:
            continue
        total += weight
        if term in target.label or (term == "netprofit" and "profit" in target.label and QUALIFIERS.isdisjoint(target.label.keys() - {"pershar"})) or term in spelled_out or term in statement.abbreviations:
            named += weight
        elif term in target.excluded:
            continue
        elif term in target.shared or term in statement.topic or (term[0] != "#" and _is_among(term, names_among(target.label))):
            named += 0.9 * weight
        elif term in statement.terms or term in statement.surrounding_terms:
            named += 0.6 * weight
    # A label of only weak words can be neither right nor wrong.
    slack = max(0.0, 1 - total)
    return (named + slack) / (total + slack)


def _period_match(target: Target, fact: Fact) -> tuple[PeriodMatch, bool]:
    """Return how the periods compare, and whether that is sure. With none given, the document's own is meant."""
    period, profile = fact.figure.period, fact.quote.context.profile
    own = period_of_document(profile)
    if period is None:
        return PeriodMatch.LOOSE, not target.own_period
    if not target.periods:
        match = compare_periods(own, period, profile) if own else PeriodMatch.LOOSE
        return match, match is PeriodMatch.SAME or (own is None and not fact.in_table)
    stated = [each if each.year else each.completed_by(own) for each in target.periods]
    if period.back and not period.year:
        return (PeriodMatch.SAME, True) if stated[0].back else (PeriodMatch.DIFFERENT if not target.own_period else PeriodMatch.LOOSE, False)
    matches = [compare_periods(each, period, profile) for each in stated]
    if matches[0] is PeriodMatch.SAME:
        return PeriodMatch.SAME, True
    if matches[-1] is PeriodMatch.SAME and own and compare_periods(stated[-1], own, profile) is PeriodMatch.SAME and matches[0] is PeriodMatch.LOOSE:
        return PeriodMatch.SAME, True
    return min(max(matches), PeriodMatch.LOOSE), False
