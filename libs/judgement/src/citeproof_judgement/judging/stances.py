"""Whether a passage of one source supports a claim, contradicts it, or does neither."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from citeproof_contracts.evidence import Finding, Label, Quote, Stance
from citeproof_judgement.agreement import beside_the_point, conflicts, disagreement, disagreements, features
from citeproof_judgement.answering.language import is_english
from citeproof_judgement.answering.terms import terms_of
from citeproof_judgement.judging.calibration import Probe, Readings, Signals, chance, log_odds
from citeproof_judgement.judging.premises import covering, phrasing_in, premise_of, share_in
from citeproof_judgement.judging.respelling import respelled
from citeproof_judgement.reasons import Reason

# The reranker's logits. Irrelevant text often reads as a contradiction, so it never reaches the judge.
_RELEVANT = -3.0
_BEHIND_BEST = 6.0
_SHARED_WORDS = 0.75
_QUOTES_A_PASSAGE = 3
_PASSAGE_REACH = 2_500
_OPPOSED = frozenset({Reason.POLARITY_DIFFERS, Reason.DIRECTION_DIFFERS})


@dataclass(frozen=True)
class Passage:
    """Findings that stand near each other in one source, best first."""

    statement: str
    quotes: tuple[Finding, ...]
    behind_best: float

    @cached_property
    def premise(self) -> str:
        return premise_of(self.quotes)

    @cached_property
    def _hypothesis(self) -> str:
        return respelled(self.statement, self.quotes)

    @cached_property
    def _alone(self) -> dict[Finding, Probe]:
        return {
            quote: (premise_of([quote]), self._hypothesis)
            for quote in self.quotes
            if quote.relevance >= self.quotes[0].relevance - 4
        }

    @property
    def in_english(self) -> bool:
        return is_english(self.statement) and is_english(self.premise)

    def probes(self, readings: Readings) -> list[Probe]:
        """The passage, and each of its best quotes alone, to learn which of them takes the side."""
        return [(self.premise, self._hypothesis), *self._alone.values()]

    def signals(self, readings: Readings) -> Signals:
        whole, *alone = (readings[probe] for probe in self.probes(readings))
        faults = disagreements(self.statement, self.telling(Stance.SUPPORTS, readings))
        return features(self.statement, self.quotes) | {
            "agrees": float(not faults),
            "opposed": float(not _OPPOSED.isdisjoint(faults)),
            "conflicts": float(any(conflicts(self.statement, quote) for quote in self.quotes)),
            "beside": float(
                all(beside_the_point(self.statement, q) for q in self.telling(Stance.CONTRADICTS, readings))
            ),
            "entailed": log_odds(whole[0]),
            "contradicted": log_odds(whole[2]),
            "entailed_by_best": log_odds(alone[0][0]),
            "contradicted_by_best": log_odds(alone[0][2]),
            "entailed_by_one": log_odds(max(reading[0] for reading in alone)),
            "contradicted_by_one": log_odds(max(reading[2] for reading in alone)),
            "relevance": self.quotes[0].relevance,
            "behind_best": self.behind_best,
            "covered": share_in(self.premise, self.statement),
            "covered_by_one": max(share_in(premise, self.statement) for premise, _ in self._alone.values()),
            "phrasing": phrasing_in(self.premise, self.statement),
            "length": math.log1p(len(terms_of(self.statement))),
        }

    def label(self, readings: Readings, judge: str) -> Label:
        signals = self.signals(readings)
        chances = {stance: chance(stance.lower(), signals) for stance in (Stance.SUPPORTS, Stance.CONTRADICTS)}
        stance = max(chances, key=chances.__getitem__)
        if chances[stance] > 0.5:
            return Label(stance=stance, judge=judge, score=round(chances[stance], 3))
        return Label(stance=Stance.NEUTRAL, judge=judge, score=round(1 - chances[stance], 3))

    def telling(self, stance: Stance, readings: Readings) -> Sequence[Quote]:
        """The fewest quotes that show the passage's stance."""
        side = 0 if stance is Stance.SUPPORTS else 2
        strength = {quote: readings[probe][side] for quote, probe in self._alone.items() if probe in readings}
        ranked = sorted(self.quotes, key=lambda quote: -strength.get(quote, 0))
        enough = [quote for quote in ranked if strength.get(quote, 0) > 0.5]
        if stance is Stance.CONTRADICTS:
            return enough or ranked
        choices = [*([quote] for quote in enough), covering(self.statement, ranked, first=1), ranked]
        return next((choice for choice in choices if not disagreement(self.statement, choice)), choices[0])


def passages_on(statement: str, findings: Sequence[Finding], most: int) -> list[Passage]:
    """The passages that are worth the judge's time, best first."""
    groups: list[list[Finding]] = []
    for finding in sorted(findings, key=lambda finding: -finding.relevance):
        near = next((group for group in groups if _near(group[0], finding)), None)
        if near is None:
            groups.append([finding])
        elif len(near) < _QUOTES_A_PASSAGE:
            near.append(finding)
    passages = [Passage(statement, tuple(group), groups[0][0].relevance - group[0].relevance) for group in groups]
    return [passage for passage in passages if _relevant(passage)][:most]


def _near(one: Quote, other: Quote) -> bool:
    return one.source_ref == other.source_ref and abs(one.start - other.start) <= _PASSAGE_REACH


def _relevant(passage: Passage) -> bool:
    """The reranker knows little of tables and rare names, so a passage may also pass on its words."""
    ranks_well = passage.quotes[0].relevance >= _RELEVANT and passage.behind_best <= _BEHIND_BEST
    return ranks_well or share_in(passage.premise, passage.statement) >= _SHARED_WORDS
