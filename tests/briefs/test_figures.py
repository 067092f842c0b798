"""Answers that come from facts and from the outline, which need no model."""

import random
from decimal import Decimal

import pytest

from citeproof_contracts.documents import Document
from citeproof_judgement.answers.boilerplate import is_boilerplate
from citeproof_judgement.answers.proposals import AnswerSearch
from citeproof_text import quotes_in
from tests.briefs.filings import FILINGS

DOCUMENTS = [Document(id=title, sha256=title, title=title, text=text) for title, text in FILINGS.items()]
MILLION = 10**6


def answer_to(question, documents=DOCUMENTS[:1]):
    """Each finding's ref is its quote."""
    search = AnswerSearch.of(question, documents, (), lambda quote: quote.quote)
    return search.without_reader(7) or search.with_phrase(None)


def cells_of(table):
    return {row.label: [cell and cell.value / MILLION for cell in row.cells] for row in table.rows}


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was the company's revenue in fiscal 2023?", 1250 * MILLION),
        ("What was Norvath's revenue?", 1250 * MILLION),
        ("What was net income in 2023?", 150 * MILLION),
        ("What was net income in the fourth quarter of 2023?", 41 * MILLION),
        ("What was revenue in Canada in 2022?", 280 * MILLION),
        ("What was research and development in 2021?", 30 * MILLION),
        ("What was the change in net income from 2021 to 2023?", 60 * MILLION),
        ("What was the change in research and development in 2023?", -5 * MILLION),
        ("By how much did research and development fall in 2023?", 5 * MILLION),
        ("By what percentage did revenue grow in 2023?", 25),
        ("What was the compound annual growth of revenue from 2021 to 2023?", 25),
        ("What was the operating margin in 2023?", 20),
        ("What share of total revenue came from Chile in 2023?", 16),
        ("What was the ratio of net income to operating income in 2023?", Decimal("0.6")),
        ("What was the average net income from 2021 to 2023?", 120 * MILLION),
        ("What was the combined revenue of Canada and Chile in 2023?", 550 * MILLION),
        ("How much higher was revenue in Canada than in Chile in 2023?", 150 * MILLION),
    ],
)
def test_the_figure_that_was_asked_for(question, value):
    assert answer_to(question).short_answer.value == value


def test_a_computed_answer_has_its_formula_and_operands():
    answer = answer_to("By what percentage did revenue grow in 2023?")
    assert (answer.short_answer.text, answer.short_answer.formula) == ("25%", "(1,250 − 1,000) / 1,000 = 25%")
    assert [operand.text for operand in answer.derivations[0].operands] == ["$1,250 million", "$1,000 million"]


@pytest.mark.parametrize(
    ("question", "chosen"),
    [
        ("Which had the higher net income in 2023, Norvath or Belhaven?", "Norvath"),
        ("Which had the lower revenue in 2023, Canada or Chile?", "Chile"),
        ("Which segment had the highest revenue in 2023 at Norvath?", "Nordic"),
        ("In which year was Norvath's research and development highest?", "2022"),
        ("In which year was Norvath's net income below $100 million?", "2021"),
        ("Was Norvath's net income higher in 2021 or 2022?", "2022"),
        ("Did Canada or Chile have more revenue in 2023?", "Canada"),
        ("Which grew faster in 2023, revenue in Canada or Chile?", "Chile"),
        ("Which segment grew its revenue fastest in 2023 at Norvath?", "Chile"),
        ("Which had the higher net margin in 2023, Belhaven or Norvath?", "Norvath"),
    ],
)
def test_which_is_larger(question, chosen):
    assert answer_to(question, DOCUMENTS).short_answer.text == chosen


def test_a_limit_that_several_years_pass_gets_the_series_and_no_single_year():
    answer = answer_to("In which year was net income above $100 million?")
    assert (answer.short_answer, list(cells_of(answer.table).values())) == (None, [[90, 120, 150]])


def test_a_comparison_has_both_companies_and_says_what_was_not_found():
    table = answer_to("Compare Norvath's and Belhaven's net income from 2021 to 2023", DOCUMENTS).table
    assert table.columns == ("2021", "2022", "2023")
    assert cells_of(table) == {"Norvath": [90, 120, 150], "Belhaven": [None, 110, 96]}


def test_a_series_and_a_breakdown():
    assert list(cells_of(answer_to("What was net income over the last three years?").table).values()) == [
        [90, 120, 150]
    ]
    by_segment = answer_to("What was revenue by segment in 2023?").table
    assert cells_of(by_segment) == {"Nordic": [700], "Canada": [350], "Chile": [200]}


def test_guidance_is_not_answered_with_past_results():
    answer = answer_to("What is the revenue guidance for 2024?")
    assert answer.short_answer.text == "$1,300 million to $1,400 million"


@pytest.mark.parametrize(
    "question",
    [
        "What was net income in 2019?",
        "What was revenue in 2024?",
        "What was net income in the second quarter of 2023?",
        "What was revenue in Japan in 2023?",
        "What was the operating income of Canada in 2023?",
    ],
)
def test_another_scope_is_refused_with_what_the_sources_have(question):
    answer = answer_to(question)
    assert answer.short_answer is None
    assert "The sources have: Norvath" in answer.refusal


def test_a_summary_covers_its_section_without_boilerplate():
    points = answer_to("What are the main risks?").points
    assert all(any(topic in point for point in points) for topic in ("price of copper", "Strikes", "water permits"))
    assert not any("read together" in point or "Risk Factors" in point or "forward" in point for point in points)


def test_a_list_of_names_comes_from_the_section_on_its_topic():
    assert "Corvane Metals" in answer_to("Who are its competitors?").points[0]


def test_contents_lines_and_notices_are_boilerplate_but_rows_of_data_are_not():
    skipped = [quote.quote for quote in quotes_in(DOCUMENTS[0]) if is_boilerplate(quote, "What was the net profit?")]
    assert "Net profit and revenue\t14" in skipped
    assert any("forward-looking statements about" in quote for quote in skipped)
    assert not any("$" in quote for quote in skipped)


def test_any_cell_and_any_change_of_a_table_is_found():
    chance = random.Random(15)
    measures, years = ("Revenue", "Inventories", "Goodwill", "Interest expense"), (2023, 2022, 2021)
    for number in range(10):
        values = {measure: dict(zip(years, chance.sample(range(100, 9000), 3), strict=True)) for measure in measures}
        rows = ["\t".join([measure, *(f"${value:,}" for value in row.values())]) for measure, row in values.items()]
        text = "\n".join(["(in millions)", "\t2023\t2022\t2021", *chance.sample(rows, len(rows))])
        documents = [Document(id=f"table {number}", sha256=str(number), text=text)]
        measure, (earlier, later) = chance.choice(measures), sorted(chance.sample(years, 2))
        level = answer_to(f"What was {measure.lower()} in {later}?", documents).short_answer
        change = answer_to(f"What was the change in {measure.lower()} from {earlier} to {later}?", documents)
        assert level.value == values[measure][later] * MILLION
        assert change.short_answer.value == (values[measure][later] - values[measure][earlier]) * MILLION


def test_no_question_raises_and_every_cited_quote_is_the_documents():
    chance = random.Random(4)
    pieces = (
        "what was|how many|by how much|which|compare|summarize|the change in|average|total|ratio of|share of|margin|to|"
        "and|or|than|higher|lowest|by segment|over the last 0 years|CAGR|revenue|net income|Canada|Norvath's|Belhaven|"
        "in 2023|from 2021|2022-23|Q4|the difference between|guidance|%|,|year|grew faster|respectively|versus"
    ).split("|")
    for _ in range(150):
        question = " ".join(chance.choices(pieces, k=chance.randint(1, 9))) + "?"
        answer = answer_to(question, DOCUMENTS)
        assert all(any(point in each.text for each in DOCUMENTS) for point in answer.points), question
