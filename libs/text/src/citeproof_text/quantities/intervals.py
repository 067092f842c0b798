"""Parse frequencies. "Quarterly", "every three months" and "four times a year" are the same interval."""

import re

from citeproof_text.quantities.parser import quantities_in

# A year of 364 days divides into quarters and weeks. Rounding the result hides the remaining error.
_DAYS = {"hour": 1 / 24, "day": 1, "dai": 1, "night": 1, "week": 7, "fortnight": 14, "month": 91 / 3}
_DAYS |= {"quarter": 91, "year": 364, "annual": 364, "decade": 3640}
_TIMES = {"once": 1, "twice": 2, "other": 2, "second": 2, "third": 3}
_SPAN = "hour|day|night|week|fortnight|month|quarter|year|decade"
_INTERVAL = re.compile(
    r"\b(?:(?P<times>once|twice|\w+(?= times))(?: times)?[ -])?"
    rf"(?:(?:every|each|(?P<article>an?|per)) (?:(?P<count>[\w-]+) )??(?P<span>{_SPAN})s?"
    rf"|(?P<adverb>{_SPAN}|dai|annual)ly)\b",
    re.IGNORECASE,
)
_SPANS = f"second|minute|{_SPAN}|century"
_RATE = re.compile(
    rf"(?:\b(?:per|each|every|(?<!in )(?<!for )(?<!over )(?<!than )(?<!from )(?<!after )an?)[ -]|/)({_SPANS}|annum"
    r"|(?<=/)(?:yr?|mo|wk|d))\b"
    r"(?! (?:ago|earlier|before|later|after|of)\b|-)|\bfirst (day|week|weekend|month|year)\b|\b(hour|dai|night|week"
    r"|month|quarter|year|annual)ly\b|\b(annual)\b",
    re.IGNORECASE,
)
_SAME_SPAN = {
    "dai": "day",
    "night": "day",
    "annual": "year",
    "annum": "year",
    "y": "year",
    "yr": "year",
    "mo": "month",
    "wk": "week",
    "d": "day",
}


def rates_in(text: str) -> frozenset[str]:
    """Return the spans of time in phrases such as "per day" and "monthly"."""
    spans = (next(filter(None, groups)).lower() for groups in _RATE.findall(text))
    return frozenset(_SAME_SPAN.get(span, span) for span in spans)


def intervals_in(text: str) -> frozenset[float]:
    """Return the intervals in the text, in days, to two significant digits.

    "A year" alone may be a duration, so it is not counted.
    """
    found = set()
    for match in _INTERVAL.finditer(text):
        times, count = _number(match["times"]), _number(match["count"])
        if times and count and (match["times"] or not match["article"]):
            days = _DAYS[(match["span"] or match["adverb"]).lower()] * count / times
            found.add(float(f"{days:.2g}"))
    return frozenset(found)


def _number(word: str | None) -> float | None:
    if word is None or word.lower() in _TIMES:
        return _TIMES[word.lower()] if word else 1
    return next((float(quantity.value) for quantity in quantities_in(f"{word} days")), None)
