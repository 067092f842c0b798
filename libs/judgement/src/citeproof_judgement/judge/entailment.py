"""Whether quotes, read together, state everything that a sentence asserts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from citeproof_contracts.evidence import Label, Quote, Stance
from citeproof_judgement.agreement import features
from citeproof_judgement.judge import thresholds
from citeproof_judgement.judge.calibration import Probe, Readings, Signals, label_by, log_odds, odds_that
from citeproof_judgement.judge.figure_alignment import with_aligned_figures
from citeproof_judgement.judge.parts import parts_of
from citeproof_judgement.judge.premises import covering, phrasing_in, premise_of, share_in
from citeproof_text.language import is_english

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
        return premise_of(self.statement, self.read)

    @property
    def in_english(self) -> bool:
        return is_english(self.statement) and is_english(self.premise)

    @cached_property
    def nli_pairs(self) -> list[Probe]:
        """All the quotes; then the few that bear most, since a long premise dulls the model; then each part of the
        sentence by itself, since one false clause among true ones is easy to overlook."""
        statement = with_aligned_figures(self.statement, self.read)
        claims = (statement, *parts_of(statement))
        cores = [(premise_of(self.statement, covering(claim, self.read, most=_CORE_QUOTES)), claim) for claim in claims]
        return [(self.premise, statement), *cores]

    def follow_up_pairs(self, readings: Readings) -> list[Probe]:
        return []

    def signals(self, readings: Readings) -> Signals:
        whole, core, *parts = (log_odds(readings[probe][0]) for probe in self.nli_pairs)
        agreement = features(self.statement, self.read)
        return {
            "entailed": whole,
            "entailed_by_core": core,
            "weakest_part": min(parts),
            "covered_by_one": max(share_in(premise_of(self.statement, [quote]), self.statement) for quote in self.read),
            "phrasing": phrasing_in(self.premise, self.statement),
            "premise_length": math.log1p(len(self.premise) / 100),
            "terms_quoted": agreement["terms_quoted"],
            "dates_held": agreement["dates_held"],
        }

    def label(self, readings: Readings, judge: str) -> Label:
        signals = self.signals(readings)
        in_table = any(quote.context.table for quote in self.read)
        # A table's other rows read as contradictions, so there the few that bear most have a say too.
        contradicted = min(readings[probe][2] for probe in self.nli_pairs[: 2 if in_table else 1])
        margins = [
            odds_that("grounded", signals) - thresholds.GROUNDED,
            max(signals["entailed"], signals["entailed_by_core"]) - thresholds.LEAST_GROUNDED,
            thresholds.MOST_CONTRADICTED - log_odds(contradicted),
        ]
        if len(self.premise) <= thresholds.SHORT_PREMISE and not in_table:
            margins.append(signals["entailed"] - thresholds.LEAST_GROUNDED_IN_SHORT)
        return label_by({Stance.SUPPORTS: min(margins)}, judge)
