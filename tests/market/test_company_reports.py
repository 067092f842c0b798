"""What is read from a company's own report."""

import pytest

from citeproof_contracts.documents import Document
from citeproof_market.industry.companies import rows_within, segment_rows, total_revenue
from citeproof_market.industry.company_answers import is_in_unread_item, states_answer
from citeproof_market.industry.guidance import guidance_in, guidance_rows

COVER = """Harlow Inc.
(Exact name of registrant as specified in its charter)

Form 10-K for the fiscal year ended December 31, 2026

"""


def report(text):
    return Document(id="harlow", sha256="", text=COVER + text)


@pytest.mark.parametrize(
    ("key", "answer", "other"),
    [
        ("growth", "Sales were $1.2 billion, an increase of 8%.", "Cost of sales increased 8%."),
        ("growth", "Revenue fell 3% in 2026.", "Freight as a percentage of revenue fell 3%."),
        ("projections", "We expect sales to grow 5% in 2027.", "We expect EPS of $2 on higher sales in 2027."),
        ("customers", "Our customers are mainly couriers.", "Talks with our customers are going well."),
        ("trends", "Riders have shifted toward cargo bikes.", "A recession could shift spending toward repairs."),
        ("trends", "We saw rising demand for tandems.", "Our strategy is to meet rising demand for tandems."),
        ("competitors", "Our competitors include Velora.", "The Company is a leading maker of bikes."),
        ("regulation", "The Product Safety Act requires a brake test.", "We require suppliers to obey the laws."),
    ],
)
def test_a_sentence_with_a_questions_words_need_not_answer_it(key, answer, other):
    assert (states_answer(key, answer), states_answer(key, other)) == (True, False)


def test_risk_factors_and_accounts_are_known_by_their_item_numbers():
    items = ("1. Business", "1A.", "7. Discussion", "8. Financial Statements")
    document = report("".join(f"Item {item}\nText of {item[:2]}\n\n" for item in items))
    unread = [is_in_unread_item(document, document.text.index(f"Text of {item[:2]}")) for item in items]
    assert unread == [False, True, False, True]


def test_guidance_keeps_every_column_under_its_name():
    table = "(in millions)\tPrevious\tUpdated\nAdjusted sales\t$650\t$660\nNet sales\t$600 - $620\t$610 - $630"
    (row,) = guidance_rows(report(f"# Outlook for 2027\n\n{table}"))
    assert guidance_in(row) == "Net sales $600 - $620 million (Previous); $610 - $630 million (Updated)"
    assert guidance_rows(report(f"# Results\n\n{table}")) == []


def test_a_segments_groups_are_read_without_their_products():
    document = report(
        "(in millions)\t2026\t2025\nBikes\t$600\t$500\nBoats\t900\t800\nTotal net sales\t$1,500\t$1,300\n\n"
        "(in millions)\t2026\t2025\nRoad\t$450\t$300\nRacer\t250\t200\nTourer\t200\t100\nMountain\t150\t200\n"
        "Total Bikes\t$600\t$500"
    )
    bikes, _ = segment_rows(document, total_revenue(document))
    assert [row.label for row in rows_within(document, bikes)] == ["Road", "Mountain"]
