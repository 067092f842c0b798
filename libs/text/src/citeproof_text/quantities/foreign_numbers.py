"""Numbers that are written in words in German, Spanish, French, Russian, Chinese and Japanese.

Many such words also mean something else ("neuf" is "new", and 一 is part of many words). So these are only numbers that
a text *may* give: they can bear out a figure, and are never figures themselves.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from citeproof_text.quantities.numerals import SCALES
from citeproof_text.quantities.parser import Quantity
from citeproof_text.quantities.units import PERCENT

# Cardinals and ordinals, with their endings.
_WORDS = {
    1: r"eins?|eine[mnrs]?|erste[mnrs]?|un[aeo]?|primer[ao]?|premi[eè]re?|од(?:ин|н[аоу]\w*)|перв\w+",
    2: r"zwei(?:te[mnrs]?|mal)?|beiden?|dos|segund[ao]|deux(?:ième)?|seconde?|дв(?:а|е|ое|ух|умя?|ажды)|втор[аоуы]\w+",
    3: r"drei(?:mal)?|dritte[mnrs]?|tres|tercer[ao]?|trois(?:ième)?|тр(?:и|ое|[её]х|[её]мя?|ижды)|трет[иь]\w+",
    4: r"vier(?:te[mnrs]?|mal)?|cuatro|cuart[ao]|quatr(?:e|ième)|четыр(?:е|[её]х|[её]м|ьмя)|четв[её]рт[аоуы]\w+",
    5: r"fünf(?:te[mnrs]?|mal)?|cinco|quint[ao]|cinq(?:uième)?|пят(?:ью?|и|[аоуы]\w+)",
    6: r"sechs(?:te[mnrs]?|mal)?|seis|sext[ao]|six(?:ième)?|шест(?:ью?|и|[аоуы]\w+)",
    7: r"sieben(?:mal)?|siebte[mnrs]?|siete|séptim[ao]|sept(?:ième)?|сем(?:ью?|и)|седьм\w+",
    8: r"acht(?:e[mnrs]?|mal)?|ocho|octav[ao]|huit(?:ième)?|восемь|восьм\w+",
    9: r"neun(?:te[mnrs]?|mal)?|nueve|noven[ao]|neuf|neuvième|девят(?:ью?|и|[аоуы]\w+)",
    10: r"zehn(?:te[mnrs]?|mal)?|diez|décim[ao]|dix(?:ième)?|десят(?:ью?|и|[аоуы]\w+)",
    11: r"elf(?:te[mnrs]?)?|once|onz(?:e|ième)|одиннадцат\w+",
    12: r"zwölf(?:te[mnrs]?)?|doce|douz(?:e|ième)|двенадцат\w+",
    13: r"dreizehn|trece|treize|тринадцат\w+",
    14: r"vierzehn|catorce|quatorze|четырнадцат\w+",
    15: r"fünfzehn|quince|quinze|пятнадцат\w+",
    16: r"sechzehn|dieciséis|seize|шестнадцат\w+",
    17: r"siebzehn|diecisiete|dix-sept|семнадцат\w+",
    18: r"achtzehn|dieciocho|dix-huit|восемнадцат\w+",
    19: r"neunzehn|diecinueve|dix-neuf|девятнадцат\w+",
    20: r"zwanzig|veinte|vingt|двадцат\w+",
    30: r"dreißig|treinta|trente|тридцат\w+",
    40: r"vierzig|cuarenta|quarante|сорока?",
    50: r"fünfzig|cincuenta|cinquante|пятьдесят|пятидесяти",
    60: r"sechzig|sesenta|soixante|шестьдесят|шестидесяти",
    70: r"siebzig|setenta|soixante-dix|семьдесят|семидесяти",
    80: r"achtzig|ochenta|quatre-vingts|восемьдесят|восьмидесяти",
    90: r"neunzig|noventa|quatre-vingt-dix|девяност[оа]",
    100: r"(?:ein)?hundert|cien|cent|ст[оа]",
}
_SHARES = {
    20: r"ein fünftel|un quinto|una quinta parte|un cinquième|пят\w+ част\w+|五分之一",
    25: r"ein viertel|un cuarto|una cuarta parte|un quart\b|четверт[ьи]|四分之一",
    33: r"ein drittel|un tercio|una tercera parte|un tiers|\bтреть\b|三分之一",
    50: r"hälfte|mitad|moitié|половин\w*|一半|半数|半分",
    67: r"zwei drittel|dos tercios|dos terceras partes|deux tiers|две трети|三分之二",
    75: r"drei viertel|tres cuartos|tres cuartas partes|trois quarts|три четверти|四分之三",
}
_WORD = re.compile(
    rf"(?<![\w-])(?:{'|'.join(f'(?P<n{value}>{words})' for value, words in _WORDS.items())})(?![\w-])"
    r"(?= (?P<scale>\w+)|)",
    re.IGNORECASE,
)
_OUT_OF = re.compile(r"(?: \w+)? (?:de cada|sur|von|из) ")
_SHARE = re.compile("|".join(f"(?P<n{value}>{words})" for value, words in _SHARES.items()), re.IGNORECASE)

_HAN_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0, "两": 2, "兩": 2}
_HAN_PLACES = {"十": 10, "百": 100, "千": 1000}
_HAN_NUMBER = re.compile(
    rf"(?P<percent>百分之)?(?P<numeral>(?<![\d.])\d(?=[成割])|(?<!\d)[{''.join(_HAN_DIGITS)}十百千]{{1,8}})"
    r"(?:(?P<tenths>[成割])|(?P<scale>[万萬亿億]))?"
)


def spelled_numbers_in(text: str) -> Iterator[Quantity]:
    """Yield each number that the text may give in words. Shares, such as 四成 or "la moitié", are percentages."""
    words = list(_WORD.finditer(text))
    for word in words:
        count = Quantity(_value_of(word), Decimal(1), start=word.start(), end=word.end())
        yield count.scaled(SCALES.get((word["scale"] or "").lower(), Decimal(1)))
    for part, whole in pairwise(words):
        if _OUT_OF.fullmatch(text, part.end(), whole.start()):
            value = 100 * _value_of(part) / _value_of(whole)
            yield Quantity(value, Decimal(1), PERCENT, start=part.start(), end=whole.end())
    for share in _SHARE.finditer(text):
        yield Quantity(_value_of(share), Decimal(1), PERCENT, start=share.start(), end=share.end())
    for number in _HAN_NUMBER.finditer(text):
        value = Decimal(_han_value(number["numeral"]) * (10 if number["tenths"] else 1))
        unit = PERCENT if number["percent"] or number["tenths"] else None
        quantity = Quantity(value, Decimal(1), unit, start=number.start(), end=number.end())
        yield quantity.scaled(SCALES.get(number["scale"], Decimal(1)))


def _value_of(match: re.Match[str]) -> Decimal:
    """Return the number that the matching group is named for."""
    return next(Decimal(name[1:]) for name, written in match.groupdict().items() if written)


def _han_value(numeral: str) -> int:
    total = digits = 0
    for character in numeral:
        if place := _HAN_PLACES.get(character):
            total, digits = total + (digits or 1) * place, 0
        else:
            digits = digits * 10 + (int(character) if character.isdecimal() else _HAN_DIGITS[character])
    return total + digits
