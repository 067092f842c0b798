"""Signals for revenue, orders, order value, repeat customers, refunds and discounts.

Amounts in different currencies are never added together.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.exports import ExportKind, Sale
from citeproof_contracts.signals import Better, Signal
from citeproof_market.signals.breakdowns import Cell, breakdown, money, number_column, text_column
from citeproof_market.signals.measures import (
    PERCENT,
    ComparisonPeriods,
    Measures,
    Number,
    percent,
    ratio,
    rounded,
    unchecked_note,
)
from citeproof_market.thresholds import DISCOUNTS_AT_RISK, FEWEST_ORDERS, REFUNDS_AT_RISK

SOURCE = "the order export"
DAILY = "orders"
LAST_PERIOD, PERIOD_BEFORE = "last", "before"
_CUSTOMERS = "customers"
_TOO_FEW = "the export has too few orders in its last period"
_TRENDS = "revenue, order and repeat-customer trends"
# A stretch with no order is a gap if, at the pace of the other days, this many of its days would have had orders.
_DAYS_MISSED = 14
_DAYS_TO_SET_A_PACE = 20


@dataclass
class CurrencyTotals:
    """The totals of one period's orders in one currency. A total is None if the export lacks its column."""

    orders: int = 0
    revenue: Decimal = Decimal(0)
    refunded: Decimal | None = None
    discounts: Decimal | None = None
    at_list_price: Decimal = Decimal(0)

    def add(self, sale: Sale, total: Decimal) -> None:
        self.orders += 1
        self.revenue += total
        if sale.refunded is not None:
            self.refunded = (self.refunded or 0) + sale.refunded
        if sale.discount is not None:
            self.discounts = (self.discounts or 0) + sale.discount
            # Shopify's subtotal is what is left after the discount.
            self.at_list_price += (total if sale.subtotal is None else sale.subtotal) + sale.discount


@dataclass
class LineItemTotals:
    """The units and revenue of one line item. `money` is None unless every line had a price."""

    units: int = 0
    money: Decimal | None = Decimal(0)


@dataclass
class PeriodTotals:
    """One period's totals by currency, and its number of orders by customer."""

    by_currency: defaultdict[str, CurrencyTotals] = field(default_factory=lambda: defaultdict(CurrencyTotals))
    customers: Counter[str] = field(default_factory=Counter)

    @property
    def orders(self) -> int:
        return sum(totals.orders for totals in self.by_currency.values())


@dataclass
class Sales:
    """An order export, summed in one pass. `sold` covers the current period, keyed by line item name and SKU."""

    windows: ComparisonPeriods
    current: PeriodTotals = field(default_factory=PeriodTotals)
    previous: PeriodTotals = field(default_factory=PeriodTotals)
    sold: defaultdict[tuple[str, str], LineItemTotals] = field(default_factory=lambda: defaultdict(LineItemTotals))
    by_day: defaultdict[tuple[date, str], CurrencyTotals] = field(default_factory=lambda: defaultdict(CurrencyTotals))

    @classmethod
    def of(cls, lines: Iterable[Sale], windows: ComparisonPeriods, currency: str = "") -> Self:
        """Sum the lines of an export. `currency` is used for lines that name none."""
        sales, first, start, end = cls(windows), windows.previous.start, windows.current.start, windows.current.end
        for line in (line for line in lines if first <= line.day <= end):
            period_totals = sales.current if line.day >= start else sales.previous
            if line.total is not None:
                sales.by_day[line.day, line.currency or currency].add(line, line.total)
                period_totals.by_currency[line.currency or currency].add(line, line.total)
                if line.customer:
                    period_totals.customers[line.customer] += 1
            if period_totals is sales.current and line.quantity and (line.product or line.sku):
                sold = sales.sold[line.product, line.sku]
                sold.units += line.quantity
                sold.money = (
                    None if sold.money is None or line.price is None else sold.money + line.price * line.quantity
                )
        return sales

    @property
    def days(self) -> set[date]:
        """The days that have orders."""
        return {day for day, _ in self.by_day}

    @property
    def currency(self) -> str | None:
        """The current period's currency, or None if it has several or has no orders."""
        return next(iter(self.current.by_currency)) if len(self.current.by_currency) == 1 else None

    @property
    def has_order_gap(self) -> bool:
        """Whether there is an unusually long stretch with no orders.

        This happens if the shop was shut, a month is missing, or one old order makes a short export look long.
        """
        before, after = self.windows.previous.start - timedelta(1), self.windows.current.end + timedelta(1)
        longest = max((later - day).days - 1 for day, later in pairwise(sorted({before, *self.days, after})))
        others = (after - before).days - 1 - longest
        return len(self.days) >= _DAYS_TO_SET_A_PACE and longest * len(self.days) >= _DAYS_MISSED * others

    @cached_property
    def comparable(self) -> bool:
        """Whether the two periods' sums can be compared."""
        return self.windows.whole and not self.has_order_gap


def order_signals(sales: Sales) -> Measures:
    """Yield the signals of an order export, and a note for each that has too little data."""
    now, before, windows = sales.current, sales.previous, sales.windows
    if now.orders < FEWEST_ORDERS and not (sales.comparable and before.orders >= FEWEST_ORDERS):
        yield unchecked_note("revenue, orders, order value, repeat customers, refunds and discounts", _TOO_FEW)
        return
    if not windows.whole:
        yield unchecked_note(_TRENDS, "the export does not cover two whole periods")
    elif sales.has_order_gap:
        yield unchecked_note(_TRENDS, "the export has weeks with no order: rows may be missing, or the store was shut")
    elif before.orders < FEWEST_ORDERS:
        yield unchecked_note("trends", "the export has too few orders in the period before its last")
    compared = sales.comparable and before.orders >= FEWEST_ORDERS
    signal = partial(Signal, period=windows.current, source=SOURCE, better=Better.HIGHER, breakdown=DAILY)
    yield _daily_totals(sales)
    currencies = sorted(now.by_currency.keys() | before.by_currency.keys())
    for currency in currencies:
        yield from _money_signals(sales, currency, signal, mixed=len(currencies) > 1)
    previous = before.orders if compared else None
    yield signal(
        key="orders",
        metric="the number of orders",
        formula="The count of orders, without cancelled and voided ones.",
        value=now.orders,
        previous=previous,
        sample=now.orders + (previous or 0),
    )
    yield from _repeat_customers(sales, signal)


def _money_signals(sales: Sales, currency: str, signal: Callable[..., Signal], *, mixed: bool) -> Measures:
    now, before = (
        period_totals.by_currency.get(currency, CurrencyTotals()) for period_totals in (sales.current, sales.previous)
    )
    label = currency or "no named currency"
    suffix, among = (f".{currency.lower() or 'other'}", f" of orders in {label}") if mixed else ("", "")
    enough = before.orders >= FEWEST_ORDERS
    if now.orders >= FEWEST_ORDERS or (enough and sales.comparable):
        previous = rounded(before.revenue) if enough and sales.comparable else None
        sample = now.orders + (before.orders if previous is not None else 0)
        metric = f"the revenue{among}" if mixed else "revenue"
        yield signal(
            key=f"revenue{suffix}",
            metric=metric,
            formula=f"The sum of {now.orders:,} order totals, with shipping and tax and before refunds.",
            value=rounded(now.revenue),
            unit=currency,
            previous=previous,
            sample=sample,
        )
    if now.orders < FEWEST_ORDERS:
        yield unchecked_note(f"order value, refunds and discounts{among}", _TOO_FEW)
        return
    previous = ratio(before.revenue, before.orders) if enough else None
    metric = f"the average value{among}" if mixed else "the average order value"
    value = ratio(now.revenue, now.orders)
    yield signal(
        key=f"order_value{suffix}",
        metric=metric,
        formula=f"Revenue ÷ orders = {rounded(now.revenue):,} ÷ {now.orders:,}",
        value=value,
        unit=currency,
        previous=previous,
        sample=now.orders,
    )

    def loss_signal(
        key: str,
        metric: str,
        column: str,
        division: str,
        at_risk: int,
        parts: Callable[[CurrencyTotals], tuple[Decimal | None, Decimal]],
    ) -> Measures:
        (lost, whole), (lost_before, whole_before) = parts(now), parts(before)
        if lost is None or whole <= 0:
            yield unchecked_note(metric.removeprefix("the "), f"the export has no amounts under `{column}`")
            return
        yield signal(
            key=key + suffix,
            metric=metric + among,
            formula=f"{division} = {rounded(lost):,} ÷ {rounded(whole):,}",
            value=percent(lost, whole),
            unit=PERCENT,
            better=Better.LOWER,
            previous=percent(lost_before, whole_before)
            if enough and lost_before is not None and whole_before > 0
            else None,
            exposure=rounded(lost) or None if percent(lost, whole) >= at_risk else None,
            exposure_unit=currency,
            sample=now.orders,
        )

    yield from loss_signal(
        "refund_rate",
        "the refunded share of the revenue" if mixed else "the refunded share of revenue",
        "Refunded Amount",
        "Refunds ÷ revenue",
        REFUNDS_AT_RISK,
        lambda t: (t.refunded, t.revenue),
    )
    yield from loss_signal(
        "discount_depth",
        "the average discount",
        "Discount Amount",
        "Discounts ÷ subtotals before discount",
        DISCOUNTS_AT_RISK,
        lambda t: (t.discounts, t.at_list_price),
    )


def _daily_totals(sales: Sales) -> Breakdown:
    def rows() -> Iterator[list[Cell]]:
        for (day, currency), totals in sorted(sales.by_day.items(), reverse=True, key=lambda each: each[0]):
            period = LAST_PERIOD if day >= sales.windows.current.start else PERIOD_BEFORE
            before_discount = None if totals.discounts is None else totals.at_list_price
            amounts = totals.revenue, totals.refunded, totals.discounts, before_discount
            yield [day, period, currency, totals.orders, *map(money, amounts)]

    columns = (
        text_column("day", "Day"),
        text_column("period", "Period"),
        text_column("currency", "Currency"),
        number_column("orders", "Orders"),
        number_column("revenue", "Revenue"),
        number_column("refunds", "Refunds"),
        number_column("discounts", "Discounts"),
        number_column("before_discount", "Subtotals before discount"),
    )
    return breakdown(DAILY, "Orders by day", columns, rows(), ExportKind.ORDERS)


def _repeat_share(period_totals: PeriodTotals) -> Number | None:
    """Return the percentage of customers who ordered more than once within the period.

    Orders outside it are ignored, since the earlier period has less history in which a customer could have ordered.
    """
    if len(period_totals.customers) < FEWEST_ORDERS:
        return None
    return percent(sum(orders > 1 for orders in period_totals.customers.values()), len(period_totals.customers))


def _repeat_customers(sales: Sales, signal: Callable[..., Signal]) -> Measures:
    if (share := _repeat_share(sales.current)) is None:
        yield unchecked_note("repeat customers", "too few orders in the last period name a customer")
        return
    now, before = (Counter(totals.customers.values()) for totals in (sales.current, sales.previous))
    yield breakdown(
        _CUSTOMERS,
        "Customers by their number of orders",
        (
            number_column("orders", "Orders in the period"),
            number_column("customers", "Customers, last period"),
            number_column("customers_before", "Customers, period before"),
        ),
        ((orders, now[orders], before[orders] if sales.comparable else None) for orders in sorted(now | before)),
        ExportKind.ORDERS,
    )
    yield signal(
        key="repeat_customers",
        breakdown=_CUSTOMERS,
        formula=f"Customers with several orders ÷ customers = {now.total() - now[1]:,} ÷ {now.total():,}",
        metric="the share of customers who ordered more than once",
        value=share,
        unit=PERCENT,
        previous=_repeat_share(sales.previous) if sales.comparable else None,
        sample=len(sales.current.customers),
    )
