import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeproof_text.quantities import Period, matches_quoted, periods_in, quantities_in


def one(text):
    [quantity] = quantities_in(text)
    return quantity


@pytest.mark.parametrize(
    "spellings",
    [
        ("1.2bn", "1,200 million", "1,2 Mrd.", "1,200,000,000", "1 200 000 000", "12亿", "120 crore", "1,2 млрд"),
        ("€1.2bn", "EUR 1,200m", "1,2 Mrd. Euro", "1,2 milliard d'euros", "1200 MEUR", "1.2 EUR billion"),
        ("1,234.5", "1.234,5", "1'234.5", "1 234,5", "١٢٣٤٫٥", "1234·5"),
        ("25%", "25 per cent", "twenty-five percent", "a quarter of", "one in four", "25 Prozent", "25％"),
        ("0.5 percentage points", "50 basis points", "50bps", "half a percentage point"),
        ("2.5 million", "two and a half million", "two million and a half", "2,500k", "25 lakh"),
        ("1.5 km", "1,500 metres", "1.5-kilometre"),
        ("$13.45", "thirteen dollars and forty-five cents", "US$13.45"),
        ("-3.5%", "−3.5%", "minus 3.5 percent"),
        ("aged 57", "57 years old", "at the age of 57"),
    ],
)
def test_one_quantity_is_equal_however_it_is_written(spellings):
    for spelling in spellings:
        assert matches_quoted(one(spelling), one(spellings[0])), spelling
        assert matches_quoted(one(spellings[0]), one(spelling)), spelling


@pytest.mark.parametrize(
    ("stated", "quoted"),
    [
        ("$5 million", "$5 billion"),
        ("$5m", "€5m"),
        ("US$5m", "A$5m"),
        ("5%", "5 percentage points"),
        ("5 mg", "5 mcg"),
        ("5 miles", "5 km"),
        ("5%", "-5%"),
        ("5%", "5"),
        ("5th", "5"),
        ("5m users", "5 m"),
    ],
)
def test_scale_unit_currency_and_sign_are_part_of_a_figure(stated, quoted):
    assert not matches_quoted(one(stated), one(quoted))


@pytest.mark.parametrize(
    ("text", "percentages"),
    [("between a fifth and three-tenths of them", [20, 30]), ("between a quarter and a half of them", [25, 50])],
)
def test_two_fractions_are_not_one_mixed_number(text, percentages):
    assert [each.value for each in quantities_in(text)] == percentages


@pytest.mark.parametrize(
    ("stated", "quoted", "fair"),
    [
        ("3.1%", "3.14%", True),
        ("3.2%", "3.14%", False),
        ("3.14%", "3.1%", False),
        ("3%", "3.4%", True),
        ("2 litres", "1.5 litres", False),
        ("about 2 litres", "1.8 litres", True),
        ("$1 billion", "$1.4 billion", False),
        ("$2.6 million", "$2,612,000", True),
        ("150", "148", False),
        ("about 150", "148", True),
        ("about 150", "120", False),
        ("nearly 150", "148", True),
        ("nearly 150", "152", False),
        ("more than 140", "148", True),
        ("more than 148", "148", False),
        ("more than 10", "148", False),
    ],
)
def test_a_rounder_figure_holds_but_trailing_zeros_need_a_hedge(stated, quoted, fair):
    assert matches_quoted(one(stated), one(quoted)) is fair


@pytest.mark.parametrize(
    ("stated", "quoted", "kept"),
    [
        ("60%", "up to 60%", False),
        ("about 60%", "up to 60%", False),
        ("at least 60%", "up to 60%", False),
        ("as much as 60%", "up to 60%", True),
        ("60 or more", "at least 60", True),
        ("60", "60 or more", False),
    ],
)
def test_a_bound_survives(stated, quoted, kept):
    assert matches_quoted(one(stated), one(quoted)) is kept


def test_the_language_decides_what_a_lone_separator_means():
    assert one("Der Preis ist 1.234 Euro").value == 1234
    assert one("The price is 1.234 euros").value == Decimal("1.234")


def test_the_first_end_of_a_range_borrows_scale_and_unit():
    low, high = quantities_in("5 to 10 million euros")
    assert (low.value, high.value, low.unit) == (5_000_000, 10_000_000, high.unit)


@pytest.mark.parametrize("text", ["in 2012", "COVID-19", "H2O", "at 10:30", "see [12]", "on 12 May 2025", "a ship"])
def test_digits_in_a_date_a_name_or_a_marker_are_no_figure(text):
    assert quantities_in(text) == ()


@pytest.mark.parametrize(
    "text", ["2025-09-01", "1 Sept. 2025", "September 1st, 2025", "1. September 2025", "01.09.2025", "2025年9月1日"]
)
def test_one_day_is_equal_however_it_is_written(text):
    assert periods_in(text) == (Period(year=2025, month=9, day=1),)


@pytest.mark.parametrize("text", ["Q2 2025", "the second quarter of 2025", "2Q FY25", "fiscal 2025 second quarter"])
def test_one_quarter_is_equal_however_it_is_written(text):
    assert periods_in(text) == (Period(year=2025, quarter=2),)


def test_a_verb_or_a_count_is_no_date():
    assert periods_in("They may march with 1500 people.") == ()


PIECES = "1 0 9 12 2024 000 . , - – / % $ € ½ ( ) million bn m half a third and to in of May Q1 first point e5 ٣ ² ſix"


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), *" " * 12]) | st.characters(), max_size=14).map("".join))
def test_any_text_is_read_and_its_figures_lie_within_it(text):
    for found in (*quantities_in(text), *periods_in(text)):
        assert 0 <= found.start < found.end <= len(text)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.decimals(min_value=10_000, max_value=10**12, places=2))
def test_local_formats_of_any_amount_have_one_value(amount):
    english = f"{amount:,}"
    german = english.translate(str.maketrans(",.", ".,"))
    for written in (english, german, german.replace(".", "\u202f"), english.replace(",", "'")):
        assert one(f"€{written}").value == amount


def test_most_public_amounts_measures_and_percentages_are_read(shared):
    rows = [json.loads(line) for line in (shared / "data/numbers/numbers.jsonl").read_bytes().splitlines()]
    read = [
        any(abs(q.value - Decimal(expected["value"].rstrip("%"))) < Decimal("1e-6") for q in quantities_in(row["text"]))
        for row in rows
        if row["kind"] in ("currency", "dimension", "percent")
        for expected in row["expected"]
        if expected["value"]
    ]
    assert sum(read) / len(read) > 0.8
