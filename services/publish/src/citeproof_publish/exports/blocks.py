"""The format-independent parts of an exported document. All text is plain, and on one line."""

from collections.abc import Iterable
from typing import Literal

from pydantic import computed_field

from citeproof_contracts.claims import Verdict
from citeproof_contracts.values import Value
from citeproof_publish.presentation.charts import Bar
from citeproof_publish.presentation.wording import right_to_left

VERDICT_COLOURS = {
    Verdict.SUPPORTED: "17663F",
    Verdict.CONTRADICTED: "B3261E",
    Verdict.DISPUTED: "8A5300",
    Verdict.INSUFFICIENT_EVIDENCE: "555E6B",
}
MUTED = "5F6672"


class Span(Value):
    """A run of text or, if `note` is set, a reference to that footnote. `ink` is its colour, in hex."""

    text: str = ""
    strong: bool = False
    italic: bool = False
    ink: str | None = None
    link: str | None = None
    note: int | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rtl(self) -> bool:
        return right_to_left(self.text)


class Block(Value):
    """A table has `rows`, its header first; a chart has `bars`; every other shape has `spans`.

    `level` is how far a heading or a bullet is nested, from 0. `label` is a numbered bullet's number, or what
    a chart's bars are of.
    """

    shape: Literal["heading", "paragraph", "bullet", "quotation", "table", "chart"]
    spans: tuple[Span, ...] = ()
    rows: tuple[tuple[tuple[Span, ...], ...], ...] = ()
    level: int = 0
    label: str = ""
    bars: tuple[Bar, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rtl(self) -> bool:
        return right_to_left("".join(span.text for span in self.spans))

    def chart_as_table(self) -> "Block":
        """Convert a chart to a table, for formats that cannot draw. Other blocks are returned unchanged."""
        rows = [(self.label or "Source", "Figure"), *((bar.label, bar.amount) for bar in self.bars)]
        return table(rows) if self.bars else self


class Outline(Value):
    title: Span
    subtitle: str
    blocks: tuple[Block, ...]
    notes: tuple[tuple[Span, ...], ...]


def table(rows: Iterable[Iterable[str]]) -> Block:
    return Block(shape="table", rows=tuple(tuple((Span(text=cell),) for cell in row) for row in rows))


def paragraph(*spans: Span) -> Block:
    return Block(shape="paragraph", spans=spans)


def bullet(*spans: Span) -> Block:
    return Block(shape="bullet", spans=spans)


def quotation(text: str) -> Block:
    return Block(shape="quotation", spans=(Span(text=text),))
