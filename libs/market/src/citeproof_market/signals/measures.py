"""Types, date windows and arithmetic shared by the functions that compute signals."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple, Self

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.report import Unchecked
from citeproof_contracts.signals import Period, Signal
from citeproof_market.thresholds import OLD_EXPORT_DAYS, WINDOW_DAYS

Measure = Signal | Breakdown | Unchecked
Measures = Iterator[Measure]
Number = Decimal | int

PERCENT, STARS = "%", "stars"


def unchecked_note(what: str, reason: str) -> Unchecked:
    """Return a note that something was not measured, for a reason that is not a failure."""
    return Unchecked(what=what, reason=reason, fault=False)


def merge_pushed_signals(pushed: Sequence[Signal], measures: Iterable[Measure]) -> list[Measure]:
    """Combine pushed and measured signals. A pushed one replaces the measured one with the same subject and key."""
    taken = {(signal.subject, signal.key) for signal in pushed}
    return [
        *(each for each in measures if not isinstance(each, Signal) or (each.subject, each.key) not in taken),
        *(signal.replace(breakdown=None) for signal in pushed),
    ]


def rounded(value: Number, places: int = 2) -> Decimal:
    return Decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def ratio(part: Number, whole: Number) -> Decimal:
    return rounded(Decimal(part) / whole)


def percent(part: Number, whole: Number) -> Decimal:
    return rounded(Decimal(part) * 100 / whole, 1)


def name_key(name: str) -> str:
    """Normalise a product name, so that spellings that differ in case or punctuation compare equal."""
    return " ".join("".join(c if c.isalnum() or c == "+" else " " for c in name.casefold()).split())


class ComparisonPeriods(NamedTuple):
    """The last 90 days of an export and the 90 before. `current` is shorter if the export is.

    `whole` is true if the export covers both periods; otherwise their sums cannot be compared.
    """

    current: Period
    previous: Period
    whole: bool
    skips_future: bool

    @classmethod
    def of(cls, days: Collection[date], today: date) -> Self:
        """Return the periods for an export that has rows on `days`."""
        # A store's time zone may be a day ahead of the run's. A later date is an error and must not move the periods.
        first, end = min(days), max((day for day in days if (day - today).days <= 1), default=max(days))
        start, length = end - timedelta(days=WINDOW_DAYS - 1), timedelta(days=WINDOW_DAYS)
        previous = Period(start=start - length, end=end - length)
        return cls(Period(start=max(start, first), end=end), previous, first <= previous.start, max(days) > end)

    def caveats(self, export: str, today: date) -> Measures:
        """Yield notes if the export is old or has rows dated in the future."""
        if (today - self.current.end).days > OLD_EXPORT_DAYS:
            yield unchecked_note(
                "recent months", f"{export} ends long before this run, and its figures describe that time"
            )
        if self.skips_future:
            yield unchecked_note(f"some rows of {export}", "they are dated in the future")
