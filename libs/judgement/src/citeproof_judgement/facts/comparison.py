"""Comparing what a statement asserts with the facts: scopes first, then values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts import thresholds
from citeproof_judgement.facts.assertions import Assertion, Kind, assertions_of
from citeproof_judgement.facts.candidate_search import candidates_for, candidates_from_levels
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.derivations import asks_for_arithmetic
from citeproof_judgement.facts.operands import in_same_table
from citeproof_judgement.facts.scopes import FactSet, Mismatch
from citeproof_judgement.facts.sentence import Figure, Role
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.values import agrees, differs, is_plausible_error, is_slip, significant_digits

_MAX_SUSPECTS = 2


class Outcome(Enum):
    AGREES = "agrees"
    DIFFERS = "differs"
    UNKNOWN = "unknown"


@dataclass(frozen=True, eq=False)
class Comparison:
    """`candidate` decided the outcome, and `sure` says that its words leave a judge nothing to confirm.

    `candidates` are the best few, and the best with the stated value. `suspects` are, for an unknown figure, the other
    values that it may have been meant to be.
    """

    assertion: Assertion
    outcome: Outcome
    candidate: Candidate | None = None
    candidates: tuple[Candidate, ...] = ()
    sure: bool = False
    suspects: tuple[Candidate, ...] = ()


def compare(statement: Statement, quotes: Sequence[Quote]) -> list[Comparison]:
    """Return a comparison for each of the statement's assertions."""
    return compare_by_source(statement, quotes)[0]


def compare_by_source(statement: Statement, quotes: Sequence[Quote]) -> tuple[list[Comparison], list[list[Comparison]]]:
    """Return the comparisons with all the quotes together and, if there are several sources, with each one's alone."""
    assertions = assertions_of(statement)
    if not assertions:
        return [], []
    facts = FactSet(quotes)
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
    results = [_decide(statement, *pair) for pair in zip(assertions, options, strict=True)]
    levels = [
        (each.assertion.figure, each.candidate)
        for each in results
        if each.outcome is Outcome.AGREES and each.candidate and each.assertion.figure.role is not Role.CHANGE
    ]
    return [_with_levels(each, levels, facts) for each in results]


def _with_levels(comparison: Comparison, levels: Sequence[tuple[Figure, Candidate]], facts: FactSet) -> Comparison:
    assertion = comparison.assertion
    if assertion.kind is Kind.FIGURE and (
        comparison.outcome is Outcome.AGREES or assertion.figure.role is not Role.CHANGE
    ):
        return comparison
    derived = list(candidates_from_levels(assertion, levels, facts))
    candidates = (*derived, *comparison.candidates)
    if match := next((each for each in derived if holds(assertion, each)), None):
        return Comparison(assertion, Outcome.AGREES, match, candidates, sure=True)
    wrong = [each for each in derived if _is_against(assertion, each)]
    if wrong and len(wrong) == len(derived) and assertion.kind is not Kind.RANK:
        return Comparison(
            assertion, Outcome.DIFFERS, wrong[0], candidates, sure=wrong[0].score >= thresholds.SURE_SCORE
        )
    return replace(comparison, outcome=Outcome.UNKNOWN, candidate=None) if assertion.level else comparison


def holds(assertion: Assertion, candidate: Candidate) -> bool:
    """Return whether the candidate's value is what the statement asserts."""
    if assertion.kind is Kind.FIGURE:
        return agrees(assertion.figure, candidate.quantity)
    return _movement(assertion, candidate) * assertion.figure.direction > 0


def _is_against(assertion: Assertion, candidate: Candidate) -> bool:
    if assertion.kind is not Kind.FIGURE:
        return _movement(assertion, candidate) * assertion.figure.direction < 0
    figure, found = assertion.figure, candidate.quantity
    return (
        not agrees(figure, found)
        and differs(figure, found, candidate.uncertainty)
        and is_plausible_error(figure.quantity, found)
    )


def _movement(assertion: Assertion, candidate: Candidate) -> Decimal:
    """Two losses are compared by size, so a growing loss is a falling profit."""
    are_losses = all(fact.quantity.value < 0 and "profit" in fact.figure.label for fact in candidate.facts)
    turned = candidate.operation and are_losses and assertion.figure.sign > 0
    return -candidate.quantity.value if turned else candidate.quantity.value


def _decide(statement: Statement, assertion: Assertion, candidates: Sequence[Candidate]) -> Comparison:
    """`candidates` are ranked by how well their scopes fit."""
    holding = [each for each in candidates if holds(assertion, each)]
    fitting = [each for each in candidates if not each.mismatch]
    matches = [each for each in holding if not each.mismatch]
    rivals = [each for each in fitting if _is_against(assertion, each)]
    if asks_for_arithmetic(statement, assertion.figure):
        rivals = [each for each in rivals if each.operation]
    shown = tuple(dict.fromkeys((*fitting[:5], *matches[:3], *rivals[:2], *holding[:2], *candidates[:1])))
    digits = significant_digits(assertion.figure.quantity) if assertion.kind is Kind.FIGURE else 0
    if matches and _is_accepted(matches[0], rivals, digits):
        return Comparison(assertion, Outcome.AGREES, matches[0], shown, sure=matches[0].found >= thresholds.MOST_TERMS)
    # Three digits or more seldom agree by chance, so the figure may be right about something that fits less well.
    found_elsewhere = digits >= 3 and bool(matches) and matches[0].score >= thresholds.PLAUSIBLE_SCORE
    undecided = [
        each for each in fitting if each not in rivals and is_plausible_error(assertion.figure.quantity, each.quantity)
    ]
    leading = [each for each in rivals if _leads(assertion, each, rivals[0], undecided)]
    for rival, sure in _contradictions(assertion, leading, rivals, holding, found_elsewhere=found_elsewhere):
        return Comparison(assertion, Outcome.DIFFERS, rival, (*shown, rival), sure=sure)
    suspects = _suspects(assertion.figure, rivals) if digits and not found_elsewhere else ()
    return Comparison(assertion, Outcome.UNKNOWN, None, (*shown, *suspects), suspects=suspects)


def _is_accepted(match: Candidate, rivals: Sequence[Candidate], digits: int) -> bool:
    """The more digits agree, the less the words must. A match loses to a rival that clearly fits better."""
    least = thresholds.MIN_MATCH_SCORE[min(digits, 4)] + thresholds.DERIVATION_MARGIN * bool(match.operation and digits)
    for rival in rivals[:8]:
        are_siblings = _are_siblings(match, rival)
        is_surer = rival.certain and not match.certain and rival.score >= 1
        margin = thresholds.SIBLING_MARGIN if are_siblings or is_surer else thresholds.RIVAL_MARGIN[min(digits, 4)]
        if rival.score > match.score + margin and (are_siblings or rival.score >= thresholds.GOOD_SCORE):
            return False
    return match.score >= least


def _leads(assertion: Assertion, rival: Candidate, best: Candidate, undecided: Sequence[Candidate]) -> bool:
    """A rival must fit better than every value that agrees, or that is too coarse to tell, unless it is the finer."""
    return rival.score >= best.score - thresholds.TIE and all(
        rival.score > other.score + thresholds.LEAD
        or (not holds(assertion, other) and rival.score > other.score - thresholds.TIE and rival.error < other.error)
        for other in undecided
    )


def _contradictions(
    assertion: Assertion,
    leading: Sequence[Candidate],
    rivals: Sequence[Candidate],
    holding: Sequence[Candidate],
    *,
    found_elsewhere: bool,
) -> Iterator[tuple[Candidate, bool]]:
    """Yield each rival that contradicts, the best evidence first, and whether that is sure without a judge."""
    said = assertion.figure.quantity
    if assertion.kind is Kind.FIGURE:
        for rival in leading:
            if (
                not found_elsewhere
                and rival.score >= thresholds.PLAUSIBLE_SCORE
                and is_slip(
                    said, rival.quantity, derived=bool(rival.operation) and rival.score >= thresholds.MISPLACED_SCORE
                )
            ):
                yield rival, rival.score >= thresholds.SURE_SCORE
        for rival in rivals[:12] if significant_digits(said) > 1 else ():
            if _is_misplaced(rival, holding, leading):
                yield rival, rival.score >= thresholds.SURE_SCORE
    least = thresholds.CONTRADICTING_SCORE + thresholds.TIE * found_elsewhere
    for rival in leading:
        is_named = min(rival.found, rival.named) >= thresholds.MOST_TERMS - 0.05
        if rival.certain and is_named and rival.score >= max(least, rivals[0].score - 0.03):
            yield rival, min(rival.found, rival.named) > 0.95 and not found_elsewhere


def _is_misplaced(rival: Candidate, holding: Sequence[Candidate], leading: Sequence[Candidate]) -> bool:
    """Return whether the stated value stands beside the rival, under another period, part or column."""
    for other in holding[:8]:
        if _are_siblings(other, rival):
            is_other_period = (
                other.mismatch is Mismatch.PERIOD and other.facts[0].figure.label == rival.facts[0].figure.label
            )
            if (
                is_other_period
                and rival.fits[0].period_certain
                and rival.score >= thresholds.PLAUSIBLE_SCORE
                and not any(not each.mismatch and each.score > rival.score - thresholds.TIE for each in holding)
            ):
                return True
            if rival in leading and rival.certain and rival.score >= thresholds.MISPLACED_SCORE:
                return True
    return False


def _suspects(figure: Figure, rivals: Sequence[Candidate]) -> tuple[Candidate, ...]:
    def promise(rival: Candidate) -> float:
        return rival.score + (0.3 if is_slip(figure.quantity, rival.quantity) else -1 if rival.facts[0].in_table else 0)

    ranked = sorted(
        (each for each in rivals if not each.operation and promise(each) >= thresholds.SUSPECT_SCORE), key=promise
    )
    return tuple(sorted({each.quantity.value: each for each in ranked}.values(), key=promise, reverse=True))[
        :_MAX_SUSPECTS
    ]


def _are_siblings(one: Candidate, other: Candidate) -> bool:
    """Return whether two facts stand in one sentence, one row or one column, where a writer's eye may slip."""
    if one.operation or other.operation:
        return False
    mine, theirs = one.facts[0], other.facts[0]
    shares_a_label = any(own.keys() == their.keys() for own, their in zip(mine.labels, theirs.labels, strict=False))
    return mine.quote == theirs.quote or (in_same_table(mine, theirs) and shares_a_label)
