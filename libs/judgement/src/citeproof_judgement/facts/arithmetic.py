"""The closed set of operations, each as one function of its operands' values."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from citeproof_contracts.claims import Operation

Values = Sequence[Decimal]


_OPERATIONS: dict[Operation, Callable[[Values], Decimal]] = {
    Operation.DIFFERENCE: lambda values: values[0] - values[1],
    Operation.COMPARISON: lambda values: values[0] - values[1],
    Operation.RANK: lambda values: values[0] - max(values[1:]),
    Operation.GROWTH: lambda values: (values[0] - values[1]) / abs(values[1]) * 100,
    Operation.SHARE: lambda values: values[0] / values[1] * 100,
    Operation.RATIO: lambda values: values[0] / values[1],
    Operation.SUM: lambda values: sum(values, Decimal(0)),
    Operation.MEAN: lambda values: sum(values, Decimal(0)) / len(values),
}


def compute(operation: Operation, values: Values, years: int = 1) -> Decimal | None:
    """Return the result, or None where there is none, as for growth from zero. `years` is for compound growth."""
    try:
        if operation is Operation.COMPOUND_GROWTH:
            return ((values[0] / values[1]) ** (Decimal(1) / years) - 1) * 100
        return _OPERATIONS[operation](values)
    except (ArithmeticError, IndexError, ValueError):
        return None
