"""A judge's fitted head, which turns its outputs into calibrated probabilities. `make fit-judge` refits the heads."""

import json
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from citeproof_models.local.catalog import Model
from citeproof_models.local.onnx_model import Floats


class Probabilities(NamedTuple):
    """How likely it is that a premise supports a hypothesis, does neither, or contradicts it. They sum to one."""

    support: float
    neutral: float
    contradiction: float
    judge: str = ""


def features_of(log_probabilities: Floats, hypothesis_states: Floats) -> Floats:
    """Return what a head reads: the log odds of the model's three labels, then the hypothesis's mean token state.

    Those states show whether each word found its counterpart in the premise, which the labels alone do not.
    """
    others = [np.logaddexp.reduce(np.delete(log_probabilities, index)) for index in range(3)]
    return np.concatenate([log_probabilities - others, hypothesis_states.mean(axis=0)], dtype=np.float32)


@dataclass(frozen=True)
class Head:
    """Two logistic regressions: support or not and, if not, contradiction or neutral. Each ends with its bias."""

    support: Floats
    contradiction: Floats

    def probabilities(self, features: Floats, judge: str) -> Probabilities:
        support, against = (
            float(1 + np.tanh((np.sum(weights[:-1] * features) + weights[-1]) / 2)) / 2
            for weights in (self.support, self.contradiction)
        )
        return Probabilities(support, (1 - support) * (1 - against), (1 - support) * against, judge)


@cache
def head_of(model: Model) -> Head:
    weights = json.loads(model.head_file.read_bytes())
    return Head(np.array(weights["support"], np.float32), np.array(weights["contradiction"], np.float32))
