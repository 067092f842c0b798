"""A brief's short answer, table and charts, as the opening of an exported document or as rows of a spreadsheet."""

from collections.abc import Callable, Iterable, Iterator

from citeproof_publish.exports.blocks import MUTED, Block, Span, paragraph
from citeproof_publish.presentation.answers import NOT_FOUND, ShownFigure
from citeproof_publish.presentation.view import ReportView, ShownSentence

Marks = Callable[[ShownSentence], Iterable[Span]]
"""Returns the footnote marks of a sentence."""


def answer_blocks(view: ReportView, marks: Marks) -> Iterator[Block]:
    def cited(figure: ShownFigure | None) -> tuple[Span, ...]:
        if figure is None:
            return (Span(text=NOT_FOUND, ink=MUTED),)
        return (Span(text=figure.text), *marks(view.line_citing(figure.claim_ref)))

    answer = view.answer
    if answer.asked:
        yield paragraph(Span(text=f"Understood from the follow-up “{answer.asked}”", ink=MUTED))
    if short := answer.short:
        yield Block(shape="heading", spans=(Span(text=short.text),))
        yield from (paragraph(Span(text=detail, ink=MUTED)) for detail in short.details)
    if answer.rows:
        header = tuple((Span(text=name),) for name in answer.header)
        rows = (((Span(text=label),), *map(cited, cells)) for label, cells in answer.rows)
        yield Block(shape="table", rows=(header, *rows))
    for chart in answer.charts:
        yield paragraph(Span(text=chart.title, strong=True))
        yield Block(shape="chart", bars=chart.bars, label="Period" if len(answer.header) > 2 else "Item")


def answer_rows(view: ReportView) -> Iterator[dict[str, object]]:
    """Yield a row for the short answer and for each cell. Its `claim_ref` is that of the rows with its quotes."""
    answer = view.answer
    if short := answer.short:
        note = "; ".join(short.details)
        yield {"section": "short_answer", "sentence": short.text, "claim_ref": short.claim_ref, "note": note}
    for label, cells in answer.rows:
        for column, cell in zip(answer.header[1:], cells, strict=True):
            found = {"sentence": cell.text, "claim_ref": cell.claim_ref} if cell else {"sentence": NOT_FOUND}
            yield {"section": "answer_table", **found, "note": f"{label}, {column}"}
