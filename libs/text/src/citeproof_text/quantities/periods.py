"""Parse dates and periods."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from citeproof_text.quantities.number_words import ORDINALS
from citeproof_text.quantities.numerals import has_decimal_commas

_MONTH_NAMES = (
    "january jan januar jänner enero janvier января январе",
    "february feb februar febrero février февраля феврале",
    "march mar märz marzo марта марте",
    "april apr abril avril апреля апреле",
    "may mai mayo мая мае",
    "june jun juni junio juin июня июне",
    "july jul juli julio juillet июля июле",
    "august aug agosto août августа августе",
    "september sep sept septiembre septembre сентября сентябре",
    "october oct oktober okt octubre octobre октября октябре",
    "november nov noviembre novembre ноября ноябре",
    "december dec dezember dez diciembre décembre декабря декабре",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_SEASONS = {"spring": 1, "summer": 2, "autumn": 3, "fall": 3, "winter": 4}
_JAPANESE_ERAS = {"昭和": 1925, "平成": 1988, "令和": 2018}
_SHIFTS = {"last": -1, "this": 0, "next": 1}
_NUMBERED = ORDINALS | {"final": 4, "last": 4, "opening": 1, "latter": 2}

_MONTH = rf"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b"
_YEAR = r"(?P<year>1\d{3}|2[01]\d\d)(?!\d|[.,·]\d{1,3}\b)"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![.,:]\d{1,3}\b|%)"
_OF_YEAR = rf"(?:,?\s(?:of\s|in\s)?(?:the\s)?(?:fiscal\s(?:year\s)?|FY\s?)?{_YEAR})?"
_IN_YEAR = rf"(?:(?:\.?\s?,\s?|\.?\s(?:of\s|de\s)?|-){_YEAR})?"
_NTH = "first|second|third|fourth|final|last|latter|opening|[1-4](?:st|nd|rd|th)"

# Where matches overlap, the earlier pattern wins.
_DATED = (
    rf"\b{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
    rf"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
    rf"\b(?P<either>\d\d?)[/-](?P<other>\d\d?)[/-]{_YEAR}",
    r"(?<![\d/])(?P<either>\d\d?)/(?P<other>\d\d?)/(?P<short>\d\d)(?![\d/])",
    r"(?P<era>令和|平成|昭和)(?P<year>\d\d?)年(?:(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?)?",
    rf"{_YEAR}\s?年(?:\s?(?P<month>\d\d?)\s?月(?:\s?(?P<day>\d\d?)\s?日)?)?",
    rf"(?<![\w.,$€£]){_DAY}(?:\s?(?:[-–]|to|and)\s?(?P<until>\d\d?)(?:st|nd|rd|th)?)?\.?[\s-](?:of\s"
    rf"|de\s)?{_MONTH}{_IN_YEAR}",
    rf"\b{_MONTH}\.?\s(?:the\s)?{_DAY}(?:\s?[-–]\s?(?P<until>\d\d?)\b)?{_IN_YEAR}",
    rf"\b{_YEAR}[\s-]?(?:Q(?P<quarter>[1-4])|H(?P<half>[12]))\b",
    rf"\b(?:Q(?P<quarter>[1-4])|(?P<quarter2>[1-4])Q)(?:\s?(?:FY|['’])\s?(?P<short>\d\d)\b|\b{_OF_YEAR})",
    rf"\b(?:H(?P<half>[12])|(?P<half2>[12])H)\s(?:FY\s?)?{_YEAR}",
    rf"\b(?:(?:FY|fiscal)\s?)?{_YEAR}\s(?P<quarter>{_NTH})[\s-]quarter\b",
)
_WORDED = (
    rf"\b(?P<quarter>{_NTH})[\s-](?:fiscal\s)?quarter\b{_OF_YEAR}",
    rf"\b(?P<half>{_NTH})[\s-]half\b{_OF_YEAR}",
    rf"\b(?:FY|F(?=(?:20)?\d\d\b)|fiscal\s(?:year\s)?)\s?['’]?(?:{_YEAR}|(?P<short>\d\d)\b)",
    r"\b(?P<decade>1\d\d0|20\d0)['’]?s\b",
    rf"\b{_MONTH}{_IN_YEAR}",
    rf"\b(?P<century>\d\d?(?:st|nd|rd|th)|twenty-first|{'|'.join(ORDINALS)})[\s-]century\b",
    rf"\b(?P<weekday>{'|'.join(_WEEKDAYS)})s?\b",
    rf"(?:(?<=\bin\s)|(?<=\bin\sthe\s)|(?<=ing\sthe\s)|(?<=\bover\sthe\s)|(?<=\blast\s)|(?<=\bthis\s))"
    rf"(?P<season>spring|summer|autumn|winter|fall(?!\s(?:in|of\s\D)))\b{_OF_YEAR}",
    r"(?<!the\s)\b(?P<shift>last|this|next)\syear\b",
)
_BARE_YEAR = rf"(?<![\w$€£¥#])(?<!\d[.,])(?<![$€£¥]\s){_YEAR}(?:\s?[-–/]\s?(?P<until>\d\d)\b(?![-/]|[.,]\d))?(?![a-z%])"
_PATTERNS = tuple(re.compile(pattern, re.IGNORECASE) for pattern in (*_DATED, *_WORDED, _BARE_YEAR))
_COUNTED_NOUN = re.compile(
    r"\s(?:million|billion|percent|per\scent|people|employees|workers|staff|jobs|patients|participants|units|homes"
    r"|tonnes"
    r"|tons|metres|meters|feet|miles|km|kg|mg|years|hours|dollars|euros|pounds|calories|acres|hectares|M?(?:EUR|USD"
    r"|SEK|NOK|DKK)(?! ?['’m0]))\b"
)
_LEADS_TO_DATE = re.compile(
    r"\b(?:in|on|of|by|since|until|till|from|to|through|during|for|last|next|this|early|late|mid|and|between|before"
    r"|after"
    r"|im|en|в|the|each|every)[\s-]$",
    re.IGNORECASE,
)
_PLURAL_NOUN = re.compile(r" (?:[a-z]+ )?(?:children|men|women|(?!(?:acros|a|i|wa|ha|it|thi|plu|hi|doe)s\b)[a-z]+s)\b")
_PLURAL_NOUN_LATER = re.compile(r" (?!(?:and|or|to|the|when|by|with|in|at|as) )(?:[a-z-]+ ){2}[a-z]{3,}s\b")
_COUNT_AS_SUBJECT = re.compile(r" (?:had|were|have|died)\b(?!\sbeen)")
_SPREAD = re.compile(r" ?(?:±|\(\d[\d.]{1,2}\))")
_PEOPLE = re.compile(r" (?:patients|participants|subjects|cases|controls|respondents|adults|children|men|women)\b")
_LEADS_TO_COUNT = re.compile(
    r"\b(?:about|some|around|nearly|almost|roughly|approximately|only|just|than|least|ha[sd]|have|employs|another) $",
    re.I,
)
_LEADS_TO_YEAR = re.compile(r"(?:\b(?:in|since|during|the|its|their|an?)|['’]s) $", re.IGNORECASE)
_SLASHED_DATE = re.compile(r"\b(\d\d?)[/-](\d\d?)[/-](?:[12]\d{3}|(?<=/)\d\d)\b")
_FIRST_SHORT_YEAR_OF_1900S = 70
_NAME = re.compile(r" [A-Z][a-z]")
_HAS_DIGIT = re.compile(r"\d")
_FIELDS = (
    "year",
    "half",
    "quarter",
    "month",
    "day",
    "weekday",
    "season",
    "decade",
    "century",
    "shift",
    "day_and_month",
)


@dataclass(frozen=True, slots=True)
class Period:
    """A date or period. Only the fields that the text gives are set.

    `shift` counts years from the time of writing: "last year" is -1.
    """

    year: int | None = None
    half: int | None = None
    quarter: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    season: int | None = None
    decade: int | None = None
    century: int | None = None
    shift: int | None = None
    day_and_month: int | None = None
    """304 for a date written 03/04, when nothing shows which of the two is the day."""
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    @property
    def stated(self) -> dict[str, int]:
        return {name: value for name in _FIELDS if (value := getattr(self, name)) is not None}

    @property
    def implied(self) -> dict[str, int]:
        """The stated fields and those that follow from them. For example, March implies the first quarter."""
        known = self.stated
        if self.month:
            known.setdefault("quarter", (self.month + 2) // 3)
        if "quarter" in known:
            known.setdefault("half", (known["quarter"] + 1) // 2)
        if year := self.year or self.decade:
            known |= {"decade": year // 10 * 10, "century": year // 100 + 1}
        return known

    def _readings(self) -> list["Period"]:
        if not self.day_and_month:
            return [self]
        one, other = divmod(self.day_and_month, 100)
        return [Period(self.year, month=one, day=other), Period(self.year, month=other, day=one)]

    def within(self, other: "Period") -> bool:
        """Return whether this period lies inside the other."""
        return other.stated.items() <= self.implied.items()

    def clashes(self, other: "Period") -> bool:
        """Return whether the periods differ in a field that both have."""
        if self.day_and_month or other.day_and_month:
            return all(one.clashes(each) for one in self._readings() for each in other._readings())
        mine, theirs = self.implied, other.implied
        # A fiscal quarter need not be the calendar's, so a month never clashes with one.
        unsure = ("quarter", "half") if self.month or other.month else ()
        return any(theirs.get(name, value) != value for name, value in mine.items() if name not in unsure)


@lru_cache(maxsize=4096)
def periods_in(text: str, day_first: bool | None = None) -> tuple[Period, ...]:
    """Return the dates and periods in the text, in order."""
    found: list[Period] = []
    taken = bytearray(len(text))
    for pattern in _PATTERNS if _HAS_DIGIT.search(text) else _PATTERNS[len(_DATED) : -1]:
        for match in pattern.finditer(text):
            if not any(taken[match.start() : match.end()]) and (periods := list(_parse_periods(match, day_first))):
                taken[match.start() : match.end()] = b"\1" * len(match[0])
                found += periods
    return tuple(sorted(found, key=lambda period: period.start))


def _parse_periods(match: re.Match[str], day_first: bool | None) -> Iterator[Period]:
    parts = {name.rstrip("2"): written for name, written in match.groupdict().items() if written}
    if not _is_date(match, parts):
        return
    numbers = {name: _number(name, written.lower()) for name, written in parts.items()}
    if era := parts.get("era"):
        del numbers["era"]
        numbers["year"] += _JAPANESE_ERAS[era]
    if "short" in numbers:
        short = numbers.pop("short")
        numbers["year"] = short + (1900 if short >= _FIRST_SHORT_YEAR_OF_1900S else 2000)
    if "either" in numbers:
        one, other = numbers.pop("either"), numbers.pop("other")
        order = is_day_first(match.string) if day_first is None else day_first
        if order is None and one != other and max(one, other) <= 12:
            numbers["day_and_month"] = one * 100 + other
        else:
            numbers["day"], numbers["month"] = (one, other) if one > 12 or (order and other <= 12) else (other, one)
    until = numbers.pop("until", None)
    period = Period(**numbers, start=match.start(), end=match.end())
    if (period.month or 1) > 12 or (period.day or 1) > 31:
        return
    yield period
    if until and period.day:
        yield replace(period, day=until)
    elif until and period.year and until > period.year % 100:
        yield replace(period, year=period.year // 100 * 100 + until)


def _is_date(match: re.Match[str], parts: dict[str, str]) -> bool:
    """Return whether a match really is a date. Some months are also verbs or names, and 1500 may be a count."""
    text, month = match.string, parts.get("month", "")
    introduced = _LEADS_TO_DATE.search(text[max(0, match.start() - 10) : match.start()])
    if month.lower() in ("may", "march", "mar", "august") and month.islower():
        return "year" in parts
    if parts.keys() == {"month"}:
        unmistakable = month.lower() not in ("may", "march", "mayo") and len(month) > 3
        surname_follows = _NAME.match(text, match.end())
        signs = (unmistakable, bool(introduced) or len(text) < 12, not surname_follows)
        return sum(signs) >= 2
    if parts.keys() == {"year"} and match[0].isdecimal():
        timed = bool(introduced and introduced[0].lower().startswith(("in", "since", "during")))
        timed = timed and not (int(match[0]) < 1900 and _PEOPLE.match(text, match.end()))
        has_spread = _SPREAD.match(text, match.end())
        return timed or not (has_spread or _COUNTED_NOUN.match(text, match.end()) or _counts_a_plural(match))
    return True


def _counts_a_plural(match: re.Match[str]) -> bool:
    """Tell "1200 pupils" and "has 2000 pupils" from "2023 results" and "the 1848 revolutions"."""
    lead = match.string[max(0, match.start() - 16) : match.start()]
    is_early = int(match[0]) < 1800 and any(
        pattern.match(match.string, match.end()) for pattern in (_PLURAL_NOUN_LATER, _COUNT_AS_SUBJECT)
    )
    if not (is_early or _PLURAL_NOUN.match(match.string, match.end())) or _LEADS_TO_YEAR.search(lead):
        return False
    return not 1900 <= int(match[0]) < 2060 or _LEADS_TO_COUNT.search(lead) is not None


def is_day_first(text: str) -> bool | None:
    """Return whether the text's dates in digits put the day before the month, or None if nothing shows the order."""
    orders = {int(one) > 12 for one, other in _SLASHED_DATE.findall(text) if (int(one) > 12) != (int(other) > 12)}
    return orders.pop() if len(orders) == 1 else (True if has_decimal_commas(text) else None)


def _number(name: str, written: str) -> int:
    if written[0].isdecimal():
        return int(written.rstrip("stndrh"))
    if name == "half":
        return min(_NUMBERED[written], 2)
    if name == "weekday":
        return _WEEKDAYS.index(written) + 1
    tables = {"month": MONTHS, "season": _SEASONS, "shift": _SHIFTS}
    return tables.get(name, _NUMBERED | {"twenty-first": 21}).get(written, 0)
