"""A brief's short answer and table, as the page and the exports show them."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from citeproof_contracts.answers import AnswerTable, ShortAnswer
from citeproof_contracts.report import Report
from citeproof_publish.presentation.charts import Bar, Chart, bar_extent
from citeproof_publish.presentation.wording import one_line

NOT_FOUND = "not found"
_MIN_BARS = 3


@dataclass(frozen=True)
class ShownFigure:
    """A short answer or a cell. `claim_ref` leads to its quote, and `details` are its scope and its formula."""

    text: str
    details: tuple[str, ...]
    claim_ref: str


@dataclass(frozen=True)
class ShownAnswer:
    """`asked` is a follow-up as it was typed. `header` names the table's columns, the labels' first."""

    asked: str
    short: ShownFigure | None
    header: tuple[str, ...]
    rows: tuple[tuple[str, tuple[ShownFigure | None, ...]], ...]
    charts: tuple[Chart, ...]


def answer_of(report: Report) -> ShownAnswer:
    table = report.answer_table or AnswerTable(title="", columns=(), rows=())
    return ShownAnswer(
        one_line(report.input.get("asked") or ""),
        _shown(report.short_answer),
        tuple(map(one_line, (table.title, *table.columns))),
        tuple((one_line(row.label), tuple(map(_shown, row.cells))) for row in table.rows),
        _charts(table),
    )


def _shown(answer: ShortAnswer | None) -> ShownFigure | None:
    if answer is None:
        return None
    details = tuple(one_line(detail) for detail in (answer.scope, answer.formula) if detail)
    return ShownFigure(one_line(answer.text), details, answer.claim_refs[0])


def _charts(table: AnswerTable) -> tuple[Chart, ...]:
    """Chart each row over its periods or, if there is only one period, the rows against each other."""
    if len(table.columns) == 1:
        series = [
            (
                ", ".join(filter(None, (table.title, table.columns[0]))),
                [(row.label, row.cells[0]) for row in table.rows],
            )
        ]
    else:
        series = [(row.label, list(zip(table.columns, row.cells, strict=True))) for row in table.rows]
    return tuple(Chart(one_line(title), bars) for title, points in series if (bars := _bars(points)))


def _bars(points: Sequence[tuple[str, ShortAnswer | None]]) -> tuple[Bar, ...]:
    found = [(label, cell, cell.value) for label, cell in points if cell and cell.value is not None]
    values = [Decimal(0), *(value for _, _, value in found)]
    low, span = min(values), max(values) - min(values)
    if len(found) < _MIN_BARS or not span or len({cell.unit for _, cell, _ in found}) > 1:
        return ()
    return tuple(
        Bar(cell.claim_refs[0], one_line(label), one_line(cell.text), *bar_extent(value, low, span))
        for label, cell, value in found
    )
