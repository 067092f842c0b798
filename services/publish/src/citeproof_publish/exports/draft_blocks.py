"""A draft's layout as blocks of a document."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from citeproof_publish.exports.blocks import Block, Span
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.draft_layout import Cell, DraftBlock, Segment

Annotate = Callable[[int, list[Span]], Iterable[Span]]
"""Given a sentence's number and the spans that end it, returns them with whatever is to be said of the sentence."""


def draft_blocks(
    layout: Iterable[DraftBlock], annotate: Annotate = lambda _, spans: spans, *, under: int = 0
) -> Iterator[Block]:
    """`under` is how many levels of the document's own headings stand above the draft's."""
    for block in layout:
        rows = tuple(tuple(tuple(_spans(cell, annotate)) for cell in row) for row in block.rows)
        if block.shape == "table":
            yield Block(shape="table", rows=rows)
        elif block.text.strip():
            level = block.level - 1 + under if block.shape == "heading" else block.level
            yield Block(shape=block.shape, spans=rows[0][0], level=level, label=block.label)


def with_verdict_column(block: DraftBlock) -> DraftBlock:
    """Make each checked row of a table end in a new, empty cell. In its last cell, a verdict would seem that cell's."""
    if block.shape != "table" or not any(segment.last for segment in block.segments):
        return block
    rows = (
        (
            *(tuple(replace(segment, last=False) for segment in cell) for cell in row),
            tuple(Segment((), segment.sentence, last=True) for cell in row for segment in cell if segment.last),
        )
        for row in block.rows
    )
    return replace(block, rows=tuple(rows))


def _spans(cell: Cell, annotate: Annotate) -> Iterator[Span]:
    for segment in cell:
        spans = [
            Span(text=re.sub(r"\s+", " ", wording.visible(r.text)), strong=r.strong, italic=r.italic, link=r.link)
            for r in segment.runs
        ]
        yield from annotate(segment.sentence, spans) if segment.sentence and segment.last else spans
