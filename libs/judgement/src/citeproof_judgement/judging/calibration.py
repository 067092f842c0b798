"""From signals to a probability. `benchmarks/fit_judge.py` refits the weights."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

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


def chance(outcome: str, signals: Signals) -> float:
    """Over one half means yes: the bias holds the threshold."""
    total = math.fsum(weight * (signals | {"bias": 1})[name] for name, weight in weights()[outcome].items())
    return (1 + math.tanh(total / 2)) / 2
