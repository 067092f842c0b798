"""From signals to a label. `make fit-judge` refits the weights."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from citeproof_contracts.evidence import Label, Stance

Probe = tuple[str, str]
"""A premise and a hypothesis."""
Readings = Mapping[Probe, tuple[float, float, float]]
"""The entailment model's probabilities of entailment, neutrality and contradiction."""
Signals = dict[str, float]

_SUREST = 1e-4


@cache
def weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(files(__package__).joinpath("weights.json").read_bytes()))


def log_odds(probability: float) -> float:
    bounded = min(max(probability, _SUREST), 1 - _SUREST)
    return math.log(bounded / (1 - bounded))


def odds_that(outcome: str, signals: Signals) -> float:
    """The log odds of an outcome, by its logistic regression."""
    return math.fsum(weight * (1 if name == "bias" else signals[name]) for name, weight in weights()[outcome].items())


def label_by(margins: Mapping[Stance, float], judge: str) -> Label:
    """A margin is by how much, in log odds, a stance clears the nearest of its thresholds. A close call scores 0.5."""
    stance = max(margins, key=margins.__getitem__)
    score = (1 + math.tanh(abs(margins[stance]) / 2)) / 2
    return Label(stance=stance if margins[stance] > 0 else Stance.NEUTRAL, judge=judge, score=round(score, 3))
