"""Whether the facts agree with one assertion, differ from it, or leave it unknown."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts import thresholds
from citeproof_judgement.facts.assertions import Assertion, Kind
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.derivations import asks_for_arithmetic
from citeproof_judgement.facts.rivals import (
    are_siblings,
    can_contradict,
    contradictions,
    holds,
    is_accepted,
    is_against,
    is_beaten_by,
    leads,
    suspects_among,
)
from citeproof_judgement.facts.scopes import Mismatch
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.terms import numbers_clash
from citeproof_judgement.facts.values import is_plausible_error, significant_digits

_ADDING = (Operation.SUM, Operation.MEAN, Operation.DIFFERENCE)


class Outcome(Enum):
    AGREES = "agrees"
    DIFFERS = "differs"
    UNKNOWN = "unknown"


@dataclass(frozen=True, eq=False)
class Comparison:
    """`candidate` decided the outcome, and `sure` says that its words leave a judge nothing to confirm.

    `candidates` are the best few, and the best with the stated value. `suspects` are, for an unknown figure, the other
    values that it may have been meant to be, and `possible` is the best fact with its own value. Those in
    `beaten` have that value too, but another clearly fits better.
    """

    assertion: Assertion
    outcome: Outcome
    candidate: Candidate | None = None
    candidates: tuple[Candidate, ...] = ()
    sure: bool = False
    suspects: tuple[Candidate, ...] = ()
    possible: Candidate | None = None
    beaten: tuple[Candidate, ...] = ()


def decide(statement: Statement, assertion: Assertion, candidates: Sequence[Candidate]) -> Comparison:
    """`candidates` are ranked by how well their scopes fit."""
    holding = [each for each in candidates if holds(assertion, each)]
    fitting = [each for each in candidates if not each.mismatch]
    matches = [each for each in holding if not each.mismatch]
    digits = significant_digits(assertion.figure.quantity) if assertion.kind is Kind.FIGURE else 0
    misplaced = [each for each in holding[:8] if digits >= 3 or (digits == 2 and each.facts[0].in_table)]
    rivals = [
        each
        for each in fitting
        if is_against(assertion, each, is_beside=any(are_siblings(each, other) for other in misplaced))
    ]
    rivals = [each for each in rivals if can_contradict(statement, assertion, each, holding)]
    if asks_for_arithmetic(statement, assertion.figure):
        rivals = [each for each in rivals if each.operation in _ADDING or each.found > thresholds.ALL_TERMS]
    shown = tuple(dict.fromkeys((*fitting[:5], *matches[:3], *rivals[:2], *holding[:2], *candidates[:1])))
    if matches and is_accepted(matches[0], rivals, digits):
        return Comparison(assertion, Outcome.AGREES, matches[0], shown, sure=matches[0].found >= thresholds.MOST_TERMS)
    # Three digits, or a computed share, seldom agree by chance, so the figure may be of something that fits less well.
    is_telling = bool(matches) and (digits >= 3 or matches[0].operation is Operation.SHARE)
    found_elsewhere = is_telling and matches[0].score >= thresholds.PLAUSIBLE_SCORE
    undecided = [
        each for each in fitting if each not in rivals and is_plausible_error(assertion.figure.quantity, each.quantity)
    ]
    leading = [each for each in rivals if leads(assertion, each, rivals[0], undecided)]
    beaten = tuple(each for each in holding[:8] if any(is_beaten_by(each, rival) for rival in rivals[:8]))
    possible = next((each for each in holding[:8] if digits and _is_possible(assertion, each, beaten, rivals)), None)
    for rival, sure in contradictions(assertion, leading, rivals, holding, found_elsewhere=found_elsewhere):
        shown = (*shown, rival, *beaten)
        return Comparison(assertion, Outcome.DIFFERS, rival, shown, sure=sure, possible=possible, beaten=beaten)
    suspects = suspects_among(assertion.figure, rivals) if digits and not found_elsewhere else ()
    shown = (*shown, *suspects, *beaten, *filter(None, [possible]))
    return Comparison(assertion, Outcome.UNKNOWN, candidates=shown, suspects=suspects, possible=possible, beaten=beaten)


def _is_possible(
    assertion: Assertion, holding: Candidate, beaten: Sequence[Candidate], rivals: Sequence[Candidate]
) -> bool:
    """A judge can tell which figure of a sentence is meant, but not which cell of a table or item of a list."""
    fact = holding.facts[0]
    counts_something_else = fact.figure.counted and fact.figure.counted.isdisjoint(assertion.figure.label)
    return (
        not (counts_something_else and significant_digits(assertion.figure.quantity) < 2)
        and (holding.mismatch in (None, Mismatch.NAME) or _is_of_own_time(assertion, holding, rivals))
        and holding.score >= thresholds.POSSIBLE_SCORE
        and (holding.found > 0 or not fact.in_table or significant_digits(assertion.figure.quantity) > 2)
        and not (holding in beaten and (fact.in_table or holding.operation or "respectively" in fact.quote.quote))
        and not numbers_clash(assertion.figure.label, fact.figure.label)
    )


def _is_of_own_time(assertion: Assertion, holding: Candidate, rivals: Sequence[Candidate]) -> bool:
    """A clause with no date may tell of an event, such as a purchase, and not of the period that the draft is about.

    That is so if the source gives nothing like it for that period.
    """
    fact = holding.facts[0]
    if holding.operation or fact.in_table or not (period := fact.figure.period):
        return False
    is_undated = holding.mismatch is Mismatch.PERIOD and not assertion.figure.period
    is_event = bool(period.month) and not period.back and (not period.months or fact.assumed_period)
    return is_undated and is_event and all(rival.found < holding.found for rival in rivals)
