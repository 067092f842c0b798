"""Refit the local judges' heads: `python -m benchmarks.calibration.fit DATA`.

It reads only sets whose licences allow any use: AttributionBench (Apache-2.0), WiCE (ODC-By), SciFact and TAT-QA
(CC BY 4.0), SQuAD 2.0 (CC BY-SA 4.0), and this project's own cases.
"""

import asyncio
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks import sets
from benchmarks.calibration.examples import (
    Example,
    claim_examples,
    grounding_examples,
    same_subject_examples,
    trap_rows,
    tuning_rows,
)
from benchmarks.calibration.scores import cached_features
from citeproof_contracts.evidence import Stance
from citeproof_models.local.catalog import JUDGES, PINNED, Role
from citeproof_models.local.head import Head
from citeproof_models.local.onnx_model import Floats
from citeproof_text.language import is_english
from tests.judgement.traps import FOLDER

CASES = Path(__file__).parents[1] / "cases"

_NEWTON_STEPS = 8
# The spread of the prior on each standardised weight. There are few labels and many states, so each state gets little.
_LABEL_PRIOR, _STATE_PRIOR = 0.5, 0.05
# The rules for figures refuse these whatever the judge says, so they should teach it less distrust of figures.
_REFUSED_SHARE = 0.3


async def examples_from(data: Path) -> dict[str, list[Example]]:
    """Return the examples of each set. The weights balance each set's labels, and the sets against each other."""
    fitting = CASES / "fitting"
    subtle = [fitting / "figures.txt", fitting / "languages.txt"]
    others = {*FOLDER.glob("*.txt"), *fitting.glob("*.txt")} - {*subtle, fitting / "general.txt"}
    found = {
        "attributionbench": grounding_examples(tuning_rows(data / "attributionbench/grounding.jsonl"), true=1, false=1),
        "wice": grounding_examples(
            tuning_rows(data / "wice/grounding.jsonl"), true=2, false=1.6, otherwise=Stance.NEUTRAL
        ),
        "traps": grounding_examples(sets.rows(CASES / "tuning/guard.jsonl"), true=0.6, false=1.2),
        "subtle": grounding_examples(trap_rows(subtle), true=1.6, false=2.2),
        "general": grounding_examples(trap_rows([fitting / "general.txt"]), true=2.5, false=1.5),
        "others": grounding_examples(trap_rows(others), true=0.6, false=1.2),
        "scifact": claim_examples(data / "scifact", sided=3, neutral=1, unlabelled=0.2),
    }
    same_subject = {
        name: same_subject_examples(data / name / "corpus.jsonl", weight=0.4) for name in ("squad2", "tatqa")
    }
    return {
        **{name: [example async for example in examples] for name, examples in found.items()},
        **{name: list(examples) for name, examples in same_subject.items()},
    }


def fit_head(features: Floats, examples: Sequence[Example]) -> Head:
    supports = np.array([example.stance is Stance.SUPPORTS for example in examples])
    contradicts = np.array([example.stance is Stance.CONTRADICTS for example in examples])
    known = np.array([example.stance is not None for example in examples])
    refused = np.array([example.refused_by_rules for example in examples])
    weights = np.array([example.weight for example in examples])
    return Head(
        support=_fit_logistic(features, supports, np.where(refused & ~supports, _REFUSED_SHARE, 1) * weights),
        contradiction=_fit_logistic(features, contradicts, (known & ~supports) * weights),
    )


def _fit_logistic(features: Floats, outcomes: np.ndarray, weights: np.ndarray) -> Floats:
    """Fit a ridge logistic regression. Return its weights in the features' own units, and then its bias."""
    mean, prior = features.mean(0), np.full(features.shape[1], _STATE_PRIOR)
    prior[:3] = _LABEL_PRIOR
    scale = prior / (features.std(0) + 1e-6)
    table = np.column_stack([(features - mean) * scale, np.ones(len(features))])
    penalty, found = np.diag([*np.ones(len(scale)), 0]), np.zeros(len(scale) + 1)
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-table @ found))
        slope = table.T @ (weights * (chance - outcomes)) + penalty @ found
        weighted = table * np.sqrt(weights * chance * (1 - chance))[:, None]
        found -= np.linalg.solve(weighted.T @ weighted + penalty, slope)
    return np.array([*found[:-1] * scale, found[-1] - found[:-1] * scale @ mean], np.float32)


async def refit(data: Path) -> None:
    everything = [example for examples in (await examples_from(data)).values() for example in examples]
    for role in JUDGES:
        examples = [each for each in everything if role is not Role.JUDGE or all(map(is_english, each.pair))]
        head = fit_head(await cached_features(role, [example.pair for example in examples]), examples)
        rounded = {name: [float(f"{weight:.4g}") for weight in weights] for name, weights in vars(head).items()}
        PINNED[role].head_file.write_text(json.dumps(rounded) + "\n")
        print(f"Fitted {PINNED[role].short_name} on {len(examples):,} pairs")


if __name__ == "__main__":
    asyncio.run(refit(Path(sys.argv[1])))
