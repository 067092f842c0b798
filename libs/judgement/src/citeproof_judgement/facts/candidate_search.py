"""The values that the sources give for what a statement asserts: single facts, and derivations from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts.assertions import Assertion, Kind
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.derivations import compared_sides, derivations_for
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.operands import POINTS, best_levels, changes, derive, pairs, peers_of
from citeproof_judgement.facts.scopes import FactSet, Fit
from citeproof_judgement.facts.sentence import Figure, Role
from citeproof_judgement.facts.series import earlier_levels
from citeproof_judgement.facts.statements import Statement, Target
from citeproof_judgement.facts.terms import Terms
from citeproof_judgement.facts.thresholds import GOOD_SCORE
from citeproof_judgement.facts.values import agrees, aligned, has_other_unit, nearest_scale, significant_digits
from citeproof_text.quantities import Bound, same_number
from citeproof_text.quantities.units import PERCENT

_OTHER_ROLE_PENALTY = 0.1
_OTHER_UNIT_PENALTY = 0.1
_TELLING_DIGITS = 3
_SCALED = (Operation.DIFFERENCE, Operation.SUM, Operation.MEAN)


def candidates_for(statement: Statement, assertion: Assertion, facts: FactSet) -> Iterator[Candidate]:
    """Yield the candidates that the assertion's own words select."""
    figure, target = assertion.figure, statement.target(assertion.figure)
    if assertion.level:
        return
    if assertion.kind is Kind.RANK:
        yield from _ranks(target, figure, facts)
    elif assertion.kind is Kind.STEADY:
        yield from changes(facts, target, figure.base, [Operation.GROWTH])
    elif assertion.kind is Kind.SIGN:
        amounts = (fit for fit in best_levels(facts, target) if fit.fact.quantity.unit != PERCENT and fit.fact.in_table)
        yield from (Candidate(fit.fact.quantity, (fit,), fit.score) for fit in amounts)
    elif assertion.kind is Kind.DIRECTION:
        yield from _directions(target, figure, facts)
    else:
        yield from _single_facts(target, figure, facts)
        derived = (
            each for each in derivations_for(statement, figure, facts) if _is_from_own_levels(statement, figure, each)
        )
        yield from filter(None, (_as_stated(figure, each) for each in derived))
        yield from _changes_of_antecedent(statement, assertion, facts)


def _changes_of_antecedent(statement: Statement, assertion: Assertion, facts: FactSet) -> Iterator[Candidate]:
    """Yield the change in the level that the sentence before gave, which its value identifies."""
    level = statement.antecedent(assertion.figure)
    if not (level and level.role is Role.LEVEL and assertion.figure.role is Role.CHANGE):
        return
    if significant_digits(level.quantity) < _TELLING_DIGITS:
        return
    target = statement.target(assertion.figure).at(level.period)
    for found in _single_facts(target, level, facts):
        if not found.mismatch and agrees(level, found.quantity):
            same = replace(level, subject=assertion.figure.subject)
            yield from candidates_from_levels(
                assertion, [(same, replace(found, score=max(found.score, GOOD_SCORE)))], facts
            )
            return


def _is_from_own_levels(statement: Statement, figure: Figure, derived: Candidate) -> bool:
    """In "from 44% to 56%, a gain of 12 points", no other two figures may give the change."""
    own = {each.role: each.quantity for each in statement.sentence.figures if each.subject == figure.subject}
    if figure.role is not Role.CHANGE or not {Role.LEVEL, Role.EARLIER} <= own.keys():
        return True
    return any(
        same_number(replace(own[role], bound=Bound.ABOUT), replace(fact.quantity, value=fact.quantity.value * scale))
        for role, fact in zip((Role.LEVEL, Role.EARLIER), derived.facts, strict=False)
        for scale in (Decimal(1), *fact.other_scales)
    )


def candidates_from_levels(
    assertion: Assertion, levels: Sequence[tuple[Figure, Candidate]], facts: FactSet
) -> Iterator[Candidate]:
    """Yield a change, a direction or a rank as it follows from the levels of its clause that were found."""
    figure = assertion.figure
    own = {
        level.role: found
        for level, found in reversed(levels)
        if level.subject == figure.subject
        and (level is assertion.level or level.role is Role.EARLIER or not assertion.level)
    }
    later, earlier = own.get(Role.LEVEL), own.get(Role.EARLIER)
    if later is None:
        return
    if assertion.kind is Kind.RANK:
        yield from filter(
            None, (_rank(later.fits[0], terms, figure.direction, facts) for terms in later.facts[0].labels)
        )
        return
    if later.operation or (earlier and earlier.operation):
        if earlier and assertion.kind is Kind.DIRECTION:
            yield replace(later, quantity=replace(later.quantity, value=later.quantity.value - earlier.quantity.value))
        return
    if earlier and later.result.value * earlier.result.value < 0 < later.quantity.value * earlier.quantity.value:
        # One of two costs stands in brackets and the other does not, so no formula would show the change.
        return
    fit = replace(later.fits[0], score=later.score)
    bases = earlier.facts[:1] if earlier else earlier_levels(facts, fit.fact, figure.base)
    operations = [Operation.GROWTH, Operation.DIFFERENCE] if figure.quantity.unit == PERCENT else [Operation.DIFFERENCE]
    if assertion.level and assertion.kind is Kind.FIGURE:
        operations = [Operation.RATIO]
    for base in bases:
        for operation in operations if assertion.kind is Kind.FIGURE else [Operation.COMPARISON]:
            derived = derive(operation, (fit, replace(fit, fact=base)))
            if derived and (stated := _as_stated(figure, derived) if assertion.kind is Kind.FIGURE else derived):
                yield stated


def _ranks(target: Target, figure: Figure, facts: FactSet) -> Iterator[Candidate]:
    terms = target.statement.sentence.terms
    subject = replace(
        target, label=terms(0, figure.quantity.start), shared=terms(figure.quantity.end, figure.clause[1])
    )
    yield from filter(
        None, (_rank(fit, subject.label, figure.direction, facts) for fit in best_levels(facts, subject, most=4))
    )


def _rank(fit: Fit, subject: Terms, direction: int, facts: FactSet) -> Candidate | None:
    """The nearest rival comes second, so that the result is by how much the subject leads or trails."""
    peers = sorted(peers_of(facts, fit.fact, subject), key=lambda fact: -fact.quantity.value * direction)
    operation = Operation.RANK if direction > 0 else Operation.COMPARISON
    return derive(operation, [fit, *(replace(fit, fact=peer) for peer in peers)]) if peers else None


def _directions(target: Target, figure: Figure, facts: FactSet) -> Iterator[Candidate]:
    if sides := compared_sides(target, *figure.clause):
        yield from pairs(facts, *sides, [Operation.COMPARISON])
        return
    yield from changes(facts, target, figure.base, [Operation.COMPARISON])
    stated_changes = [fact for fact in facts.facts if fact.figure.role is Role.CHANGE and fact.figure.direction]
    for fit in facts.rank(target, stated_changes):
        yield Candidate(fit.fact.quantity, (fit,), fit.score - 0.03)


def _single_facts(target: Target, figure: Figure, facts: FactSet) -> Iterator[Candidate]:
    in_role = [fact for fact in facts.facts if _has_role(figure, fact)]
    # A cell with no unit is no percentage if its row has one for the same period.
    shares = {_row_and_period(fact) for fact in in_role if fact.quantity.unit == PERCENT == figure.quantity.unit}
    usable = {
        fact: found
        for fact in in_role
        if (found := aligned(figure, fact.quantity, unit_unsaid=fact.in_table and _row_and_period(fact) not in shares))
    }
    # A table that states its scale settles that of the same amount in one that does not.
    settled = {_source_and_amount(fact) for fact in usable if fact.quantity.scale > 1 and not fact.other_scales}
    for fit in facts.rank(target, usable):
        scales = () if _source_and_amount(fit.fact) in settled else fit.fact.other_scales
        quantity = nearest_scale(figure.quantity, usable[fit.fact], scales)
        if (figure.role is Role.CHANGE) == (fit.fact.figure.role is Role.CHANGE):
            yield Candidate(quantity, (fit,), fit.score)
        else:
            yield Candidate(quantity, (replace(fit, certain=False),), fit.score - _OTHER_ROLE_PENALTY)
    for fit in facts.rank(target, [fact for fact in in_role if has_other_unit(figure.quantity, fact.quantity)]):
        yield Candidate(fit.fact.quantity, (fit,), fit.score - _OTHER_UNIT_PENALTY * (fit.fact not in usable) + 0.001)


def _source_and_amount(fact: Fact) -> object:
    return fact.quote.source_ref, abs(fact.quantity.value), fact.quantity.step


def _row_and_period(fact: Fact) -> object:
    return fact.quote.source_ref, fact.quote.start, fact.figure.period, fact.figure.role


def _has_role(stated: Figure, fact: Fact) -> bool:
    """A table may list a rate of growth as if it were a level: "Comparable sales 3.5%"."""
    if (stated.role is Role.CHANGE) == (fact.figure.role is Role.CHANGE):
        return True
    is_share = not fact.figure.label.keys().isdisjoint(("margin", "rate")) or "% of" in fact.description
    return stated.role is Role.CHANGE and fact.in_table and fact.quantity.unit == PERCENT and not is_share


def _as_stated(figure: Figure, derived: Candidate) -> Candidate | None:
    """Return a derivation in the stated figure's unit, sign convention and scale, or None if it is of another type."""
    result = derived.quantity
    if result.unit == POINTS and figure.quantity.unit == PERCENT:
        # Writers often say "2%" for two points.
        result = replace(result, unit=PERCENT)
    are_negative = all(fact.quantity.value < 0 for fact in derived.facts)
    is_signed_change = figure.role is Role.CHANGE and not figure.direction and figure.quantity.value < 0 < result.value
    if are_negative and (is_signed_change or (derived.operation is Operation.SUM and figure.sign < 0)):
        result = replace(result, value=-result.value)
    if (quantity := aligned(figure, result, unit_unsaid=True)) is None:
        return None
    scales = derived.facts[0].other_scales if derived.operation in _SCALED else ()
    return replace(derived, quantity=nearest_scale(figure.quantity, quantity, scales))
