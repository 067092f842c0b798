"""Tells a draft's opinions from its factual sentences, so that only the latter get a verdict.

Opinions are judgements, recommendations, pleasantries and instructions to the reader. A logistic classifier reads each
sentence's embedding. A skipped fact would look as if it had passed, so any sentence in doubt counts as a fact.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from citeproof_contracts.values import Value
from citeproof_models.local.catalog import Role
from citeproof_models.local.inference import embed, load
from citeproof_models.local.store import ModelUnavailableError
from citeproof_runtime.telemetry import log
from citeproof_text.language import is_english
from citeproof_text.quantities import quantities_in

WEIGHTS_FILE = Path(__file__).with_name("opinion_weights.json")


class Classifier(Value):
    """A linear function of an embedding. A sentence that scores above the threshold is an opinion."""

    threshold: float
    weights: tuple[float, ...]

    def scores(self, vectors: NDArray[np.float32]) -> NDArray[np.float64]:
        return np.asarray(np.einsum("ij,j->i", vectors, self.weights), np.float64)


CLASSIFIERS = TypeAdapter(dict[str, Classifier])
"""The format of the weights file: a classifier for each embedder, by the name of its pinned model."""


async def are_opinions(sentences: Sequence[str]) -> list[bool]:
    """Return whether each sentence is an opinion. One with a figure in it never is."""
    opinions: set[str] = set()
    for embedder, candidates in (await asyncio.to_thread(_candidates_by_embedder, sentences)).items():
        opinions |= await _opinions_among(candidates, embedder)
    return [sentence in opinions for sentence in sentences]


def has_figure(sentence: str) -> bool:
    """Return whether the sentence has a digit, as in a date, or a number in words."""
    return any(map(str.isdigit, sentence)) or bool(quantities_in(sentence))


def _candidates_by_embedder(sentences: Sequence[str]) -> dict[Role, list[str]]:
    candidates = defaultdict(list)
    for sentence in dict.fromkeys(sentences):
        if sentence.strip() and not has_figure(sentence):
            candidates[Role.EMBEDDER if is_english(sentence) else Role.MULTILINGUAL_EMBEDDER].append(sentence)
    return candidates


async def _opinions_among(sentences: Sequence[str], embedder: Role) -> set[str]:
    """Return the opinions. There are none if the embedder is missing, or is not one that a classifier was fitted to."""
    try:
        pinned = (await load(embedder)).pinned
    except ModelUnavailableError as error:
        log.warning("opinions are checked like facts", cause=error.message)
        return set()
    if not (classifier := pinned and _classifiers().get(pinned.name)):
        return set()
    scores = classifier.scores(await embed(sentences, embedder))
    return {sentence for sentence, score in zip(sentences, scores, strict=True) if score > classifier.threshold}


@cache
def _classifiers() -> dict[str, Classifier]:
    return CLASSIFIERS.validate_json(WEIGHTS_FILE.read_bytes())
