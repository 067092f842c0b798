"""Checking again, from a finished claim alone, what comparing facts found. Publish and the audit both do this."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from citeproof_contracts.claims import Derivation, Operand, Operation
from citeproof_contracts.evidence import FACTS, Evidence, Stance
from citeproof_judgement.facts.arithmetic import compute
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.formulas import RESULT_PLACES
from citeproof_judgement.facts.quotes import facts_in
from citeproof_text.quantities import Bound, Quantity, same_number

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_SCALES = [Decimal(10) ** power for power in (0, 3, -3, 6, -6, 9, -9, 12, -12)]


def fact_faults(statement: str, evidence: Sequence[Evidence], derivations: Sequence[Derivation]) -> Iterator[str]:
    """Yield what is wrong with a claim's derivations, and with the figures that its facts were to support."""
    for derivation in derivations:
        if not all(any(_holds_operand(item, each) for item in evidence) for each in derivation.operands):
            yield "an operand of a derivation is not in its quote"
        elif not _recomputes(derivation):
            yield "a derivation's result or formula does not follow from its operands"
    quotes = [item for item in evidence if item.judge == FACTS and item.stance is Stance.SUPPORTS]
    if not quotes or any(each.formula in statement for each in derivations):
        return
    known = [
        replace(fact.quantity, value=fact.quantity.value * factor)
        for quote in quotes
        for fact in facts_in(quote)
        for factor in (Decimal(1), *fact.other_scales)
    ]
    known += [Quantity(each.result * factor, RESULT_PLACES) for each in derivations for factor in _SCALES]
    for figure in read_sentence(statement).figures:
        said = figure.quantity
        factors = {Decimal(1), 1 / said.unit.factor if said.unit else Decimal(1)}
        said = replace(said, bound=Bound.ABOUT) if said.fraction and said.bound is Bound.EXACT else said
        if not any(same_number(said, replace(each, value=each.value * factor)) for each in known for factor in factors):
            yield "a figure is neither in its quotes nor derived from them"


def _holds_operand(quote: Evidence, operand: Operand) -> bool:
    """The fact at the operand's offsets must have its value. A cost or a loss may be taken by its size."""
    if quote.source_ref != operand.source_ref or not quote.start <= operand.start <= operand.end <= quote.end:
        return False
    facts = [fact for fact in facts_in(quote) if fact.start == operand.start]
    return any(abs(fact.quantity.value) == abs(operand.value) for fact in facts)


def _recomputes(derivation: Derivation) -> bool:
    values = [operand.value for operand in derivation.operands]
    result = compute(derivation.operation, values, derivation.years or 1)
    if result is None or abs(result - derivation.result) > RESULT_PLACES:
        return False
    shown = [Decimal(number.replace(",", "")) for number in _NUMBER.findall(derivation.formula)]
    is_ordering = derivation.operation in (Operation.COMPARISON, Operation.RANK)
    return all(
        any(_is_rounding(number, value) for number in shown) for value in (*values, *[result] * (not is_ordering))
    )


def _is_rounding(shown: Decimal, value: Decimal) -> bool:
    step = Decimal(1).scaleb(int(shown.as_tuple().exponent))
    return any(abs(abs(value) * scale - shown) <= step / 2 for scale in _SCALES)
