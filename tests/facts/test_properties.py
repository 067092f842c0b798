"""What must hold for any table and any text, with no model."""

from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from citeproof_judgement.facts.comparison import compare
from citeproof_judgement.facts.lookup import quotes_for_assertions
from citeproof_judgement.facts.outcomes import Outcome
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.statements import read_statement
from citeproof_text import quotes_in
from tests.facts.checking import document

MEASURES = ("Revenue", "Inventory", "Rent", "Goodwill")
YEARS = (2024, 2023)
SCALES = {"thousands": 10**3, "millions": 10**6}
# Distinct, and far enough apart that no two round alike.
VALUES = st.lists(st.integers(20, 190), min_size=8, max_size=8, unique=True).map(lambda all: [n * 50 + 7 for n in all])
PIECES = (
    "Revenue|rose|fell|to|from|by|of|and|respectively|12%|$4.1 million|(3.8)|0|2024|FY99|Q3|31 February|03/04/2025|"
    "half|top-5|per share|than|the largest|average|.|,|\t|\n|\n\n|## |(in millions)|—|9%-19%|a year earlier"
).split("|")
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join)


def table_of(values, scale, separator):
    pairs = zip(MEASURES, values[::2], values[1::2], strict=True)
    rows = [("Item", *map(str, YEARS)), *((name, f"${now:,}", f"${before:,}") for name, now, before in pairs)]
    lines = ["\t".join(row) if separator == "\t" else f"| {' | '.join(row)} |" for row in rows]
    if separator == "|":
        lines.insert(1, "|---|---|---|")
    return document("\n".join([f"(in {scale})", *lines]))


def outcomes(text, source):
    statement = read_statement(text)
    return [each.outcome for each in compare(statement, quotes_for_assertions([source], statement))]


@given(VALUES, st.sampled_from(list(SCALES)), st.sampled_from("\t|"), st.integers(0, 7), st.integers(0, 7))
def test_a_cell_supports_its_own_row_and_column_alone(values, scale, separator, cell, other):
    sentence = f"{MEASURES[cell // 2]} was ${values[other]:,} {scale[:-1]} in {YEARS[cell % 2]}."
    expected = Outcome.AGREES if cell == other else Outcome.DIFFERS
    assert outcomes(sentence, table_of(values, scale, separator)) == [expected]


@given(VALUES, st.integers(0, 3))
def test_a_rounded_rate_of_growth_agrees_in_its_own_direction_alone(values, row):
    growth = round(100 * (Decimal(values[2 * row]) / values[2 * row + 1] - 1), 1)
    right, wrong = ("rose", "fell") if growth > 0 else ("fell", "rose")
    table = table_of(values, "millions", "\t")
    assert outcomes(f"{MEASURES[row]} {right} {abs(growth)}% in 2024.", table) == [Outcome.AGREES]
    assert outcomes(f"{MEASURES[row]} {wrong} {abs(growth)}% in 2024.", table) == [Outcome.DIFFERS]


@given(TEXTS, TEXTS)
def test_any_text_is_read_and_each_fact_lies_within_its_quote(text, sentence):
    source = document(f"Notes\n\n{text}")
    for quote in quotes_in(source):
        assert all(quote.start <= fact.start < fact.end <= quote.end for fact in facts_in(quote))
    assert set(outcomes(sentence, source)) <= set(Outcome)


def test_a_very_long_blank_line_is_passed_over():
    source = document("Revenue was $5 million.\n" + " " * 1_000_000 + "\nCosts were $2 million.")
    assert outcomes("Costs were $2 million.", source) == [Outcome.AGREES]
