"""Parse dates as spreadsheets in any country write them. A time of day is ignored: the written date is used."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Self

from babel.dates import get_month_names

from citeproof_contracts.exports import DateOrder

_TIME = re.compile(r"(?:T|,?\s(?:at )?)\d{1,2}:\d\d.*")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_SERIAL = re.compile(r"([3-6]\d{4})(?:[.,]\d+)?")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?")
_SERIAL_ZERO = date(1899, 12, 30)
_LANGUAGES = ("pt", "nl", "it", "es", "fr", "de", "en")
_YEARS = range(1990, 2100)


def without_time(cell: str) -> str:
    """Strip the time of day. Done before cells are kept, as a file has few distinct days but many times."""
    return _TIME.sub("", cell)


@cache
def _months() -> dict[str, int]:
    return {"sept": 9, "mrz": 3} | {
        name.casefold().rstrip("."): number
        for language in _LANGUAGES
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
    }


def _day(year: str, month: str | int, day: str) -> date | None:
    with suppress(ValueError):
        found = date(int(year) + 2000 * (len(year) == 2), int(month), int(day))
        return found if found.year in _YEARS else None
    return None


def _parse_unambiguous(text: str) -> date | None:
    """Parse the formats in which day and month cannot be confused."""
    if parts := _YEAR_FIRST.fullmatch(text):
        return _day(*filter(None, parts.groups()))
    if serial := _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(days=int(serial[1]))
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).date()
    months = [_months()[word] for word in re.findall(r"[^\W\d]+", text.casefold()) if word in _months()]
    numbers = re.findall(r"\d+", text)
    if months and len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return _day(year, months[-1], day)
    return None


def _candidates(text: str) -> dict[DateOrder, date]:
    """Return the date that the text means in each day and month order that fits it."""
    if parts := _YEAR_LAST.fullmatch(text):
        first, separator, second, year = parts.groups()
        found = {DateOrder.DAY_FIRST: _day(year, second, first), DateOrder.MONTH_FIRST: _day(year, first, second)}
        # Locales that separate with dots put the day first.
        if separator == "." and found[DateOrder.DAY_FIRST]:
            del found[DateOrder.MONTH_FIRST]
    else:
        found = dict.fromkeys(DateOrder, _parse_unambiguous(text))
    return {order: day for order, day in found.items() if day}


@dataclass(frozen=True)
class DateParser:
    """Parse a file's dates. An ambiguous one, like `01/02/2026`, takes the order that the other dates show."""

    order: DateOrder | None

    @classmethod
    def inferred_from(cls, cells: Iterable[str]) -> Self:
        all_candidates = map(_candidates, cells)
        orders = {next(iter(candidates)) for candidates in all_candidates if len(candidates) == 1}
        return cls(orders.pop() if len(orders) == 1 else None)

    def day(self, cell: str) -> date:
        candidates = _candidates(cell)
        days = {candidates[self.order]} if self.order in candidates else set(candidates.values())
        if not days:
            raise ValueError("is not a date: write it as 2026-04-28")
        if len(days) > 1:
            either = " or ".join(f"{day.day} {day:%B}" for day in sorted(days))
            raise ValueError(f"could be {either}: say which with `--dates day-first` or `--dates month-first`")
        return days.pop()
