"""Parse numbers written in digits, in the formats of many countries, and the scale words that follow them."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from citeproof_text.language import language_of

_FRACTION_CHARACTERS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
DIGITS = (
    rf"(?:\d{{1,3}} {{0,2}})?[{_FRACTION_CHARACTERS}]|(?<![\d/])(?:\d{{1,3}} {{1,2}})?[1-9]\d?/[1-9]\d?(?![\d/]|[.,]\d)"
    r"|\d{1,3}(?:[ \xa0\u202f\u2009'’]\d{3}){1,6}(?![\d%]|,\d{3})(?:[.,]\d{1,9})?"
    r"|\d{1,30}+(?:[.,٫٬·]\d{1,30}+){0,8}(?:[eE][+-]?\d{1,2}\b)?|(?<![\w.)])\.\d{1,30}+"
)

_POWERS = {
    2: "hundred hundreds 百",
    3: "thousand thousands tausend tsd mille тыс тысяч тысячи тысяча 千 ألف آلاف",
    4: "万 萬",
    5: "lakh lakhs 十万",
    6: "million millions mn mln mio mill millionen millones millón milhões milhão milioni milione miljoen млн миллион "
    "миллиона миллионов 百万 百萬 مليون ملايين",
    7: "crore crores 千万 千萬",
    8: "亿 億",
    9: "billion billions bn bln bil mrd md mds mld milliarde milliarden milliard milliards miliardi miliardo miljard "
    "bilhões bilhão млрд миллиард миллиарда миллиардов 十亿 مليار",
    10: "百亿",
    11: "千亿",
    12: "trillion trillions tn tln trn billionen billones billón трлн триллиона триллионов 万亿 兆 تريليون",
}
SCALES = {word: Decimal(10) ** power for power, words in _POWERS.items() for word in words.split()}
SCALES |= {"dozen": Decimal(12), "dozens": Decimal(12), "mil millones": Decimal(10) ** 9}
# These are scales only beside money or a counted noun; otherwise they may be metres, tonnes or part of a name.
LETTER_SCALES = {
    letters: Decimal(10) ** power for letters, power in {"k": 3, "m": 6, "mm": 6, "mil": 6, "b": 9, "t": 12}.items()
}

_POWER_OF_TEN = re.compile(r"(?P<times>\s?[×x·*]\s?10)?(?P<exponent>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}|\^[-−]?\d\d?)")
_GROUPING = str.maketrans({**dict.fromkeys(" \xa0\u202f\u2009'’٬"), "٫": ".", "·": "."})
_ENGLISH = re.compile(r"\b(?:the|of|and|to|is|was|were|for|with|by|from|that|has|had|at)\b", re.IGNORECASE)
_DECIMAL_COMMA_LANGUAGE = re.compile(
    r"\b(?:der|das|und|ist|von|im|auf|mit|für|bei|wurden?|hat|betrug|Mio|Mrd|Prozent|el|los|las|del|que|por|una|fue"
    r"|les|des|est|une|dans|il|della|di|het|een|não|em|millones|Millionen|Milliarden)\b|[а-я]{3}"
)
_DECIMAL_COMMA_CODES = frozenset(
    "af bg ca cs da de el es et eu fi fr gl hr hu id it lt lv nl no pl pt ro ru sk sl sv tr uk vi".split()
)
# 1.234 and 03/07/2024 read differently in those languages.
_DEPENDS_ON_LANGUAGE = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d%])|\b\d\d?/\d\d?/\d{4}\b")
_WORD = re.compile(r"[^\W\d_]{2,}")
# The language of fewer words, such as a table's row, is too often mistaken.
_MIN_WORDS_FOR_LANGUAGE = 3
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])\d{1,3}(?:\.\d{3})+,\d")


@dataclass(frozen=True, slots=True)
class Numeral:
    """A parsed number. `step` is the place value of the last digit written, which shows the intended precision."""

    value: Decimal
    step: Decimal
    end: int
    fraction: bool = False

    def times(self, scale: Decimal, end: int) -> "Numeral":
        step = self.value * scale / 10 if self.fraction else self.step * scale
        return Numeral(self.value * scale, step, end)


def has_decimal_commas(text: str) -> bool:
    """Return whether the text uses decimal commas, so that `1.234` is over a thousand and `1,234` is under two."""
    english = len(_ENGLISH.findall(text))
    if _DECIMAL_COMMA.search(text) or len(_DECIMAL_COMMA_LANGUAGE.findall(text)) > english:
        return True
    # Identifying the language is slow, so it is done only where the answer matters and no common word gave it.
    in_doubt = not english and _DEPENDS_ON_LANGUAGE.search(text)
    is_prose = in_doubt and len(_WORD.findall(text)) >= _MIN_WORDS_FOR_LANGUAGE
    return bool(is_prose) and language_of(text) in _DECIMAL_COMMA_CODES


def read_digits(written: str, end: int, *, decimal_commas: bool) -> Numeral | None:
    """Parse digits. Return None if they are not a number, such as a version or a list with no spaces."""
    if written[-1] in _FRACTION_CHARACTERS:
        whole, part = Decimal(written[:-1].strip() or 0), unicodedata.normalize("NFKC", written[-1]).split("⁄")
        return fraction_of(whole, Decimal(part[0]), Decimal(part[1]), end)
    if "/" in written:
        *wholes, numerator, denominator = map(Decimal, written.replace("/", " ").split())
        return fraction_of(sum(wholes, Decimal(0)), numerator, denominator, end) if numerator < denominator else None
    bare = written.translate(_GROUPING)
    plain = _with_decimal_point(bare, decimal_commas=decimal_commas and "٫" not in written)
    if plain is None:
        return None
    value = Decimal(plain)
    return Numeral(value, Decimal(1).scaleb(int(value.as_tuple().exponent)), end)


def with_power_of_ten(text: str, numeral: Numeral) -> Numeral:
    """Read on through "×10²⁴", or the exponent of "10⁶". After any other number, a superscript is a footnote's mark."""
    power = _POWER_OF_TEN.match(text, numeral.end)
    if power is None or not (power["times"] or numeral.value == 10):
        return numeral
    scale = Decimal(10) ** int(unicodedata.normalize("NFKC", power["exponent"]).replace("−", "-").lstrip("^"))
    mantissa = numeral if power["times"] else Numeral(Decimal(1), Decimal(1), numeral.end)
    return mantissa.times(scale, power.end())


def fraction_of(whole: Decimal, numerator: Decimal, denominator: Decimal, end: int) -> Numeral:
    return Numeral(
        whole + numerator / denominator, Decimal("0.01"), end, fraction=not whole and numerator < denominator
    )


def _with_decimal_point(digits: str, *, decimal_commas: bool) -> str | None:
    marks = [mark for mark in digits if mark in ".,"]
    if not marks:
        return digits
    *groups, last = re.split("[.,]", digits)
    could_group = len(last) == 3 and last.isdecimal() and 0 < len(groups[0]) <= 3 and int(groups[0]) > 0
    if len(set(marks)) == 1 and could_group and (len(marks) > 1 or (marks[0] == ",") != decimal_commas):
        return "".join([*groups, last]) if all(len(group) in (2, 3) for group in groups[1:]) else None
    if marks[-1] in marks[:-1]:
        return None
    return f"{''.join(groups)}.{last}"
