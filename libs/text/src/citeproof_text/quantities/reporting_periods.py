"""The period that a figure is reported for, such as "the six months ended June 30, 2024", and how two compare."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache

from citeproof_contracts.evidence import Profile
from citeproof_text.quantities.number_words import CARDINALS
from citeproof_text.quantities.periods import Period, periods_in

INSTANT = 0

_COUNT = r"three|six|nine|twelve|thirteen|twenty-six|thirty-nine|fifty-two|fifty-three|\d\d?"
_LENGTH = re.compile(
    r"\b(?:(?P<back>(?:a|one|the|last|prior|previous|preceding|same)[ -](?:(?:same|prior|previous|fiscal"
    r"|comparable)[ -])?"
    r"(?:year|(?:period|quarter) (?:last|(?:of|in) the (?:prior|previous)|a) year)(?:[ -](?:earlier|ago|before))?)"
    r"(?<!the year)(?<!a year)(?<!one year)(?<!one-year)(?<!same year)(?<!fiscal year)(?:['’]s)?(?: (?:period"
    r"|quarter))?"
    r"|(?P<back2>(?:prior|previous|preceding) fiscal year|year[- ](?:over|on)[- ]year|(?<=[%t] )on the year"
    r"|year(?:-ago|-earlier| ago$)(?: quarter| period)?|yoy|y/y)"
    r"|(?P<back3>(?:over|in) (?:the (?:last|past) )?(?:twelve|12) months(?! end)"
    r"|(?:twelve|12) months (?:earlier|ago|before(?! \w)|previously))"
    r"|(?P<recent>(?:last|(?:the )?(?:prior|previous|preceding)) (?:week|month)(?! of)|the (?:week|month) before)"
    r"|(?P<sequential>(?:prior|previous|preceding) quarter|quarter[- ](?:over|on)[- ]quarter|sequentially)"
    r"|(?P<lead>(?:the same|th[oe]se|the|first"
    rf"|fiscal) )?(?:first )?(?P<count>{_COUNT})(?:[ -]+and (?P<count2>{_COUNT}))?[ -](?P<unit>month"
    r"|week)(?P<plural>s)?(?: periods?)?"
    r"|(?P<instant>as (?:of|at)|(?:at )?(?:the )?(?:end|close) of|(?:fiscal )?(?:year|quarter|period)[- ]end(?!ed|ing))"
    r"|(?P<opening>(?:beginning|start|turn) of)"
    r"|(?P<year>full[- ]year|(?:the|that|this) (?:fiscal |full |whole )?year(?![- ](?:over|on|to|ago|earlier"
    r"|end\b))(?:['’]s)?|(?:fiscal )?years?(?= end))"
    r"|(?P<quarter>(?:the|that|this|its) (?:fiscal |latest |same )?quarter(?:['’]s)?|quarterly(?: period)?"
    r"|(?:fiscal )?quarters?(?= end))"
    r"|(?P<half>(?:the )?half[- ]year(?:ly)?|the half(?![- ]\w))"
    r"|(?P<to_date>year[- ]to[- ]date|ytd)"
    r"|(?P<same>(?:same|comparable|corresponding) (?:\w+-month )?periods?))(?![a-z])",
    re.IGNORECASE,
)
_TO_DATE = re.compile(r",?\s?(?:(?:end(?:ed|ing)|to|of|in|for|at|on|through)\s?){0,2}(?:the\s)?", re.IGNORECASE)
_ENDED = re.compile(r",?\s?end(?:ed|ing)", re.IGNORECASE)
_LISTED = re.compile(r",? (?:and|or|vs\.?|versus|v\.|compared (?:to|with)|to|from) |, ?", re.IGNORECASE)
_CITATION = re.compile(r"(?:et al\.,? \(?|[(;] ?[A-Z][a-z]+(?: (?:and|&) [A-Z][a-z]+)?, |\bAct of )$")
_QUARTER_AFTER = re.compile(r" quarter\b")
_FISCAL = re.compile(r"fiscal|\bF[Y\d]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ReportingPeriod:
    """Only what the text says is set.

    With a `month`, the date is the period's end. Otherwise `year` is the name of a year, which may be a financial one.
    `months` is its length: INSTANT for a point in time, and None if unsaid. `back` counts the months by which a
    relative period, such as "a year earlier", precedes the period that it refers to.
    """

    year: int | None = None
    month: int | None = None
    day: int | None = None
    quarter: int | None = None
    months: int | None = None
    back: int | None = None
    fiscal: bool = False
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    def completed_by(self, outer: "ReportingPeriod | None") -> "ReportingPeriod":
        """Fill in what this period leaves unsaid from one that it stands under or refers to."""
        if outer is None:
            return self
        if self.back and self.year is None:
            return self._before(outer)
        if self.month and self.year:
            return replace(self, months=outer.months) if self.months is None else self
        if self.month:
            return replace(self, year=outer.year, months=outer.months if self.months is None else self.months)
        months = outer.months if self.months is None else self.months
        if outer.month and not (self.quarter and self.year) and not (self.fiscal and outer.year):
            same_year = self.year in (None, outer.year) or outer.year is None
            return replace(outer, year=self.year or outer.year, day=outer.day if same_year else None, months=months)
        quarter = self.quarter or (outer.quarter if self.months != 12 else None)
        return replace(
            self, year=self.year or outer.year, quarter=quarter, months=months, fiscal=self.fiscal or outer.fiscal
        )

    def _before(self, later: "ReportingPeriod") -> "ReportingPeriod":
        if later.year is None or not self.back:
            return replace(later, back=self.back)
        if self.back % 12 == 0:
            return replace(later, year=later.year - self.back // 12, day=None, months=self.months or later.months)
        if later.month:
            year, month = divmod(later.year * 12 + later.month - 1 - self.back, 12)
            return replace(later, year=year, month=month + 1, day=None)
        year, quarter = divmod(later.year * 4 + (later.quarter or 4) - 1 - self.back // 3, 4)
        return replace(later, year=year, quarter=quarter + 1)


class PeriodMatch(IntEnum):
    """LOOSE periods overlap or are too vague to compare: one may support the other, but never contradict it."""

    DIFFERENT = 0
    LOOSE = 1
    SAME = 2


@lru_cache(maxsize=8192)
def reporting_periods_in(text: str, day_first: bool | None = None) -> tuple[ReportingPeriod, ...]:
    """Return the periods that the text names, in order. A length and the date that follows it are one period."""
    dates = [
        _from_date(text, period)
        for period in periods_in(text, day_first)
        if _is_reportable(period) and not _CITATION.search(text, max(0, period.start - 30), period.start)
    ]
    lengths = [
        length
        for match in _LENGTH.finditer(text)
        if not any(date.start < match.end() and match.start() < date.end and not date.back for date in dates)
        for length in _from_length(match)
    ]
    dates = [date for date in dates if not any(each.start <= date.start < each.end for each in lengths)]
    found: list[ReportingPeriod] = []
    for period in sorted([*dates, *lengths], key=lambda period: period.start):
        previous = [each for each in found if each.start == found[-1].start]
        gap = text[previous[0].end : period.start] if previous else ""
        if previous and (months := _months_spanned(previous[0], period, gap)):
            found[-1:] = [replace(period, months=months, start=previous[0].start)]
        elif (
            previous
            and period.start != previous[0].start
            and _TO_DATE.fullmatch(gap)
            and _can_join(previous[0], period, gap)
        ):
            found[-len(previous) :] = [_joined(each, period) for each in previous]
        elif previous and _LISTED.fullmatch(gap) and period.year and period.months is None:
            found += [_continued(each, period) for each in previous]
        else:
            found.append(period)
    return tuple(found)


def period_of_document(profile: Profile) -> ReportingPeriod | None:
    """Return the period that a document reports on. A quarterly report covers two, so it has no length."""
    if end := profile.period_end:
        return ReportingPeriod(end.year, end.month, end.day, months=None if profile.quarter else 12)
    if profile.fiscal_year:
        return ReportingPeriod(profile.fiscal_year, quarter=profile.quarter, fiscal=True)
    return None


def compare_periods(stated: ReportingPeriod, found: ReportingPeriod, profile: Profile) -> PeriodMatch:
    """Compare a statement's period with a source's, in the financial calendar of the source."""
    stated_months, found_months = length_of(stated), length_of(found, profile)
    if stated_months and found_months and stated_months != found_months:
        return PeriodMatch.DIFFERENT
    if stated.year is None or found.year is None:
        return _compare_without_years(stated, found)
    if stated.month and found.month and stated.day and found.day:
        apart = (stated.year - found.year) * 372 + (stated.month - found.month) * 31 + stated.day - found.day
        # One period's last day and the next one's first have the same balance.
        are_adjacent = abs(apart) <= 4 and min(stated.day, found.day) == 1 and max(stated.day, found.day) > 27
        return PeriodMatch.SAME if not apart or are_adjacent else PeriodMatch.DIFFERENT
    if _is_year(found) and stated.year == found.year and found_months is None:
        return PeriodMatch.LOOSE
    if _is_year(stated) and _is_year(found):
        return PeriodMatch.SAME if stated.year == found.year else PeriodMatch.DIFFERENT
    for named, dated in ((stated, found), (found, stated)):
        # Without a known calendar, a year that ends in May 2019 is "2019".
        is_year_end = dated.month and (dated.months == 12 or not (profile.period_end or dated.months))
        if _is_year(named) and is_year_end and named.year == dated.year and not _is_named_earlier(profile):
            return PeriodMatch.SAME if dated.months == 12 or not profile.fiscal_year else PeriodMatch.LOOSE
    gaps = [one - other for one in _possible_ends(stated, profile) for other in _possible_ends(found, profile)]
    # A year of 52 weeks ends on no fixed date, so a named year is placed only to within a month.
    tolerance = 0 if stated.month and found.month else 1
    if min(map(abs, gaps)) <= tolerance or (stated.year == found.year and stated.month and stated.month == found.month):
        return PeriodMatch.SAME
    inside = not found_months and any(0 < gap < (12 if _is_year(stated) else stated_months or 0) for gap in gaps)
    # A financial year whose end is unknown may be up to a year ahead of the calendar.
    # An unnamed quarter of it may end nine months earlier still.
    reach = 12 if stated.quarter else 24 - (stated_months or 12)
    could_be = stated.fiscal and found.month and not (stated.month or profile.period_end) and 0 < gaps[0] < reach
    return PeriodMatch.LOOSE if inside or could_be else PeriodMatch.DIFFERENT


def _is_year(period: ReportingPeriod) -> bool:
    return not (period.month or period.quarter)


def _compare_without_years(stated: ReportingPeriod, found: ReportingPeriod) -> PeriodMatch:
    pairs = ((stated.day, found.day), (stated.month, found.month), (stated.quarter, found.quarter))
    alike = [one == other for one, other in pairs if one and other]
    return PeriodMatch.LOOSE if not alike else PeriodMatch.SAME if all(alike) else PeriodMatch.DIFFERENT


def _is_named_earlier(profile: Profile) -> bool:
    """Return whether the entity's "fiscal 2023" ends early in 2024."""
    end = profile.period_end
    return bool(
        end
        and profile.fiscal_year
        and _possible_ends(ReportingPeriod(2000, fiscal=True), profile)[0] + (end.day <= 10) > 2001 * 12
    )


def length_of(period: ReportingPeriod, profile: Profile | None = None) -> int | None:
    """A year named alone is the whole year, except in a quarterly report, where it may head a quarter's column."""
    if period.months is not None or period.month or period.quarter or not period.year:
        return period.months
    return None if profile and profile.quarter and profile.quarter < 4 and not period.fiscal else 12


def end_month(period: ReportingPeriod, profile: Profile) -> int | None:
    """Return the month in which the period ends, counted from the year 0, so that periods can be put in order."""
    return _possible_ends(period, profile)[0] if period.year else None


def _possible_ends(period: ReportingPeriod, profile: Profile) -> list[int]:
    """ "2024" may be the financial year or the calendar year. The financial one comes first."""
    year = period.year or 0
    if period.month:
        return [_month_number(year, period.month, period.day)]
    calendar = year * 12 + (period.quarter or 4) * 3
    if not (profile.period_end and profile.fiscal_year):
        return [calendar]
    end = profile.period_end
    own = profile.fiscal_year * 12 + (profile.quarter or 4) * 3
    financial = calendar + _month_number(end.year, end.month, end.day) - own
    return [financial] if period.fiscal else [financial, calendar]


def _month_number(year: int, month: int, day: int | None) -> int:
    """A year of 52 weeks may end a few days into a month, and then counts as ending with the month before."""
    return year * 12 + month - bool(day and day <= 10)


def _is_reportable(period: Period) -> bool:
    return bool(period.year or period.month or period.quarter or period.half or period.shift == -1)


def _from_date(text: str, date: Period) -> ReportingPeriod:
    quarter_named = _QUARTER_AFTER.match(text, date.end) if date.month else None
    return ReportingPeriod(
        date.year,
        date.month,
        date.day,
        quarter=date.quarter or (date.half and date.half * 2),
        months=3 if date.quarter or quarter_named else 6 if date.half else None,
        back=12 if date.shift else None,
        fiscal=_FISCAL.search(text, date.start, date.end) is not None,
        start=date.start,
        end=quarter_named.end() if quarter_named else date.end,
    )


def _from_length(match: re.Match[str]) -> Iterator[ReportingPeriod]:
    period = ReportingPeriod(start=match.start(), end=match.end())
    if not match["count"]:
        kind = match.lastgroup or ""
        months = {"instant": INSTANT, "opening": INSTANT, "year": 12, "half": 6, "quarter": 3}.get(kind)
        back = {"back": 12, "back2": 12, "back3": 12, "sequential": 3, "recent": 1, "opening": 12}.get(kind)
        yield replace(period, months=3 if back and "quarter" in match[0].lower() else months, back=back)
        return
    for written in filter(None, (match["count"], match["count2"])):
        count = int(written) if written.isdecimal() else sum(CARDINALS[word] for word in written.lower().split("-"))
        months = (
            count
            if match["unit"].lower() == "month"
            else {12: 3, 16: 3, 24: 6, 36: 9}.get(count, round(count / 13) * 3)
        )
        # "Six months" may also be how long something lasts, which is a figure.
        is_period = (
            _ENDED.match(match.string, match.end())
            or match["lead"]
            or match.end() - match.start() + 12 > len(match.string)
        )
        if months in (3, 6, 9, 12) and is_period:
            yield replace(period, months=months, quarter=months // 3 if "first" in match[0].lower() else None)


def _months_spanned(first: ReportingPeriod, last: ReportingPeriod, gap: str) -> int | None:
    """Return the length of a period that is given by its first and last months, as "January–June 2023" is."""
    if not (first.month and last.month and last.year and gap.strip() in ("-", "–", "to")) or first.year or first.day:
        return None
    return months if (months := (last.month - first.month) % 12 + 1) % 3 == 0 else None


def _can_join(first: ReportingPeriod, second: ReportingPeriod, gap: str) -> bool:
    if first.year:
        return bool(second.day and not first.month and _ENDED.match(gap))
    if first.month:
        return bool(second.year and not (second.month or second.quarter) and len(gap) < 3)
    return bool(
        second.year or second.month or second.quarter or second.back or (first.months == INSTANT and second.months)
    )


def _joined(first: ReportingPeriod, second: ReportingPeriod) -> ReportingPeriod:
    year = second.year or first.year
    if first.back and first.months == INSTANT and year and not second.month:
        year -= 1
    month = second.month or first.month
    return ReportingPeriod(
        year,
        month,
        second.day or first.day,
        None if month else second.quarter or first.quarter,
        second.months if first.months is None or (first.months == 12 and second.quarter) else first.months,
        None if year else second.back or first.back,
        first.fiscal or second.fiscal,
        first.start,
        second.end,
    )


def _continued(first: ReportingPeriod, second: ReportingPeriod) -> ReportingPeriod:
    """Complete the "2023" of "the three months ended June 30, 2024 and 2023"."""
    if second.month:
        return replace(second, months=first.months)
    return replace(first, year=second.year, start=second.start, end=second.end) if not second.fiscal else second
