"""Refit the local judges' heads: `python -m benchmarks.calibration.fit DATA`.

It reads only sets whose licences allow any use: AttributionBench (Apache-2.0), WiCE (ODC-By), SciFact and TAT-QA
(CC BY 4.0), SQuAD 2.0 (CC BY-SA 4.0), and this project's own cases.
"""

import asyncio
import json
import sys
from collections.abc import Mapping, Sequence
from functools import partial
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
from benchmarks.calibration.logistic import fit_logistic
from benchmarks.calibration.scores import cached_outputs
from citeproof_contracts.evidence import Stance
from citeproof_models.local.catalog import JUDGES, PINNED, Role
from citeproof_models.local.head import Head, ModelOutput, Regression
from citeproof_text.language import is_english
from tests.judgement.traps import FOLDER

CASES = Path(__file__).parents[1] / "cases"

# The spread of the prior on each standardised weight. There are few labels and many states, so each state gets little.
_LABEL_PRIOR, _MEAN_STATE_PRIOR, _TOKEN_PRIOR = 0.5, 0.04, 0.07
# The multilingual judge learns from short passages, and not from these sets of long English ones.
_LONG_ENGLISH = ("wice", "scifact")
# The rules for figures refuse these whatever the judge says, so they should teach it less distrust of figures.
_REFUSED_SHARE = 0.3


async def examples_from(data: Path) -> dict[str, list[Example]]:
    """Return the examples of each set. The weights balance each set's labels, and the sets against each other."""
    fitting = CASES / "fitting"
    subtle = [fitting / "figures.txt", *fitting.glob("languages*.txt")]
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
        "scifact": claim_examples(data / "scifact", sided=1.5, neutral=0.7, unlabelled=0.1),
    }
    same_subject = {
        name: same_subject_examples(data / name / "corpus.jsonl", weight=0.4) for name in ("squad2", "tatqa")
    }
    return {
        **{name: [example async for example in examples] for name, examples in found.items()},
        **{name: list(examples) for name, examples in same_subject.items()},
    }


def fit_head(outputs: Sequence[ModelOutput], examples: Sequence[Example]) -> Head:
    supports = np.array([example.stance is Stance.SUPPORTS for example in examples])
    neutral = np.array([example.stance is Stance.NEUTRAL for example in examples])
    known = np.array([example.stance is not None for example in examples])
    refused = np.array([example.refused_by_rules for example in examples])
    weights = np.array([example.weight for example in examples])
    features, tokens = np.array([output.features for output in outputs]), [output.states for output in outputs]
    prior = np.full(features.shape[1], _LABEL_PRIOR)
    prior[-tokens[0].shape[1] :] = _MEAN_STATE_PRIOR
    fit = partial(
        fit_logistic,
        features,
        spread=prior / features.std(0),
        tokens=tokens,
        token_spread=_TOKEN_PRIOR / np.concatenate(tokens).std(0),
    )
    return Head(
        support=fit(supports, importance=np.where(refused & ~supports, _REFUSED_SHARE, 1) * weights),
        neutral=fit(neutral, importance=(known & ~supports) * weights),
    )


def examples_for(role: Role, by_set: Mapping[str, Sequence[Example]]) -> list[Example]:
    names = (name for name in by_set if role is not Role.MULTILINGUAL_JUDGE or name not in _LONG_ENGLISH)
    examples = (example for name in names for example in by_set[name])
    return [example for example in examples if role is not Role.JUDGE or all(map(is_english, example.pair))]


def _rounded(regression: Regression) -> dict[str, object]:
    shorten = np.vectorize(lambda weight: float(f"{weight:.4g}"))
    return {name: shorten(weights).tolist() for name, weights in vars(regression).items()}


async def refit(data: Path) -> None:
    by_set = await examples_from(data)
    for role in JUDGES:
        examples = examples_for(role, by_set)
        head = fit_head(await cached_outputs(role, [example.pair for example in examples]), examples)
        stored = {name: _rounded(regression) for name, regression in head._asdict().items()}
        PINNED[role].head_file.write_text(json.dumps(stored) + "\n")
        print(f"Fitted {PINNED[role].short_name} on {len(examples):,} pairs")


if __name__ == "__main__":
    asyncio.run(refit(Path(sys.argv[1])))
