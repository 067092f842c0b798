"""Figures, dates and names that are easily given to the wrong thing. With the real local judges."""

import pytest

from citeproof_contracts.claims import Verdict
from tests.facts.checking import check, check_last_sentence, document, sentences_of_draft, table

SUPPORTED, CONTRADICTED, INSUFFICIENT = Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.INSUFFICIENT_EVIDENCE

GOODWILL = "\n".join(
    [
        table("|2023|2022", "Cash|$55,532|$71,439", "Goodwill|2,346,610|2,087,784", caption="(In thousands)"),
        "The following table reconciles intangible assets.\n",
        table("|2023|2022", "Goodwill|$2,346,610|$2,087,784", "Trade names|$92,210|$92,210", caption=""),
    ]
)
LOSSES = table("|2023|2022", "Revenue|25.2|18.9", "Net loss|(48.5)|(24.1)")
SHOPS = "There were 163 company-operated shops, of which 51 are owned and 112 are leased."
BACKLOG = "Backlog was $64.9 million as of December 31, 2023, down 21.1% from a year ago as we shipped faster in 2024."
PATIENTS = "We found 47 publications that report the prevalence of anxiety (83,263 patients)."
QUARTER = table(
    "|Three Months Ended July 29, 2023|Three Months Ended July 30, 2022",
    "Revenue|6,420|6,930",
    "Revenue % change|(7.4)%|(12.1)%",
    "Operating income|318|371",
)
DIVIDEND = "On January 25, 2024, the board declared a dividend of $0.35 per share, payable on March 15, 2024."


@pytest.mark.parametrize(
    ("statement", "text", "verdict"),
    [
        ("Goodwill was $2.35 billion in 2023.", GOODWILL, SUPPORTED),
        ("Goodwill was $2.35 million in 2023.", GOODWILL, CONTRADICTED),
        ("In 2023 the net loss of $48.5 million was about twice the previous year's.", LOSSES, SUPPORTED),
        ("In 2023 revenue of $25.2 million was about twice the previous year's.", LOSSES, CONTRADICTED),
        ("The company runs 163 of its 340 shops itself.", SHOPS, INSUFFICIENT),
        ("Backlog shrank 21% to $64.9 million at December 31, 2023.", BACKLOG, SUPPORTED),
        ("The 47 publications on the prevalence of anxiety cover about 830,000 patients.", PATIENTS, CONTRADICTED),
        ("The 47 publications on the prevalence of anxiety cover about 83,000 patients.", PATIENTS, SUPPORTED),
        ("On January 25, 2024, the board declared a dividend of 35 cents a share.", DIVIDEND, SUPPORTED),
        ("On January 25, 2024, the board declared a dividend of 45 cents a share.", DIVIDEND, CONTRADICTED),
    ],
)
async def test_a_figure_is_compared_with_the_one_that_is_meant(statement, text, verdict):
    assert (await check(statement, document(text))).verdict is verdict


@pytest.mark.parametrize(
    ("draft", "text", "verdict"),
    [
        ("# Second quarter of fiscal 2024\n\nRevenue was $6.4 billion in the quarter to July 29.", QUARTER, SUPPORTED),
        ("# December 2023 quarter\n\nIn January the board declared a dividend of $0.35 a share.", DIVIDEND, SUPPORTED),
    ],
)
async def test_a_month_with_no_year_may_be_across_the_new_year(draft, text, verdict):
    assert (await check_last_sentence(draft, document(text))).verdict is verdict


def test_a_year_that_is_compared_with_is_not_carried_on():
    draft = "It closed 23 more deals in the first nine months than in the same stretch of 2022. It had 41 directors."
    assert sentences_of_draft(draft)[-1].scope.periods == ("the first nine months",)


async def test_a_superlative_in_a_name_ranks_nothing():
    source = document(LOSSES, title="Best Bakers annual report")
    assert (await check("Best Bakers' revenue rose about 33% to $25.2 million in 2023.", source)).verdict is SUPPORTED


async def test_an_amount_is_not_confirmed_for_someone_in_the_next_sentence():
    source = document(
        "Norvik announced that it would commit $300 million to building affordable housing in Skarn. "
        "In doing so, it showed up its neighbor Talmar, which fought with the city of Skarn over a tax."
    )
    assert (await check("In Skarn, Norvik pledged $300 million for affordable housing.", source)).verdict is SUPPORTED
    assert (await check("In Skarn, Talmar pledged $300 million for affordable housing.", source)).verdict != SUPPORTED


async def test_a_sentence_that_has_the_stated_count_is_not_against_it():
    source = document("In all, 1,007 titles were reviewed, 534 articles screened, and 115 included in the review.")
    statement = "According to a review of 115 articles, between a fifth and three-tenths of patients relapse."
    assert (await check(statement, source)).verdict is INSUFFICIENT


async def test_a_row_for_another_period_does_not_dispute_one_that_agrees():
    year = document(table("|2023|2022", "Restructuring charges|147|34", "Revenue|900|800"), title="Annual")
    quarter = document(table("|Q2 2024|Q2 2023", "Restructuring charges|7|31", "Revenue|240|220"), title="Quarterly")
    draft = "# Fiscal 2023\n\nThe results included $147 million of restructuring charges."
    assert (await check_last_sentence(draft, year, quarter)).verdict is SUPPORTED
