import csv
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.signals import Signal
from citeproof_market.signals.formatting import describe_signal
from citeproof_market.signals.measures import percent
from tests.market.shops import ago, measure, orders, rows, signal, store_of

BEFORE, NOW = [(179, 10, "EUR")] * 10, [(0, 15, "EUR")] * 10
PRODUCTS = "Handle,Title,SKU,Price,Cost per item,Inventory quantity\na,Mug,A,10,4,0\nb,Pot,B,30,10,5\nc,Jar,C,20,5,30"
LINES = "Currency,Lineitem name,Lineitem sku,Lineitem quantity,Lineitem price"


def test_history_sets_the_last_90_days_against_the_90_before():
    edges = [(89, 1, "EUR"), (90, 2, "EUR"), (180, 1000, "EUR")]
    revenue = measure(orders=orders(*BEFORE, *NOW, *edges))[0]["revenue"]
    assert (revenue.value, revenue.previous, revenue.period.days) == (151, 102, 90)
    assert describe_signal(revenue) == (
        "Revenue was EUR 151.00 from 2 April to 30 June 2026, up 48.0% from EUR 102.00 in the 90 days before."
    )


def test_a_date_in_the_future_does_not_move_the_periods():
    signals, notes = measure(orders=orders(*BEFORE, *NOW, (-900, 1, "EUR")), today=ago(-30))
    assert (signals["revenue"].value, signals["revenue"].previous) == (150, 100)
    assert "some rows of the order export" in notes


def test_sums_are_not_compared_with_a_period_that_the_export_covers_in_part():
    signals, notes = measure(orders=orders(*[(120, 10, "EUR")] * 10, *NOW))
    assert (signals["revenue"].previous, signals["orders"].previous, signals["order_value"].previous) == (
        None,
        None,
        10,
    )
    assert "two whole periods" in notes["revenue, order and repeat-customer trends"]


def test_too_little_data_gives_notes_and_never_a_zero():
    signals, notes = measure(orders=orders(*NOW[:3]), reviews=f"rating,date\n5,{ago(1)}")
    assert not signals
    assert {"rating trend", "stock-outs and dead stock", "price against competitors"} < notes.keys()


def test_a_missing_column_gives_a_note_and_never_a_zero():
    signals, notes = measure(orders=orders(*NOW))
    assert signals.keys() == {"revenue", "orders", "order_value"}
    assert {"refunded share of revenue", "average discount", "repeat customers", "product concentration"} < notes.keys()


def test_mixed_currencies_are_never_summed():
    signals, _ = measure(orders=orders(*NOW, *[(0, 2000, "JPY")] * 10))
    assert {key: (each.value, each.unit) for key, each in signals.items() if key.startswith("revenue")} == {
        "revenue.eur": (150, "EUR"),
        "revenue.jpy": (20000, "JPY"),
    }
    assert signals["orders"].value == 20


def test_products_sold_in_mixed_currencies_are_ranked_by_units():
    lines = [(0, 9, "EUR", "Mug", "A", 3, 3)] * 9 + [(0, 9000, "JPY", "Pot", "B", 3, 3000)]
    concentration = measure(orders=orders(*lines, columns=LINES))[0]["concentration"]
    assert (concentration.value, concentration.exposure, concentration.exposure_unit) == (90, 27, "units")


def test_refunds_discounts_and_repeat_customers():
    lines = [(0, 85, 80, 20, 85 * (n == 0), f"c{n % 10}@example.com") for n in range(12)]
    signals, _ = measure(orders=orders(*lines, columns="Subtotal,Discount Amount,Refunded Amount,Email"))
    assert (signals["refund_rate"].value, signals["refund_rate"].exposure) == (Decimal("8.3"), 85)
    assert (signals["discount_depth"].value, signals["discount_depth"].exposure) == (20, 240)
    assert signals["repeat_customers"].value == 20


def test_stock_outs_are_valued_by_their_sales_and_dead_stock_at_cost():
    lines = [(0, 10, "EUR", "Renamed mug", "A", 1, 10)] * 9 + [(89, 30, "EUR", "Pot", "", 1, 30)]
    signals, _ = measure(orders=orders(*lines, columns=LINES), products=PRODUCTS)
    assert (signals["stock_out"].value, signals["stock_out"].exposure) == (75, 90)
    assert (signals["dead_stock"].value, signals["dead_stock"].exposure) == (75, 150)
    assert "“Jar”" in signals["dead_stock"].detail


@pytest.mark.parametrize(("days", "name"), [(30, "Pot"), (89, "Another shop's product")])
def test_nothing_is_called_dead_stock_from_a_short_or_unrelated_order_export(days, name):
    lines = [(day, 30, "EUR", name, "", 1, 30) for day in (*[0] * 9, days)]
    signals, notes = measure(orders=orders(*lines, columns=LINES), products=PRODUCTS)
    assert "dead_stock" not in signals
    assert any("dead stock" in what for what in notes)


def test_the_rating_trend():
    reviews = "\n".join(["rating,date", *[f"5,{ago(0)}"] * 4, f"4,{ago(89)}", *[f"3,{ago(90)}"] * 5])
    rating = measure(reviews=reviews)[0]["rating"]
    assert (rating.value, rating.previous) == (Decimal("4.8"), 3)


def test_prices_are_compared_over_matched_products_in_one_currency():
    theirs = "Competitor,SKU,Title,Price,Currency\nAsh,A,,12,EUR\nAsh,,POT,33,EUR\nAsh,C,,21,EUR\nAsh,,Sofa,900,EUR\n"
    theirs += "Elm,A,,12,USD\nElm,B,,33,USD\nElm,C,,21,USD\nOak,A,,1,EUR"
    signals, notes = measure(products=PRODUCTS, competitors=theirs, currency="EUR")
    assert (signals["matched_price.ash"].value, signals["matched_price.ash"].competitor) == (20, 22)
    assert "another currency" in notes["price against Elm"]
    assert "too few products match" in notes["price against Oak"]


def test_no_trend_is_derived_from_an_all_time_total():
    with pytest.raises(ValueError, match="all-time total"):
        signal(period=None, previous=1000)


def test_an_estimate_says_so_and_a_percentage_gets_no_percentage_change():
    estimate = Signal(**dict(signal("share", 3, unit="%", previous=2, estimated=True)))
    assert (
        describe_signal(estimate)
        == "Share was estimated at 3% from 2 April to 30 June 2026, up from 2% in the 90 days before."
    )


def test_the_shared_orders_match_an_independent_calculation(shared):
    path = shared / "data/documents/shopify-orders-synthetic.csv"
    lines = list(csv.DictReader(path.read_text().splitlines()))
    days = {line["Name"]: date.fromisoformat(line["Created at"][:10]) for line in lines if line["Created at"]}
    signals, notes = measure(orders=path.read_bytes(), today=date(2027, 1, 1))
    for period, field in enumerate(("value", "previous")):
        own = [line for line in lines if (max(days.values()) - days[line["Name"]]).days // 90 == period]
        heads = [line for line in own if line["Total"]]
        revenue, buyers = (
            sum(float(line["Total"]) for line in heads),
            Counter(filter(None, (line["Email"] for line in heads))),
        )
        expected = {
            "revenue": revenue,
            "orders": len(heads),
            "order_value": round(revenue / len(heads), 2),
            "refund_rate": round(100 * sum(float(line["Refunded Amount"]) for line in heads) / revenue, 1),
            "repeat_customers": round(100 * sum(count > 1 for count in buyers.values()) / len(buyers), 1),
        }
        if not period:
            units = Counter(name for line in own for name in [line["Lineitem name"]] * int(line["Lineitem quantity"]))
            expected["concentration"] = round(100 * max(units.values()) / units.total(), 1)
        assert {key: float(getattr(signals[key], field)) for key in expected} == expected
    assert "recent months" in notes


@pytest.mark.parametrize("name", ["apparel", "jewelery"])
def test_the_shared_products_match_an_independent_calculation(shared, name):
    path = shared / f"data/documents/shopify-products-{name}.csv"
    with path.open(newline="") as file:
        counts = [int(line["Variant Inventory Qty"]) for line in csv.DictReader(file) if line["Variant Price"]]
    assert float(measure(products=path.read_bytes())[0]["sold_out"].value) == round(
        100 * counts.count(0) / len(counts), 1
    )


@pytest.mark.parametrize(
    ("days", "compared"),
    [
        ([700, *range(115)], False),
        ([*range(30), *range(60, 200)], False),
        ([*range(30), *range(37, 200)], True),
        ([*range(0, 60, 3), *range(81, 200, 3)], True),
    ],
)
def test_sums_are_not_compared_across_weeks_that_are_missing(days, compared):
    signals, notes = measure(orders=orders(*((day, 10, "EUR") for day in days)))
    assert [signals[key].previous is not None for key in ("revenue", "orders")] == [compared] * 2
    assert ("revenue, order and repeat-customer trends" in notes) != compared


def test_refunds_in_mixed_currencies_are_said_to_be_a_share_of_revenue():
    lines = [(0, 10, "EUR", 1)] * 10 + [(0, 10, "USD", 0)]
    refunds = measure(orders=orders(*lines, columns="Currency,Refunded Amount"))[0]["refund_rate.eur"]
    assert refunds.metric == "the refunded share of the revenue of orders in EUR"


@pytest.mark.parametrize("blank", ["", "n/a"])
def test_a_variant_with_no_price_keeps_its_sales_and_is_noted(blank):
    products = f"Handle,Title,Option1 Value,SKU,Price\na,Mug,Red,A1,10\na,,Blue,A2,{blank}\na,,,,\nb,Pot,,B,10"
    sold = [("Mug - Red", "A1")] * 3 + [("Mug - Blue", "A2")] * 3 + [("Pot", "B")] * 4
    signals, notes = measure(
        orders=orders(*((0, 10, "EUR", *each, 1, 10) for each in sold), columns=LINES), products=products
    )
    assert (signals["concentration"].names, signals["concentration"].value) == (("Mug",), 60)
    assert "“Mug - Blue”" in notes["the price of one variant"]
    assert len(rows("products", products)) == 3


def test_a_price_with_an_exponent_is_not_ambiguous():
    assert [each.price for each in rows("products", "Handle,Title,Price\na,Mug,1.300E+01")] == [13]


@given(st.lists(st.tuples(st.integers(0, 179), st.integers(1, 500), st.sampled_from("ABC")), min_size=1, max_size=40))
def test_each_signal_can_be_recomputed_from_its_rows(drawn):
    sold = [(89, 5, "A"), *[(0, 7, "B")] * 10, *drawn]
    lines = [(day, total, "EUR", "", sku, 1, total) for day, total, sku in sold]
    measures = list(store_of(orders=orders(*lines, columns=LINES), products=PRODUCTS).measures())
    tables = {each.key: each.records() for each in measures if isinstance(each, Breakdown)}
    signals = {each.key: each for each in measures if isinstance(each, Signal)}

    def total(key, column):
        return sum(Decimal(row[column]) for row in tables[signals[key].breakdown] if row.get("period") != "before")

    assert all(each.formula and each.breakdown in tables for each in signals.values())
    assert (total("revenue", "revenue"), total("orders", "orders")) == (
        signals["revenue"].value,
        signals["orders"].value,
    )
    assert total("concentration", "sold") == signals["revenue"].value
    assert percent(total("stock_out", "sold"), signals["revenue"].value) == signals["stock_out"].value
