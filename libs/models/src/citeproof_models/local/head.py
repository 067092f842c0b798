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


class ModelOutput(NamedTuple):
    """A model's log probabilities by its own three labels, and the state of each token of the hypothesis.

    The states show whether each word found its counterpart in the premise, which the labels alone do not.
    """

    log_probabilities: Floats
    states: Floats

    @property
    def features(self) -> Floats:
        """The log odds of each label and its probability, then the mean state."""
        others = [np.logaddexp.reduce(np.delete(self.log_probabilities, index)) for index in range(3)]
        labels = (self.log_probabilities - others, np.exp(self.log_probabilities))
        return np.concatenate([*labels, self.states.mean(axis=0)], dtype=np.float32)


@dataclass(frozen=True)
class Regression:
    """A logistic regression on an output's features, plus a soft minimum of a score for each token.

    A mean hides one unsupported phrase in a long sentence. The minimum lets that phrase decide.
    """

    weights: Floats
    token_weights: Floats
    bias: float

    def probability(self, output: ModelOutput) -> float:
        # Not `@`: BLAS would leave threads spinning on the cores that inference needs.
        by_token = np.einsum("ij,j->i", output.states, self.token_weights)
        weakest = np.log(len(by_token)) - np.logaddexp.reduce(-by_token)
        return float(1 + np.tanh((np.sum(self.weights * output.features) + weakest + self.bias) / 2)) / 2


class Head(NamedTuple):
    """Whether the premise supports the hypothesis and, if not, whether it is neutral rather than contradicts it."""

    support: Regression
    neutral: Regression

    def probabilities(self, output: ModelOutput, judge: str) -> Probabilities:
        support, neutral = self.support.probability(output), self.neutral.probability(output)
        return Probabilities(support, (1 - support) * neutral, (1 - support) * (1 - neutral), judge)


@cache
def head_of(model: Model) -> Head:
    return Head(
        **{
            name: Regression(np.array(own["weights"], "f"), np.array(own["token_weights"], "f"), own["bias"])
            for name, own in json.loads(model.head_file.read_bytes()).items()
        }
    )
