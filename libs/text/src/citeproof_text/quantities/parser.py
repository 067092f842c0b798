"""Find the quantities in a text."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from citeproof_text.quantities.bounds import Bound, bound_around
from citeproof_text.quantities.number_words import NUMBER_WORD_START, ORDINALS, read_words, with_fraction
from citeproof_text.quantities.numerals import (
    DIGITS,
    LETTER_SCALES,
    SCALES,
    Numeral,
    has_decimal_commas,
    read_digits,
    with_power_of_ten,
)
from citeproof_text.quantities.periods import periods_in
from citeproof_text.quantities.units import AGE, CURRENCY_SIGN, PERCENT, UNIT, Unit, pattern_for_spellings, unit_named

_NUMBER = re.compile(rf"(?P<digits>{DIGITS})|{NUMBER_WORD_START}", re.IGNORECASE)
_SIGN_BEFORE = re.compile(rf"(?<![a-z])(?P<sign>{CURRENCY_SIGN})\s{{0,2}}[(−-]?$", re.IGNORECASE)
_MINUS_BEFORE = re.compile(r"(?:(?:^|[^\w%)°-])(?<!\d )(?<!% )[-−–]|\bminus |\bnegative )$", re.IGNORECASE)
_SCALE = re.compile(rf"[\s-]?({pattern_for_spellings(SCALES)})(?:(?<=mrd|mio|tsd|млн|лрд|тыс)\.(?= ))?", re.IGNORECASE)
_LETTER_SCALE = re.compile(r"( ?)(mm|mil|[kmbt])(?![\w/²³-])", re.IGNORECASE)
_UNIT = re.compile(
    rf"(?:\s{{0,2}}|-|\)\s?| (?:de |of |d['’]|di )(?=euro|dólar|dollar))({UNIT})(?!\d|\s?[$€£]?(?<=[$€£])\s?\d)",
    re.IGNORECASE,
)
_PLURAL = re.compile(r" (?:[a-z]+ )?(?:people|children|staff|men|women|(?!(?:acros|a|i|wa|ha|it|thi|plu)s\b)[a-z]+s)\b")
# In Spanish and Portuguese, "mil" is a thousand.
_IBERIAN = re.compile(
    r"\b(?:de|del|el|la|los|las|en|em|que|y|por|con|com|una?|uma?|tiene|tem)\b|[ñáéíóúãç]|mil (?:euros|personas)"
)
_SHORT_NAME = re.compile(r"\d[MKB]\b")
_LEADS_TO_COUNT = re.compile(r"\b(?:to|from|by|reach\w*|hit|was|were|is|are|about|around|nearly|over) $")
_MYRIAD_REST = re.compile(r"\d{1,4}(?![\d.,])")
_NOT_A_NOUN = re.compile(r" (?:long|high|tall|wide|deep|thick|above|below|from|away|in|of|and|to|at)\b")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b", re.IGNORECASE)
_SPELLED_ORDINAL = re.compile(rf"[- ](?:{'|'.join(list(ORDINALS)[:9])})\b", re.IGNORECASE)
# Digits that are part of a name, a footnote mark, a link or a time of day.
_NOT_FIGURES = re.compile(
    r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]|\bhttps?://\S+|\b\d\d?:\d\d(?::\d\d)?|\b24/7\b"
    r"|\b(?:[A-Z][A-Za-z]{0,12}[A-Z]|[A-Z]|[Cc]ovid)[-‐‑]\d{1,4}\b|\b[A-Z]\.\d{2,3}\b|\b\d\d?\([A-Z]+\)"
    r"|\*\d+(?=/\*)|(?<=[\w/])\*\d+"
)
_LONE_ONE = re.compile(r"one\b(?![ -](?:hundred|thousand|million|billion|trillion|dozen|point))", re.IGNORECASE)
_UNIT_BEFORE = re.compile(r"\b(?:age[ds]?(?: of)?|(week|day|month)) $", re.IGNORECASE)
_ENDS = re.compile(r"[.,;)]|$| (?:in|by|over|and|last|this)\b")
_HEDGE = re.compile(r"\b(?:about|around|approximately|roughly)\b", re.IGNORECASE)
_AGO = re.compile(r" (?:old|ago|of)\b")
_RANGE_JOINT = re.compile(r"\s?[-–—]\s?|-?\s(?:to|through|bis)[\s-]|-to-")
_PAIR_JOINT = re.compile(r"[,-]?\s(?:and|or|und|vs\.?|versus|v)\s")
_OPENS_PAIR = re.compile(r"\b(between|zwischen|from|by)\s$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number with its unit, bound and position in the text.

    `value` and `step` (the place value of the last digit) are in `unit`s, with `scale` already applied.
    `hedged` distinguishes "up to about 400" from "up to 400".
    """

    value: Decimal
    step: Decimal
    unit: Unit | None = None
    bound: Bound = Bound.EXACT
    start: int = 0
    end: int = 0
    scale: Decimal = Decimal(1)
    in_range: bool = False
    fraction: bool = False
    ordinal: bool = False
    spelled: bool = False
    hedged: bool = False

    def scaled(self, scale: Decimal) -> "Quantity":
        return replace(self, value=self.value * scale, step=self.step * scale, scale=scale)


@lru_cache(maxsize=4096)
def quantities_in(text: str) -> tuple[Quantity, ...]:
    """Return every figure in the text except dates. A range gives two quantities: a lower and an upper bound."""
    found: list[Quantity] = []
    skipped = bytearray(len(text))
    dates = ((period.start, period.end) for period in periods_in(text))
    for start, end in (*dates, *(match.span() for match in _NOT_FIGURES.finditer(text))):
        skipped[start:end] = b"\1" * (end - start)
    commas = has_decimal_commas(text)
    position = 0
    while match := _NUMBER.search(text, position):
        quantity = None if skipped[match.start()] else _parse_quantity(text, match, decimal_commas=commas)
        position = max(match.end(), quantity.end if quantity else 0)
        if quantity and found:
            quantity = _inherit_scale(text, found[-1], quantity)
        if quantity and found and _is_smaller_unit_part(text, found[-1], quantity):
            found[-1] = _add_part(found[-1], quantity)
        elif quantity:
            found.append(quantity)
    for index, (one, other) in enumerate(pairwise(found[:])):
        found[index : index + 2] = _resolve_pair(text, found[index] if index else one, other)
    return tuple(found)


def _inherit_scale(text: str, last: Quantity, quantity: Quantity) -> Quantity:
    """Reuse the previous figure's scale: in "1.9m users, while the other has 0.6m", the second is not in metres."""
    both_in_m = text[last.end - 1] == text[quantity.end - 1] == "m" and text[quantity.end - 2].isdecimal()
    elided = both_in_m and last.scale > 1 and not last.unit and quantity.unit
    return replace(quantity.scaled(last.scale), unit=None) if elided and _ENDS.match(text, quantity.end) else quantity


def _is_smaller_unit_part(text: str, whole: Quantity, part: Quantity) -> bool:
    """Return whether `part` continues `whole`, as in "5 feet 2 inches" or "thirteen dollars and ten cents"."""
    if not (whole.unit and part.unit and whole.unit.fits(part.unit) and text[whole.end : part.start] in (" ", " and ")):
        return False
    paired = _OPENS_PAIR.search(text[max(0, whole.start - 10) : whole.start])
    return not paired and whole.step == 1 and 0 < part.value * part.unit.factor < whole.unit.factor > part.unit.factor


def _add_part(whole: Quantity, part: Quantity) -> Quantity:
    ratio = part.unit.factor / whole.unit.factor if whole.unit and part.unit else 1
    return replace(whole, value=whole.value + part.value * ratio, step=part.step * ratio, end=part.end)


def _parse_quantity(text: str, match: re.Match[str], *, decimal_commas: bool) -> Quantity | None:
    start, digits = match.start(), match["digits"]
    sign = _SIGN_BEFORE.search(text[max(0, start - 8) : start]) if digits else None
    if sign and sign[0].isalpha() and sign[0].islower() and len(digits) > 4 and digits.isdecimal():
        return None  # An identifier, such as a gene variant's "rs2965667".
    if not sign and ((start and _joins_a_word(text[start - 1])) or _is_short_name(text, start)):
        return None
    bare = read_digits(digits, match.end(), decimal_commas=decimal_commas) if digits else read_words(text, start)
    if bare is None:
        return None
    bare = with_power_of_ten(text, bare) if digits else bare
    ordinal = (_ORDINAL if digits else _SPELLED_ORDINAL).match(text, bare.end)
    if ordinal and (digits or bare.value >= 20):
        place = bare.value + ORDINALS.get(ordinal[0][1:].lower(), 0)
        return Quantity(place, Decimal(1), start=start, end=ordinal.end(), ordinal=True)
    quantity = _with_scale_and_unit(text, start, bare, sign)
    if _joins_a_word(text[quantity.end : quantity.end + 1]) and text[quantity.end - 1].isdecimal():
        return None
    is_article = not digits and not quantity.unit and quantity.value == 1 and not _LONE_ONE.match(text, start)
    return None if is_article else _with_bound(text, replace(quantity, spelled=not digits))


def _is_short_name(text: str, start: int) -> bool:
    """Tell the names "3M" and "4K" from the figures in "3M users" and "grew to 3M"."""
    if not (name := _SHORT_NAME.match(text, start)) or _LEADS_TO_COUNT.search(text[max(0, start - 12) : start]):
        return False
    counted = _UNIT.match(text, name.end()) or _PLURAL.match(text, name.end())
    return not counted or " " in counted[0].strip()


def _joins_a_word(character: str) -> bool:
    """Return whether the character makes adjacent digits part of a word.

    Arabic and Chinese letters do not, because those scripts put no space beside a figure.
    """
    return character == "_" or (character.isalpha() and character < "\u0600" and character not in "ªº")


def _with_scale_and_unit(text: str, start: int, bare: Numeral, sign: re.Match[str] | None) -> Quantity:
    """Build a quantity from a numeral and its scale, unit and minus sign. `sign` is a currency sign before it."""
    start -= len(sign[0]) if sign else 0
    unscaled = bare if sign else with_fraction(text, bare)
    numeral = _with_scale(text, unscaled, is_money=bool(sign))
    # 2万1800 has digits after its scale word, so it is written out in full.
    is_scaled = unscaled.value and not any(map(str.isdecimal, text[unscaled.end : numeral.end]))
    scale = numeral.value / unscaled.value if is_scaled else Decimal(1)
    numeral = with_fraction(text, numeral) if scale > 1 and not sign else numeral
    unit, end = _unit_after(text, numeral.end, unit_named(sign["sign"]) if sign else None)
    if not unit and (counted := _UNIT_BEFORE.search(text[max(0, start - 10) : start])):
        unit = unit_named(counted[1]) if counted[1] else AGE
    minus = _MINUS_BEFORE.search(text[max(0, start - 10) : start]) or (sign and sign[0][-1] in "−-")
    value = -numeral.value if minus else numeral.value
    if numeral.fraction and unit is None:
        return Quantity(value * 100, Decimal(1), PERCENT, start=start, end=end, fraction=True)
    quantity = Quantity(value, numeral.step, unit, start=start, end=end, scale=scale)
    late = _SCALE.match(text, end) if unit and unit.is_money and scale == 1 else None
    return replace(quantity.scaled(_scale_named(late[1])), end=late.end()) if late else quantity


def _with_bound(text: str, quantity: Quantity) -> Quantity:
    bound, opening = bound_around(text, quantity.start, quantity.end)
    timed = quantity.unit and quantity.unit.name in ("second", "month") and quantity.unit != AGE
    # "Over three years" is more often a duration than a lower bound.
    lasts = timed and text[opening : opening + 4].lower() == "over" and not _AGO.match(text, quantity.end)
    hedged = _HEDGE.search(text, opening, quantity.start) is not None
    return replace(quantity, bound=Bound.ABOUT if lasts else bound, start=opening, hedged=hedged)


def _scale_named(written: str) -> Decimal:
    return SCALES.get(" ".join(written.lower().split()), Decimal(1))


def _with_scale(text: str, numeral: Numeral, *, is_money: bool) -> Numeral:
    for _ in range(2):
        word = _SCALE.match(text, numeral.end)
        if word is None or (word[1] == "千" and text[word.end() : word.end() + 1] in ("米", "克")):
            break
        numeral = numeral.times(_scale_named(word[1]), word.end())
    if text[numeral.end - 1] in "万萬亿億" and (rest := _MYRIAD_REST.match(text, numeral.end)):
        # Chinese and Japanese write 128,450 as 12万8450.
        part = _with_scale(text, Numeral(Decimal(rest[0]), Decimal(1), rest.end()), is_money=False)
        return Numeral(numeral.value + part.value, part.step, part.end)
    letter = _LETTER_SCALE.match(text, numeral.end)
    if letter and letter[2] == "mil" and letter[1] and _IBERIAN.search(text):
        return numeral.times(SCALES["thousand"], letter.end())
    if letter and (is_money or _scales_a_count(text, letter)):
        return numeral.times(LETTER_SCALES[letter[2].lower()], letter.end())
    return numeral


def _scales_a_count(text: str, letter: re.Match[str]) -> bool:
    """Return whether the letter is a scale: "m" is a million in "5m users" and "5m euros", but metres in "5m long"."""
    if letter[2] in ("mm", "t", "T") or (letter[1] and letter[2].lower() != "m"):
        return False
    counted = _UNIT.match(text, letter.end()) or _PLURAL.match(text, letter.end())
    return (letter[2] in ("k", "K", "M", "B", "mil") and not letter[1]) or bool(
        counted and not _NOT_A_NOUN.match(text, letter.end())
    )


def _unit_after(text: str, end: int, currency: Unit | None) -> tuple[Unit | None, int]:
    written = _UNIT.match(text, end)
    unit = unit_named(written[1]) if written else None
    if written is None or unit is None or (currency and not (unit.is_money and unit.fits(currency))):
        return currency, end
    if written[1] in ("G", "X", "H", "T") or (
        written[1].lower() == "second" and text[end] != "-" and text[end - 2 : end] not in (" 1", "ne")
    ):
        return currency, end
    return (currency if currency and len(currency.kinds) < len(unit.kinds) else unit), written.end()


def _resolve_pair(text: str, one: Quantity, other: Quantity) -> tuple[Quantity, Quantity]:
    """Share scale and unit between two joined figures, and mark them as a range if they form one.

    In "5 to 10 million euros" the first figure takes the scale and unit of the second.
    """
    joint = text[one.end : other.start]
    opening = _OPENS_PAIR.search(text[max(0, one.start - 10) : one.start])
    opener = opening[1].lower() if opening else ""
    between = opener in ("between", "zwischen") and bool(_PAIR_JOINT.fullmatch(joint))
    joined = between or _RANGE_JOINT.fullmatch(joint)
    if not (joined or _PAIR_JOINT.fullmatch(joint)) or one.ordinal or other.ordinal or one.fraction:
        return one, other
    if one.unit and other.unit and not one.unit.fits(other.unit):
        return one, other
    if joined and one.scale == 1 and other.scale > 1 and (not one.unit or one.unit.is_money):
        alike = other.value / 20 <= one.value * other.scale <= other.value * (20 if opener == "from" else 1)
        one = one.scaled(other.scale) if alike else one
    if one.unit is None and (joined or one.scale == other.scale):
        one = replace(one, unit=other.unit)
    elif (
        joined
        and other.unit is None
        and one.unit
        and (one.unit.is_money or text[one.end - 1].isdecimal() or _ENDS.match(text, other.end))
    ):
        other = replace(other, unit=one.unit)
    is_change = "to" in joint and (opener == "from" or _is_change(text, one, opener))
    if joined and not is_change and one.unit == other.unit and one.value < other.value:
        return replace(one, bound=Bound.AT_LEAST, in_range=True), replace(other, bound=Bound.AT_MOST, in_range=True)
    return one, other


def _is_change(text: str, one: Quantity, opener: str) -> bool:
    """Tell a change and its result ("rose $2m to $9m") from a range ("rose 2 to 9 percent")."""
    moved = re.search(r"\b(?:rose|grew|fell|up|down|\w+ed)\s$", text[max(0, one.start - 12) : one.start])
    return bool(opener == "by" or moved) and not text[one.end - 1].isdecimal()
