"""The local judges in turn: the base model settles clear cases, and the large one reads the rest."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.evidence import Label, Stance
from citeproof_models.local.catalog import Role, model_for
from citeproof_models.local.entailment import Pair, entail
from citeproof_models.local.head import Probabilities
from citeproof_text.language import is_english

__all__ = ["Pair", "Probabilities", "label_of", "score_pairs"]

# A label needs at least this probability. The heads estimate whether a passage states all of a hypothesis, which is
# more than people ask of a supporting source; and calling a true sentence wrong does the most harm.
SUPPORTS = 0.35
CONTRADICTS = 0.5
# From this probability of support, or of neutral, the first judge's reading is final.
CLEAR = 0.85


async def score_pairs(pairs: Sequence[Pair], *, base_only: bool = False) -> list[Probabilities]:
    """Return calibrated probabilities for each (premise, hypothesis), in any language.

    The base judge reads a pair first or, if it is not all English, the multilingual one. Unless `base_only` is set, the
    large judge then reads what is not clear. Their mean counts, since it errs less often than either.
    """
    english = await asyncio.to_thread(lambda: {pair: all(map(is_english, pair)) for pair in pairs})
    scores = await _scored([pair for pair in english if english[pair]], Role.JUDGE)
    scores |= await _scored([pair for pair in english if not english[pair]], Role.MULTILINGUAL_JUDGE)
    if not base_only and model_for(Role.LARGE_JUDGE) != model_for(Role.JUDGE):
        second = await _scored([pair for pair, score in scores.items() if not is_clear(score)], Role.LARGE_JUDGE)
        scores |= {pair: mean_of(scores[pair], score) for pair, score in second.items()}
    return [scores[pair] for pair in pairs]


def mean_of(first: Probabilities, second: Probabilities) -> Probabilities:
    support, neutral, contradiction = ((one + other) / 2 for one, other in zip(first[:3], second[:3], strict=True))
    return Probabilities(support, neutral, contradiction, f"{first.judge}+{second.judge}")


def is_clear(score: Probabilities) -> bool:
    """Return whether the first judge's reading is final. A contradiction never is."""
    return max(score.support, score.neutral) >= CLEAR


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
