"""The tenant's own store, as its exports show it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from citeproof_contracts.exports import Export, ExportKind, Review, Row, Sale, Variant, unpack_rows
from citeproof_contracts.report import Report
from citeproof_contracts.signals import Offer, Signal
from citeproof_market.signals import orders
from citeproof_market.signals.measures import ComparisonPeriods, Measures, ratio, unchecked_note
from citeproof_market.signals.orders import Sales, order_signals
from citeproof_market.signals.prices import competitor_price_signals, offers_from_variants, price_signals
from citeproof_market.signals.reviews import review_signals
from citeproof_market.signals.stock import stock_signals, unpriced_notes, with_inventory_counts
from citeproof_market.swot.market_reports import StoreProfile, competitor_signals, names_of, sample_of
from citeproof_market.xray.shops import THE_STORE, Shop, StarRating


@dataclass(frozen=True)
class OwnStore:
    """The tenant's exports. Rows are unpacked on first use, which can take seconds, so use it in a thread."""

    receipts: Mapping[ExportKind, Export]
    contents: Mapping[ExportKind, bytes]
    named_currency: str | None
    today: date

    def rows(self, kind: ExportKind, shape: type[Row]) -> Iterator[Row]:
        return unpack_rows(self.contents[kind], shape) if kind in self.contents else iter(())

    @cached_property
    def sales(self) -> Sales | None:
        export = self.receipts.get(ExportKind.ORDERS)
        if not (export and export.first_day and export.last_day):
            return None
        days = {export.first_day, export.last_day}
        if export.last_day > self.today:
            days = {sale.day for sale in self.rows(ExportKind.ORDERS, Sale)}
        windows = ComparisonPeriods.of(days, self.today)
        return Sales.of(self.rows(ExportKind.ORDERS, Sale), windows, self.named_currency or "")

    @property
    def currency(self) -> str:
        """The currency of the store's prices, which a product export does not state. Empty if unknown."""
        return self.named_currency or (self.sales and self.sales.currency) or ""

    @cached_property
    def products(self) -> list[Variant]:
        return list(self.rows(ExportKind.PRODUCTS, Variant))

    @cached_property
    def variants(self) -> list[Variant]:
        """The products with their stock, from both the product and the inventory export."""
        return with_inventory_counts(self.products, list(self.rows(ExportKind.INVENTORY, Variant)))

    @cached_property
    def reviews(self) -> list[Review]:
        return list(self.rows(ExportKind.REVIEWS, Review))

    def as_shop(self) -> Shop:
        variants, ratings = self.products, [review.rating for review in self.reviews]
        stars = StarRating(ratio(sum(ratings), len(ratings)), len(ratings)) if ratings else None
        return Shop(
            THE_STORE, variants=variants, whole=bool(variants), currency=self.currency if variants else "", stars=stars
        )

    def profile(self, name: str | None) -> StoreProfile:
        sold = [product for product, _ in self.sales.sold] if self.sales else []
        return StoreProfile(name or "", sample_of([variant.title for variant in self.variants] or sold))

    def measures(self, reports: Sequence[Report] = (), older_offers: Sequence[Offer] = ()) -> Measures:
        """Yield the store's signals, the rows behind them, and notes on what could not be measured.

        The X-Rays among `reports` are set against the store anew. `older_offers` are the prices of those whose
        report holds no catalogue.
        """
        if self.sales:
            yield from self.sales.windows.caveats(orders.SOURCE, self.today)
            yield from order_signals(self.sales)
        else:
            yield unchecked_note(
                "revenue, orders, repeat customers, refunds and discounts", "no order export was given"
            )
        yield from unpriced_notes(self.products)
        yield from stock_signals(self.sales, self.variants, self.currency)
        if self.reviews:
            yield from review_signals(self.reviews, self.today)
        else:
            yield unchecked_note("rating trend", "no review export was given")
        stated = set()
        for each in self._against_competitors(reports, older_offers):
            if not isinstance(each, Signal):
                yield each
            elif (each.subject, each.key) not in stated:
                stated.add((each.subject, each.key))
                yield each

    def _against_competitors(self, reports: Sequence[Report], older_offers: Sequence[Offer]) -> Measures:
        """Yield the comparisons with competitors. The user's list of prices overrides an X-Ray of a seller in it."""
        shop, own = self.as_shop(), offers_from_variants(self.products, self.currency)
        listed = [
            each.replace(currency=each.currency or self.currency) for each in self.rows(ExportKind.COMPETITORS, Offer)
        ]
        sellers = {offer.seller.casefold() for offer in listed}
        offers = [*listed, *(offer for offer in older_offers if offer.seller.casefold() not in sellers)]
        rivals = [
            (theirs, rival.corrections)
            for report in reports
            if (rival := report.competitor) and rival.currency and sellers.isdisjoint(names_of(report))
            if (theirs := offers_from_variants(Shop.of(rival).variants, rival.currency, rival.name))
        ]
        if own and (offers or rivals):
            yield from price_signals(own, offers, self.currency)
            for theirs, corrections in rivals:
                yield from competitor_price_signals(own, theirs, self.currency, corrections)
        else:
            yield unchecked_note(
                "price against competitors", "it needs a product export, and an X-Ray or a list of their prices"
            )
        for report in reports:
            yield from competitor_signals(report, shop)
