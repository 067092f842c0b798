"""Measures a competitor's shop, comparing each figure with the store's own where that is known."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from statistics import median
from typing import NamedTuple

from citeproof_contracts.exports import Variant
from citeproof_contracts.ranks import Rank
from citeproof_contracts.signals import Better, Signal
from citeproof_market.signals.measures import PERCENT, STARS, Measures, percent, rounded, unchecked_note
from citeproof_market.signals.prices import offers_from_variants, price_signals
from citeproof_market.thresholds import FEWEST_PRODUCTS, FEWEST_REVIEWS
from citeproof_market.xray.ranks import discover_competitors, measured_ranks, visibility_by_domain

THE_STORE = "the store"
_RANKS = "Google's results, through DataForSEO"
# A search shows ten results, so it adds ten to the sample size.
_ROWS_A_SEARCH = 10


class StarRating(NamedTuple):
    """An average star rating and the number of reviews behind it."""

    average: Decimal
    reviews: int


@dataclass(frozen=True)
class Shop:
    """A shop's catalogue and rating.

    `whole` is true if `variants` are its entire catalogue with list prices, not a sample from its pages.
    """

    name: str
    domain: str = ""
    variants: Sequence[Variant] = ()
    whole: bool = False
    currency: str = ""
    stars: StarRating | None = None

    @property
    def products(self) -> list[list[Variant]]:
        by_handle: defaultdict[str, list[Variant]] = defaultdict(list)
        for variant in self.variants:
            by_handle[variant.handle].append(variant)
        return list(by_handle.values())


def _product_count(shop: Shop) -> Decimal | None:
    return Decimal(len(shop.products)) if shop.whole else None


def _median_price(shop: Shop) -> Decimal | None:
    """Return the median of each product's lowest price, so that a product with many sizes counts once."""
    lowest = [min(prices) for product in shop.products if (prices := [each.price for each in product if each.price])]
    return rounded(median(lowest)) if shop.currency and len(lowest) >= FEWEST_PRODUCTS else None


def _on_sale(shop: Shop) -> Decimal | None:
    reduced = [any((each.compare_at or 0) > (each.price or 0) > 0 for each in product) for product in shop.products]
    return percent(sum(reduced), len(reduced)) if shop.whole and len(reduced) >= FEWEST_PRODUCTS else None


def _stars(shop: Shop) -> Decimal | None:
    return shop.stars.average if shop.stars and shop.stars.reviews >= FEWEST_REVIEWS else None


def _competitor_signal_factory(rival: Shop) -> Callable[..., Signal]:
    return partial(Signal, subject=rival.name, competitor_name=THE_STORE, external=True, better=Better.HIGHER)


def shop_signals(rival: Shop, store: Shop) -> Measures:
    """Yield signals for the competitor's range, prices, promotions and rating."""
    signal = partial(_competitor_signal_factory(rival), source=f"the shop of {rival.name}"[:200])
    if (count := _product_count(rival)) is not None:
        yield signal(key="products", metric="the number of products", value=count, competitor=_product_count(store))
    if (price := _median_price(rival)) is not None:
        yield signal(
            key="median_price",
            metric="the median price"
            if rival.whole
            else f"the median price of the {len(rival.products):,} products read",
            value=price,
            unit=rival.currency,
            better=Better.LOWER,
            competitor=_median_price(store) if store.currency == rival.currency else None,
            sample=len(rival.products),
        )
    if rival.variants and not rival.currency:
        yield unchecked_note("prices", "the shop does not say which currency they are in")
    elif rival.variants and store.variants:
        theirs = offers_from_variants(rival.variants, rival.currency, rival.name)
        yield from price_signals(offers_from_variants(store.variants, store.currency), theirs, store.currency)
    if (share := _on_sale(rival)) is not None:
        yield signal(
            key="on_sale", metric="the share of products on sale", value=share, unit=PERCENT, competitor=_on_sale(store)
        )
    if rival.stars and (stars := _stars(rival)) is not None:
        metric = f"the average of the {rival.stars.reviews:,} ratings on its own pages"
        sample = min(shop.stars.reviews for shop in (rival, store) if shop.stars)
        yield signal(key="rating", metric=metric, value=stars, unit=STARS, competitor=_stars(store), sample=sample)


def rank_signals(ranks: Sequence[Rank], rival: Shop, store: Shop) -> Measures:
    """Yield the search share of voice of the competitor and of other sites that rank for the same keywords."""
    known = [shop.domain for shop in (rival, store) if shop.domain]
    shares = {each.domain: each.share_of_voice for each in visibility_by_domain(ranks, known)}
    searches = len({(rank.keyword, rank.device) for rank in measured_ranks(ranks)})
    metric = f"the share of voice in {searches} Google search{'es' * (searches > 1)}"
    about = {"metric": metric, "unit": PERCENT, "source": _RANKS, "sample": searches * _ROWS_A_SEARCH}
    signal = partial(_competitor_signal_factory(rival), key="share_of_voice", **about)
    if shares:
        yield signal(value=shares[rival.domain], competitor=shares.get(store.domain))
    for other in discover_competitors(ranks, known):
        yield signal(
            subject=other.domain[:200], value=other.share_of_voice, detail=f"its best rank is {other.best_rank}"
        )
