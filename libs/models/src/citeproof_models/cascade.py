"""The local judges in turn: the base model settles clear cases, and the large one reads the rest."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.evidence import Label, Stance
from citeproof_models.local.catalog import Role, model_for
from citeproof_models.local.entailment import Pair, entail
from citeproof_models.local.head import Probabilities
from citeproof_text.language import is_english

__all__ = ["Pair", "Probabilities", "label_of", "score_pairs"]

# A label needs at least this probability. The heads estimate whether a passage states all of a hypothesis, or rules it
# out, which is more than people ask of a source that takes a side.
SUPPORTS = 0.35
CONTRADICTS = 0.35
# The first judge's reading is final from this probability of support, or if each side's is below UNLIKELY.
CLEAR = 0.9
UNLIKELY = 0.2
# The large judge's share of a reading that both judges made.
_LARGE_SHARE = 0.7
_LEAST = 1e-6


async def score_pairs(pairs: Sequence[Pair], *, base_only: bool = False) -> list[Probabilities]:
    """Return calibrated probabilities for each (premise, hypothesis), in any language.

    The base judge reads a pair first or, if it is not all English, the multilingual one. Unless `base_only` is set, the
    large judge then reads what is not clear. Both readings count, since together they err less often than either.
    """
    english = await asyncio.to_thread(lambda: {pair: all(map(is_english, pair)) for pair in pairs})
    scores = await _scored([pair for pair in english if english[pair]], Role.JUDGE)
    scores |= await _scored([pair for pair in english if not english[pair]], Role.MULTILINGUAL_JUDGE)
    if not base_only and model_for(Role.LARGE_JUDGE) != model_for(Role.JUDGE):
        second = await _scored([pair for pair, score in scores.items() if not is_clear(score)], Role.LARGE_JUDGE)
        scores |= {pair: pooled(scores[pair], score) for pair, score in second.items()}
    return [scores[pair] for pair in pairs]


def pooled(first: Probabilities, large: Probabilities) -> Probabilities:
    """Return the weighted geometric mean of two readings, so that a judge that is sure outweighs one that is not."""
    pairs = zip(first[:3], large[:3], strict=True)
    odds = [max(one, _LEAST) ** (1 - _LARGE_SHARE) * max(other, _LEAST) ** _LARGE_SHARE for one, other in pairs]
    support, neutral, contradiction = (each / sum(odds) for each in odds)
    return Probabilities(support, neutral, contradiction, f"{first.judge}+{large.judge}")


def is_clear(score: Probabilities) -> bool:
    """Return whether the first judge's reading is final. A contradiction never is."""
    return score.support >= CLEAR or max(score.support, score.contradiction) < UNLIKELY


def label_of(score: Probabilities) -> Label:
    """Return the label for these probabilities. Its score is the probability of its stance."""
    if score.support >= max(SUPPORTS, score.contradiction):
        stance, probability = Stance.SUPPORTS, score.support
    elif score.contradiction >= CONTRADICTS:
        stance, probability = Stance.CONTRADICTS, score.contradiction
    else:
        stance, probability = Stance.NEUTRAL, score.neutral
    return Label(stance=stance, judge=score.judge, score=round(probability, 3))


async def _scored(pairs: Sequence[Pair], role: Role) -> dict[Pair, Probabilities]:
    return dict(zip(pairs, await entail(pairs, role), strict=True))
