import csv
import io
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_admission.exports.numbers import NumberParser
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.exports import DecimalMark
from tests.market.shops import read, rows

HEADER = ["Name", "Email", "Created at", "Total", "Currency", "Lineitem name", "Lineitem quantity"]
ORDERS = [
    ("#1", "ann@example.com", date(2026, 2, 1), Decimal("1234.50"), "EUR", "Café crème, 1 kg", 2),
    ("#1", "", None, None, "", "Filter", 1),
    ("#2", "bob@example.com", date(2026, 2, 25), Decimal("9.90"), "EUR", "Filter", 1),
]


def saved(
    day="{:%Y-%m-%d} 13:34:05 -0500", amount="{}".format, separator=",", above="", header=HEADER, encoding="utf-8"
):
    text = io.StringIO()
    lines = [(n, e, day.format(d) if d else "", amount(t) if t else "", *rest) for n, e, d, t, *rest in ORDERS]
    csv.writer(text, delimiter=separator).writerows([header, *lines])
    return (above + text.getvalue()).encode(encoding)


def german(amount):
    return f"{amount:,}".translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    "spelling",
    [
        {"separator": ";", "amount": german, "day": "{:%d.%m.%Y} 13:34", "encoding": "cp1252"},
        {"separator": "\t", "encoding": "utf-16"},
        {"encoding": "utf-8-sig"},
        {"above": "Orders, all channels\n\nsep=,\n"},
        {"header": [f" {name.upper()} " for name in HEADER]},
        {"day": "{:%m/%d/%y} 1:34 PM"},
        {"day": "{:%d/%m/%Y}"},
        {"day": "{:%b %d, %Y}"},
        {"day": "{:%d-%b-%y}"},
        {"day": "{:%Y-%m-%d}T23:59:00-05:00"},
        {"amount": "€{:,}".format},
        {"amount": lambda amount: german(amount).replace(".", "\u202f") + " €"},
        {"amount": "{:.4E}".format},
    ],
    ids="-".join,
)
def test_a_file_as_people_save_it_gives_the_same_rows(spelling):
    assert read("orders", saved(**spelling)) == read("orders", saved())


@pytest.mark.parametrize("units", [",,,-,,,-", ",,yyyy-mm-dd,EUR,,,pcs", ",,(UTC),[€],,,(units)"])
def test_a_row_of_units_under_the_header_is_no_order(units):
    assert read("orders", saved().replace(b"\r\n", f"\r\n{units}\r\n".encode(), 1)) == read("orders", saved())


def test_a_unit_that_scales_the_amounts_is_refused_with_its_line():
    with pytest.raises(CiteproofError, match="line 2, column `Total`: `EUR thousands` is not a number"):
        read("orders", saved().replace(b"\r\n", b"\r\n,,,EUR thousands,,,\r\n", 1))


def test_an_orders_amounts_count_once_however_its_rows_are_sorted_or_repeated():
    text = "Name,Created at,Total,Lineitem name\n#1,,,B\n#2,2026-01-02,5,C\n"
    text += "#1,2026-01-01,10,A\n#2,2026-01-02,5,D\nSum,,20,"
    assert [(sale.product, sale.day.day, sale.total) for sale in rows("orders", text)] == [
        ("B", 1, None),
        ("C", 2, 5),
        ("A", 1, 10),
        ("D", 2, None),
    ]


def test_cancelled_and_voided_orders_are_left_out():
    text = "Name,Created at,Total,Financial Status,Cancelled at\n"
    text += "#1,2026-01-01,1,paid,\n#2,2026-01-01,2,Voided,\n#3,2026-01-01,3,paid,2026-01-02\n#3,,,,"
    assert [sale.total for sale in rows("orders", text)] == [1]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("#1;01/02/2026;5", r"line 2, column `Created at`: `01/02/2026` could be 2 January or 1 February.*--dates"),
        ("#1;2026-01-02;5\n#2;2026-01-02;1,250", r"line 3, column `Total`: `1,250` could be 1.25 or 1250.*--decimal"),
        ("#1;2026-01-02;#DIV/0!", "line 2, column `Total`: `#DIV/0!` is not a number"),
        ("#1;2026-02-30;5", "is not a date"),
        ("#1;2026-01-02;", "line 2 has no `Total`"),
        ('#1;2026-01-02;5\n#2;"2026-01-02;5\n#3;2026-01-02;5', "line 3 opens a quotation mark"),
        ("#1;2026-01-02;5;50", "line 2 has more cells than the header"),
        ("", "has no usable rows"),
    ],
)
def test_a_doubtful_cell_is_named_and_never_guessed(lines, message):
    with pytest.raises(CiteproofError, match=message):
        read("orders", f"Name;Created at;Total\n{lines}")


def test_an_option_settles_what_the_file_does_not():
    (sale,) = rows("orders", "Name;Created at;Total\n#1;01/02/2026;1,250", dates="day-first", decimal="point")
    assert (sale.day, sale.total) == (date(2026, 2, 1), 1250)


def test_an_unknown_file_says_which_columns_were_expected():
    with pytest.raises(CiteproofError, match=r"`Name`, `Created at`, `Total`.*looks like an export of reviews"):
        read("orders", "rating,date\n5,2026-01-01")
    with pytest.raises(CiteproofError, match="save or unpack it as CSV"):
        read("orders", b"PK\x03\x04...")


def test_a_customer_is_a_hash_keyed_by_the_tenant():
    text = "Name,Created at,Total,Email\n#1,2026-01-01,1,Ann@example.com\n"
    text += "#2,2026-01-01,1, ann@example.com\n#3,2026-01-01,1,n/a"
    first, second, nobody = (sale.customer for sale in rows("orders", text))
    assert (first, nobody) == (second, "")
    assert first not in ("", rows("orders", text, key=b"another tenant's")[0].customer)


def test_both_header_sets_of_a_product_export_give_the_same_variants():
    body = "\ntee,Tee,active,S,T-S,20,25,3\ntee,,,M,T-M,22,,0\ntee,,,,,,,\nold,Old,draft,,O,5,,1\nold,,,L,O-L,5,,1"
    current = "URL handle,Title,Status,Option1 value,SKU,Price,Compare-at price,Inventory quantity"
    older = "Handle,Title,Status,Option1 Value,Variant SKU,Variant Price,Variant Compare At Price,Variant Inventory Qty"
    variants = rows("products", current + body)
    assert variants == rows("products", older + body)
    assert [(each.name, each.price, each.quantity) for each in variants] == [("Tee - S", 20, 3), ("Tee - M", 22, 0)]


def test_untracked_stock_is_not_sold_out():
    text = "Handle,Title,Variant Price,Variant Inventory Tracker,Variant Inventory Qty\na,A,1,shopify,0\nb,B,1,,0"
    assert [each.quantity for each in rows("products", text)] == [0, None]


@pytest.mark.parametrize(
    "text",
    [
        "Handle,Title,SKU,Location,Available (not editable),On hand (current)\n"
        "a,A,1,North,4,9\na,A,1,South,3,9\nb,B,2,North,not stocked,not stocked",
        "Handle,Title,SKU,Location,Available,On hand\na,A,1,North,7,9",
        "Handle,Title,SKU,HS Code,COO,North,South\na,A,1,6109,PT,4,3\nb,B,2,6109,PT,not stocked,not stocked",
    ],
)
def test_stock_is_summed_over_locations_in_every_layout(text):
    assert [(each.sku, each.quantity) for each in rows("inventory", text)] == [("1", 7)]


def test_both_review_apps_give_the_same_reviews_without_spam():
    judge_me = (
        "body,rating,review_date,curated\nGood,5,2026-09-01 10:00:00 UTC,ok\nBuy now,1,2026-09-02 10:00:00 UTC,spam"
    )
    yotpo = "Review ID,Review Creation Date,Review Status,Review Score\n7,2026-09-01T10:00:00Z,Published,5"
    assert rows("reviews", judge_me) == rows("reviews", yotpo) == [(date(2026, 9, 1), 5)]


@given(st.decimals(-(10**9), 10**9, places=2))
def test_an_amount_is_read_back_in_either_spelling(amount):
    assert NumberParser(None).amount(f"{amount:,}") == NumberParser(None).amount(german(amount)) == amount
    assert NumberParser(DecimalMark.COMMA).amount(german(Decimal(int(amount)))) == int(amount)


@given(st.text(alphabet='#1,;."\n\r -/:e€\0Total', max_size=80), st.sampled_from(["2026-01-02", "1/2/26", ""]))
def test_any_text_is_read_or_refused_with_a_message(text, day):
    try:
        counted = read("orders", f"Name,Created at,Total\n#1,{day},{text}")[0].rows
    except CiteproofError as error:
        counted = error.message
    assert counted


@pytest.mark.parametrize("arranged", [list, sorted])
def test_an_order_in_two_overlapping_exports_counts_once(arranged):
    first, second = ["#1,2026-01-01,10,A", "#1,,,B", "#1,,,B"], ["#2,2026-01-02,5,C", "#2,,,C"]
    text = "\n".join(["Name,Created at,Total,Lineitem name", *arranged([*first, *second, *first])])
    sales = rows("orders", text)
    assert (sorted(sale.product for sale in sales), sum(sale.total or 0 for sale in sales)) == (list("ABBCC"), 15)
