"""Parse numbers written in English words."""

import re
from decimal import Decimal

from citeproof_text.quantities.numerals import SCALES, Numeral, fraction_of

_ONES_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen
"""
_ONES = _ONES_WORDS.split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
CARDINALS = (
    {"nought": 0, "naught": 0}
    | {word: value for value, word in enumerate(_ONES)}
    | {w: 10 * n for n, w in enumerate(_TENS, 2)}
)
_FIRST_ORDINALS_WORDS = """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth
"""
_FIRST_ORDINALS = _FIRST_ORDINALS_WORDS.split()
ORDINALS = {w: n for n, w in enumerate(_FIRST_ORDINALS, 1)} | {f"{w[:-1]}ieth": 10 * n for n, w in enumerate(_TENS, 2)}
_PARTS = {word: value for word, value in ORDINALS.items() if value > 2} | {"half": 2, "quarter": 4, "hundredth": 100}
_LARGE = {
    word: SCALES[word] for word in ["hundred", "dozen", "thousand", "lakh", "million", "crore", "billion", "trillion"]
}

_CARDINAL = "|".join(sorted(CARDINALS, key=len, reverse=True))
_PART = "|".join(_PARTS)
NUMBER_WORD_START = (
    rf"\b(?:{_CARDINAL}|half|an?(?=[ -](?:{_PART}|decade|century|{'|'.join(_LARGE)})\b)|quarter(?= million))"
    r"(?:\b|(?=fold\b))"
)

_WORD = re.compile(r"(?:\s{0,3}-\s{0,3}|\s{0,3})([a-z]+?)(?:\b|(?=fold\b))", re.IGNORECASE)
_FRACTION = re.compile(rf"(?:(an?|{_CARDINAL})(?: ?- ?| ))?({_PART})(s?)\b", re.IGNORECASE)
# "A third" and "half" are often an ordinal or part of a year, so they count as fractions only before these words.
_SHARE_FOLLOWS = re.compile(
    r"\s*(?:[.,;:)]|$)| (?:of|an?|the|its|their|his|her|all|as|more|less|fewer|higher|lower|in|to|from|and|or|over"
    r"|since"
    r"|between|last|this|were|are|was|is|had|have|said|say|million|billion|mile|inch)\b",
    re.IGNORECASE,
)
_PART_OF_A_YEAR = re.compile(
    r"(?:first|second|1st|2nd|latter|last|other|the|each|this|that|\b(?:for|in|past|next|straight|consecutive))[ -]$",
    re.IGNORECASE,
)
_OF_A_WHOLE = re.compile(r" (?:of )?(?:the|its|their|all)\b(?! (?:year|day|time)\b)| of (?!an? |\d{4})")
_AND_A_PART = re.compile(r"[ -]and[ -]", re.IGNORECASE)
_OF_A = re.compile(r"(?: of)?(?: an?\b)?", re.IGNORECASE)
_POINT = re.compile(rf" point((?: (?:{'|'.join(_ONES[:10])})\b)+)", re.IGNORECASE)
_OUT_OF = re.compile(
    rf"(?:(?<=\bone) [a-z]+)?[ -](?:in|out of)(?: every)?[ -](\d{{1,3}}(?:,\d00)?\b(?![.,]\d|%)|(?={_CARDINAL}))",
    re.IGNORECASE,
)


def read_words(text: str, start: int) -> Numeral | None:
    """Parse the number in words that begins at `start`, or return None."""
    if fraction := _read_fraction(text, start):
        return fraction
    whole = _read_integer(text, start)
    if whole and (point := _POINT.match(text, whole.end)):
        digits = "".join(str(CARDINALS[word]) for word in point[1].lower().split())
        return Numeral(whole.value + Decimal(f"0.{digits}"), Decimal(1).scaleb(-len(digits)), point.end())
    return whole


def with_fraction(text: str, whole: Numeral) -> Numeral:
    """Extend a number with a following "and a half" or "in five", if there is one."""
    if whole.fraction:
        return whole
    joined = _AND_A_PART.match(text, whole.end)
    if joined and (part := _FRACTION.match(text, joined.end())) and part[1]:
        share = Decimal(CARDINALS.get(part[1].lower(), 1)) / _PARTS[part[2].lower()]
        if whole.step > 1 and text[part.end() : part.end() + 12].strip(" .,").startswith(tuple(_LARGE)):
            return whole
        return Numeral(whole.value + share * whole.step, whole.step / 10, part.end())
    if out_of := _OUT_OF.match(text, whole.end):
        total = Numeral(Decimal(out_of[1].replace(",", "")), whole.step, out_of.end()) if out_of[1] else None
        total = total or _read_integer(text, out_of.end())
        if (
            total
            and 0 < whole.value < total.value
            and (total.value <= 10 or total.value in (20, 50, 100, 1000) or whole.value == 1)
        ):
            return fraction_of(Decimal(0), whole.value, total.value, total.end)
    return whole


def _read_fraction(text: str, start: int) -> Numeral | None:
    found = _FRACTION.match(text, start)
    lead = text[max(0, start - 12) : start]
    if not found or (
        _PART_OF_A_YEAR.search(lead) and not (lead.endswith("for ") and _OF_A_WHOLE.match(text, found.end()))
    ):
        return None
    numerator, denominator = CARDINALS.get((found[1] or "").lower(), 1), _PARTS[found[2].lower()]
    hyphenated = "-" in found[0]
    if (
        numerator >= denominator
        or (numerator > 1 and not found[3])
        or not (hyphenated or _SHARE_FOLLOWS.match(text, found.end()))
    ):
        return None
    rest = _OF_A.match(text, found.end())
    end = rest.end() if rest and rest[0].endswith(("a", "an")) else found.end()
    return fraction_of(Decimal(0), Decimal(numerator), Decimal(denominator), end)


def _read_integer(text: str, start: int) -> Numeral | None:
    total = group = Decimal(0)
    step, end, position = Decimal(1), start, start
    next_below = 100  # the next word must be smaller, or "five six" would be eleven
    while found := _WORD.match(text, position):
        word, position = found[1].lower(), found.end()
        value = CARDINALS.get(word, 1 if word in ("a", "an") and end == start else None)
        if value is not None and value < next_below:
            group, step, next_below = group + value, Decimal(1), 10 if value >= 20 else 0
        elif word in _LARGE and group and (_LARGE[word] > 100 or group < 100):
            step, next_below = _LARGE[word], 100
            total, group = (total, group * step) if step <= 100 else (total + group * step, Decimal(0))
        elif word == "and" and next_below == 100 and end > start and not _starts_another_number(text, position, step):
            continue
        else:
            break
        end = position
    return Numeral(total + group, step, end) if end > start else None


def _starts_another_number(text: str, position: int, scale: Decimal) -> bool:
    """Return whether "and" starts a new number: "between two million and three million", "two million and one half"."""
    part = _FRACTION.match(text, position + 1)
    return bool(part and part[1]) or any(
        _LARGE.get(word.strip(".,;"), 0) >= scale for word in text[position : position + 40].lower().split()[:3]
    )
