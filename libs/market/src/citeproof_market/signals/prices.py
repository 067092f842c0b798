"""Compares a store's prices with a competitor's, over the products that both sell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.competitors import MatchCorrection
from citeproof_contracts.exports import ExportKind, Variant
from citeproof_contracts.signals import STORE, Better, Offer, Signal
from citeproof_market.signals.breakdowns import breakdown, money, number_column, text_column
from citeproof_market.signals.formatting import quote_names
from citeproof_market.signals.measures import PERCENT, Measures, name_key, percent, ratio, unchecked_note
from citeproof_market.thresholds import FEWEST_MATCHES

KEY = "matched_price"
BY_A_USER = "a user"
_NAMED = 3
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


class Match(NamedTuple):
    """One of the store's offers, the competitor's offer of the same product if it has one, and how that is known."""

    own: Offer
    theirs: Offer | None
    matched_by: str

    @property
    def gap(self) -> Decimal | None:
        """By what percentage the store's price is above the competitor's."""
        return percent(self.own.price - self.theirs.price, self.theirs.price) if self.theirs else None


def offer_name(offer: Offer) -> str:
    return " - ".join(filter(None, (offer.title, offer.variant))) or offer.sku or offer.barcode


def _match_keys(offer: Offer) -> Iterator[tuple[str, str]]:
    """Yield the keys by which two offers are matched as one product, the most reliable first."""
    name = name_key(f"{offer.title} {offer.variant}") if offer.title else ""
    keys = ("barcode", offer.barcode.lstrip("0")), ("SKU", offer.sku.casefold()), ("name", name)
    return (key for key in keys if key[1])


def _correction_keys(offer: Offer) -> tuple[str, str]:
    return name_key(offer.sku), name_key(offer_name(offer))


def match_offers(
    own: Sequence[Offer], theirs: Sequence[Offer], corrections: Sequence[MatchCorrection] = ()
) -> Iterator[Match]:
    """Yield a match for each of the store's offers. Of several offers for one product, the cheapest is used.

    A later correction overrides an earlier one.
    """
    index: defaultdict[tuple[str, str], list[Offer]] = defaultdict(list)
    for offer in theirs:
        for key in _match_keys(offer):
            index[key].append(offer)
    corrected = {name_key(each.own): (position, each.theirs or "") for position, each in enumerate(corrections)}
    for offer in own:
        if chosen := max((corrected[key] for key in _correction_keys(offer) if key in corrected), default=None):
            how, alike = BY_A_USER, index.get(("name", name_key(chosen[1])), [])
        else:
            how, alike = next(((key[0], index[key]) for key in _match_keys(offer) if key in index), ("", []))
            barcode = offer.barcode.lstrip("0")
            alike = [each for each in alike if not barcode or each.barcode.lstrip("0") in ("", barcode)]
        cheapest = min(alike, key=lambda each: each.price, default=None)
        yield Match(offer, cheapest, how if cheapest or chosen else "")


def correction_notes(own: Sequence[Offer], theirs: Sequence[Offer], corrections: Sequence[MatchCorrection]) -> Measures:
    """Yield a note for each correction that names a product which is not there."""
    own_keys = {key for offer in own for key in _correction_keys(offer)}
    their_keys = {name_key(offer_name(offer)) for offer in theirs}
    for each in corrections:
        what = f"the corrected match of {quote_names([each.own])}"
        if name_key(each.own) not in own_keys:
            yield unchecked_note(what, "the store has no priced product with that name or SKU")
        elif each.theirs and name_key(each.theirs) not in their_keys:
            yield unchecked_note(what, f"the competitor has no priced product named {quote_names([each.theirs])}")


def price_signals(own: Sequence[Offer], competitors: Iterable[Offer], currency: str) -> Measures:
    """Yield a price comparison for each competitor in the user's own list of prices."""
    sellers: defaultdict[str, list[Offer]] = defaultdict(list)
    for offer in competitors:
        sellers[offer.seller[:100].casefold()].append(offer)
    for _, offers in sorted(sellers.items()):
        for each in competitor_price_signals(own, offers, currency):
            yield each.replace(exports=(*each.exports, ExportKind.COMPETITORS)) if isinstance(each, Breakdown) else each


def competitor_price_signals(
    own: Sequence[Offer],
    theirs: Sequence[Offer],
    currency: str,
    corrections: Sequence[MatchCorrection] = (),
    *,
    list_unmatched: bool = False,
) -> Measures:
    """Yield the matched pairs of one competitor, and their signal. Only offers in the store's `currency` count."""
    seller = theirs[0].seller[:100]
    if not (comparable := [offer for offer in theirs if offer.currency == currency]):
        unknown = "the store's currency is not known: give `--currency`"
        yield unchecked_note(f"price against {seller}", "its prices are in another currency" if currency else unknown)
        return
    matches = list(match_offers(own, comparable, corrections))
    prices = [(each.own.price, each.theirs.price) for each in matches if each.theirs]
    ours, rivals = sum(price for price, _ in prices), sum(price for _, price in prices)
    # The products that most widen the overall gap come first.
    direction = -1 if ours >= rivals else 1
    matches.sort(key=lambda each: (each.theirs is None, direction * (each.gap or 0), offer_name(each.own)))
    if listed := matches if list_unmatched else matches[: len(prices)]:
        yield _matches_table(listed, seller, currency)
    if len(prices) < FEWEST_MATCHES:
        yield unchecked_note(f"price against {seller}", "too few products match by barcode, SKU or name")
        return
    widest = [offer_name(each.own) for each in matches[:_NAMED] if direction * (each.gap or 0) < 0]
    yield Signal(
        key=matched_price_key(seller),
        metric=f"the store's average price for the {len(prices):,} matched products",
        value=ratio(ours, len(prices)),
        unit=currency,
        better=Better.LOWER,
        competitor=ratio(rivals, len(prices)),
        competitor_name=seller,
        external=True,
        sample=len(prices) * _ROWS_A_MATCH,
        detail=f"the gap is widest for {quote_names(widest)}" if widest else "",
        formula=f"Sum of prices ÷ matched products = {money(Decimal(ours)):,} ÷ {len(prices):,} at the store, "
        f"and {money(Decimal(rivals)):,} ÷ {len(prices):,} at the competitor",
        breakdown=matched_price_key(seller),
        source="the store's and competitors' prices",
    )


def _matches_table(matches: Sequence[Match], seller: str, currency: str) -> Breakdown:
    columns = (
        text_column("product", "Your product"),
        text_column("sku", "SKU"),
        number_column("price", "Your price", currency),
        text_column("their_product", "Their product"),
        number_column("their_price", "Their price", currency),
        number_column("gap", "Yours above theirs", PERCENT),
        text_column("matched_by", "Matched by"),
    )
    rows = (
        (
            offer_name(each.own),
            each.own.sku,
            money(each.own.price),
            offer_name(each.theirs) if each.theirs else None,
            money(each.theirs.price) if each.theirs else None,
            each.gap,
            each.matched_by or None,
        )
        for each in matches
    )
    return breakdown(matched_price_key(seller), f"Prices against {seller}", columns, rows, ExportKind.PRODUCTS)
