"""What every collector yields, and the arithmetic that they share."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple, Self

from citeproof_contracts.report import Unchecked
from citeproof_contracts.signals import Period, Signal
from citeproof_judgement.thresholds import OLD_EXPORT_DAYS, WINDOW_DAYS

Measures = Iterator[Signal | Unchecked]
Number = Decimal | int

PERCENT, STARS = "%", "stars"


def note(what: str, reason: str) -> Unchecked:
    return Unchecked(what=what, reason=reason, fault=False)


def merged(pushed: Sequence[Signal], measures: Iterable[Signal | Unchecked]) -> list[Signal | Unchecked]:
    """A pushed signal takes the place of the measured one with its subject and key."""
    taken = {(signal.subject, signal.key) for signal in pushed}
    return [
        *(each for each in measures if isinstance(each, Unchecked) or (each.subject, each.key) not in taken),
        *pushed,
    ]


def rounded(value: Number, places: int = 2) -> Decimal:
    return Decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def ratio(part: Number, whole: Number) -> Decimal:
    return rounded(Decimal(part) / whole)


def percent(part: Number, whole: Number) -> Decimal:
    return rounded(Decimal(part) * 100 / whole, 1)


def name_key(name: str) -> str:
    """Equal for two spellings of a product's name."""
    return " ".join("".join(c if c.isalnum() or c == "+" else " " for c in name.casefold()).split())


class Windows(NamedTuple):
    """The last 90 days of an export and the 90 before. `current` is shorter if the export is."""

    current: Period
    previous: Period
    whole: bool
    skips_future: bool

    @classmethod
    def of(cls, days: Collection[date], today: date) -> Self:
        """`whole` says that the export covers both, without which two sums do not compare."""
        # A store east of the run's clock is a day ahead. Any later date is a slip, and must not move the periods.
        first, end = min(days), max((day for day in days if (day - today).days <= 1), default=max(days))
        start, length = end - timedelta(days=WINDOW_DAYS - 1), timedelta(days=WINDOW_DAYS)
        previous = Period(start=start - length, end=end - length)
        return cls(Period(start=max(start, first), end=end), previous, first <= previous.start, max(days) > end)

    def caveats(self, export: str, today: date) -> Measures:
        if (today - self.current.end).days > OLD_EXPORT_DAYS:
            yield note("recent months", f"{export} ends long before this run, and its figures describe that time")
        if self.skips_future:
            yield note(f"some rows of {export}", "they are dated in the future")
