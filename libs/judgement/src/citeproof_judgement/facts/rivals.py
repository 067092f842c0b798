"""Weighing the candidates that have a stated value against their rivals, which have another."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts import thresholds
from citeproof_judgement.facts.assertions import Assertion, Kind
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.scopes import Mismatch
from citeproof_judgement.facts.sentence import Figure, Role
from citeproof_judgement.facts.series import in_same_table
from citeproof_judgement.facts.setting import entity_terms
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.terms import names_among
from citeproof_judgement.facts.values import agrees, differs, is_plausible_error, is_slip, significant_digits
from citeproof_text.quantities import Quantity, quantities_in, same_number
from citeproof_text.quantities.comparison import may_be_within_range

_MAX_SUSPECTS = 2
_UNLIKE_SIZES = 1_000
_EACH_RANGE = 32
_OF_WHOLE = re.compile(r"(?: [a-z]+)?(?: out)? of (?:the |its |their )?")
_EACH = re.compile(r"\b(?:each|apiece)\b")


def holds(assertion: Assertion, candidate: Candidate) -> bool:
    """Return whether the candidate's value is what the statement asserts."""
    if assertion.kind is Kind.FIGURE:
        return agrees(assertion.figure, candidate.quantity)
    if assertion.kind is Kind.STEADY:
        return abs(candidate.quantity.value) <= thresholds.STEADY
    return _movement(assertion, candidate) * assertion.figure.direction > 0


def is_against(assertion: Assertion, candidate: Candidate, *, is_beside: bool = False) -> bool:
    """Return whether the candidate's value rules the assertion out. `is_beside`: it stands by the stated one."""
    if assertion.kind is Kind.STEADY:
        return abs(candidate.quantity.value) >= thresholds.NOT_STEADY
    if assertion.kind is not Kind.FIGURE:
        return _movement(assertion, candidate) * assertion.figure.direction < 0
    figure, found = assertion.figure, candidate.quantity
    return (
        not agrees(figure, found)
        and differs(figure, found, candidate.uncertainty)
        and (is_plausible_error(figure.quantity, found) or (is_beside and _is_of_like_size(figure.quantity, found)))
    )


def _is_of_like_size(said: Quantity, found: Quantity) -> bool:
    """One table may have amounts in millions and amounts for each share, and no writer confuses those."""
    small, large = sorted((abs(said.value), abs(found.value)))
    return not small or large < small * _UNLIKE_SIZES


def _movement(assertion: Assertion, candidate: Candidate) -> Decimal:
    """Two losses are compared by size, so a growing loss is a falling profit."""
    are_losses = all(fact.quantity.value < 0 and "profit" in fact.figure.label for fact in candidate.facts)
    turned = candidate.operation and are_losses and assertion.figure.sign > 0
    return -candidate.quantity.value if turned else candidate.quantity.value


def is_accepted(match: Candidate, rivals: Sequence[Candidate], digits: int) -> bool:
    """The more digits agree, the less the words must. A match loses to a rival that clearly fits better."""
    least = thresholds.MIN_MATCH_SCORE[min(digits, 4)] + thresholds.DERIVATION_MARGIN * bool(match.operation and digits)
    for rival in rivals[:8]:
        is_beside = are_siblings(match, rival)
        is_surer = rival.certain and not match.certain and rival.score >= 1
        margin = thresholds.SIBLING_MARGIN if is_beside or is_surer else thresholds.RIVAL_MARGIN[min(digits, 4)]
        if _outranks(rival, match, margin) and (is_beside or rival.score >= thresholds.GOOD_SCORE):
            return False
    return match.score >= least


def is_beaten_by(match: Candidate, rival: Candidate) -> bool:
    if are_siblings(match, rival):
        margin = thresholds.SIBLING_MARGIN if rival.found > match.found else thresholds.RIVAL_MARGIN[1]
        return _outranks(rival, match, margin)
    return rival.score >= max(thresholds.SURE_SCORE, match.score + thresholds.BEATEN_MARGIN)


def _outranks(rival: Candidate, match: Candidate, margin: float) -> bool:
    """Within a sentence, a figure with few words of its own fits any statement. It must have more of this one's."""
    in_one_sentence = are_siblings(match, rival) and not match.facts[0].in_table
    has_own_words = sum(rival.facts[0].figure.label.values()) >= 2 and rival.named > match.named + thresholds.NAMED_LEAD
    fits_better = rival.found > match.found or (rival.found == match.found and has_own_words)
    return rival.score > match.score + margin and (fits_better or not in_one_sentence)


def can_contradict(statement: Statement, assertion: Assertion, rival: Candidate, holding: Sequence[Candidate]) -> bool:
    """Return False for another value that is easily misread.

    "The division" is one that the draft has just named. Two dates may span more than what is asked about, and "each"
    gives no total. A sentence that has the stated number too, although not as a like figure, may well support it.
    """
    fact, said = rival.facts[0], assertion.figure.quantity
    if (fact.part and _may_be_of_whole(statement, fact)) or _is_below_its_part(statement, said, rival.quantity):
        return False
    if fact.in_table:
        own = {*fact.figure.label, *fact.nearby, *fact.part}
        return not statement.unnamed_part or not statement.unnamed_part.isdisjoint(own)
    if may_be_within_range(said, fact.quantity, fact.quote.quote):
        return False
    if (fact.figure.implied and fact.figure.role is Role.LEVEL) or (
        _EACH.search(fact.quote.quote[: fact.start - fact.quote.start][-_EACH_RANGE:])
        and not _EACH.search(statement.text)
    ):
        return False
    if significant_digits(said) < 3 or any(each.facts[0].quote == fact.quote for each in holding):
        return True
    written = quantities_in(fact.quote.quote)
    return same_number(said, fact.quantity) or all(abs(each.value) != abs(said.value) for each in written)


def _is_below_its_part(statement: Statement, said: Quantity, found: Quantity) -> bool:
    """In "40 of its 90 shops", a figure under 40 is not the one that the 90 should be."""
    return any(
        _OF_WHOLE.fullmatch(statement.text, part.end, said.start) and found.value < part.value <= said.value
        for part in (figure.quantity for figure in statement.sentence.figures)
        if part.unit == said.unit
    )


def _may_be_of_whole(statement: Statement, of_part: Fact) -> bool:
    """A sentence that names the company and no segment may be about all of it, even under a segment's heading."""
    entity = entity_terms(of_part.quote.context.profile)
    names_part = not (of_part.part - entity).isdisjoint(statement.terms) or "segment" in statement.terms
    return not (names_part or entity.isdisjoint(names_among(statement.terms)))


def leads(assertion: Assertion, rival: Candidate, best: Candidate, undecided: Sequence[Candidate]) -> bool:
    """A rival must fit better than every value that agrees, or that is too coarse to tell, unless it is the finer."""
    return rival.score >= best.score - thresholds.TIE and all(
        _outranks(rival, other, thresholds.LEAD)
        or (not holds(assertion, other) and rival.score > other.score - thresholds.TIE and rival.error < other.error)
        for other in undecided
    )


def contradictions(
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
                and is_slip(said, rival.quantity, derived=bool(rival.operation) and _is_well_derived(rival))
            ):
                # Two digits are easily each other's reverse by chance.
                is_telling = significant_digits(said) > 2 or not 0.1 < abs(rival.quantity.value / said.value) < 10
                yield (
                    rival,
                    rival.score >= thresholds.SURE_SCORE and (is_telling or rival.found >= thresholds.MOST_TERMS),
                )
        for rival in rivals[:12] if significant_digits(said) > 1 else ():
            if _is_misplaced(rival, holding, leading):
                yield rival, rival.score >= thresholds.SURE_SCORE
    least = thresholds.CONTRADICTING_SCORE + thresholds.TIE * found_elsewhere
    for rival in leading:
        is_named = min(rival.found, rival.named) >= thresholds.MOST_TERMS + (
            thresholds.TIE if found_elsewhere else -0.05
        )
        if rival.certain and is_named and rival.score >= max(least, rivals[0].score - 0.03):
            yield rival, min(rival.found, rival.named) > thresholds.ALL_TERMS and not found_elsewhere


def _is_well_derived(rival: Candidate) -> bool:
    """Of many rows, some add up to nearly any figure."""
    is_open_sum = rival.operation in (Operation.SUM, Operation.MEAN) and rival.found < thresholds.GOOD_SCORE
    is_coarse = all(significant_digits(fact.quantity) < 3 and not fact.in_table for fact in rival.facts)
    return rival.score >= thresholds.MISPLACED_SCORE and not (is_open_sum or is_coarse)


def _is_misplaced(rival: Candidate, holding: Sequence[Candidate], leading: Sequence[Candidate]) -> bool:
    """Return whether the stated value stands beside the rival, under another period, part or column."""
    for other in holding[:8]:
        if (
            other.mismatch is Mismatch.PERIOD
            and _are_of_one_series(other, rival)
            and rival.score >= (thresholds.PLAUSIBLE_SCORE if rival.fits[0].period_certain else thresholds.SURE_SCORE)
            and not any(not each.mismatch and each.score > rival.score - thresholds.TIE for each in holding)
        ):
            return True
        least = thresholds.MISPLACED_SCORE if rival.certain else 1
        if are_siblings(other, rival) and rival in leading and rival.score >= least and _outranks(rival, other, 0):
            return True
    return False


def suspects_among(figure: Figure, rivals: Sequence[Candidate]) -> tuple[Candidate, ...]:
    # One word, as in "He had 230 men", fits too many sentences to say which is meant.
    is_vague = sum(figure.label.values()) < 1.5 and figure.role is Role.LEVEL

    def promise(rival: Candidate) -> float:
        if is_slip(figure.quantity, rival.quantity):
            return rival.score + 0.3
        is_loose_cell = rival.facts[0].in_table and min(rival.found, rival.named) < thresholds.GOOD_SCORE
        return 0 if is_vague or is_loose_cell else rival.score

    ranked = sorted(
        (each for each in rivals if not each.operation and promise(each) >= thresholds.SUSPECT_SCORE), key=promise
    )
    return tuple(sorted({each.quantity.value: each for each in ranked}.values(), key=promise, reverse=True))[
        :_MAX_SUSPECTS
    ]


def _are_of_one_series(one: Candidate, other: Candidate) -> bool:
    if one.operation or other.operation:
        return False
    mine, theirs = one.facts[0], other.facts[0]
    if mine.quote == theirs.quote and not mine.in_table:
        return mine.figure.label.keys() <= theirs.figure.label.keys() or mine.figure.subject == theirs.figure.subject
    return mine.figure.label == theirs.figure.label and (
        are_siblings(one, other)
        or (mine.in_table and one.is_from(theirs.quote.source_ref) and mine.part == theirs.part)
    )


def are_siblings(one: Candidate, other: Candidate) -> bool:
    """Return whether two facts stand in one sentence, one row or one column, where a writer's eye may slip."""
    if one.operation is not other.operation or (one.operation and not one.facts[0].in_table):
        return False
    mine, theirs = one.facts[0], other.facts[0]
    shares_a_label = any(own.keys() == their.keys() for own, their in zip(mine.labels, theirs.labels, strict=False))
    return mine.quote == theirs.quote or (in_same_table(mine, theirs) and shares_a_label)
