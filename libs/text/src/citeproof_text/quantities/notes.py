"""The unit and scale that a table's caption or header gives its figures."""

import re
from decimal import Decimal
from functools import lru_cache

from citeproof_text.quantities.numerals import LETTER_SCALES, SCALES
from citeproof_text.quantities.units import CURRENCY_SIGN, UNIT, Unit, pattern_for_spellings, unit_named

_ALSO_WORDS = ("mill", "mille", "md", "bil", "dozen", "hundred")
_SCALE = re.compile(
    rf"(?<![^\W\d])(?<!\d )(?P<word>{pattern_for_spellings(word for word in SCALES if word not in _ALSO_WORDS)})"
    rf"|(?:{CURRENCY_SIGN}|\() ?['’]?(?P<letter>mm|[kmb]|bn|mn)\b(?<!\(m)(?<!\(b)(?<!\(mm)"
    r"|(?<![\d,.])['’]?(?P<zeros>000)['’]?s?\b",
    re.IGNORECASE,
)
_UNIT = re.compile(rf"(?<![^\W\d])(?:{UNIT})|{CURRENCY_SIGN}(?=[kmb]n?\b)", re.IGNORECASE)
_NOTE = re.compile(
    r"\([^()]{1,120}\)|(?:\bin|,) [^().,\n]{1,40}(?=[.:]?$)|\bin (?:thousands|millions|billions"
    r"|\S{0,4} ?\S?000)[^().\n]{0,30}",
    re.IGNORECASE | re.MULTILINE,
)
_EXCEPTIONS = re.compile(r"\bexcept\b.*", re.IGNORECASE)


@lru_cache(maxsize=4096)
def unit_notes(text: str) -> tuple[str, ...]:
    """Return the parts of a caption or label that may give a unit, such as "(in millions)", the last one first."""
    return tuple(_EXCEPTIONS.sub("", note) for note in reversed(_NOTE.findall(text)))


@lru_cache(maxsize=4096)
def unit_in(note: str) -> Unit | None:
    """Return the unit that a note names. Years and months are its period, and a lone letter a footnote or scale."""
    if letter := re.search(r"\((m|g|t)\)", note):
        return unit_named(letter[1])
    found = _UNIT.findall(_EXCEPTIONS.sub("", note).replace("’", " "))
    units = (unit_named(written) for written in found if len(written) > 1 or not written.isalpha())
    timed = re.search(r"(?:\(|\bin )(?:years|months|weeks|days|hours|minutes|seconds|ms)\b", note)
    return next((unit for unit in units if unit and (timed or unit.name not in ("month", "second"))), None)


@lru_cache(maxsize=4096)
def scale_in(note: str) -> Decimal | None:
    found = _SCALE.search(note)
    if found is None:
        return None
    written = found[found.lastgroup or 0].lower()
    return Decimal(1000) if found["zeros"] else SCALES.get(written) or LETTER_SCALES.get(written)
