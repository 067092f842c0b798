"""Choosing the operands of a derivation by scope. Their values play no part in the choice."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts.arithmetic import compute
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.glossary import WHOLE
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.scopes import FactSet, Fit
from citeproof_judgement.facts.sentence import Role, has_noun
from citeproof_judgement.facts.series import (
    closeness,
    earlier_levels,
    in_same_table,
    same_period,
    years_between,
)
from citeproof_judgement.facts.statements import Target
from citeproof_judgement.facts.terms import Terms, strong_terms
from citeproof_text.quantities import Bound, Quantity, Unit
from citeproof_text.quantities.reporting_periods import (
    ReportingPeriod,
)
from citeproof_text.quantities.units import PERCENT, unit_named

POINTS = unit_named("percentage points")
_MIN_OPERAND_SCORE = 0.45
_CHOICES = 8
_REPEATS = 6
_OUT_OF = re.compile(r"(?: [a-z]+)? (?:out )?of (?:the |its )?|/")
_IN_PERCENT = (Operation.GROWTH, Operation.COMPOUND_GROWTH, Operation.SHARE)


def best_levels(
    facts: FactSet, target: Target, among: Sequence[Fact] | None = None, most: int = _CHOICES, *, repeats: int = 2
) -> list[Fit]:
    """Return the best few facts that give the target's level, with no value more often than `repeats`."""
    fits = facts.rank(
        target,
        [
            fact
            for fact in (facts.related(target) if among is None else among)
            if fact.figure.role is not Role.CHANGE
            and fact.quantity.bound in (Bound.EXACT, Bound.ABOUT)
            and not fact.quantity.ordinal
            and not fact.unknown_column
        ],
    )
    distinct: dict[tuple[Decimal, str], Fit] = {}
    counts: dict[Decimal, int] = {}
    for fit in fits:
        value = abs(fit.fact.quantity.value)
        if not fit.mismatch and fit.score >= _MIN_OPERAND_SCORE and counts.get(value, 0) < repeats:
            counts[value] = counts.get(value, 0) + 1
            distinct.setdefault((value, fit.fact.quote.quote), fit)
    return list(distinct.values())[:most]


def derive(operation: Operation, fits: Sequence[Fit], *, bonus: float = 0, years: int = 1) -> Candidate | None:
    """Return the operation's result on these operands, or None if they are not of one type."""
    quantities = [fit.fact.quantity for fit in fits]
    units = {quantity.unit for quantity in quantities if quantity.unit}
    unit: Unit | None = next(iter(units), None)
    is_quotient = operation is Operation.RATIO
    if len({each.factor for each in units}) > 1:
        return None
    # The cells of a column are of one type, although only the first may show it.
    is_ranking = operation is Operation.RANK
    if not is_quotient and (
        any(not each.fits(unit) for each in units if unit)
        or (len({quantity.unit == PERCENT for quantity in quantities}) > 1 and not is_ranking)
    ):
        return None
    if (
        operation is not Operation.RATIO
        and len({bool(fit.fact.quantity.unit) for fit in fits if not fit.fact.in_table or fit.fact.quantity.unit}) > 1
    ):
        return None
    values = operand_values(operation, [fit.fact for fit in fits])
    if (result := compute(operation, values, years)) is None:
        return None
    uncertainty = sum(
        (
            abs(
                (
                    compute(operation, [*values[:place], values[place] + each.step / 2, *values[place + 1 :]], years)
                    or result
                )
                - result
            )
            for place, each in enumerate(quantities)
            if (each.scale > 1 or each.step < 1) and abs(each.value) < 1000 * each.step
        ),
        Decimal(0),
    )
    if operation in _IN_PERCENT:
        unit = PERCENT
    elif is_quotient:
        unit = None
    elif unit == PERCENT and operation is Operation.DIFFERENCE:
        unit = POINTS
    scale = Decimal(1) if operation in _IN_PERCENT or is_quotient else quantities[0].scale
    step = Decimal("0.01") if operation in _IN_PERCENT or is_quotient else min(each.step for each in quantities)
    quantity = Quantity(result, step / 10 if operation is Operation.MEAN else step, unit, scale=scale)
    score = (min(fit.score for fit in fits) + sum(fit.score for fit in fits) / len(fits)) / 2
    return Candidate(quantity, tuple(fits), score + bonus, operation, uncertainty, quantity)


def operand_values(operation: Operation, facts: Sequence[Fact]) -> list[Decimal]:
    """Losses and costs are compared by size: a loss that goes from 5 to 8 grows by 3."""
    values = [fact.quantity.value for fact in facts]
    are_costs = all(value <= 0 for value in values) and facts[0].quantity.unit != PERCENT and not facts[0].keeps_sign
    is_share_of_cost = operation in (Operation.SHARE, Operation.RATIO) and not any(
        fact.figure.sign or "profit" in fact.figure.label for fact in facts
    )
    # In "cash flow less capital spending", the spending stands in brackets.
    takes_off_cost = (
        operation is Operation.DIFFERENCE
        and values[0] > 0
        and facts[0].figure.period == facts[1].figure.period
        and _is_cost(facts[1])
    )
    # In "cash used was buybacks of $5 million and dividends of $2 million", only the first figure has the sign.
    adds_payments = operation is Operation.SUM and not any(
        fact.in_table or "profit" in fact.figure.label for fact in facts
    )
    by_size = are_costs or is_share_of_cost or takes_off_cost or (adds_payments and facts[0].quote == facts[1].quote)
    return [abs(value) for value in values] if by_size else values


def _is_cost(fact: Fact) -> bool:
    """Return whether a negative value would be a payment, and not a loss or a fall."""
    return not (fact.figure.sign or "profit" in fact.figure.label or fact.quantity.unit == PERCENT)


def changes(
    facts: FactSet, target: Target, base: ReportingPeriod | None, operations: Sequence[Operation]
) -> Iterator[Candidate]:
    """Yield the change in the target's level from the base period, by each operation."""
    seen: Counter[tuple[Decimal, Decimal]] = Counter()
    # A report repeats a level in many places, and only some of them have the earlier one beside it.
    for fit in best_levels(facts, target, most=_CHOICES + _REPEATS, repeats=_REPEATS):
        if fit.fact.figure.role is Role.EARLIER and not (target.own_period and _has_own_period(fit.fact)):
            continue
        for earlier in earlier_levels(facts, fit.fact, base):
            seen[values := (fit.fact.quantity.value, earlier.quantity.value)] += 1
            if seen[values] > 2:
                continue
            pair = (fit, replace(fit, fact=earlier))
            for operation in operations:
                years = years_between(fit.fact, earlier)
                if candidate := derive(operation, pair, bonus=closeness(fit.fact, earlier) - 0.03, years=years):
                    yield candidate


def gaps_in_sentences(facts: FactSet, target: Target, operations: Sequence[Operation]) -> Iterator[Candidate]:
    """Yield the gap between two figures that a sentence compares, as in "41.5% vs. 33.3%", whatever it calls them."""
    for candidate in changes(facts, target, None, operations):
        one, other = candidate.facts
        if one.quote == other.quote and not one.in_table and not (other.figure.period and other.figure.period.year):
            yield candidate.as_uncertain()


def sums_in_sentences(facts: FactSet, target: Target) -> Iterator[Candidate]:
    """Yield the sum of the two figures of a sentence such as "40 patients on the drug and 46 on placebo"."""
    for fit in best_levels(facts, target, [fact for fact in facts.related(target) if not fact.in_table], most=3):
        alike = [
            fact
            for fact in facts_in(fit.fact.quote)
            if fact.figure.subject == fit.fact.figure.subject
            and fact.quantity.unit == fit.fact.quantity.unit != PERCENT
        ]
        if len(alike) != 2 or any(fact.figure.role is not Role.LEVEL for fact in alike):
            continue
        # A statement that names neither of the two is about both.
        one, other = (fact.figure.label.keys() for fact in alike)
        if one != other and (one ^ other).isdisjoint(target.label) and same_period(*alike):
            yield from filter(None, [derive(Operation.SUM, [replace(fit, fact=fact, certain=False) for fact in alike])])


def _has_own_period(earlier: Fact) -> bool:
    """In "in April it went from 79 to 90 cents", the earlier level has only its sentence's date."""
    levels = [fact for fact in facts_in(earlier.quote) if fact.figure.role is Role.LEVEL]
    return not any(same_period(fact, earlier) for fact in levels)


def pairs(facts: FactSet, first: Target, second: Target, operations: Sequence[Operation]) -> Iterator[Candidate]:
    """Yield each operation on two targets of one period."""
    for one in best_levels(facts, first, most=5):
        if operations[0] in (Operation.SHARE, Operation.RATIO) and one.fact.quantity.unit == PERCENT:
            continue
        among = [
            fact
            for fact in facts.facts
            if abs(fact.quantity.value) != abs(one.fact.quantity.value)
            and (fact.quote.source_ref != one.fact.quote.source_ref or same_period(one.fact, fact))
            and (
                Operation.SHARE not in operations
                or fact.quote.context.profile.entity == one.fact.quote.context.profile.entity
            )
            and (fact.quantity.unit == PERCENT) == (one.fact.quantity.unit == PERCENT)
        ]
        others = (
            [fit for fit in best_levels(facts, second, among, most=4) if fit.found >= 0.4]
            if second.label.keys() - {WHOLE}
            else []
        )
        for other in [*others, *(_totals(facts, one, second, among) if Operation.SHARE in operations else ())]:
            for operation in operations:
                if candidate := derive(operation, (one, other), bonus=closeness(one.fact, other.fact) - 0.03):
                    yield candidate


def shares_of_counts(facts: FactSet, target: Target) -> Iterator[Candidate]:
    """Yield the share for each count that its sentence gives with its whole, as in "371 of 490 patients"."""
    counts = [fact for fact in facts.facts if not (fact.in_table or fact.quantity.unit)]
    wholes = {
        part: whole
        for part, whole in pairwise(counts)
        if part.quote == whole.quote
        and _OUT_OF.fullmatch(part.quote.quote, part.end - part.quote.start, whole.start - part.quote.start)
    }
    for fit in best_levels(facts, target, list(wholes), most=4):
        if share := derive(Operation.SHARE, (fit, replace(fit, fact=wholes[fit.fact]))):
            yield share


def _totals(facts: FactSet, part: Fit, whole: Target, among: Sequence[Fact]) -> Iterator[Fit]:
    """Yield the total of the part's row or column, if the statement asks for the total and names it no further."""
    is_unnamed = not has_noun(whole.label)
    for fact in among:
        row, column = fact.labels[0], fact.labels[-1]
        in_row = fact.quote == part.fact.quote and WHOLE in column and fact.in_table
        in_column = (
            in_same_table(fact, part.fact)
            and fact.start > part.fact.start
            and (WHOLE in row or not row or (is_unnamed and _names_its_table(fact)))
            and column.keys() == part.fact.labels[-1].keys()
        )
        if (in_row or in_column) and fact.figure.role is not Role.CHANGE:
            (fit,) = facts.rank(whole, [fact])
            found = 1 if is_unnamed else fit.found
            yield replace(part, fact=fact, score=min(part.score, 0.5 + 0.55 * found), found=min(part.found, found))
            if in_column:
                return


def _names_its_table(fact: Fact) -> bool:
    """In a table of revenue by region, the row "Net revenue" is the total."""
    return fact.in_table and bool(terms := strong_terms(fact.figure.label)) and terms <= fact.nearby.keys()


def aggregates(facts: FactSet, targets: Sequence[Target], operation: Operation) -> Iterator[Candidate]:
    """Yield the sum or mean of one fact for each target. The operands are kept to one table where they can be."""
    for first in best_levels(facts, targets[0], most=5):
        chosen = [first]
        for target in targets[1:]:
            used = {abs(fit.fact.quantity.value) for fit in chosen}
            options = [
                fit
                for fit in best_levels(
                    facts,
                    target,
                    [
                        fact
                        for fact in facts.facts
                        if abs(fact.quantity.value) not in used
                        or (in_same_table(fact, first.fact) and all(fact is not fit.fact for fit in chosen))
                    ],
                    most=12,
                )
                if target.periods != targets[0].periods or same_period(first.fact, fit.fact)
            ]
            if not options:
                break
            chosen.append(max(options, key=lambda fit: fit.score + 3 * closeness(first.fact, fit.fact)))
        else:
            if candidate := derive(
                operation, chosen, bonus=min(closeness(first.fact, fit.fact) for fit in chosen[1:]) - 0.03
            ):
                yield candidate


def peers_of(facts: FactSet, fact: Fact, subject: Terms) -> list[Fact]:
    """Return the parts that a fact is ranked among: its row's if the subject names its column, else its column's."""
    if not fact.in_table:
        return []
    row, column = fact.labels
    by_column = len(column.keys() & subject.keys() - {WHOLE}) > len(row.keys() & subject.keys() - {WHOLE})
    return [
        other
        for other in facts.facts
        if other is not fact
        and other.figure.role is not Role.CHANGE
        and in_same_table(fact, other)
        and other.figure.period == fact.figure.period
        and other.group.keys() == fact.group.keys()
        and not (by_column and (other.quantity.unit == PERCENT) != (fact.quantity.unit == PERCENT))
        and (
            other.quote == fact.quote
            if by_column
            else other.labels[1].keys() == column.keys() and other.quote != fact.quote
        )
        and (own := other.labels[by_column])
        and WHOLE not in own
        # "Net revenue" is the total of "Service revenue" and its like.
        and not strong_terms(own) < fact.labels[by_column].keys()
    ]
