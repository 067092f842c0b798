"""Charts of a store's revenue and orders over time, and of its prices against a competitor's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.exports import ExportKind
from citeproof_contracts.report import Report
from citeproof_market.signals.formatting import format_amount
from citeproof_market.signals.orders import DAILY
from citeproof_market.thresholds import WINDOW_DAYS
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.charts import Bar, Chart

_MOST_PRICE_BARS = 12
_FEWEST_STEPS = 2


@dataclass(frozen=True)
class Step:
    """The total of a stretch of days. `height` is a percentage of the largest; `recent` marks the last period."""

    start: date
    end: date
    amount: str
    height: float
    recent: bool

    @property
    def label(self) -> str:
        return f"{wording.day(self.start)} to {wording.day(self.end)}"


@dataclass(frozen=True)
class Trend:
    title: str
    steps: tuple[Step, ...]

    @property
    def highest(self) -> Step:
        return max(self.steps, key=lambda step: step.height)

    def as_bars(self) -> Chart:
        return Chart(self.title, tuple(Bar("", step.label, step.amount, 0, step.height) for step in self.steps))


def trends_of(report: Report, days: int) -> Iterator[Trend]:
    """Yield revenue in each currency, then orders, summed over steps of `days`, which must divide a period.

    A step that the export covers only in part is left out, as it would look like a slump.
    """
    table = next((each for each in report.breakdowns if each.key == DAILY), None)
    first = next((each.first_day for each in report.exports if each.kind is ExportKind.ORDERS), None)
    end = next((each.period.end for each in report.signals if each.breakdown == DAILY and each.period), None)
    if not (table and first and end):
        return
    count = min(2 * WINDOW_DAYS, (end - first).days + 1) // days
    revenue: defaultdict[str, defaultdict[int, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    orders: defaultdict[int, Decimal] = defaultdict(Decimal)
    for row in table.records():
        steps_back = (end - date.fromisoformat(row["day"] or "")).days // days
        revenue[row["currency"] or ""][steps_back] += Decimal(row["revenue"] or 0)
        orders[steps_back] += Decimal(row["orders"] or 0)

    def trend(name: str, totals: Mapping[int, Decimal], unit: str) -> Trend:
        highest = max(max(totals[back] for back in range(count)), Decimal(1))
        steps = (
            Step(
                start=end - timedelta(days * (back + 1) - 1),
                end=end - timedelta(days * back),
                amount=format_amount(totals[back], unit),
                height=round(float(max(totals[back], Decimal(0)) / highest * 100), 2),
                recent=back * days < WINDOW_DAYS,
            )
            for back in reversed(range(count))
        )
        return Trend(f"{name}, per {days} days", tuple(steps))

    if count >= _FEWEST_STEPS:
        for currency, totals in sorted(revenue.items()):
            yield trend(f"Revenue in {currency}" if currency else "Revenue", totals, currency)
        yield trend("Orders", orders, "")


def price_chart(matches: Breakdown) -> Chart | None:
    """Return bars of how far each of the store's prices is above or below the competitor's: the widest gaps."""
    pairs = [(Decimal(row["gap"]), row) for row in matches.records() if row["gap"]]
    widest = sorted(sorted(pairs, key=lambda pair: -abs(pair[0]))[:_MOST_PRICE_BARS], key=lambda pair: -pair[0])
    if not widest:
        return None
    low, high = min(widest[-1][0], Decimal(0)), max(widest[0][0], Decimal(0))
    span = (high - low) or 1
    bars = (
        Bar(
            "",
            wording.one_line(row["product"] or ""),
            f"{row['price']} against {row['their_price']}: {_describe_gap(gap)}",
            left=round(float((min(gap, Decimal(0)) - low) / span * 100), 2),
            width=round(float(abs(gap) / span * 100), 2),
        )
        for gap, row in widest
    )
    part = f": the {len(widest)} widest gaps of {len(pairs):,}" if len(pairs) > len(widest) else ""
    return Chart(wording.one_line(f"Your {matches.title[:1].lower()}{matches.title[1:]}{part}"), tuple(bars))


def _describe_gap(gap: Decimal) -> str:
    return f"{abs(gap)}% {'dearer' if gap > 0 else 'cheaper'}" if gap else "the same"
