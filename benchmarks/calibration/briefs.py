"""Refit the weights that rank a brief's quotes: `python -m benchmarks.calibration.briefs FOLDER`.

It prints them for `answers/scores.py`. Each answerable tuning question is a choice among its quotes.
"""

import asyncio
import sys
from pathlib import Path

import numpy as np

from benchmarks.calibration.examples import keyword_searcher, tuning_rows
from citeproof_cli.evaluation.measures import contains_answer
from citeproof_gather.answers import ANSWER_RETRIEVAL, QUOTES_PER_SECTION, candidates_in
from citeproof_judgement.answers.questions import core_question
from citeproof_judgement.answers.scores import WEIGHTS, signals_of

_PENALTY, _STEPS = 1.0, 40


async def load_choices(folder: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return each quote's signals and whether it has the answer, for each question that some quote answers."""
    search, choices = keyword_searcher(folder), []
    for row in (row for row in tuning_rows(folder / "questions.jsonl") if row["answerable"]):
        sections = search(row["question"], ANSWER_RETRIEVAL.sections)
        candidates = await candidates_in(sections, row["question"], ANSWER_RETRIEVAL.sections * QUOTES_PER_SECTION)
        right = [any(contains_answer([each.quote.quote], answer) for answer in row["answers"]) for each in candidates]
        if any(right):
            signals = signals_of(core_question(row["question"]), candidates)
            choices.append((np.array([[each[name] for name in WEIGHTS] for each in signals], float), np.array(right)))
    return choices


def fit_weights(choices: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, float]:
    """Fit a ridge conditional logit that maximises the chance that the first choice is one of the right ones."""
    weights = np.zeros(len(WEIGHTS))
    for _ in range(_STEPS):
        slope, curve = _PENALTY * weights, _PENALTY * np.eye(len(weights))
        for signals, right in choices:
            odds = np.exp(signals @ weights - (signals @ weights).max())
            chance = odds / odds.sum()
            centred = signals - chance @ signals
            slope -= (chance * right) @ centred / (chance @ right)
            curve += centred.T * chance @ centred
        weights -= np.linalg.solve(curve, slope)
    return {name: round(float(weight), 2) for name, weight in zip(WEIGHTS, weights, strict=True)}


if __name__ == "__main__":
    print(fit_weights(asyncio.run(load_choices(Path(sys.argv[1])))))
