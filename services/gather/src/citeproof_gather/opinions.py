"""Tells a draft's opinions from its factual sentences, so that only the latter get a verdict.

Opinions are judgements, recommendations, pleasantries and instructions to the reader. A logistic classifier reads the
base judge's mean token state for an English sentence, and the multilingual embedding of any other. A skipped fact would
look as if it had passed, so any sentence in doubt counts as a fact.
"""

import asyncio
import re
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
from citeproof_models.local.token_states import mean_token_states
from citeproof_runtime.telemetry import log
from citeproof_text.language import is_english
from citeproof_text.quantities import periods_in, quantities_in

WEIGHTS_FILE = Path(__file__).with_name("opinion_weights.json")

# A longer sentence seldom holds no fact at all, and is unlike those that the classifiers were fitted to.
_MAX_CHARACTERS = 200
# A name such as "Q3", "COVID-19" or "5G", or a number that only refers to things: "the one to watch", "of the two".
_NOT_A_COUNT = re.compile(
    r"\b(?:[A-Z][A-Za-z]*-\d{1,2}|[A-Z]\d{1,2}|\d[A-Z])\b(?![.,]\d)|\b(?i:the two|(?:the|no) one|one (?:of|to))\b(?!-)"
)


class Classifier(Value):
    """A linear function of a sentence's vector. A sentence that scores above the threshold is an opinion."""

    threshold: float
    weights: tuple[float, ...]

    def scores(self, vectors: NDArray[np.float32]) -> NDArray[np.float64]:
        return np.asarray(np.einsum("ij,j->i", vectors, self.weights), np.float64)


CLASSIFIERS = TypeAdapter(dict[str, Classifier])
"""The format of the weights file: a classifier for each pinned model that gives vectors, by the model's name."""


async def are_opinions(sentences: Sequence[str]) -> list[bool]:
    """Return whether each sentence is an opinion. A long one, or one with a figure in it, never is."""
    opinions: set[str] = set()
    for role, candidates in (await asyncio.to_thread(_candidates_by_model, sentences)).items():
        opinions |= await _opinions_among(candidates, role)
    return [sentence in opinions for sentence in sentences]


def has_figure(sentence: str) -> bool:
    """Return whether the sentence has a year or a number, in digits or in words, other than as a name or pronoun."""
    if any(period.year for period in periods_in(sentence)):
        return True
    exempt = {index for match in _NOT_A_COUNT.finditer(sentence) for index in range(*match.span())}
    return any(char.isdigit() and index not in exempt for index, char in enumerate(sentence)) or any(
        each.unit or each.end - 1 not in exempt for each in quantities_in(sentence)
    )


async def vectors_of(sentences: Sequence[str], role: Role) -> NDArray[np.float32]:
    """Return what the classifier for the role's model reads, with a row for each sentence."""
    return await (mean_token_states(await load(role), sentences) if role is Role.JUDGE else embed(sentences, role))


def _candidates_by_model(sentences: Sequence[str]) -> dict[Role, list[str]]:
    candidates = defaultdict(list)
    for sentence in dict.fromkeys(sentences):
        if 0 < len(sentence.strip()) <= _MAX_CHARACTERS and not has_figure(sentence):
            candidates[Role.JUDGE if is_english(sentence) else Role.MULTILINGUAL_EMBEDDER].append(sentence)
    return candidates


async def _opinions_among(sentences: Sequence[str], role: Role) -> set[str]:
    """Return the opinions. There are none if the model is missing, or is not one that a classifier was fitted to."""
    try:
        pinned = (await load(role)).pinned
    except ModelUnavailableError as error:
        log.warning("opinions are checked like facts", cause=error.message)
        return set()
    if not (classifier := pinned and _classifiers().get(pinned.name)):
        return set()
    scores = classifier.scores(await vectors_of(sentences, role))
    return {sentence for sentence, score in zip(sentences, scores, strict=True) if score > classifier.threshold}


@cache
def _classifiers() -> dict[str, Classifier]:
    return CLASSIFIERS.validate_json(WEIGHTS_FILE.read_bytes())
