"""Figures that a sentence gives in another form: a hazard ratio of 0.73 is 27% lower, and 1869–1909 is 40 years."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from citeproof_judgement.facts.sentence import Figure, Role, Sentence
from citeproof_text.quantities import Quantity
from citeproof_text.quantities.units import PERCENT, unit_named

_RISK_RATIO = re.compile(
    r"(?:(?i:\b(?:hazard|odds|risk|rate) ratios?|relative risks?)|\ba?(?:HR|OR|RR)\b)"
    r"(?:[^\d;]{0,50}\bwas|[^\d;]{0,8}) ?$"
)
_YEARS = re.compile(
    r"(?:\bfrom (?=\d{4} (?:to|until))|\bbetween (?=\d{4} and)|\b(?=\d{4}[-–]))(\d{4})(?: [a-z]+ |[-–])(\d{4})\b"
)
_RISK = {"risk": 1.0, "odd": 0.01, "hazard": 0.01}


def other_forms(sentence: Sentence, figure: Figure) -> Iterator[Figure]:
    """If the figure is a ratio of risks, yield it as a change in percent and as a multiple."""
    ratio = figure.quantity
    if ratio.unit or ratio.step >= 1 or not _RISK_RATIO.search(sentence.text, max(0, ratio.start - 90), ratio.start):
        return
    change = replace(ratio, value=(ratio.value - 1) * 100, step=ratio.step * Decimal(100), unit=PERCENT)
    label = {term: weight for term, weight in figure.label.items() if term not in ("hr", "or", "rr", "nongaap")}
    yield replace(figure, quantity=replace(ratio, unit=unit_named("times")), label=label | _RISK, implied=True)
    yield replace(
        figure,
        quantity=change,
        label=label | _RISK,
        implied=True,
        role=Role.CHANGE,
        direction=1 if change.value > 0 else -1,
    )


def spans_of_years(sentence: Sentence) -> Iterator[Figure]:
    """Yield the length of each span such as "from 1294 to 1307", with the words of its sentence."""
    for span in _YEARS.finditer(sentence.text):
        if (years := int(span[2]) - int(span[1])) > 0:
            length = Quantity(Decimal(years), Decimal(1), unit_named("years"), start=span.start(), end=span.end())
            whole = (0, len(sentence.text))
            yield Figure(length, sentence.terms(), implied=True, clause=whole, subject=(0, span.start()))
