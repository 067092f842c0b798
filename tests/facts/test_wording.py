"""Figures in the many ways that sources and drafts word them. With the real local judges."""

import pytest

from citeproof_contracts.claims import Verdict
from citeproof_judgement.drafts.clauses import loose_clauses
from citeproof_judgement.facts.figures import read_sentence
from citeproof_text.profile import profile_of
from tests.facts.checking import check, check_last_sentence, document, sentences_of_draft

SUPPORTED, CONTRADICTED = Verdict.SUPPORTED, Verdict.CONTRADICTED

PRODUCTS = "Revenue by product ($ in millions)\n\t2023\t2022\t% Change\nOrvex\t143\t8,115\t\nTalmic\t1,762\t1,745\t1%\n"
CASH = "Cash flows ($ in millions)\n\t2023\t2022\nFree cash flow\t(4,396)\t2,290\nCash at year end\t12,691\t14,614\n"
HALVES = "($ in millions)\n\tSix months ended June 30, 2023\tSix months ended June 30, 2022\nRevenue\t910\t850\n"


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("Orvex revenue was $143 million in 2023.", PRODUCTS),
        ("Free cash flow was an outflow of $4.4 billion in 2023.", CASH),
        ("The maker handed over 157 aircraft in 2020.", "The maker delivered 157 aircraft in 2020."),
        ("The stores rang up sales of $52 million.", "Sales at the stores were $52 million."),
        ("Exports leapt 14% in 2023.", "Exports increased 14% in 2023."),
        ("About 76% of the patients recovered.", "In all, 371 of 490 patients recovered."),
        ("Smokers had 2.1 times the risk of stroke.", "Smokers had a higher risk of stroke (hazard ratio 2.1)."),
        (
            "Fees rose 22%, mainly because of higher consulting costs.",
            "Fees increased 22%, due primarily to higher consulting costs.",
        ),
    ],
)
async def test_a_true_figure_in_other_words_is_confirmed(statement, text):
    assert (await check(statement, document(text))).verdict is SUPPORTED


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("Exports collapsed 14% in 2023.", "Exports increased 14% in 2023."),
        ("About 67% of the patients recovered.", "In all, 371 of 490 patients recovered."),
        (
            "Fees rose 22%, mainly because of a new office lease.",
            "Fees increased 22%, due primarily to higher consulting costs.",
        ),
    ],
)
async def test_a_wrong_figure_in_other_words_is_contradicted(statement, text):
    assert (await check(statement, document(text))).verdict is CONTRADICTED


async def test_a_range_does_not_contradict_a_figure_within_it():
    claim = await check("The vaccine cut infections by 75%.", document("The vaccine cut infections by 63% to 86%."))
    assert claim.verdict is not CONTRADICTED


async def test_a_pledge_does_not_show_that_it_was_kept():
    claim = await check(
        "Orvale paid $100 million to the families.", document("Orvale pledged $100 million to the families.")
    )
    assert claim.verdict is not SUPPORTED


async def test_a_drafts_table_may_name_a_half_year():
    draft = "($ millions)\n\tH1 2023\nRevenue\t910\nCosts\t1\n"
    row = sentences_of_draft(draft)[0]
    assert "first half of 2023" in row.text
    assert (await check(row.text, document(HALVES), scope=row.scope)).verdict is SUPPORTED


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Flight 302 carried 157 people.", [157]),
        ("Survival at year 10 was 45%.", [45]),
        ("The firm built 12 of the 747 last year.", [12]),
        ("The 632 enrolled patients were followed.", [632]),
        ("Of those screened, 1261 had a relapse.", [1261]),
        ("Exports accounted for half of the total.", [50]),
    ],
)
def test_a_number_in_a_name_or_a_point_in_time_is_no_figure(text, values):
    assert [figure.quantity.value for figure in read_sentence(text).figures] == values


@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        ("The mill, bought in 2020, made 9 tonnes.", ["The mill was bought in 2020.", "The mill made 9 tonnes."]),
        ("The mill, which opened in 1902, employs 40.", ["The mill opened in 1902.", "The mill employs 40."]),
        ("Sales, compared with 2022, rose 4%.", ["Sales, compared with 2022, rose 4%."]),
    ],
)
def test_an_aside_keeps_its_own_date(sentence, clauses):
    assert loose_clauses(sentence) == clauses


@pytest.mark.parametrize(("count", "verdict"), [("Three", SUPPORTED), ("Five", CONTRADICTED)])
async def test_years_later_count_from_the_sentence_before(count, verdict):
    history = document("The college was founded in 1861. Its library was built in 1864.")
    draft = f"The college was founded in 1861. {count} years later its library was built."
    assert (await check_last_sentence(draft, history)).verdict is verdict


def test_a_date_that_describes_a_noun_does_not_carry_on():
    last = sentences_of_draft("The December 2022 sale closed without dispute. Revenue was $5 million.")[-1]
    assert not last.scope.periods


def test_a_long_name_goes_by_its_initials_and_a_reporter_is_not_the_subject():
    assert "H&D" in profile_of(document("Harlow & Dean Reports Second Quarter Results")).aliases
    assert not profile_of(document("Dunby Courier reports: the mill is to close.")).entity


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("Carriers of rs2965667 numbered 40.", [("40", None)]),
        ("Relapse was rarer on the drug (7 vs. 15%).", [("7", "percent"), ("15", "percent")]),
        ("Imports rose sixfold.", [("6", "times")]),
    ],
)
def test_a_figure_takes_its_unit_from_its_wording(text, figures):
    found = [figure.quantity for figure in read_sentence(text).figures]
    assert [(str(each.value), each.unit and each.unit.name) for each in found] == figures


async def test_a_bound_with_the_wrong_scale_is_contradicted():
    claim = await check("The museum holds over 40 million objects.", document("The museum holds over 40,000 objects."))
    assert claim.verdict is CONTRADICTED


@pytest.mark.parametrize(("period", "verdict"), [("six months", SUPPORTED), ("three months", CONTRADICTED)])
async def test_two_lengths_of_period_each_stand_over_their_own_dates(period, verdict):
    cells = ["(in millions)", "Three Months Ended", "Six Months Ended", *["June 30, 2023", "June 30, 2022"] * 2]
    cells += ["Revenue", "470", "430", "910", "850", "Net income", "41", "38", "77", "69"]
    statement = f"Revenue was $910 million in the {period} ended June 30, 2023."
    assert (await check(statement, document("\n".join(cells) + "\n"))).verdict is verdict
