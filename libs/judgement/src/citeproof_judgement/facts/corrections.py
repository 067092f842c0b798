"""The smallest change that makes a wrong figure or direction agree with the sources."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from citeproof_contracts.claims import Replacement
from citeproof_judgement.facts.assertions import Kind
from citeproof_judgement.facts.directions import DIRECTION, direction_of, opposite_word
from citeproof_judgement.facts.formulas import format_number, format_quantity
from citeproof_judgement.facts.outcomes import Comparison
from citeproof_judgement.facts.sentence import Role
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.values import has_other_unit
from citeproof_text.quantities import Bound, Quantity, same_number

_NUMBER = re.compile(
    r"(?P<number>\d(?:[\d,]*\d)?(?:\.\d+)?)(?P<scale>(?P<space> ?)(?:thousand|million|billion|trillion|mn|bn"
    r"|[kmb])\b)?",
    re.I,
)
_ARTICLE = re.compile(r"\b[Aa]n? $")
_LONG_SCALES = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}
_SHORT_SCALES = {3: "k", 6: "m", 9: "bn", 12: "tn"}


def replacement_for(statement: Statement, comparison: Comparison) -> Replacement | None:
    """Return the words to change, in the writer's own scale and rounding. None if no small change would do."""
    figure, candidate = comparison.assertion.figure, comparison.candidate
    if candidate is None or comparison.assertion.kind in (Kind.RANK, Kind.STEADY):
        return None
    said, right = figure.quantity, candidate.quantity
    written = statement.text[said.start : said.end]
    if comparison.assertion.kind is not Kind.FIGURE:
        return _opposite(statement.text, said.start, said.end)
    if said.value * right.value < 0:
        words = [word for word in statement.sentence.find(DIRECTION, *figure.clause) if direction_of(word)]
        is_only_direction = figure.role is Role.CHANGE and same_number(said, right) and words
        nearest = min(words, key=lambda word: abs(word.start() - said.start), default=None)
        return _opposite(statement.text, *nearest.span()) if is_only_direction and nearest else None
    number = _NUMBER.search(written)
    if (
        not number
        or said.fraction
        or any(map(str.isdecimal, written[number.end() :]))
        or (said.unit and right.unit and said.unit.factor != right.unit.factor)
        or has_other_unit(said, right)
    ):
        hedge = "about " * (said.bound is not Bound.EXACT)
        rounded = replace(right, step=max(right.step, Decimal(1))) if said.fraction else right
        return Replacement(written=written, replacement=hedge + format_quantity(rounded).lstrip("−"), start=said.start)
    respelled = written[: number.start()] + _respelled(number, said, right) + written[number.end() :]
    return Replacement(written=written, replacement=respelled, start=said.start) if respelled != written else None


def with_replacements(text: str, replacements: Iterable[Replacement]) -> str:
    for each in sorted(set(replacements), key=lambda each: -each.start):
        text = text[: each.start] + each.replacement + text[each.start + len(each.written) :]
    return text


def _opposite(text: str, start: int, end: int) -> Replacement | None:
    """Turn a word of direction round, and with it an "a" or "an" before it."""
    if not (opposite := opposite_word(text[start:end])):
        return None
    if article := _ARTICLE.search(text, 0, start):
        start, opposite = article.start(), f"{article[0][0]}{'n' * (opposite[0] in 'aeiou')} {opposite}"
    return Replacement(written=text[start:end], replacement=opposite, start=start)


def _respelled(number: re.Match[str], said: Quantity, right: Quantity) -> str:
    """Keep the writer's scale and decimal places, unless the right value is a thousandfold away."""
    value, step, scale = abs(right.value) / said.scale, said.step / said.scale, number["scale"] or ""
    power = said.scale.adjusted()
    shift = round((value.log10() - abs(said.value / said.scale).log10()) / 3) * 3 if value and said.value else 0
    if shift and scale and power + shift in _LONG_SCALES:
        names = _LONG_SCALES if len(scale.strip()) > 2 else _SHORT_SCALES
        value, scale = value.scaleb(-shift), number["space"] + names[power + shift]
    # A figure is never rounded so far that it would say something else, as 0.4 would in becoming 0.
    while (
        value and abs(value.quantize(step.normalize() if step < 1 else Decimal(1), ROUND_HALF_UP) - value) * 10 > value
    ):
        step = min(step, Decimal(1)) / 10
    digits = format_number(value, step)
    return (
        digits.replace(",", "")
        if len(number["number"].partition(".")[0]) > 3 and "," not in number["number"]
        else digits
    ) + scale
