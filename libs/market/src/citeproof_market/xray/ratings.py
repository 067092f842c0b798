"""Rates a competitor against the store on each dimension. A dimension is assessed only if both are measured."""

from collections.abc import Iterator, Mapping, Sequence

from citeproof_contracts.claims import Claim
from citeproof_contracts.ratings import Dimension, Rating, Standing
from citeproof_contracts.report import Sentence
from citeproof_contracts.signals import STORE, Comparator, Signal
from citeproof_market.industry.sentences import code_sentence
from citeproof_market.signals.comparisons import favours_store
from citeproof_market.signals.formatting import join_with_and, upper_first

# The signals that can rate a dimension, the best first.
_KEYS = {
    Dimension.RANGE: ("products",),
    Dimension.PRICE: ("matched_price", "median_price"),
    Dimension.PROMOTION: ("on_sale",),
    Dimension.REPUTATION: ("rating",),
    Dimension.SEARCH_VISIBILITY: ("share_of_voice",),
}
_NO_PRODUCTS = "the store's own products are not known: give `--store-url` or `--products`"
# Why the competitor's figure may be missing, and why the store's.
_REASONS = {
    Dimension.RANGE: ("its whole catalogue could not be read", _NO_PRODUCTS),
    Dimension.PRICE: ("too few of its prices could be read", "the store has no known prices in the same currency"),
    Dimension.PROMOTION: ("its whole catalogue could not be read", _NO_PRODUCTS),
    Dimension.REPUTATION: ("its pages give too few ratings", "the store's own ratings are not known: give `--reviews`"),
    Dimension.SEARCH_VISIBILITY: (
        "no search ranks were measured",
        "the store's own address is not known: give `--store-url`",
    ),
}
_STANDINGS = {True: Standing.BEHIND, False: Standing.AHEAD, None: Standing.LEVEL}
_LEADS = {
    Dimension.RANGE: "has more products",
    Dimension.PRICE: "is cheaper",
    Dimension.PROMOTION: "discounts more widely",
    Dimension.REPUTATION: "is rated higher",
    Dimension.SEARCH_VISIBILITY: "is more visible in search",
}


def rate_competitor(signals: Sequence[Signal], name: str) -> Iterator[Rating]:
    """Yield a rating for each dimension, with the reason if it could not be assessed."""
    own = [signal for signal in signals if signal.subject in (name, STORE) and not signal.estimated]
    for dimension, keys in _KEYS.items():
        found = [signal for key in keys for signal in own if signal.key.partition(".")[0] == key]
        if compared := next((signal for signal in found if signal.competitor is not None), None):
            standing = _STANDINGS[favours_store(compared, Comparator.COMPETITOR)]
            yield Rating(dimension=dimension, standing=standing, claim_ref=compared.claim_ref)
        else:
            yield Rating(dimension=dimension, standing=Standing.NOT_ASSESSED, reason=_REASONS[dimension][bool(found)])


def who_leads(rating: Rating, name: str) -> str:
    """Return the rating as words that name the side which leads, such as "Rival is cheaper"."""
    leaders = {Standing.AHEAD: name, Standing.BEHIND: "Your store"}
    if rating.standing in leaders:
        return f"{leaders[rating.standing]} {_LEADS[rating.dimension]}"
    return "About the same" if rating.standing is Standing.LEVEL else "Not assessed"


def rating_summary(ratings: Sequence[Rating], name: str, claims: Mapping[str, Claim]) -> Iterator[Sentence]:
    """Yield sentences that say where the competitor leads, where the store does, and what was not assessed."""
    openings = {
        Standing.AHEAD: f"{name} leads on",
        Standing.BEHIND: "Your store leads on",
        Standing.LEVEL: "Neither leads on",
        Standing.NOT_ASSESSED: "Not assessed:",
    }
    for standing, opening in openings.items():
        if alike := [rating for rating in ratings if rating.standing is standing]:
            cited = (claims[each.claim_ref] for each in alike if each.claim_ref)
            yield code_sentence(f"{opening} {join_with_and([each.dimension for each in alike])}.", cited)


def rating_sentence(rating: Rating, name: str, claims: Mapping[str, Claim]) -> Sentence:
    """Return a sentence with the rating and the claim or reason behind it."""
    cited = [claims[rating.claim_ref]] if rating.claim_ref else []
    why = cited[0].statement if cited else f"{upper_first(rating.reason)}."
    return code_sentence(f"{upper_first(rating.dimension)}: {who_leads(rating, name)}. {why}", cited)
