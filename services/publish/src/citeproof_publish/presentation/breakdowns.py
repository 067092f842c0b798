"""The rows behind a report's signals, as a reader sees them: with their files and formulas."""

from dataclasses import dataclass
from decimal import Decimal

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.exports import Export
from citeproof_contracts.report import Report
from citeproof_contracts.signals import Signal
from citeproof_market.breakdowns import breakdowns_of
from citeproof_market.signals.formatting import format_amount, upper_first
from citeproof_market.signals.prices import KEY as MATCHED_PRICE
from citeproof_publish.presentation import wording


@dataclass(frozen=True)
class ShownBreakdown:
    table: Breakdown
    signals: tuple[Signal, ...]
    exports: tuple[Export, ...]

    @property
    def title(self) -> str:
        return wording.one_line(self.table.title)

    @property
    def is_matches(self) -> bool:
        return self.table.key.startswith(f"{MATCHED_PRICE}.")

    @property
    def files(self) -> str:
        """The files that the rows were read from, or else where its signals were measured."""
        described = [_describe_export(export) for export in self.exports] or [each.source for each in self.signals]
        return wording.one_line("; ".join(dict.fromkeys(described)))

    @property
    def formulas(self) -> list[tuple[str, str]]:
        """Each signal with its value, and how it follows from the rows."""
        stated = ((f"{upper_first(s.metric)}: {format_amount(s.value, s.unit)}", s.formula) for s in self.signals)
        return list(dict.fromkeys((wording.one_line(what), wording.one_line(how)) for what, how in stated))

    @property
    def header(self) -> list[str]:
        return [wording.one_line(column.label) for column in self.table.columns]

    def rows(self, start: int, count: int) -> list[list[str]]:
        return [
            [
                "–" if not cell else f"{Decimal(cell):,f}" if column.numeric else wording.one_line(cell)
                for column, cell in zip(self.table.columns, row, strict=True)
            ]
            for row in self.table.rows[start : start + count]
        ]


def shown_breakdowns(report: Report) -> list[ShownBreakdown]:
    return [shown_breakdown(report, table) for table in breakdowns_of(report)]


def shown_breakdown(report: Report, table: Breakdown) -> ShownBreakdown:
    signals = tuple(signal for signal in report.signals if signal.breakdown == table.key)
    return ShownBreakdown(table, signals, tuple(each for each in report.exports if each.kind in table.exports))


def _describe_export(export: Export) -> str:
    details = wording.counted(export.rows, "row")
    if export.first_day and export.last_day:
        details += f", {wording.day(export.first_day)} to {wording.day(export.last_day)}"
    return f"{export.name or f'the export of {export.kind}'} ({details})"
