"""The change that a ratio of risks stands for: a hazard ratio of 0.73 is a risk that is 27% lower."""

import re
from dataclasses import replace
from decimal import Decimal

from citeproof_judgement.facts.sentence import Figure, Role, Sentence
from citeproof_text.quantities.units import PERCENT

_RISK_RATIO = re.compile(
    r"(?:(?i:\b(?:hazard|odds|risk|rate) ratios?|relative risks?)|\ba?(?:HR|OR|RR)\b)"
    r"(?:[^\d;]{0,50}\bwas|[^\d;]{0,8}) ?$"
)
_RISK = {"risk": 1.0, "odd": 0.01, "hazard": 0.01}


def as_change(sentence: Sentence, figure: Figure) -> Figure | None:
    """Return a ratio of risks as a change in percent, or None if the figure is no such ratio."""
    ratio = figure.quantity
    if ratio.unit or ratio.step >= 1 or not _RISK_RATIO.search(sentence.text, max(0, ratio.start - 90), ratio.start):
        return None
    change = replace(ratio, value=(ratio.value - 1) * 100, step=ratio.step * Decimal(100), unit=PERCENT)
    label = {term: weight for term, weight in figure.label.items() if term not in ("hr", "or", "rr", "nongaap")}
    return replace(
        figure, quantity=change, label=label | _RISK, role=Role.CHANGE, direction=1 if change.value > 0 else -1
    )
