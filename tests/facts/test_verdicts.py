"""Statements decided by comparing facts, with the real local judges."""

import pytest

from citeproof_contracts.claims import Verdict
from tests.facts.checking import check, check_last_sentence, document
from tests.facts.reports import HARLOW, PETALIA

SUPPORTED, CONTRADICTED, INSUFFICIENT = Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.INSUFFICIENT_EVIDENCE


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("Its revenue was $46.3 billion in fiscal 2023.", SUPPORTED),
        ("Harlow's revenue was $51.8 billion in fiscal 2022.", SUPPORTED),
        ("Harlow's diluted EPS was $6.29 in fiscal 2023.", SUPPORTED),
        ("Harlow's revenue was $46.3 million in fiscal 2023.", CONTRADICTED),
        ("Harlow's revenue was $51.8 billion in fiscal 2023.", CONTRADICTED),
        ("Harlow's revenue was $43.6 billion in fiscal 2023.", CONTRADICTED),
        ("Harlow's revenue was $40 billion in fiscal 2018.", INSUFFICIENT),
        ("Harlow's International revenue grew 13% in fiscal 2023.", SUPPORTED),
        ("Harlow's revenue grew 13% in fiscal 2023.", CONTRADICTED),
        ("Harlow's net earnings were $495 million in the fourth quarter of fiscal 2023.", SUPPORTED),
        ("Harlow's net earnings were $495 million in fiscal 2023.", CONTRADICTED),
        ("Harlow's revenue fell to $46.3 billion from $51.8 billion in fiscal 2023.", SUPPORTED),
        ("Harlow's revenue fell to $46.3 billion from $51.8 billion in fiscal 2022.", SUPPORTED),
        ("Harlow's revenue rose to $51.8 billion from $46.3 billion in fiscal 2023.", CONTRADICTED),
        ("Harlow, by contrast, grew International revenue 13% to $4.5 billion in fiscal 2023.", SUPPORTED),
        ("Harlow's revenue fell in fiscal 2023.", SUPPORTED),
        ("Harlow's revenue rose in fiscal 2023.", CONTRADICTED),
        ("Harlow spent $1,795 million on advertising in fiscal 2023.", INSUFFICIENT),
    ],
)
async def test_a_figure_counts_only_for_its_own_measure_part_and_period(statement, verdict):
    assert (await check(statement, HARLOW)).verdict is verdict


async def test_a_quarters_headline_does_not_contradict_the_year():
    claim = await check("Petalia's net sales increased 16.4% to $7.1 billion in fiscal 2023.", PETALIA)
    assert claim.verdict is SUPPORTED


@pytest.mark.parametrize(
    ("heading", "verdict"), [("Harlow in fiscal 2023", SUPPORTED), ("Petalia in fiscal 2023", CONTRADICTED)]
)
async def test_a_sentence_is_about_the_company_in_its_heading(heading, verdict):
    claim = await check_last_sentence(f"## {heading}\n\nOperating income was $1.8 billion.", HARLOW, PETALIA)
    assert claim.verdict is verdict
    assert {item.source_ref.split()[0] for item in claim.evidence} == {heading.split()[0]}


@pytest.mark.parametrize(
    ("row", "true", "false"),
    [
        ("Net income (loss)\t$(2,340)", "had a net loss of $2.34 million", "made a net profit of $2.34 million"),
        ("Sales growth\t(3.8)%", "sales fell 3.8%", "sales grew 3.8%"),
        ("Sales growth (%)\t6.5-", "sales fell 6.5%", "sales grew 6.5%"),
    ],
)
async def test_brackets_and_a_trailing_minus_make_a_figure_negative(row, true, false):
    table = document(f"Results of Orvale (in thousands)\n\t2024\n{row}\nEmployees\t310\n")
    assert (await check(f"Orvale {true} in 2024.", table)).verdict is SUPPORTED
    assert (await check(f"Orvale {false} in 2024.", table)).verdict is CONTRADICTED


@pytest.mark.parametrize(("store", "verdict"), [(12, SUPPORTED), (14, CONTRADICTED), (15, INSUFFICIENT)])
async def test_a_number_in_a_name_tells_things_apart(store, verdict):
    files = [
        document(f"Store {number} had revenue of ${revenue} million in 2024.", f"Store {number}")
        for number, revenue in ((12, 4.1), (14, 5.3), (120, 2.2))
    ]
    assert (await check(f"Store {store} had revenue of $4.1 million.", *files)).verdict is verdict


async def test_a_margin_in_another_metric_does_not_dispute_a_result():
    paper = document(
        "Our retriever outperforms the baseline by 9%-19% in top-20 accuracy.\n\n"
        "On the test set, our retriever reaches 65.2% top-5 accuracy."
    )
    assert (await check("The retriever reaches 65.2% top-5 accuracy.", paper)).verdict is SUPPORTED


@pytest.mark.parametrize(
    ("statement", "text", "verdict"),
    [
        ("The meeting is on 19 August.", "The meeting is on 29th August.", CONTRADICTED),
        ("The meeting is on 29 August.", "The meeting is on 29th August.", SUPPORTED),
        ("The school has 1,200 pupils.", "The school has 1200 pupils.", SUPPORTED),
        ("The school has 1300 pupils.", "The school has 1200 pupils.", CONTRADICTED),
        ("Sales were $5 million in fiscal 1999.", "Sales were $5 million in FY99.", SUPPORTED),
        ("Sales were $5 million in fiscal 2099.", "Sales were $5 million in FY99.", INSUFFICIENT),
        ("La ciudad tiene 20.000 habitantes.", "La ciudad tiene 20 mil habitantes.", SUPPORTED),
        ("The shop opened on 3 April 2025.", "The shop opened on 03/04/2025. It closed on 28/11/2025.", SUPPORTED),
        ("The shop opened on 4 March 2025.", "The shop opened on 03/04/2025. It closed on 28/11/2025.", CONTRADICTED),
        ("The shop opened on 4 March 2025.", "The shop opened on 03/04/2025. It closed on 11/28/2025.", SUPPORTED),
        ("The fee is $320.", "The fee is $320¹ for members and guests.", SUPPORTED),
    ],
)
async def test_numbers_and_dates_as_people_write_them(statement, text, verdict):
    assert (await check(statement, document(text))).verdict is verdict


async def test_twenty_mil_is_not_twenty_million():
    claim = await check("La ciudad tiene 20 millones de habitantes.", document("La ciudad tiene 20 mil habitantes."))
    assert claim.verdict is not SUPPORTED


async def test_sources_that_word_a_figure_differently_still_dispute_it():
    organisers = document("The march in Ollenby drew 25,000 people.", "Organisers")
    police = document("Total attendance at the Ollenby march was 8,000 people.", "Police")
    assert (await check("The Ollenby march drew 25,000 people.", organisers, police)).verdict is Verdict.DISPUTED


async def test_a_contradiction_leads_with_the_right_value_and_offers_it():
    claim = await check("Harlow's net earnings were $495 million in fiscal 2023.", HARLOW)
    assert "1,419" in claim.evidence[0].quote
    assert [(each.written, each.replacement) for each in claim.replacements] == [("$495 million", "$1,419 million")]


async def test_an_insufficient_claim_says_why_its_nearest_quote_does_not_count():
    claim = await check("Harlow's revenue was $46.3 billion in fiscal 2018.", HARLOW)
    assert claim.verdict is INSUFFICIENT
    assert "46,298" in claim.nearest[0].quote
    assert "2023" in claim.nearest[0].reason


async def test_a_users_name_for_a_documents_entity_decides_whose_figures_they_are():
    unnamed = document("($ in millions)\n\t2024\t2023\nRevenue\t$910\t$850\n", "Accounts")
    claim = await check("Petalia's revenue was $910 million in 2024.", unnamed.replace(entity="Orvale Ltd"), PETALIA)
    assert claim.verdict is INSUFFICIENT
    claim = await check("Orvale's revenue was $910 million in 2024.", unnamed.replace(entity="Orvale Ltd"), PETALIA)
    assert claim.verdict is SUPPORTED
