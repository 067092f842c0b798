"""What a draft's sentence takes from its headings and from the sentences before it."""

import pytest

from citeproof_contracts.claims import Verdict
from citeproof_judgement.drafts.corrections import correction_of
from citeproof_judgement.drafts.parts import parts_of
from tests.facts.checking import check, check_last_sentence, sentences_of_draft
from tests.facts.reports import HARLOW


@pytest.mark.parametrize(
    ("draft", "last"),
    [
        (
            "Norvane is a retailer. Advertising revenue grew to $9.4 billion. It employed 210,000 people.",
            "Norvane employed",
        ),
        ("Norvane is a retailer. Its revenue was $9.4 billion.", "Norvane's revenue"),
        ("Advertising revenue grew to $9.4 billion. It employed 210,000 people.", "It employed"),
        ("Norvane is a retailer.\n\n## Petalia\n\nIt employed 210,000 people.", "It employed"),
        ("Norvane is a retailer. It takes 12 days to open a store.", "It takes"),
    ],
)
def test_it_stands_for_a_name_and_never_for_a_measure(draft, last):
    assert sentences_of_draft(draft)[-1].text.startswith(last)


@pytest.mark.parametrize(
    ("draft", "verdict"),
    [
        ("## Fiscal 2022\n\nRevenue was $51.8 billion.", Verdict.SUPPORTED),
        ("## Fiscal 2023\n\nRevenue was $51.8 billion.", Verdict.CONTRADICTED),
        ("Harlow's revenue was $51.8 billion in fiscal 2022. Net earnings were $2.5 billion.", Verdict.SUPPORTED),
        ("## International\n\nRevenue was $4.5 billion in fiscal 2023.", Verdict.SUPPORTED),
    ],
)
async def test_period_and_part_carry_on(draft, verdict):
    assert (await check_last_sentence(draft, HARLOW)).verdict is verdict


def test_a_heading_is_checked_only_if_it_asserts_something():
    draft = "# Results for 2023\n\n## Revenue doubled in 2023\n\nCosts were $5 million."
    assert [each.text for each in sentences_of_draft(draft)] == ["Revenue doubled in 2023", "Costs were $5 million."]


async def test_a_correction_keeps_the_sentences_markup():
    claim = await check("Harlow's revenue was $51.8 billion in fiscal 2023.", HARLOW)
    correction = correction_of("Harlow's revenue was **$51.8 billion** in fiscal 2023.", [claim])
    assert correction.text == "Harlow's revenue was **$46.3 billion** in fiscal 2023."


async def test_no_correction_is_offered_while_another_claim_of_the_sentence_is_unverified():
    wrong = await check("Harlow's revenue was $51.8 billion in fiscal 2023.", HARLOW)
    unverified = await check("Harlow owns an airline.", HARLOW)
    assert correction_of(f"{wrong.statement[:-1]}, and it owns an airline.", [wrong, unverified]) is None


TABLE = (
    "# Fiscal 2023\n\nTable 1. Results ($ millions)\n\tFiscal 2023\tFiscal 2022\nRevenue\t46,298\t51,671\nCosts\t1\t2\n"
)


async def test_a_drafts_table_is_checked_cell_by_cell_and_corrected_in_its_own_scale():
    row = sentences_of_draft(TABLE)[0]
    claims = [await check(part, HARLOW, scope=row.scope) for part in parts_of(row.text)]
    assert [claim.verdict for claim in claims] == [Verdict.SUPPORTED, Verdict.CONTRADICTED]
    assert correction_of(TABLE[row.start : row.end], claims).text == "Revenue\t46,298\t51,761"


def test_footnotes_are_checked_but_references_captions_and_page_footers_are_not():
    draft = (
        "To: Investment committee\nDate: 2 June 2023\n\nSales rose 4%.\n\nFigure 2. Sales by region\n\n"
        "[1] In 2021, earnings were $11.72 a share.\n\n[2] Orvale, J. (2020). Sales are rising. Retail Review.\n\n"
        "Draft of 2 June 2023\n"
    )
    assert [each.text for each in sentences_of_draft(draft)] == [
        "Sales rose 4%.",
        "In 2021, earnings were $11.72 a share.",
    ]


@pytest.mark.parametrize(
    "first", ["It has a contract with Yahoo.", "It has a contract.[16]", "It builds homes in Washington, D.C."]
)
def test_sentences_end_where_a_reader_would_end_them(first):
    second = "Revenue grew 4%." if "D.C." in first else "The firm grew 4%."
    assert len(sentences_of_draft(f"{first} {second}")) == 2


def test_accents_that_are_stored_apart_from_their_letters_read_the_same():
    draft = "Cafe\u0301 Mu\u0308ller opened in 1990. It has 3 shops."
    assert sentences_of_draft(draft)[-1].text == "Café Müller has 3 shops."
