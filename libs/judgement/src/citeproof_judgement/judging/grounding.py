"""Whether quotes, read together, state everything that a sentence asserts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from citeproof_contracts.evidence import Label, Quote, Stance
from citeproof_judgement.answering.language import is_english
from citeproof_judgement.answering.terms import terms_of
from citeproof_judgement.judging.calibration import Probe, Readings, Signals, chance, log_odds
from citeproof_judgement.judging.parts import parts_of
from citeproof_judgement.judging.premises import covering, premise_of, share_in

MOST_QUOTES = 6
# Below this, no reading of the parts could save the whole.
_HOPELESS = 0.01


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

    def probes(self, readings: Readings) -> list[Probe]:
        """The whole first, and then each part, since one false clause among true ones is easy to overlook."""
        whole = (self.premise, self.statement)
        if whole not in readings or readings[whole][0] < _HOPELESS:
            return [whole]
        return [whole, *((self.premise, part) for part in parts_of(self.statement))]

    def signals(self, readings: Readings) -> Signals:
        entailed = [log_odds(readings[probe][0]) for probe in self.probes(readings)]
        wanted = terms_of(self.statement)
        return {
            "entailed": entailed[0],
            "weakest_part": min(entailed),
            "contradicted": log_odds(readings[self.premise, self.statement][2]),
            "covered": share_in(self.premise, self.statement),
            "covered_by_one": max(share_in(premise_of([quote]), self.statement) for quote in self.quotes),
            "missing": math.log1p(len(wanted - terms_of(self.premise))),
            "length": math.log1p(len(wanted)),
        }

    def label(self, readings: Readings, judge: str) -> Label:
        grounded = chance("grounded", self.signals(readings))
        stance = Stance.SUPPORTS if grounded > 0.5 else Stance.NEUTRAL
        return Label(stance=stance, judge=judge, score=round(max(grounded, 1 - grounded), 3))
