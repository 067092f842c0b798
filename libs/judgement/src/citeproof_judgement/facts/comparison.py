"""Comparing what a statement asserts with the facts: scopes first, then values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum

from citeproof_contracts.claims import Operation
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.assertions import Assertion, Kind, assertions_of
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.derivations import compared_sides, derivations_for
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import Figure, Role
from citeproof_judgement.facts.lookup import quotes_for
from citeproof_judgement.facts.operands import POINTS, best_levels, changes, derive, in_same_table, pairs, peers_of
from citeproof_judgement.facts.scopes import FactSet
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.values import agrees, aligned, differs, is_slip, nearest_scale, significant_digits
from citeproof_text.quantities.units import PERCENT

T = dict(elsewhere=0.55, sure=0.85, sup1=0.65, sup2=0.5, sup3=0.3, sup4=0.2, derived=0.08, tie=0.12, tie3=0.2, con=0.9, slip=0.6, sib=0.72, anchor=0.15, dir=0.8, con_found=0.75, con_named=0.7)


class Outcome(Enum):
    AGREES = "agrees"
    DIFFERS = "differs"
    UNKNOWN = "unknown"


@dataclass(frozen=True, eq=False)
class Comparison:
    """`candidate` decided the outcome. `candidates` are the best few, and the best one with the stated value."""

    assertion: Assertion
    outcome: Outcome
    candidate: Candidate | None
    candidates: tuple[Candidate, ...]
    sure: bool = False


def find_quotes(statement: Statement, documents: Sequence[Document]) -> list[Quote]:
    assertions = assertions_of(statement)
    targets = [statement.target(each.figure) for each in assertions]
    searches = {tuple(each.label): {**{t: w * 0.4 for t, w in each.shared.items()}, **each.label} for each in targets}
    extra = []
    for each in assertions:
        figure = each.figure
        if "margin" in figure.label:
            extra += [{**{t: w for t, w in figure.label.items() if t != "margin"}, "profit": 1.0}, {"revenu": 1.0, "whole": 0.3}]
        if statement.text.startswith(" of", figure.quantity.end) or figure.quantity.unit and figure.quantity.unit.name == "times":
            extra += [statement.sentence.terms(figure.quantity.end, figure.clause[1]), statement.sentence.terms(figure.subject[0], figure.quantity.start)]
    return quotes_for(documents, statement, [*searches.values(), *filter(None, extra)], (each.figure.quantity for each in assertions), whole_tables=any(each.kind is Kind.RANK or (each.figure.role is not Role.CHANGE and (each.figure.quantity.unit == PERCENT or " and " in statement.text)) for each in assertions)) if assertions else []


def compare(statement: Statement, quotes: Sequence[Quote]) -> list[Comparison]:
    """Return a comparison for each assertion, in the statement's order."""
    return compare_by_source(statement, quotes)[0]


def compare_by_source(statement: Statement, quotes: Sequence[Quote]) -> tuple[list[Comparison], list[list[Comparison]]]:
    """Return the comparisons with all the quotes together and, if there are several sources, with each one's alone."""
    assertions = assertions_of(statement)
    if not assertions:
        return [], []
    facts = FactSet(quotes)
    options = {id(each): list(_candidates(statement, each, facts)) for each in assertions}
    # A fact that has one of the statement's figures shows which row or sentence the others are from.
    matched = {
        id(each): {fact.quote for candidate in options[id(each)] if _holds(each, candidate) and not candidate.mismatch and candidate.score > 0.4 for fact in candidate.facts}
        for each in assertions
        if each.kind is Kind.FIGURE and significant_digits(each.figure.quantity) > 1
    }
    results = []
    for assertion in assertions:
        anchors = {quote for other in assertions if other is not assertion and other.figure.subject == assertion.figure.subject for quote in matched.get(id(other), ())}
        candidates = [replace(each, score=each.score + T["anchor"]) if any(fact.quote in anchors for fact in each.facts) else each for each in options[id(assertion)]]
        results.append((assertion, sorted(candidates, key=lambda each: -each.score)))
    sources = dict.fromkeys(fact.quote.source_ref for _, candidates in results for each in candidates if each.score > 0.4 and not each.mismatch for fact in each.facts)
    by_source = [
        [_decide(assertion, [each for each in candidates if all(fact.quote.source_ref == source for fact in each.facts)]) for assertion, candidates in results]
        for source in (sources if len(sources) > 1 else ())
    ]
    return [_decide(*result) for result in results], by_source


def _candidates(statement: Statement, assertion: Assertion, facts: FactSet) -> Iterator[Candidate]:
    figure = assertion.figure
    target = statement.target(figure)
    if assertion.kind is Kind.RANK:
        subject = replace(target, label=statement.sentence.terms(0, figure.quantity.start), shared=statement.sentence.terms(figure.quantity.end, figure.clause[1]))
        for fit in best_levels(facts, subject, most=4):
            peers = sorted(peers_of(facts, fit.fact, subject), key=lambda fact: -fact.quantity.value * figure.direction)
            if peers and (ranked := derive(Operation.RANK if figure.direction > 0 else Operation.COMPARISON, [fit, *(replace(fit, fact=peer) for peer in peers)])):
                yield ranked
        return
    if assertion.kind is Kind.DIRECTION:
        sides = compared_sides(target, *figure.clause) if figure.clause[0] == 0 and figure.quantity.unit is None else None
        yield from pairs(facts, *sides, [Operation.COMPARISON]) if sides else changes(facts, target, figure.base, [Operation.COMPARISON])
        if not sides:
            for fit in facts.rank(target, [fact for fact in facts.facts if fact.figure.role is Role.CHANGE and fact.figure.direction]):
                yield Candidate(fit.fact.quantity, (fit,), fit.score - 0.03)
        return
    usable = {fact: quantity for fact in facts.facts if _has_role(figure, fact) and (quantity := aligned(figure, fact.quantity, unit_unsaid=fact.in_table))}
    for fit in facts.rank(target, usable):
        quantity = nearest_scale(figure.quantity, usable[fit.fact], fit.fact.other_scales)
        other_role = (figure.role is Role.CHANGE) != (fit.fact.figure.role is Role.CHANGE)
        if other_role:
            fit = replace(fit, certain=False)
        yield Candidate(quantity, (fit,), fit.score - 0.1 * other_role)
    for derived in derivations_for(statement, figure, facts):
        result = derived.quantity
        if result.unit == POINTS and figure.quantity.unit == PERCENT:
            result = replace(result, unit=PERCENT)
        if figure.role is Role.CHANGE and not figure.direction and figure.quantity.value < 0 < result.value and all(fact.quantity.value < 0 for fact in derived.facts):
            result = replace(result, value=-result.value)
        if derived.operation is Operation.SUM and figure.sign < 0:
            result = replace(result, value=-abs(result.value))
        if quantity := aligned(figure, result, unit_unsaid=True):
            scales = derived.facts[0].other_scales if derived.operation in (Operation.DIFFERENCE, Operation.SUM, Operation.MEAN) else ()
            yield replace(derived, quantity=nearest_scale(figure.quantity, quantity, scales))


def _has_role(stated: Figure, fact: Fact) -> bool:
    """A table may list a rate of growth as if it were a level: "Comparable sales 3.5%"."""
    if (stated.role is Role.CHANGE) == (fact.figure.role is Role.CHANGE):
        return True
    if stated.role is Role.CHANGE:
        return fact.in_table and fact.quantity.unit == PERCENT and fact.figure.label.keys().isdisjoint(("margin", "rate")) and "% of" not in fact.description
    return False


def _holds(assertion: Assertion, candidate: Candidate) -> bool:
    if assertion.kind is Kind.FIGURE:
        return agrees(assertion.figure, candidate.quantity)
    return _signed(assertion, candidate) > 0


def _signed(assertion: Assertion, candidate: Candidate) -> int:
    value = candidate.quantity.value
    if candidate.operation and all(fact.quantity.value < 0 and (fact.figure.sign < 0 or "profit" in fact.figure.label) for fact in candidate.facts) and assertion.figure.sign > 0:
        value = -value
    return (value > 0) * assertion.figure.direction - (value < 0) * assertion.figure.direction


def _decide(assertion: Assertion, candidates: Sequence[Candidate]) -> Comparison:
    figure = assertion.figure
    holding = [each for each in candidates if _holds(assertion, each)]
    fitting = [each for each in candidates if not each.mismatch]
    shown = tuple({id(each): each for each in (*fitting[:6], *[each for each in holding if not each.mismatch][:3], *holding[:2], *candidates[:1])}.values())
    match = next((each for each in holding if not each.mismatch), None)
    if assertion.kind is Kind.FIGURE:
        rivals = [each for each in fitting if not _holds(assertion, each) and differs(figure, each.quantity, each.uncertainty)]
        digits = min(significant_digits(figure.quantity), 4)
    else:
        rivals, digits = [each for each in fitting if _signed(assertion, each) < 0], 0
    rival = rivals[0] if rivals else None
    if match:
        least = T["dir"] if not digits else T[f"sup{digits}"] + (T["derived"] if match.operation else 0)
        tie = -0.001 if not digits else T["tie3"] if digits >= 3 else T["tie"]
        beaten = any(each.score > match.score + (0.06 if _are_siblings(match, each) or (each.certain and not match.certain and each.score >= 1) else tie) and (each.score >= 0.8 or _are_siblings(match, each)) and (not digits or _are_siblings(match, each) or 0.2 * abs(float(figure.quantity.value)) <= abs(each.quantity.value) <= 5 * abs(figure.quantity.value)) for each in rivals[:8])
        if match.score >= least and not beaten:
            return Comparison(assertion, Outcome.AGREES, match, shown, sure=match.found >= 0.75)
    if rival is None:
        return Comparison(assertion, Outcome.UNKNOWN, None, shown)
    # A value that is too coarse to tell speaks against a contradiction, unless it is the rival's own, rounded.
    undecided = [each for each in fitting if not any(each is other for other in rivals)]
    close = [
        each
        for each in rivals
        if each.score >= rival.score - 0.1
        and all(each.score > other.score + (0.05 if digits else 0.03) or (not _holds(assertion, other) and each.score > other.score - 0.1 and _is_finer(each, other)) for other in undecided)
    ]
    elsewhere = digits >= 3 and match is not None and match.score >= T["elsewhere"]
    for each in close:
        slip = digits and (is_slip(figure.quantity, each.quantity) or (digits >= 3 and each.operation and abs(each.quantity.value - figure.quantity.value) * 20 < abs(figure.quantity.value)))
        misplaced = digits >= 2 and any(_are_siblings(other, each) for other in holding[:8])
        if (slip and not elsewhere and each.score >= T["slip"]) or (misplaced and each.score >= T["sib"] and each.certain):
            return Comparison(assertion, Outcome.DIFFERS, each, shown, sure=each.score >= T["sure"])
    for each in close:
        ratio = abs(each.quantity.value / figure.quantity.value) if figure.quantity.value else 1
        is_plausible = not digits or 0.25 <= ratio <= 4
        if is_plausible and each.certain and each.score >= T["con"] + 0.1 * elsewhere and each.found >= T["con_found"] and each.named >= T["con_named"] and each.score >= rival.score - 0.03:
            return Comparison(assertion, Outcome.DIFFERS, each, shown, sure=each.found > 0.95 and each.named > 0.95 and not elsewhere)
    return Comparison(assertion, Outcome.UNKNOWN, None, shown)


def _is_finer(one: Candidate, other: Candidate) -> bool:
    def error(candidate: Candidate) -> Decimal:
        return candidate.uncertainty if candidate.operation else candidate.quantity.step / 2

    return error(one) < error(other)


def _are_siblings(one: Candidate, other: Candidate) -> bool:
    """Return whether two facts stand in one sentence, one row or one column, where a writer's eye may slip."""
    if one.operation or other.operation:
        return False
    mine, theirs = one.facts[0], other.facts[0]
    if mine.quote == theirs.quote:
        return True
    return in_same_table(mine, theirs) and (mine.labels[1].keys() == theirs.labels[1].keys() or mine.labels[0].keys() == theirs.labels[0].keys())
