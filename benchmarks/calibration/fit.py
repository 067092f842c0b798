"""Refit the local judge's weights: `python -m benchmarks.calibration.fit DATA`.

It reads only sets whose licences allow any use: AttributionBench (Apache-2.0), WiCE (ODC-By), SciFact (CC BY 4.0),
and this project's own trap cases.
"""

import asyncio
import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.calibration.examples import Example, grounding_examples, passage_examples, tuning_rows
from citeproof_contracts.evidence import Stance
from citeproof_judgement import judge
from tests.judgement.traps import FOLDER, traps_in

Weighted = tuple[Example, bool, float]

_PENALTY = 5.0
_NEWTON_STEPS = 25
_ROWS_A_CLASS = 200


def fit_weights(rows: Sequence[Weighted], names: Sequence[str]) -> dict[str, float]:
    """Ridge logistic regression on standardised signals, given back in the signals' own units."""
    signals = np.array([[example.signals[name] for name in names] for example, _, _ in rows])
    outcomes, counts = np.array([row[1:] for row in rows], float).T
    mean, spread = signals.mean(0), signals.std(0)
    table = np.column_stack([np.ones(len(rows)), (signals - mean) / spread])
    penalty, weights = np.diag([0, *[_PENALTY] * len(names)]), np.zeros(len(names) + 1)
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-table @ weights))
        slope = table.T @ (counts * (chance - outcomes)) + penalty @ weights
        weights -= np.linalg.solve(table.T * (counts * chance * (1 - chance)) @ table + penalty, slope)
    scaled = weights[1:] / spread
    values = (weights[0] - scaled @ mean, *scaled)
    return {name: round(float(value), 3) for name, value in zip(("bias", *names), values, strict=True)}


async def _balanced(rows: Sequence[dict[str, Any]], importance: float) -> list[Weighted]:
    """Weight a set's examples so that true and false sentences count equally, as in balanced accuracy."""
    sizes = Counter(row["supported"] for row in rows)
    examples = [(example, example.stance is Stance.SUPPORTS) async for example in grounding_examples(rows)]
    return [(example, true, importance * _ROWS_A_CLASS / sizes[true]) for example, true in examples]


async def refit(data: Path) -> dict[str, dict[str, float]]:
    traps = [trap for file in sorted(FOLDER.glob("*.txt")) for trap in traps_in(file)]
    sentences = [
        *await _balanced(tuning_rows(data / "attributionbench/grounding.jsonl"), 1.5),
        *await _balanced(tuning_rows(data / "wice/grounding.jsonl"), 1),
        *await _balanced([trap._asdict() | {"supported": trap.supported} for trap in traps], 1),
    ]
    passages = [example async for example in passage_examples(data / "scifact")]
    sided = [example for example in passages if example.stance is not Stance.NEUTRAL]
    return {
        "grounded": fit_weights(sentences, list(sentences[0][0].signals)),
        "takes_a_side": fit_weights(
            [(example, example.stance is not Stance.NEUTRAL, 1) for example in passages],
            ("decided", "relevance", "behind_best", "covered", "terms_of_art", "phrasing"),
        ),
        "favours": fit_weights(
            [(example, example.stance is Stance.SUPPORTS, 1) for example in sided],
            ("leaning", "leaning_of_quotes", "opposed"),
        ),
    }


if __name__ == "__main__":
    found = json.dumps(asyncio.run(refit(Path(sys.argv[1]))), indent=2)
    Path(judge.__file__).with_name("weights.json").write_text(f"{found}\n")
    print(found)
