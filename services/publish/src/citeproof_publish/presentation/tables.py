"""A report's tables."""

from collections.abc import Iterable
from dataclasses import dataclass

from citeproof_contracts.report import Report
from citeproof_publish.presentation.wording import one_line


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def tables_of(report: Report) -> list[Table]:
    """Return the tables of measured rows. Ranks that a model estimated appear only as sentences that say so."""
    visibility = [
        (row.domain, row.searches, row.best_rank, row.average_rank, f"{row.share_of_voice}%", row.score)
        for row in report.visibility
    ]
    tables = [
        _table(
            "Search visibility", ("Domain", "Searches", "Best rank", "Mean rank", "Share of voice", "Score"), visibility
        ),
    ]
    return [table for table in tables if table.rows]


def _table(title: str, header: tuple[str, ...], rows: Iterable[Iterable[object]]) -> Table:
    return Table(title, header, tuple(tuple("–" if c is None else one_line(str(c)) for c in row) for row in rows))
