"""Refit the classifiers that tell opinions from facts: `python -m benchmarks.calibration.opinions [DESK...]`.

They are fitted to `benchmarks/cases/opinions` alone. Any desks that are named are only measured.
"""

import asyncio
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.calibration.logistic import fit_logistic
from citeproof_gather.opinions import CLASSIFIERS, WEIGHTS_FILE, Classifier, are_opinions, has_figure, vectors_of
from citeproof_models.local.catalog import PINNED, Role
from citeproof_models.local.head import Regression
from citeproof_text.language import is_english

CASES = Path(__file__).parents[1] / "cases" / "opinions"

# Half of the 1% that is allowed, because real drafts vary more than the cases do.
_MAX_FACTS_SKIPPED = 0.005
# Added to the threshold, in logits. Most cases are in English, and facts in other languages score higher.
_MARGINS = {Role.JUDGE: 0.0, Role.MULTILINGUAL_EMBEDDER: 2.0}
# The spread of the prior on each weight, in logits for one standard deviation of its feature.
_WEIGHT_SPREAD = 0.2
_FOLDS = 10

Vectors = NDArray[np.float32]
Labels = NDArray[np.bool_]


def _regression(vectors: Vectors, is_opinion: Labels) -> Regression:
    return fit_logistic(vectors, is_opinion, _WEIGHT_SPREAD / vectors.std(axis=0))


def _cross_validated_scores(vectors: Vectors, is_opinion: Labels) -> NDArray[np.float64]:
    """Score each sentence with weights that were fitted without it, or its neighbours on the same subject."""
    folds = np.zeros(len(vectors), int)
    for side in (is_opinion, ~is_opinion):
        folds[side] = np.arange(side.sum()) * _FOLDS // side.sum()
    scores = np.zeros(len(vectors))
    for fold in range(_FOLDS):
        fitted = _regression(vectors[folds != fold], is_opinion[folds != fold])
        scores[folds == fold] = vectors[folds == fold] @ fitted.weights + fitted.bias
    return scores


def _cases(name: str, role: Role) -> list[str]:
    """Return the file's sentences that the model can read."""
    sentences = (CASES / name).read_text("utf-8").splitlines()
    return [sentence for sentence in sentences if role is Role.MULTILINGUAL_EMBEDDER or is_english(sentence)]


async def refit() -> dict[str, Classifier]:
    classifiers = {}
    for role, margin in _MARGINS.items():
        facts, opinions = _cases("facts.txt", role), _cases("opinions.txt", role)
        is_opinion = np.repeat([False, True], [len(facts), len(opinions)])
        vectors = await vectors_of([*facts, *opinions], role)
        scores = _cross_validated_scores(vectors, is_opinion)
        threshold = float(np.quantile(scores[~is_opinion], 1 - _MAX_FACTS_SKIPPED, method="higher")) + margin
        _show(f"{role}, cross-validated", is_opinion.tolist(), (scores > threshold).tolist())
        fitted = _regression(vectors, is_opinion)
        classifiers[PINNED[role].name] = Classifier(
            threshold=round(threshold - fitted.bias, 3), weights=tuple(fitted.weights.astype(float).round(4).tolist())
        )
    return classifiers


async def measure(desks: Sequence[Path]) -> None:
    rows = [json.loads(line) for desk in desks for line in (desk / "gold.jsonl").read_text("utf-8").splitlines()]
    without_figures = [row for row in rows if not has_figure(row["text"])]
    for name, part in (("desks", rows), ("desks, sentences with no figure", without_figures)):
        _show(name, [row["gold"] == "opinion" for row in part], await are_opinions([row["text"] for row in part]))


def _show(name: str, is_opinion: Sequence[bool], skipped: Sequence[bool]) -> None:
    pairs = list(zip(is_opinion, skipped, strict=True))
    print(
        f"{name}: skips {pairs.count((True, True))} of {is_opinion.count(True)} opinions"
        f" and {pairs.count((False, True))} of {is_opinion.count(False)} facts"
    )


async def main(desks: Sequence[Path]) -> None:
    WEIGHTS_FILE.write_bytes(CLASSIFIERS.dump_json(await refit()) + b"\n")
    if desks:
        await measure(desks)


if __name__ == "__main__":
    asyncio.run(main([Path(name) for name in sys.argv[1:]]))
