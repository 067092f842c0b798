"""The tenant's own store, as its exports show it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

from sqlalchemy import select

from citeproof_contracts.exports import Export, ExportKind, Review, Row, Sale, Variant, unpack_rows
from citeproof_contracts.signals import Offer
from citeproof_market.signals import orders
from citeproof_market.signals.measures import ComparisonPeriods, Measures, ratio, unchecked_note
from citeproof_market.signals.orders import Sales, order_signals
from citeproof_market.signals.prices import offers_from_variants, price_signals
from citeproof_market.signals.reviews import review_signals
from citeproof_market.signals.stock import stock_signals, with_inventory_counts
from citeproof_market.xray.shops import THE_STORE, Shop, StarRating
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Job
from citeproof_views import market_queries
from citeproof_views.admission import exports


@dataclass(frozen=True)
class OwnStore:
    """The tenant's exports. Rows are unpacked on first use, which can take seconds, so use it in a thread."""

    receipts: Mapping[ExportKind, Export]
    contents: Mapping[ExportKind, bytes]
    named_currency: str | None
    today: date

    @classmethod
    async def of(cls, job: Job, database: Database, wanted: Mapping[ExportKind, str], currency: str | None) -> Self:
        tenant_id = job.run.tenant_id
        async with database.transaction() as connection:
            receipts = await market_queries.exports_of(connection, tenant_id, wanted)
            ids = exports.c.export_id.in_([export.export_id for export in receipts.values()])
            rows = await connection.execute(
                select(exports.c.kind, exports.c.content).where(exports.c.tenant_id == tenant_id, ids)
            )
        return cls(receipts, {ExportKind(row.kind): row.content for row in rows}, currency, job.run.created_at.date())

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

    def as_shop(self) -> Shop:
        variants = list(self.rows(ExportKind.PRODUCTS, Variant))
        ratings = [review.rating for review in self.rows(ExportKind.REVIEWS, Review)]
        stars = StarRating(ratio(sum(ratings), len(ratings)), len(ratings)) if ratings else None
        return Shop(
            THE_STORE, variants=variants, whole=bool(variants), currency=self.currency if variants else "", stars=stars
        )

    def measures(self, seen: Sequence[Offer]) -> Measures:
        """Yield the store's signals, and notes on what could not be measured.

        `seen` are the offers that X-Rays read. An uploaded competitor price list overrides them for the sellers in it.
        """
        if self.sales:
            yield from self.sales.windows.caveats(orders.SOURCE, self.today)
            yield from order_signals(self.sales)
        else:
            yield unchecked_note(
                "revenue, orders, repeat customers, refunds and discounts", "no order export was given"
            )
        products, inventory = (list(self.rows(kind, Variant)) for kind in (ExportKind.PRODUCTS, ExportKind.INVENTORY))
        yield from stock_signals(self.sales, with_inventory_counts(products, inventory), self.currency)
        if reviews := list(self.rows(ExportKind.REVIEWS, Review)):
            yield from review_signals(reviews, self.today)
        else:
            yield unchecked_note("rating trend", "no review export was given")
        listed = [
            each.replace(currency=each.currency or self.currency) for each in self.rows(ExportKind.COMPETITORS, Offer)
        ]
        sellers = {offer.seller.casefold() for offer in listed}
        offers = [*listed, *(offer for offer in seen if offer.seller.casefold() not in sellers)]
        if products and offers:
            yield from price_signals(offers_from_variants(products, self.currency), offers, self.currency)
        else:
            yield unchecked_note(
                "price against competitors", "it needs a product export, and an X-Ray or a list of their prices"
            )
