"""Compares a store's prices with a competitor's, over the products that both sell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from citeproof_contracts.exports import Variant
from citeproof_contracts.signals import STORE, Better, Offer, Signal
from citeproof_market.signals.measures import Measures, name_key, ratio, unchecked_note
from citeproof_market.thresholds import FEWEST_MATCHES

KEY = "matched_price"
# Few products are ever matched, and each match is exact, so each adds several rows to the sample size.
_ROWS_A_MATCH = 5


def matched_price_key(seller: str) -> str:
    """Return the signal key for the price comparison with `seller`."""
    spelt = re.sub(r"[^a-z0-9.-]", lambda other: f"_{ord(other[0]):x}", seller.casefold().replace(" ", "-"))
    return f"{KEY}.{spelt[:250]}"


def offers_from_variants(variants: Iterable[Variant], currency: str, seller: str = STORE) -> list[Offer]:
    """Return an offer for each variant that has a positive price."""
    return [
        Offer(
            seller=seller,
            title=each.title,
            variant=each.options,
            # One shop's SKU means nothing at another.
            sku=each.sku if seller == STORE else "",
            barcode=each.barcode,
            price=each.price,
            currency=currency,
        )
        for each in variants
        if each.price and each.price > 0
    ]


def _match_keys(offer: Offer) -> Iterator[tuple[str, str]]:
    """Yield the keys by which two offers are matched as one product, the most reliable first."""
    name = name_key(f"{offer.title} {offer.variant}") if offer.title else ""
    keys = ("barcode", offer.barcode.lstrip("0")), ("sku", offer.sku.casefold()), ("name", name)
    return (key for key in keys if key[1])


def matched_prices(own: Sequence[Offer], theirs: Sequence[Offer]) -> list[tuple[Decimal, Decimal]]:
    """Return both prices of each shared product. If the competitor has several offers for one, the lowest is used."""
    index: defaultdict[tuple[str, str], list[Offer]] = defaultdict(list)
    for offer in theirs:
        for key in _match_keys(offer):
            index[key].append(offer)
    pairs = []
    for offer in own:
        alike = next((index[key] for key in _match_keys(offer) if key in index), [])
        barcode = offer.barcode.lstrip("0")
        if prices := [each.price for each in alike if not barcode or each.barcode.lstrip("0") in ("", barcode)]:
            pairs.append((offer.price, min(prices)))
    return pairs


def price_signals(own: Sequence[Offer], competitors: Iterable[Offer], currency: str) -> Measures:
    """Yield one signal for each competitor. Only offers in the store's `currency` are compared."""
    sellers: defaultdict[str, list[Offer]] = defaultdict(list)
    for offer in competitors:
        sellers[offer.seller[:100].casefold()].append(offer)
    for _, offers in sorted(sellers.items()):
        seller = offers[0].seller[:100]
        comparable = [offer for offer in offers if offer.currency == currency]
        if not comparable:
            cause = (
                "its prices are in another currency"
                if currency
                else "the store's currency is not known: give `--currency`"
            )
            yield unchecked_note(f"price against {seller}", cause)
        elif len(pairs := matched_prices(own, comparable)) < FEWEST_MATCHES:
            yield unchecked_note(f"price against {seller}", "too few products match by barcode, SKU or name")
        else:
            yield Signal(
                key=matched_price_key(seller),
                metric=f"the store's average price for the {len(pairs):,} matched products",
                value=ratio(sum(price for price, _ in pairs), len(pairs)),
                unit=currency,
                better=Better.LOWER,
                competitor=ratio(sum(price for _, price in pairs), len(pairs)),
                competitor_name=seller,
                external=True,
                sample=len(pairs) * _ROWS_A_MATCH,
                source="the store's and competitors' prices",
            )
