"""A value that the sources give for a target: one fact, or the result of an operation on several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.scopes import Fit, Mismatch
from citeproof_text.quantities import Quantity


@dataclass(frozen=True, eq=False)
class Candidate:
    """`uncertainty` is how far the rounding of the operands could move the result."""

    quantity: Quantity
    fits: tuple[Fit, ...]
    score: float
    operation: Operation | None = None
    uncertainty: Decimal = Decimal(0)
    computed: Quantity | None = None

    @property
    def result(self) -> Quantity:
        """The value as the sources give it. `quantity` is that value in the statement's unit and sign convention."""
        return self.computed or self.fits[0].fact.quantity

    @property
    def facts(self) -> Sequence[Fact]:
        return [fit.fact for fit in self.fits]

    @property
    def error(self) -> Decimal:
        """How far the exact value may be from this one."""
        return self.uncertainty if self.operation else self.quantity.step / 2

    def as_uncertain(self) -> "Candidate":
        return replace(self, fits=tuple(replace(fit, certain=False) for fit in self.fits))

    def is_from(self, source_ref: str) -> bool:
        return all(fact.quote.source_ref == source_ref for fact in self.facts)

    @property
    def mismatch(self) -> Mismatch | None:
        return next((fit.mismatch for fit in self.fits if fit.mismatch), None)

    @property
    def found(self) -> float:
        return min(fit.found for fit in self.fits)

    @property
    def named(self) -> float:
        return min(fit.named for fit in self.fits)

    @property
    def certain(self) -> bool:
        return all(fit.certain for fit in self.fits)
