"""Which items stand, whoever drafted them, and the ones that code drafts itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, Self

from citeproof_contracts.claims import Claim, Confidence, Flag, Provenance, Support
from citeproof_contracts.items import Quadrant
from citeproof_contracts.report import Sentence
from citeproof_contracts.signals import STORE, Comparator, Signal
from citeproof_judgement.market.stating import stated
from citeproof_judgement.measuring.comparing import favours_store, gap
from citeproof_judgement.measuring.measures import PERCENT
from citeproof_judgement.measuring.prices import key_for
from citeproof_judgement.swot import topics

# The most pressing comparison of a signal makes its item.
_PRESSING_FIRST = (Comparator.EXPOSURE, Comparator.HISTORY, Comparator.COMPETITOR)
# Whatever else a market report says can cut either way, which only a model is asked to judge.
_GROWTH, _THREATENING = "growth", ("regulation", "moves")
_QUADRANTS = {(quadrant.internal, quadrant.favourable): quadrant for quadrant in Quadrant}
CONFIDENCES = tuple(Confidence)


class Draft(NamedTuple):
    quadrant: Quadrant
    sentence: Sentence
    comparator: Comparator | None = None


@dataclass(frozen=True)
class Facts:
    """A run's claims, and the signals that some of them state, both by the claim's ref."""

    claims: Mapping[str, Claim]
    signals: Mapping[str, Signal]

    @classmethod
    def of(cls, claims: Sequence[Claim], signals: Sequence[Signal]) -> Self:
        supported = {claim.ref: claim for claim in claims if claim.support is not Support.UNSUPPORTED}
        return cls(
            supported, {each.claim_ref: each for each in signals if each.claim_ref and each.claim_ref in supported}
        )

    def cited(self, draft: Draft) -> list[Claim]:
        return [self.claims[ref] for ref in draft.sentence.claim_refs]

    def confidence(self, draft: Draft) -> Confidence:
        return min((claim.confidence for claim in self.cited(draft)), key=CONFIDENCES.index)


def footing(draft: Draft, facts: Facts) -> topics.Words | None:
    """The words for the claim that the item stands on, or None if it is not admissible."""
    refs = draft.sentence.claim_refs
    if not refs or any(ref not in facts.claims for ref in refs):
        return None
    return next(filter(None, (_carries(facts.claims[ref], facts.signals.get(ref), draft) for ref in refs)), None)


def _carries(claim: Claim, signal: Signal | None, draft: Draft) -> topics.Words | None:
    quadrant, comparator = draft.quadrant, draft.comparator
    if signal is None:
        return None if quadrant.internal else topics.of_market(claim.question_ref, quadrant)
    if claim.provenance is not Provenance.MEASURED:
        return None
    own = signal.subject == STORE
    if quadrant.internal and not own:
        return None
    if not quadrant.internal and (own or comparator is None):
        comparator = Comparator.COMPETITOR
    if comparator is None or favours_store(signal, comparator) is not quadrant.favourable:
        return None
    return topics.of_signal(signal, comparator, quadrant)


def drafts_of(facts: Facts) -> Iterator[Draft]:
    """An item for each signal that has moved, lags or is at risk, and for each kind of market news of a clear sign."""
    keys = {signal.key for signal in facts.signals.values()}
    for ref, signal in facts.signals.items():
        if signal.key == "median_price" and key_for(signal.subject) in keys:
            continue  # The prices of matched products say it better.
        leaning = {each: good for each in _PRESSING_FIRST if (good := favours_store(signal, each)) is not None}
        sides: dict[bool, Comparator] = {}
        for comparator in leaning:
            against_rivals = signal.external and comparator is Comparator.COMPETITOR
            sides.setdefault(signal.subject == STORE and not against_rivals, comparator)
        for internal, comparator in sides.items():
            yield Draft(_QUADRANTS[internal, leaning[comparator]], stated(facts.claims[ref]), comparator)
    market = [
        claim for ref, claim in facts.claims.items() if ref not in facts.signals and Flag.STALE not in claim.flags
    ]
    news: dict[tuple[str | None, Quadrant], Claim] = {}
    for claim in market:
        if claim.question_ref == _GROWTH and claim.figure and claim.figure.unit == PERCENT and claim.figure.value:
            news.setdefault((_GROWTH, _QUADRANTS[False, claim.figure.value > 0]), claim)
        elif claim.question_ref in _THREATENING:
            news.setdefault((claim.question_ref, Quadrant.THREATS), claim)
    yield from (Draft(quadrant, stated(claim)) for (_, quadrant), claim in news.items())


def weight(draft: Draft, facts: Facts) -> tuple[int, bool, Decimal]:
    """Greater for the surer item, then for what is at risk, then for the greater difference."""
    signals = [facts.signals[ref] for ref in draft.sentence.claim_refs if ref in facts.signals]
    exposed = draft.comparator is Comparator.EXPOSURE
    sizes = (
        other if exposed else abs(signal.value - other) / 100 if signal.unit == PERCENT else gap(signal.value, other)
        for signal in signals
        if draft.comparator and (other := signal.comparisons.get(draft.comparator)) is not None
    )
    return CONFIDENCES.index(facts.confidence(draft)), exposed, max(sizes, default=Decimal(0))
