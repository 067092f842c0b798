"""Cells that only a question's small words tell apart."""

import pytest

from citeproof_contracts.documents import Document
from tests.briefs.test_figures import MILLION, answer_to, cells_of

ASSETS = """Other assets consist of the following (in millions):
| | 2023 | 2022 |
| --- | --- | --- |
| Land | $37 | $8 |
| Incentive schemes1 | 12 | 13 |
| Receivable from the former parent for taxes before closing (see Note 13) | 59 | 24 |
| Other | 44 | 56 |
| Total | $152 | $101 |
"""
PROVISIONS = """Provisions (in millions):
| | 2023 | 2022 |
| --- | --- | --- |
| Beginning balance | $64 | $26 |
| Additions | 14 | 38 |
| Ending balance | $78 | $64 |
"""
MATURITIES = """Contractual obligations (in millions):
| | Total | Less than 1 year | More than 5 years |
| --- | --- | --- | --- |
| Operating leases | $98 | $37 | $61 |
| Long-term debt | 640 | 60 | 580 |
"""
JANUARY = """(in millions)
| | January 31, 2023 | January 31, 2022 | January 31, 2021 |
| --- | --- | --- | --- |
| Inventories | $30 | $24 | $11 |
"""
BRANDS = """# Tarn Outdoor Inc annual report 2023

Tarn Outdoor Inc ("Tarn" or the "Company") reports on the year ended December 31, 2023.

Net sales by brand (in millions):
| | 2023 | 2022 |
| Tarn | $ | 290 | $ | 280 |
| Scree | 33 | 34 |
| Fell | 11 | 14 |
| Total | $ | 334 | $ | 328 |

The following pro forma results include the business that we bought (in millions):
| | 2023 | 2022 |
| Net sales | $ | 407 | $ | 337 |
"""
ACCURACY = """Table 2: Top-20 accuracy on test sets
Retriever\tTriviaQA\tSQuAD
BM25\t66.9\t68.8
Larch (Lee et al., 2019)\t79.4\t63.2
"""


def ask(question, text):
    return answer_to(question, [Document(id=text, sha256=text, text=text)])


@pytest.mark.parametrize(
    ("text", "question", "millions"),
    [
        (ASSETS, "What was the change in the land value from 2022 to 2023?", 29),
        (ASSETS, "What was Other in 2023?", 44),
        (ASSETS, "What were incentive schemes in 2022?", 13),
        (ASSETS, "What was the receivable from the former parent in 2023?", 59),
        (PROVISIONS, "What was the beginning balance in 2022?", 26),
        (PROVISIONS, "What was the ending balance in 2022?", 64),
        (MATURITIES, "How much long-term debt is due in less than 1 year?", 60),
        (JANUARY, "What was the change in inventories from 2021 to 2022?", 13),
        (BRANDS, "What were Tarn's net sales in 2023?", 334),
        (BRANDS, "How much did Scree sell in 2023?", 33),
    ],
    ids=lambda value: value if str(value).endswith("?") else "",
)
def test_the_cell_that_was_asked_for(text, question, millions):
    answer = ask(question, text).short_answer
    assert (answer.value / MILLION, answer.unit) == (millions, "USD")


def test_a_brand_that_bears_the_companys_name_is_one_of_the_parts():
    table = ask("What were Tarn's net sales by brand in 2023?", BRANDS).table
    assert cells_of(table) == {"Tarn": [290], "Scree": [33], "Fell": [11]}


def test_a_cost_is_not_taken_for_the_revenue_of_the_same_name():
    text = "(in millions)\n\t2023\t2022\nInsurance service revenues\t$1,000\t$900\nInsurance costs\t860\t850\n"
    question = "What were insurance costs as a percentage of insurance service revenues in 2023?"
    assert ask(question, text).short_answer.value == 86


def test_shares_without_their_sign_are_percentages():
    text = "| Category | 2023 % of sales |\n| --- | --- |\n| Lamps | 20% |\n| Furniture | 80 |\n| Total | 100% |\n"
    assert ask("What share of sales was furniture in 2023?", text).short_answer.text == "80%"


def test_a_company_may_be_asked_about_by_its_initials():
    text = BRANDS.replace("Tarn Outdoor", "Tarn & Moor").replace('"Tarn" or ', "")
    document = Document(id="t&m", sha256="t&m", title="Tarn & Moor Inc annual report 2023", text=text)
    answer = answer_to("What share of T&M's 2023 net sales came from Scree?", [document])
    assert answer.short_answer.text == "9.88%"


def test_an_abbreviation_is_spelled_out_from_its_definition():
    text = "MCAS is part of the Speed Trim System. We changed the maneuvering characteristics aid system (MCAS) later."
    assert ask("What does MCAS stand for?", text).short_answer.text == "maneuvering characteristics aid system"


def test_what_follows_the_last_of_two_items_is_said_of_both():
    answer = ask("By how many points does the Larch system beat BM25 in top-20 accuracy on TriviaQA?", ACCURACY)
    assert str(answer.short_answer.value) == "12.5"


def test_a_column_that_the_table_lacks_is_not_answered_with_another():
    assert ask("What top-20 accuracy does BM25 reach on HotpotQA?", ACCURACY).short_answer is None


@pytest.mark.parametrize(
    ("rows", "question", "value"),
    [
        ("| | 2023 | 2022 |;| Country | $M | $M |;| Chile | 83.2 | 73.5 |", "Chile in 2023", 83.2 * MILLION),
        ("| | 2023 | 2022 |;| Notes | $'000 | $'000 |;| Loans | 770 | 54 |", "loans in 2023", 770_000),
        ("| Zone | Sales | Costs |;| North | 12553 | 1570 |;| East | 9060 | 2068 |", "costs in North", 1570),
        ("| Zone | Sales | Costs |;| North | 12553 | 1570 |;| East | 9060 | 2068 |", "costs in East", 2068),
        (
            "| | | Percent Change | |;| | 2023 | Actual | 2022 |;| Interest | $2,082 | 3% | $2,025 |",
            "the change in interest from 2022 to 2023",
            57,
        ),
        (
            "| | 2023 | 2022 |;| Operating income (loss) | $(2,235) | $(6,986) |",
            "the change in operating income from 2022 to 2023",
            4751,
        ),
        (
            "| | 2023 | 2022 |;| Net loss | $(2,235) | $(6,986) |",
            "the change in the net loss from 2022 to 2023",
            -4751,
        ),
    ],
)
def test_scales_signs_and_plain_numbers(rows, question, value):
    head, *body = rows.split(";")
    text = "\n".join([head, "|" + " --- |" * (head.count("|") - 1), *body])
    assert float(ask(f"What was {question}?", text).short_answer.value) == pytest.approx(value)
