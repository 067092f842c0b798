"""The parts of a report's view that only market reports have."""

from dataclasses import dataclass
from functools import cached_property

from citeproof_contracts.items import Item
from citeproof_contracts.ratings import Rating
from citeproof_contracts.report import Report
from citeproof_contracts.signals import Signal
from citeproof_market.industry.company_sections import COMPETITORS
from citeproof_market.swot.decisions import describe_decision, describe_proposal
from citeproof_market.xray.ratings import who_leads
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.breakdowns import ShownBreakdown, shown_breakdowns
from citeproof_publish.presentation.charts import Chart
from citeproof_publish.presentation.market_charts import Trend, price_chart, trends_of


@dataclass(frozen=True)
class MarketView:
    report: Report

    @cached_property
    def breakdowns(self) -> list[ShownBreakdown]:
        return shown_breakdowns(self.report)

    @property
    def behind_signals(self) -> list[ShownBreakdown]:
        """The tables that stand at the end of the report, and not in a section."""
        return [each for each in self.breakdowns if each.table.key != COMPETITORS]

    def section_table(self, key: str) -> ShownBreakdown | None:
        """Return the table that opens a section, if it has one."""
        return next((each for each in self.breakdowns if each.table.key == key == COMPETITORS), None)

    @cached_property
    def price_charts(self) -> list[tuple[Chart, ShownBreakdown]]:
        return [(chart, each) for each in self.breakdowns if each.is_matches and (chart := price_chart(each.table))]

    def trends(self, days: int) -> list[Trend]:
        return list(trends_of(self.report, days))

    def signal_of(self, claim_ref: str) -> Signal | None:
        return next((signal for signal in self.report.signals if signal.claim_ref == claim_ref), None)

    def breakdown_of(self, signal: Signal) -> ShownBreakdown | None:
        return next((each for each in self.breakdowns if each.table.key == signal.breakdown), None)

    def who_leads(self, rating: Rating) -> str:
        return who_leads(rating, self.report.competitor.name if self.report.competitor else "The competitor")

    @property
    def dismissed(self) -> str:
        """The refs of the dismissed items, on which the numbers of a SWOT's sentences depend."""
        return ",".join(item.ref for item in self.report.items if item.dismissed)

    @property
    def history(self) -> list[tuple[Item, str]]:
        """Each decision and proposal in words: who, when and why."""
        return [
            (item, wording.one_line(text))
            for item in self.report.items
            for text in (
                item.decision and describe_decision(item.decision),
                item.proposal and describe_proposal(item.proposal),
            )
            if text
        ]
