"""The local judges in turn: the base model settles clear cases, and the large one reads the rest."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.evidence import Label, Stance
from citeproof_models.local.catalog import Role, model_for
from citeproof_models.local.entailment import Pair, entail
from citeproof_models.local.head import Probabilities
from citeproof_text.language import is_english

__all__ = ["Pair", "Probabilities", "label_of", "score_pairs"]

# A label needs at least this probability.
SUPPORTS = 0.5
CONTRADICTS = 0.6
# The base model's word is final for support, and for neutral, from this probability on.
CLEAR_SUPPORT = 0.95
CLEAR_NEUTRAL = 0.85


async def score_pairs(pairs: Sequence[Pair], *, base_only: bool = False) -> list[Probabilities]:
    """Return calibrated probabilities for each (premise, hypothesis), in any language.

    A pair that is not all English goes to the multilingual judge. With `base_only`, the large judge reads nothing.
    """
    english = await asyncio.to_thread(lambda: {pair: all(map(is_english, pair)) for pair in pairs})
    scores = await _scored([pair for pair in english if english[pair]], Role.JUDGE)
    if not base_only and model_for(Role.LARGE_JUDGE) != model_for(Role.JUDGE):
        scores |= await _scored([pair for pair, score in scores.items() if not is_clear(score)], Role.LARGE_JUDGE)
    scores |= await _scored([pair for pair in english if not english[pair]], Role.MULTILINGUAL_JUDGE)
    return [scores[pair] for pair in pairs]


def is_clear(score: Probabilities) -> bool:
    """Return whether the base model's reading is final. A contradiction never is."""
    return score.support >= CLEAR_SUPPORT or score.neutral >= CLEAR_NEUTRAL


def label_of(score: Probabilities) -> Label:
    """Return the label for these probabilities. Its score is the probability of its stance."""
    if score.support >= SUPPORTS:
        stance, probability = Stance.SUPPORTS, score.support
    elif score.contradiction >= CONTRADICTS:
        stance, probability = Stance.CONTRADICTS, score.contradiction
    else:
        stance, probability = Stance.NEUTRAL, score.neutral
    return Label(stance=stance, judge=score.judge, score=round(probability, 3))


async def _scored(pairs: Sequence[Pair], role: Role) -> dict[Pair, Probabilities]:
    return dict(zip(pairs, await entail(pairs, role), strict=True))
