"""Measures a competitor's shop, comparing each figure with the store's own where that is known."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, partial
from statistics import median
from typing import NamedTuple, Self

from citeproof_contracts.competitors import Competitor, MatchCorrection
from citeproof_contracts.exports import Variant
from citeproof_contracts.ranks import Rank
from citeproof_contracts.signals import Better, Signal
from citeproof_market.signals.breakdowns import breakdown, number_column, text_column
from citeproof_market.signals.measures import PERCENT, STARS, Measures, percent, ratio, rounded, unchecked_note
from citeproof_market.signals.prices import competitor_price_signals, correction_notes, offers_from_variants
from citeproof_market.thresholds import FEWEST_PRODUCTS, FEWEST_REVIEWS
from citeproof_market.xray.ranks import discover_competitors, measured_ranks, visibility_by_domain

THE_STORE = "the store"
CATALOGUE, RANKS, RATINGS = "catalogue", "ranks", "competitor_ratings"
_RANK_SOURCE = "Google's results, through DataForSEO"
# A search shows ten results, so it adds ten to the sample size.
_ROWS_A_SEARCH = 10


class StarRating(NamedTuple):
    """An average star rating and the number of reviews behind it."""

    average: Decimal
    reviews: int


def overall_rating(ratings: Mapping[str, StarRating]) -> StarRating | None:
    """Return the ratings' average, weighted by their numbers of reviews."""
    reviews = sum(each.reviews for each in ratings.values())
    stars = sum(each.average * each.reviews for each in ratings.values())
    return StarRating(ratio(stars, reviews), reviews) if reviews else None


@dataclass(frozen=True)
class Shop:
    """A shop's catalogue and rating.

    `whole` is true if `variants` are its entire catalogue with list prices, not a sample from its pages.
    `ratings` are those behind `stars`, by what was rated.
    """

    name: str
    domain: str = ""
    variants: Sequence[Variant] = ()
    whole: bool = False
    currency: str = ""
    stars: StarRating | None = None
    ratings: Mapping[str, StarRating] = field(default_factory=dict)

    @classmethod
    def of(cls, competitor: Competitor) -> Self:
        """Return the shop as an X-Ray saw it, without its rating."""
        variants = [
            Variant(each.handle, each.title, each.options, "", None, each.price, each.compare_at, barcode=each.barcode)
            for each in competitor.listings
        ]
        return cls(competitor.name, variants=variants, whole=competitor.whole, currency=competitor.currency)

    @cached_property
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


def _reduced_products(shop: Shop) -> int:
    return sum(any((each.compare_at or 0) > (each.price or 0) > 0 for each in product) for product in shop.products)


def _on_sale(shop: Shop) -> Decimal | None:
    count = len(shop.products)
    return percent(_reduced_products(shop), count) if shop.whole and count >= FEWEST_PRODUCTS else None


def _stars(shop: Shop) -> Decimal | None:
    return shop.stars.average if shop.stars and shop.stars.reviews >= FEWEST_REVIEWS else None


def store_value(signal: Signal, store: Shop) -> Decimal | None:
    """Return the store's own figure for one of a competitor's signals, or None if it is not known."""
    measures = {"products": _product_count, "median_price": _median_price, "on_sale": _on_sale, "rating": _stars}
    if signal.key not in measures or (signal.key == "median_price" and signal.unit != store.currency):
        return None
    return measures[signal.key](store)


def _competitor_signal_factory(rival: Shop) -> Callable[..., Signal]:
    return partial(Signal, subject=rival.name, competitor_name=THE_STORE, external=True, better=Better.HIGHER)


def shop_source(name: str) -> str:
    return f"the shop of {name}"[:200]


def shop_signals(rival: Shop, store: Shop, corrections: Sequence[MatchCorrection] = ()) -> Measures:
    """Yield signals for the competitor's range, prices, promotions and rating."""

    def signal(**fields: object) -> Signal:
        theirs = _competitor_signal_factory(rival)(source=shop_source(rival.name), **fields)
        return theirs.replace(competitor=store_value(theirs, store))

    if (count := _product_count(rival)) is not None:
        formula = "The count of products in the catalogue. A product with several variants counts once."
        yield signal(key="products", metric="the number of products", value=count, formula=formula, breakdown=CATALOGUE)
    if (price := _median_price(rival)) is not None:
        yield signal(
            key="median_price",
            metric="the median price"
            if rival.whole
            else f"the median price of the {len(rival.products):,} products read",
            value=price,
            unit=rival.currency,
            better=Better.LOWER,
            sample=len(rival.products),
            formula="The median of each product's lowest price.",
            breakdown=CATALOGUE,
        )
    if rival.variants and not rival.currency:
        yield unchecked_note("prices", "the shop does not say which currency they are in")
    elif (theirs := offers_from_variants(rival.variants, rival.currency, rival.name)) and store.variants:
        own = offers_from_variants(store.variants, store.currency)
        yield from correction_notes(own, theirs, corrections)
        yield from competitor_price_signals(own, theirs, store.currency, corrections, list_unmatched=True)
    if (share := _on_sale(rival)) is not None:
        yield signal(
            key="on_sale",
            metric="the share of products on sale",
            value=share,
            unit=PERCENT,
            formula="Products priced below their compare-at price ÷ products = "
            f"{_reduced_products(rival):,} ÷ {len(rival.products):,}",
            breakdown=CATALOGUE,
        )
    if rival.stars and (stars := _stars(rival)) is not None:
        columns = (text_column("rated", "Rated"), number_column("stars", "Stars"), number_column("reviews", "Reviews"))
        rows = ((rated, rounded(each.average), each.reviews) for rated, each in rival.ratings.items())
        yield breakdown(RATINGS, f"Ratings on the pages of {rival.name}", columns, rows)
        yield signal(
            key="rating",
            breakdown=RATINGS,
            metric=f"the average of the {rival.stars.reviews:,} ratings on its own pages",
            value=stars,
            unit=STARS,
            sample=min(shop.stars.reviews for shop in (rival, store) if shop.stars),
            formula="The shop's rating in its pages' JSON-LD, else its products' ratings weighted by their reviews.",
        )


def rank_signals(ranks: Sequence[Rank], rival: Shop, store: Shop) -> Measures:
    """Yield the search share of voice of the competitor and of other sites that rank for the same keywords."""
    known = [shop.domain for shop in (rival, store) if shop.domain]
    shares = {each.domain: each.share_of_voice for each in visibility_by_domain(ranks, known)}
    searches = len({(rank.keyword, rank.device) for rank in measured_ranks(ranks)})
    metric = f"the share of voice in {searches} Google search{'es' * (searches > 1)}"
    formula = "The assumed clicks on its results ÷ the assumed clicks on all results."
    about = {"metric": metric, "unit": PERCENT, "source": _RANK_SOURCE, "sample": searches * _ROWS_A_SEARCH}
    signal = partial(_competitor_signal_factory(rival), key="share_of_voice", formula=formula, breakdown=RANKS, **about)
    if shares:
        yield signal(value=shares[rival.domain], competitor=shares.get(store.domain))
    for other in discover_competitors(ranks, known):
        yield signal(
            subject=other.domain[:200], value=other.share_of_voice, detail=f"its best rank is {other.best_rank}"
        )
