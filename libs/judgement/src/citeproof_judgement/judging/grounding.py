"""Whether quotes, read together, state everything that a sentence asserts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from citeproof_contracts.evidence import Label, Quote, Stance
from citeproof_judgement.agreement import features
from citeproof_judgement.answering.language import is_english
from citeproof_judgement.answering.terms import terms_of
from citeproof_judgement.judging.calibration import Probe, Readings, Signals, chance, log_odds
from citeproof_judgement.judging.parts import parts_of
from citeproof_judgement.judging.premises import covering, phrasing_in, premise_of, share_in
from citeproof_judgement.judging.respelling import respelled

MOST_QUOTES = 8
_CORE_QUOTES = 3


@dataclass(frozen=True)
class Grounding:
    statement: str
    quotes: tuple[Quote, ...]

    @cached_property
    def read(self) -> Sequence[Quote]:
        """The quotes that the judge reads, which are all that its label speaks for."""
        few = len(self.quotes) <= MOST_QUOTES
        return self.quotes if few else covering(self.statement, self.quotes, most=MOST_QUOTES)

    @cached_property
    def premise(self) -> str:
        return premise_of(self.read)

    @property
    def in_english(self) -> bool:
        return is_english(self.statement) and is_english(self.premise)

    @cached_property
    def _probes(self) -> list[Probe]:
        """All the quotes; then the few that bear most, since a long premise dulls the model; then each part of the
        sentence by itself, since one false clause among true ones is easy to overlook."""
        statement = respelled(self.statement, self.read)
        claims = (statement, *parts_of(statement))
        cores = [(premise_of(covering(claim, self.read, most=_CORE_QUOTES)), claim) for claim in claims]
        return [(self.premise, statement), *cores]

    def probes(self, readings: Readings) -> list[Probe]:
        return self._probes

    def signals(self, readings: Readings) -> Signals:
        whole, core, *parts = (readings[probe] for probe in self._probes)
        wanted = terms_of(self.statement)
        return features(self.statement, self.read) | {
            "entailed": log_odds(whole[0]),
            "entailed_by_core": log_odds(core[0]),
            "weakest_part": log_odds(min(part[0] for part in parts)),
            "contradicted": log_odds(min(whole[2], core[2])),
            "certain": max(whole[0], core[0]) ** 8,
            "covered_by_core": share_in(self._probes[1][0], self.statement),
            "covered_by_one": max(share_in(premise_of([quote]), self.statement) for quote in self.read),
            "phrasing": phrasing_in(self.premise, self.statement),
            "missing": math.log1p(len(wanted - terms_of(self.premise))),
            "length": math.log1p(len(wanted)),
            "premise_length": math.log1p(len(self.premise) / 100),
        }

    def label(self, readings: Readings, judge: str) -> Label:
        grounded = chance("grounded", self.signals(readings))
        stance = Stance.SUPPORTS if grounded > 0.5 else Stance.NEUTRAL
        return Label(stance=stance, judge=judge, score=round(max(grounded, 1 - grounded), 3))
