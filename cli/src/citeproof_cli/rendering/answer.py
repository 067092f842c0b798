"""Terminal layout of a brief's short answer and table, which stand before its sentences."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from citeproof_cli.output import plain
from citeproof_contracts.answers import AnswerTable, ShortAnswer
from citeproof_contracts.report import Report, Sentence
from citeproof_judgement.markers import citation_markers


def answer_blocks(report: Report) -> Iterator[RenderableType]:
    if answer := report.short_answer:
        details = (Text(plain(detail), "dim") for detail in (answer.scope, answer.formula) if detail)
        yield Panel(Text("\n").join([_cited(answer, report, "bold"), *details]), expand=False, padding=(0, 2))
    if report.answer_table:
        yield _table(report.answer_table, report)


def _cited(answer: ShortAnswer, report: Report, style: str = "") -> Text:
    refs = citation_markers(Sentence(text=answer.text, claim_refs=answer.claim_refs), report.claims)
    return Text.assemble((plain(answer.text), style), " ", ("".join(f"[{ref}]" for ref in refs), "cyan"))


def _table(answers: AnswerTable, report: Report) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column(Text(plain(answers.title)), overflow="fold")
    for column in answers.columns:
        table.add_column(Text(plain(column)), justify="right", overflow="fold")
    for row in answers.rows:
        cells = (_cited(cell, report) if cell else Text("not found", "dim") for cell in row.cells)
        table.add_row(Text(plain(row.label)), *cells)
    return table
