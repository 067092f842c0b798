"""Signals for product concentration, stock-outs and dead stock."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple, Self

from citeproof_contracts.exports import ExportKind, Variant
from citeproof_contracts.signals import MOST_NAMES, Signal
from citeproof_market.signals import orders
from citeproof_market.signals.breakdowns import breakdown, money, number_column, text_column
from citeproof_market.signals.formatting import describe_names, quote_names, upper_first
from citeproof_market.signals.measures import PERCENT, Measures, name_key, percent, rounded, unchecked_note
from citeproof_market.signals.orders import Sales
from citeproof_market.thresholds import (
    CONCENTRATION_AT_RISK,
    DEAD_STOCK_AT_RISK,
    FEWEST_ORDERS,
    FEWEST_PRODUCTS,
    ORDERS_MATCHED,
    SOLD_OUT_AT_RISK,
    WINDOW_DAYS,
)

_SOURCE = "the stock and order exports"
_UNITS = "units"
_STOCK_EXPORTS = (ExportKind.PRODUCTS, ExportKind.INVENTORY)
_VARIANT_COLUMNS = (text_column("product", "Product"), text_column("sku", "SKU"), number_column("stock", "In stock"))


def with_inventory_counts(products: Sequence[Variant], inventory: Sequence[Variant]) -> list[Variant]:
    """Return the products, preferring the inventory export's counts because it sums all locations."""
    if not products:
        return list(inventory)
    by_sku = _index_unique((variant.sku.casefold(), variant) for variant in inventory)
    by_place = {(variant.handle, name_key(variant.options)): variant for variant in inventory}
    counted = (
        by_place.get((each.handle, name_key(each.options))) or by_sku.get(each.sku.casefold()) for each in products
    )
    return [
        each._replace(quantity=count.quantity) if count else each for each, count in zip(products, counted, strict=True)
    ]


def _index_unique(keyed: Iterable[tuple[str, Variant]]) -> dict[str, Variant]:
    """Index variants by key, leaving out keys that are empty or that several variants share."""
    found: dict[str, Variant | None] = {"": None}
    for key, variant in keyed:
        found[key] = None if key in found else variant
    return {key: variant for key, variant in found.items() if variant}


class Demand(NamedTuple):
    """The last period's sales: in money if every line has a price and all are in one currency, else in units."""

    unit: str
    by_variant: dict[Variant, Decimal]
    by_product: dict[str, Decimal]
    matched: bool

    @classmethod
    def of(cls, sales: Sales, variants: Sequence[Variant]) -> Self:
        by_sku = _index_unique((variant.sku.casefold(), variant) for variant in variants)
        by_name = _index_unique((name_key(variant.name), variant) for variant in variants)
        priced = sales.currency is not None and all(sold.money is not None for sold in sales.sold.values())
        by_variant: defaultdict[Variant, Decimal] = defaultdict(Decimal)
        by_product: defaultdict[str, Decimal] = defaultdict(Decimal)
        found = 0
        for (name, sku), sold in sales.sold.items():
            amount = (sold.money or 0) if priced else sold.units
            if variant := by_sku.get(sku.casefold()) or by_name.get(name_key(name)):
                by_variant[variant] += amount
                found += sold.units
            by_product[variant.title if variant else name or sku] += amount
        units = sum(sold.units for sold in sales.sold.values())
        matched = units > 0 and percent(found, units) >= ORDERS_MATCHED
        return cls((sales.currency or "") if priced else _UNITS, dict(by_variant), dict(by_product), matched)

    @property
    def total(self) -> Decimal:
        return sum(self.by_product.values(), Decimal(0))

    @property
    def what(self) -> str:
        return "units sold" if self.unit == _UNITS else "product sales"

    def amount(self, value: Decimal) -> Decimal:
        return value if self.unit == _UNITS else rounded(value)


def stock_signals(sales: Sales | None, variants: Sequence[Variant], currency: str) -> Measures:
    """Yield the concentration, stock-out and dead stock signals. `currency` is that of the variants' prices."""
    if sales and sales.current.orders < FEWEST_ORDERS:
        sales = None
    demand = Demand.of(sales, variants) if sales else None
    if sales and demand:
        yield from _concentration(sales, demand)
    tracked = [variant for variant in variants if variant.quantity is not None]
    if len(tracked) < FEWEST_PRODUCTS:
        yield unchecked_note("stock-outs and dead stock", "no product or inventory export gives enough stock counts")
    elif sales and demand and demand.matched and demand.total > 0:
        yield from _missed_sales(sales, demand, tracked)
        yield from _dead_stock(sales, demand, tracked, currency)
    else:
        yield from _sold_out(tracked)
        cause = "most order lines name no product of the catalogue" if sales else "they need enough recent orders"
        yield unchecked_note("sales at risk from stock-outs, and dead stock", cause)


def unpriced_notes(products: Sequence[Variant]) -> Measures:
    """Yield a note that names the variants with no price, if there are any."""
    if names := [variant.name for variant in products if variant.price is None]:
        yield unchecked_note(
            f"the prices of {len(names):,} variants" if len(names) > 1 else "the price of one variant",
            f"the product export gives none, so only sales and stock are counted; {describe_names(names)}",
        )


def _largest_first(amounts: Mapping[Variant, Decimal]) -> list[Variant]:
    return sorted(amounts, key=lambda each: (-amounts[each], each.name))


def _naming(signal: Signal, variants: Sequence[Variant]) -> Signal:
    """Return the signal with the names of the variants that it is about, and its own table of them."""
    names = [variant.name[:200] for variant in variants[:MOST_NAMES]]
    return signal.replace(names=tuple(names), detail=describe_names(names), breakdown=signal.key)


def _concentration(sales: Sales, demand: Demand) -> Measures:
    if demand.total <= 0:
        yield unchecked_note("product concentration", "the order export names no line items")
        return
    if len({sold.money is None for sold in sales.sold.values()}) > 1:
        yield unchecked_note("product sales in money", "some order lines have no price, so units are counted instead")
    total, ranked = demand.total, sorted(demand.by_product.items(), key=lambda product: (-product[1], product[0]))
    name, amount = ranked[0]
    share = percent(amount, total)
    yield breakdown(
        "product_sales",
        "Sales by product",
        (
            text_column("product", "Product"),
            number_column("sold", "Sold", demand.unit),
            number_column("share", "Share", PERCENT),
        ),
        ((product, demand.amount(sold), percent(sold, total)) for product, sold in ranked),
        ExportKind.ORDERS,
        ExportKind.PRODUCTS,
    )
    yield Signal(
        key="concentration",
        metric=f"the best-selling product's share of {demand.what}",
        value=share,
        unit=PERCENT,
        period=sales.windows.current,
        exposure=demand.amount(amount) or None if share >= CONCENTRATION_AT_RISK else None,
        exposure_unit=demand.unit,
        sample=sales.current.orders,
        detail=f"that product is {quote_names([name])}",
        names=(name[:200],),
        formula=f"The best seller ÷ all {demand.what} = {demand.amount(amount):,} ÷ {demand.amount(total):,}",
        breakdown="product_sales",
        source=orders.SOURCE,
    )


def _sold_out(tracked: Sequence[Variant]) -> Measures:
    gone = _largest_first({each: each.price or Decimal(0) for each in tracked if (each.quantity or 0) <= 0})
    share = percent(len(gone), len(tracked))
    rows = ((each.name, each.sku, each.quantity) for each in gone)
    yield breakdown("sold_out", "Variants that are out of stock", _VARIANT_COLUMNS, rows, *_STOCK_EXPORTS)
    signal = Signal(
        key="sold_out",
        metric="the share of variants that are out of stock",
        value=share,
        unit=PERCENT,
        exposure=len(gone) if share >= SOLD_OUT_AT_RISK else None,
        exposure_unit="variants",
        formula=f"Variants out of stock ÷ variants with a stock count = {len(gone):,} ÷ {len(tracked):,}",
        source="the stock export",
    )
    yield _naming(signal, gone)


def _missed_sales(sales: Sales, demand: Demand, tracked: Sequence[Variant]) -> Measures:
    gone = {
        each: demand.by_variant[each] for each in tracked if (each.quantity or 0) <= 0 and each in demand.by_variant
    }
    amount = sum(gone.values(), Decimal(0))
    share = percent(amount, demand.total)
    ranked = _largest_first(gone)
    yield breakdown(
        "stock_out",
        "Variants that sold and are now out of stock",
        (*_VARIANT_COLUMNS, number_column("sold", "Sold", demand.unit)),
        ((each.name, each.sku, each.quantity, demand.amount(gone[each])) for each in ranked),
        ExportKind.ORDERS,
        *_STOCK_EXPORTS,
    )
    signal = Signal(
        key="stock_out",
        metric=f"the share of {demand.what} from variants that are now out of stock",
        value=share,
        unit=PERCENT,
        period=sales.windows.current,
        exposure=demand.amount(amount) or None if share >= SOLD_OUT_AT_RISK else None,
        exposure_unit=demand.unit,
        sample=sales.current.orders,
        formula=f"Sold-out variants ÷ all {demand.what} = {demand.amount(amount):,} ÷ {demand.amount(demand.total):,}",
        source=_SOURCE,
    )
    yield _naming(signal, ranked)


def _dead_stock(sales: Sales, demand: Demand, tracked: Sequence[Variant], currency: str) -> Measures:
    held = [variant for variant in tracked if (variant.quantity or 0) > 0]
    if not held or sales.windows.current.days < WINDOW_DAYS:
        yield unchecked_note(
            "dead stock", "the order export does not cover a whole period" if held else "nothing is in stock"
        )
        return
    # Value all variants the same way: by the first of these measures that is known for all of them.
    what, unit, worth = next(
        (what, unit, worth)
        for what, unit, worth in (
            ("stock at cost", currency, [variant.cost for variant in held]),
            ("stock at selling price", currency, [variant.price for variant in held]),
            ("units in stock", _UNITS, [Decimal(1)] * len(held)),
        )
        if all(each is not None and each >= 0 for each in worth) and any(worth)
    )
    values = {
        variant: (each or Decimal(0)) * (variant.quantity or 0) for variant, each in zip(held, worth, strict=True)
    }
    idle = {variant: value for variant, value in values.items() if variant not in demand.by_variant}
    amount = sum(idle.values(), Decimal(0))
    total, ranked = sum(values.values(), Decimal(0)), _largest_first(idle)
    share, shown = percent(amount, total), Decimal if unit == _UNITS else money
    yield breakdown(
        "dead_stock",
        "Stock that had no sale",
        (*_VARIANT_COLUMNS, number_column("value", upper_first(what), unit * (unit != _UNITS))),
        ((each.name, each.sku, each.quantity, shown(idle[each])) for each in ranked),
        ExportKind.ORDERS,
        *_STOCK_EXPORTS,
    )
    signal = Signal(
        key="dead_stock",
        metric=f"the share of {what} that had no sale",
        value=share,
        unit=PERCENT,
        period=sales.windows.current,
        exposure=(amount if unit == _UNITS else rounded(amount)) or None if share >= DEAD_STOCK_AT_RISK else None,
        exposure_unit=unit,
        sample=sales.current.orders,
        formula=f"Unsold ÷ all {what} = {shown(amount):,} ÷ {shown(total):,}",
        source=_SOURCE,
    )
    yield _naming(signal, ranked)
