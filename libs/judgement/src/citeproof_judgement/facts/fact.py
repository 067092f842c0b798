"""A fact: one figure of a document, with its scope and its quote."""

from dataclasses import dataclass, field
from decimal import Decimal

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.sentence import Figure
from citeproof_judgement.facts.terms import Terms
from citeproof_text.quantities import Quantity


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    """A figure in its quote. `start` and `end` are the figure's offsets in the document.

    `labels` are the terms that name it: a cell's row and column, or the words beside a figure in prose. `nearby` are
    those of its group, caption, heading or sentence, and `distant` those of the outline, title and earlier sentences.
    `part` names the segment that its heading or its sentence limits it to. `assumed_period` says that the period is
    only the document's own. `other_scales` are what the quantity may have to be multiplied by, where no note settles
    a table's scale. With `keeps_sign`, a negative value is worked with as it is, and not by its size.
    """

    figure: Figure
    quote: Quote
    start: int
    end: int
    description: str
    labels: tuple[Terms, ...]
    nearby: Terms
    distant: frozenset[str]
    part: frozenset[str] = frozenset()
    group: Terms = field(default_factory=dict)
    in_table: bool = False
    forecast: bool = False
    assumed_period: bool = False
    unknown_column: bool = False
    other_scales: tuple[Decimal, ...] = ()
    keeps_sign: bool = False

    @property
    def quantity(self) -> Quantity:
        return self.figure.quantity
