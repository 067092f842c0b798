"""Fits ridge logistic regressions, for the judges' heads and the classifiers of opinions."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from citeproof_models.local.head import Regression
from citeproof_models.local.onnx_model import Floats


def fit_logistic(
    features: Floats,
    outcomes: np.ndarray,
    spread: Floats | float,
    *,
    importance: np.ndarray | float = 1,
    tokens: Sequence[Floats] = (),
    token_spread: Floats | float = 1,
) -> Regression:
    """Fit a regression under normal priors on its weights, whose spreads are in the features' own units.

    `tokens` holds each example's token states, if the regression is to score those too.
    """
    tokens = tokens or np.empty((len(features), 1, 0))
    counts = np.array([len(each) for each in tokens])
    starts, states = np.cumsum(counts) - counts, np.concatenate(tokens, dtype=np.float32)
    mean, token_mean, width = features.mean(0), states.mean(0), features.shape[1]
    table, states = ((features - mean) * spread).astype("f"), ((states - token_mean) * token_spread).astype("f")

    def loss_and_slope(found: np.ndarray) -> tuple[float, np.ndarray]:
        weights = found[:-1].astype("f")
        by_token = states @ weights[width:]
        log_totals = np.logaddexp.reduceat(-by_token, starts)
        logits = table @ weights[:width] + np.log(counts) - log_totals + found[-1]
        errors = (importance * (expit(logits) - outcomes)).astype("f")
        token_errors = np.repeat(errors, counts) * np.exp(-by_token - np.repeat(log_totals, counts))
        loss = np.sum(importance * (np.logaddexp(0, logits) - outcomes * logits)) + found[:-1] @ found[:-1] / 2
        return loss, np.append(np.concatenate([errors @ table, token_errors @ states]) + found[:-1], errors.sum())

    start = np.zeros(width + states.shape[1] + 1)
    found = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    weights, token_weights = found[:width] * spread, found[width:-1] * token_spread
    bias = found[-1] - weights @ mean - token_weights @ token_mean
    return Regression(weights.astype("f"), token_weights.astype("f"), float(bias))
