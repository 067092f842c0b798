"""Whether a correction puts the right figure into a wrong sentence."""

import re
from decimal import Decimal
from typing import NamedTuple

from citeproof_cli.evaluation.short_answers import FIGURE, SCALES


class _Figure(NamedTuple):
    value: Decimal
    precision: Decimal  # The value of its last digit.


def is_figure(right_value: str) -> bool:
    return FIGURE.fullmatch(right_value.strip()) is not None


def has_right_figure(correction: str, original: str, right_value: str) -> bool:
    """Return whether the correction brings in the right figure, rounded or not.

    A label may copy a table's cell without its scale or sign, so "5,844" is met by "$5.84 billion".
    """
    if not (gold := FIGURE.fullmatch(right_value.strip())):
        return False
    scales = [SCALES[gold["scale"]]] if gold["scale"] else [1, *SCALES.values()]
    return any(
        abs(new.value - right.value) <= max(new.precision, right.precision) / 2
        for new in _figures_in(correction) - _figures_in(original)
        for right in (_figure(gold, scale) for scale in scales)
    )


def _figures_in(text: str) -> set[_Figure]:
    return {_figure(match, SCALES.get(match["scale"], 1)) for match in FIGURE.finditer(text)}


def _figure(match: re.Match[str], scale: int) -> _Figure:
    digits = match["digits"].replace(",", "")
    return _Figure(Decimal(digits) * scale, Decimal(scale) / 10 ** len(digits.partition(".")[2]))
