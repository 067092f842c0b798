"""The direct answer to a brief's question: a figure or phrase, or a small table."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field, PlainSerializer

from citeproof_contracts.claims import Derivation
from citeproof_contracts.values import Value

PlainDecimal = Annotated[
    Decimal, PlainSerializer(lambda value: f"{value.normalize():f}", return_type=str, when_used="json")
]


class ShortAnswer(Value):
    """A span of a quote, a figure of a source, or a figure that code computed from such figures."""

    text: str
    value: PlainDecimal | None = Field(
        default=None, description="In base units: $46.3 billion is 46300000000, and 21.1% is 21.1."
    )
    unit: str | None = None
    claim_refs: tuple[str, ...]
    scope: str = Field(default="", description="What a figure is of, in the source's words.")
    formula: str = Field(default="", description="If it was computed. Its claim's `derivations` have the operands.")


class AnswerRow(Value):
    label: str
    cells: tuple[ShortAnswer | None, ...] = Field(description="One for each column; null where none was found.")


class AnswerTable(Value):
    """A comparison or a series. Each cell cites its own quote."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[AnswerRow, ...]

    @property
    def cells(self) -> list[ShortAnswer]:
        return [cell for row in self.rows for cell in row.cells if cell]


class ProposedAnswer(Value):
    """What gather makes of a brief's question. Here `claim_refs` name findings, each of which becomes a claim."""

    short_answer: ShortAnswer | None = None
    table: AnswerTable | None = None
    derivations: tuple[Derivation, ...] = Field(default=(), description="Several if their results are compared.")
    points: tuple[str, ...] = Field(default=(), description="If given, the only findings shown, in this order.")
    statement: str = Field(default="", description="The derivations in words.")
    doubtful: bool = Field(default=False, description="No answer was found, but a hosted writer may still try.")
    refusal: str = Field(default="", description="Which scope the sources lack, and what they do have.")
