"""Comparing what a statement asserts with the facts: scopes first, then values."""

import math
from collections.abc import Sequence
from dataclasses import replace

from citeproof_contracts.claims import Operation
from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts import thresholds
from citeproof_judgement.facts.assertions import Assertion, Kind, assertions_of
from citeproof_judgement.facts.candidate_search import candidates_for, candidates_from_levels
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.outcomes import Comparison, Outcome, decide
from citeproof_judgement.facts.rivals import holds, is_against
from citeproof_judgement.facts.scopes import FactSet
from citeproof_judgement.facts.sentence import Figure, Role
from citeproof_judgement.facts.series import same_period
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.values import significant_digits
from citeproof_text.quantities import compatible
from citeproof_text.quantities.reporting_periods import ReportingPeriod


def compare(statement: Statement, quotes: Sequence[Quote]) -> list[Comparison]:
    """Return a comparison for each of the statement's assertions."""
    return compare_by_source(statement, quotes)[0]


def compare_by_source(statement: Statement, quotes: Sequence[Quote]) -> tuple[list[Comparison], list[list[Comparison]]]:
    """Return the comparisons with all the quotes together and, if there are several sources, with each one's alone."""
    assertions = assertions_of(statement)
    if not assertions:
        return [], []
    facts = FactSet(quotes)
    assertions = _with_closing_period(statement, assertions, facts)
    options = _with_anchors(assertions, [list(candidates_for(statement, each, facts)) for each in assertions])
    sources = dict.fromkeys(
        fact.quote.source_ref
        for candidates in options
        for each in candidates
        if each.score >= thresholds.MIN_SOURCE_SCORE and not each.mismatch
        for fact in each.facts
    )
    by_source = [
        _compare_all(
            statement, assertions, [[each for each in group if each.is_from(source)] for group in options], facts
        )
        for source in (sources if len(sources) > 1 else ())
    ]
    return _compare_all(statement, assertions, options, facts), by_source


def _with_closing_period(statement: Statement, assertions: list[Assertion], facts: FactSet) -> list[Assertion]:
    """In "to 24% from 23% in 2024", the year is that of the 23%, unless it is the latest that is known."""
    figures = statement.sentence.figures
    dated = [each.period for each in figures if each.period and each.period.year]
    if not dated or any(each.period for each in figures if each.role is not Role.EARLIER):
        return assertions
    known = statement.inherited_periods or [fact.figure.period for fact in facts.facts if not fact.forecast]
    if max((each.year for each in known if each and each.year), default=math.inf) > (dated[0].year or 0):
        return assertions
    before = ReportingPeriod(back=12).completed_by(dated[0])
    moved = {
        id(each): replace(each, period=before)
        if each.role is Role.EARLIER
        else replace(each, period=dated[0], base=before)
        for each in (*figures, *(assertion.figure for assertion in assertions))
    }
    return [
        replace(each, figure=moved[id(each.figure)], level=each.level and moved[id(each.level)]) for each in assertions
    ]


def _with_anchors(assertions: Sequence[Assertion], options: Sequence[list[Candidate]]) -> list[list[Candidate]]:
    """Rank each assertion's candidates. A quote that has one of a clause's figures is likely to have the others."""
    holders = [
        {fact.quote for each in candidates if _is_anchor(assertion, each) for fact in each.facts}
        for assertion, candidates in zip(assertions, options, strict=True)
    ]
    ranked = []
    for assertion, candidates in zip(assertions, options, strict=True):
        anchors = {
            quote
            for other, quotes in zip(assertions, holders, strict=True)
            if other is not assertion and other.figure.subject == assertion.figure.subject
            for quote in quotes
        }
        boosted = (
            replace(each, score=each.score + thresholds.ANCHOR_BONUS)
            if any(fact.quote in anchors for fact in each.facts)
            else each
            for each in candidates
        )
        ranked.append(sorted(boosted, key=lambda each: -each.score))
    return ranked


def _is_anchor(assertion: Assertion, candidate: Candidate) -> bool:
    is_telling = assertion.kind is Kind.FIGURE and significant_digits(assertion.figure.quantity) > 1
    return (
        is_telling
        and not candidate.mismatch
        and candidate.score >= thresholds.MIN_SOURCE_SCORE
        and holds(assertion, candidate)
    )


def _compare_all(
    statement: Statement, assertions: Sequence[Assertion], options: Sequence[list[Candidate]], facts: FactSet
) -> list[Comparison]:
    """Decide the levels first, because a change, a direction or a rank is computed from the levels that were found."""
    results = [decide(statement, *pair) for pair in zip(assertions, options, strict=True)]
    if agreed := [
        (each.assertion.figure, each.candidate) for each in results if each.outcome is Outcome.AGREES and each.candidate
    ]:
        results = [
            result
            if result.outcome is Outcome.AGREES
            else decide(statement, result.assertion, _in_light_of(agreed, result.assertion, own))
            for result, own in zip(results, options, strict=True)
        ]
    levels = [
        each for each in results if each.outcome is Outcome.AGREES and each.assertion.figure.role is not Role.CHANGE
    ]
    return [_with_levels(each, levels, facts) for each in results]


def _in_light_of(
    agreed: Sequence[tuple[Figure, Candidate]], assertion: Assertion, candidates: Sequence[Candidate]
) -> list[Candidate]:
    """Narrow an assertion's candidates by those that agree with the statement's other figures.

    An operand of a share among those is meant, if it has the value. A fact that one of those has taken is not. Nor is a
    derivation that leaves out the level which the statement gives, as it must be about another part or period.
    """
    operands = [fact for _, found in agreed if found.operation is Operation.SHARE for fact in found.facts]
    if meant := [
        each for each in candidates if not each.operation and each.facts[0] in operands and holds(assertion, each)
    ]:
        return meant
    # The figure that a sentence of a source goes to belongs with the one that it comes from.
    starts = [
        found.facts[0]
        for figure, found in agreed
        if figure.role is found.facts[0].figure.role is Role.EARLIER and figure.subject == assertion.figure.subject
    ]
    if assertion.figure.role is Role.LEVEL and (
        ends := [each for each in candidates if any(_continues(start, each) for start in starts)]
    ):
        return ends
    taken = [found.facts[0] for _, found in agreed if not found.operation]
    is_margin = assertion.figure.label.keys() == {"margin"}
    levels = [
        found.quantity
        for figure, found in agreed
        if figure.role is Role.LEVEL
        and (is_margin or (figure.subject == assertion.figure.subject and assertion.figure.role is Role.CHANGE))
    ]

    def is_possible(candidate: Candidate) -> bool:
        if not candidate.operation:
            return not any(_is_same_fact(candidate.facts[0], each) for each in taken) or holds(assertion, candidate)
        first = candidate.facts[0]
        has_level = any(compatible(level, fact.quantity) for level in levels for fact in candidate.facts)
        is_mixed = candidate.operation is Operation.SHARE and first.in_table != candidate.facts[1].in_table
        return holds(assertion, candidate) or not levels or (has_level and not is_mixed)

    return list(filter(is_possible, candidates))


def _is_same_fact(one: Fact, other: Fact) -> bool:
    """A report gives one figure in several places, and not always rounded alike."""
    sizes = [replace(each.quantity, value=abs(each.quantity.value)) for each in (one, other)]
    is_telling = min(map(significant_digits, sizes)) > 1 or sizes[0].value >= 100
    return one is other or (is_telling and compatible(*sizes) and same_period(one, other))


def _continues(earlier: Fact, candidate: Candidate) -> bool:
    fact = candidate.facts[0]
    is_same_clause = fact.quote == earlier.quote and fact.figure.subject == earlier.figure.subject
    return is_same_clause and fact.figure.role is Role.LEVEL and not candidate.operation


def _places_of(level: Comparison) -> list[Candidate]:
    """Return the candidate that a level agrees with, and then those that give the same value elsewhere."""
    best = level.candidate
    repeats = [
        each
        for each in level.candidates
        if best and each is not best and not each.mismatch and each.score >= best.score - thresholds.TIE
        if holds(level.assertion, each) and each.found >= best.found
    ]
    return [best, *repeats] if best else []


def _derived_from(assertion: Assertion, levels: Sequence[Comparison], facts: FactSet) -> list[Candidate]:
    """A report repeats a level in several tables, and only some of them have the earlier one beside it."""
    places = [(level.assertion.figure, _places_of(level)) for level in levels]
    for turn in range(max((len(found) for _, found in places), default=0)):
        chosen = [(figure, found[min(turn, len(found) - 1)]) for figure, found in places]
        if derived := list(candidates_from_levels(assertion, chosen, facts)):
            return derived
    return []


def _with_levels(comparison: Comparison, levels: Sequence[Comparison], facts: FactSet) -> Comparison:
    assertion = comparison.assertion
    is_open_change = comparison.outcome is not Outcome.AGREES and assertion.figure.role is Role.CHANGE
    if not (assertion.kind in (Kind.DIRECTION, Kind.RANK) or (assertion.kind is Kind.FIGURE and is_open_change)):
        return comparison
    derived = _derived_from(assertion, levels, facts)
    candidates = (*derived, *comparison.candidates)
    if match := next((each for each in derived if holds(assertion, each)), None):
        return Comparison(assertion, Outcome.AGREES, match, candidates, sure=True)
    wrong = [each for each in derived if is_against(assertion, each)]
    if wrong and len(wrong) == len(derived) and assertion.kind is not Kind.RANK:
        return Comparison(
            assertion, Outcome.DIFFERS, wrong[0], candidates, sure=wrong[0].score >= thresholds.SURE_SCORE
        )
    return replace(comparison, outcome=Outcome.UNKNOWN, candidate=None) if assertion.level else comparison
