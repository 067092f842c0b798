"""Checks that SWOT items are admissible, whoever drafted them, and drafts items without a model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, Self

from citeproof_contracts.claims import Claim, Confidence, Flag, Provenance, Support
from citeproof_contracts.items import Quadrant
from citeproof_contracts.report import Sentence
from citeproof_contracts.signals import STORE, Comparator, Signal
from citeproof_market.industry.aspects import PROJECTIONS
from citeproof_market.industry.sentences import claim_sentence
from citeproof_market.signals.comparisons import favours_store, relative_difference
from citeproof_market.signals.measures import PERCENT
from citeproof_market.signals.prices import matched_price_key
from citeproof_market.swot.topics import ItemWording, market_wording, signal_wording

# A signal's item is based on the first of these comparisons that shows a difference.
_PRESSING_FIRST = (Comparator.EXPOSURE, Comparator.HISTORY, Comparator.COMPETITOR)
# Answers to the other questions may be good or bad for the store, so only a model drafts items from them.
_GROWTH, _THREATENING = "growth", ("regulation", "moves")
_QUADRANTS = {(quadrant.internal, quadrant.favourable): quadrant for quadrant in Quadrant}
CONFIDENCES = tuple(Confidence)


class ItemDraft(NamedTuple):
    """A proposed SWOT item, not yet checked or numbered."""

    quadrant: Quadrant
    sentence: Sentence
    comparator: Comparator | None = None


@dataclass(frozen=True)
class SupportedClaims:
    """A run's supported claims, and the signals that some of them state, both keyed by claim ref."""

    claims: Mapping[str, Claim]
    signals: Mapping[str, Signal]

    @classmethod
    def of(cls, claims: Sequence[Claim], signals: Sequence[Signal]) -> Self:
        supported = {claim.ref: claim for claim in claims if claim.support is not Support.UNSUPPORTED}
        return cls(
            supported, {each.claim_ref: each for each in signals if each.claim_ref and each.claim_ref in supported}
        )

    def cited(self, draft: ItemDraft) -> list[Claim]:
        return [self.claims[ref] for ref in draft.sentence.claim_refs]

    def confidence(self, draft: ItemDraft) -> Confidence:
        return min((claim.confidence for claim in self.cited(draft)), key=CONFIDENCES.index)


def admissible_wording(draft: ItemDraft, supported_claims: SupportedClaims) -> ItemWording | None:
    """Return the wording for the first cited claim that justifies the item, or None if the item is not admissible."""
    refs = draft.sentence.claim_refs
    if not refs or any(ref not in supported_claims.claims for ref in refs):
        return None
    return next(
        filter(
            None,
            (
                _wording_if_justified(supported_claims.claims[ref], supported_claims.signals.get(ref), draft)
                for ref in refs
            ),
        ),
        None,
    )


def _wording_if_justified(claim: Claim, signal: Signal | None, draft: ItemDraft) -> ItemWording | None:
    quadrant, comparator = draft.quadrant, draft.comparator
    if signal is None:
        return None if quadrant.internal else market_wording(claim.question_ref, quadrant)
    if claim.provenance is not Provenance.MEASURED:
        return None
    own = signal.subject == STORE
    if quadrant.internal and not own:
        return None
    if not quadrant.internal and (own or comparator is None):
        comparator = Comparator.COMPETITOR
    if comparator is None or favours_store(signal, comparator) is not quadrant.favourable:
        return None
    return signal_wording(signal, comparator, quadrant)


def draft_items(supported_claims: SupportedClaims, markets: Mapping[str, str] | None = None) -> Iterator[ItemDraft]:
    """Draft an item for each signal that has moved, differs from a competitor's or is at risk.

    Also draft one for each kind of news of each market that is clearly good or bad. `markets` names the market or
    competitor of each claim, by its ref.
    """
    keys = {signal.key for signal in supported_claims.signals.values()}
    for ref, signal in supported_claims.signals.items():
        if signal.key == "median_price" and matched_price_key(signal.subject) in keys:
            continue  # The prices of matched products are the better comparison.
        favourable_by_comparator = {
            each: good for each in _PRESSING_FIRST if (good := favours_store(signal, each)) is not None
        }
        sides: dict[bool, Comparator] = {}
        for comparator in favourable_by_comparator:
            against_rivals = signal.external and comparator is Comparator.COMPETITOR
            sides.setdefault(signal.subject == STORE and not against_rivals, comparator)
        for internal, comparator in sides.items():
            yield ItemDraft(
                _QUADRANTS[internal, favourable_by_comparator[comparator]],
                claim_sentence(supported_claims.claims[ref]),
                comparator,
            )
    market = [
        claim
        for ref, claim in supported_claims.claims.items()
        if ref not in supported_claims.signals and Flag.STALE not in claim.flags
    ]
    news: dict[tuple[str | None, str | None, Quadrant], Claim] = {}
    for claim in market:
        about = (markets or {}).get(claim.ref)
        if (
            claim.question_ref in (_GROWTH, PROJECTIONS)
            and claim.figure
            and claim.figure.unit == PERCENT
            and claim.figure.value
        ):
            news.setdefault((about, _GROWTH, _QUADRANTS[False, claim.figure.value > 0]), claim)
        elif claim.question_ref in _THREATENING:
            news.setdefault((about, claim.question_ref, Quadrant.THREATS), claim)
    yield from (ItemDraft(quadrant, claim_sentence(claim)) for (_, _, quadrant), claim in news.items())


def item_priority(draft: ItemDraft, supported_claims: SupportedClaims) -> tuple[int, bool, Decimal]:
    """Return a sort key: higher confidence counts first, then an amount at risk, then the size of the difference."""
    signals = [supported_claims.signals[ref] for ref in draft.sentence.claim_refs if ref in supported_claims.signals]
    exposed = draft.comparator is Comparator.EXPOSURE
    sizes = (
        other
        if exposed
        else abs(signal.value - other) / 100
        if signal.unit == PERCENT
        else relative_difference(signal.value, other)
        for signal in signals
        if draft.comparator and (other := signal.comparisons.get(draft.comparator)) is not None
    )
    return CONFIDENCES.index(supported_claims.confidence(draft)), exposed, max(sizes, default=Decimal(0))
