"""Reading a classifier's own labels as support, neutral and contradiction."""

from collections.abc import Mapping

import numpy as np

from citeproof_models.local.onnx_model import Floats

_SUPPORT_NAMES = ("entailment", "supported", "supports", "consistent")
# A checker with two labels often leaves them unnamed, and its second one then means "supported".
_SECOND_OF_TWO = ("label_1", "1")


def log_probabilities(logits: Floats, labels: Mapping[str, int]) -> Floats:
    """Return the log probabilities of support, neutral and contradiction. A two-label checker never contradicts."""
    names = _SUPPORT_NAMES + (_SECOND_OF_TWO if len(labels) == 2 else ())
    support = next((labels[name] for name in names if name in labels), None)
    if support is None or logits.shape != (len(labels),):
        raise ValueError(f"is not a classifier with a label named {' or '.join(_SUPPORT_NAMES)}")
    against = [labels["contradiction"]] if "contradiction" in labels else []
    rest = np.delete(logits, [support, *against])
    totals = np.array([logits[support], np.logaddexp.reduce(rest), np.logaddexp.reduce(logits[against])], np.float32)
    return np.asarray(totals - np.logaddexp.reduce(totals), np.float32)
