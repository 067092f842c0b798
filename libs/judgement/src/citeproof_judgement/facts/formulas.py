"""Figures and derivations, written out for a reader."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from citeproof_contracts.claims import Derivation, Operand, Operation
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.operands import operand_values
from citeproof_judgement.facts.series import years_between
from citeproof_text.quantities import Quantity
from citeproof_text.quantities.units import spelling_of

_SCALE_WORDS = {10**3: " thousand", 10**6: " million", 10**9: " billion", 10**12: " trillion"}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
RESULT_PLACES = Decimal("0.0001")


def unit_name(quantity: Quantity) -> str | None:
    """Return the unit as reports give it: "%", a currency's code, or the unit's usual spelling."""
    return spelling_of(quantity.unit) if quantity.unit else None


def format_quantity(quantity: Quantity) -> str:
    """Return a figure in its own scale and precision, such as "$46,298 million" or "−3.8%"."""
    scale = quantity.scale if quantity.scale in _SCALE_WORDS else Decimal(1)
    number = format_number(abs(quantity.value) / scale, quantity.step / scale) + _SCALE_WORDS.get(int(scale), "")
    unit, minus = unit_name(quantity), "−" * (quantity.value < 0)
    if unit in _SIGNS:
        return f"{minus}{_SIGNS[unit]}{number}"
    return f"{minus}{number}{' ' * (unit not in (None, '%'))}{unit or ''}"


def format_number(value: Decimal, step: Decimal) -> str:
    """Return the value with as many decimal places as `step` has."""
    places = max(0, -int(step.normalize().as_tuple().exponent))
    return f"{value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):,f}".replace("-", "−")


def derivation_of(candidate: Candidate) -> Derivation | None:
    """Return the record of how a candidate was computed, or None if it is a single fact."""
    if candidate.operation is None:
        return None
    facts, result = candidate.facts, candidate.result
    values = operand_values(candidate.operation, facts)
    scale = facts[0].quantity.scale
    numbers = [
        format_number(value / scale, fact.quantity.step / scale) for value, fact in zip(values, facts, strict=True)
    ]
    years = years_between(facts[0], facts[-1])
    return Derivation(
        operation=candidate.operation,
        formula=_formula(candidate.operation, numbers, values, format_quantity(result), years),
        operands=tuple(_operand(fact, value) for fact, value in zip(facts, values, strict=True)),
        result=result.value.quantize(RESULT_PLACES).normalize() + 0,
        unit=unit_name(result),
        years=years if candidate.operation is Operation.COMPOUND_GROWTH else None,
    )


def _operand(fact: Fact, value: Decimal) -> Operand:
    return Operand(
        value=value.normalize() + 0,
        unit=unit_name(fact.quantity),
        text=format_quantity(fact.quantity),
        scope=fact.description,
        source_ref=fact.quote.source_ref,
        start=fact.start,
        end=fact.end,
        page=fact.quote.page,
    )


def _formula(operation: Operation, numbers: Sequence[str], values: Sequence[Decimal], result: str, years: int) -> str:
    first, second = (f"({number})" if number.startswith("−") else number for number in numbers[:2])
    if operation in (Operation.COMPARISON, Operation.RANK):
        ordered = sorted(zip(values, numbers, strict=True), reverse=True)
        return " > ".join(number for _, number in ordered) if values[0] != values[1] else f"{first} = {second}"
    expressions = {
        Operation.DIFFERENCE: f"{first} − {second}",
        Operation.GROWTH: f"({first} − {second}) / {numbers[1].lstrip('−')}",
        Operation.COMPOUND_GROWTH: f"({first} / {second})^(1/{years}) − 1",
        Operation.SUM: " + ".join(numbers),
        Operation.MEAN: f"({' + '.join(numbers)}) / {len(numbers)}",
    }
    return f"{expressions.get(operation, f'{first} / {second}')} = {result}"
