"""The parts of a report that are rows and columns."""

from collections.abc import Iterable
from dataclasses import dataclass

from citeproof_contracts.claims import Provenance
from citeproof_contracts.report import Report
from citeproof_publish.presentation.wording import one_line


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def tables_of(report: Report) -> list[Table]:
    """Estimated ranks stand apart from measured ones, under a title that says what they are."""
    visibility = [
        (row.domain, row.searches, row.best_rank, row.average_rank, f"{row.share_of_voice}%", row.score)
        for row in report.visibility
    ]
    ranks = {
        title: [
            (r.keyword, r.device, r.rank, r.domain)
            for r in report.ranks
            if (r.provenance is Provenance.MEASURED) is real
        ]
        for title, real in (("Measured search ranks", True), ("Search ranks: a model's estimate, not measured", False))
    }
    tables = [
        _table(
            "Search visibility", ("Domain", "Searches", "Best rank", "Mean rank", "Share of voice", "Score"), visibility
        ),
        *(_table(title, ("Keyword", "Device", "Rank", "Domain"), rows) for title, rows in ranks.items()),
    ]
    return [table for table in tables if table.rows]


def _table(title: str, header: tuple[str, ...], rows: Iterable[Iterable[object]]) -> Table:
    return Table(title, header, tuple(tuple("–" if c is None else one_line(str(c)) for c in row) for row in rows))
