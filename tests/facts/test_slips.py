"""Slips other than a mistyped figure, and true sentences that look like them. With the real local judges."""

import pytest

from citeproof_contracts.claims import Verdict
from tests.facts.checking import check, check_last_sentence, document

SUPPORTED, CONTRADICTED, INSUFFICIENT = Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.INSUFFICIENT_EVIDENCE

TRIAL = (
    "We compared a nicotine patch (NP) with a placebo in 410 smokers.\n\n"
    "Treatment reduced the risk of relapse (hazard ratio 0.73, 95% CI 0.54 to 0.98; P = 0.04). "
    "Quitting was associated with insomnia (odds ratio 1.49, 95% CI 1.18 to 1.89), weight gain (1.79, 1.25 to 2.58), "
    "and irritability (1.85, 1.52 to 2.26).\n\n"
    "Nausea occurred in 9 of 205 (4%) in the placebo group and 31 of 205 (15%) in the NP group.\n\n"
    "| | Patch | Placebo | P |\n|---|---|---|---|\n| Blood loss, mL | 1306 (300) | 1026 (294) | 0.02 |\n"
)


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("Treatment cut the risk of relapse by 27%.", SUPPORTED),
        ("Treatment cut the risk of relapse by 72%.", CONTRADICTED),
        ("For weight gain the odds ratio was 1.79.", SUPPORTED),
        ("Nausea occurred in 15% of the nicotine patch group.", SUPPORTED),
        ("Nausea occurred in 4% of the nicotine patch group.", CONTRADICTED),
        ("Blood loss was 1,306 mL with the patch.", SUPPORTED),
        ("Blood loss was 1,026 mL with the patch.", CONTRADICTED),
    ],
)
async def test_a_trials_ratios_arms_and_abbreviations(statement, verdict):
    assert (await check(statement, document(TRIAL))).verdict is verdict


@pytest.mark.parametrize(
    ("statement", "text", "written", "right"),
    [
        ("The meeting is on 19 August.", "The meeting is on 29th August.", "19 August", "29 August"),
        ("The college was founded in 1861.", "The college was established in 1816.", "1861", "1816"),
        (
            "About 85% of its income came from a contract with Norvane.",
            "Roughly 85% of its income came from a contract with Petalia.",
            "Norvane",
            "Petalia",
        ),
        ("Sales showed a rise of 4%.", "Sales showed a fall of 4%.", "a rise", "a fall"),
        ("Sales showed a decrease of 4%.", "Sales showed an increase of 4%.", "a decrease", "an increase"),
        (
            "The dividend was raised from $0.79 to $0.95 per share.",
            "The dividend was raised from $0.79 to $0.90 per share. Dividends totaled $3.38 per share.",
            "$0.95",
            "$0.90",
        ),
    ],
)
async def test_a_wrong_date_name_or_direction_is_put_right(statement, text, written, right):
    claim = await check(statement, document(text))
    assert claim.verdict is CONTRADICTED
    assert [(each.written, each.replacement) for each in claim.replacements] == [(written, right)]


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("Kelmar Lines opened a shop in 2019.", "Kelmar Lines opened a shop in 2021."),
        ("Kelmar Lines sails to Ormsk.", "Kelmar Lines sails to Dunby."),
        ("Revenue rose in 2019.", "Revenue rose in 2021."),
        ("Tern Line carried 2.1 million passengers.", "Skerry Ferries carried 2.1 million passengers."),
        ("The four battalions had 4,000 troops.", "There were four battalions, with each consisting of 1,000 troops."),
        ("The district has bought a system for $600,000.", "The district is considering buying a system for $600,000."),
    ],
)
async def test_another_event_decides_nothing(statement, text):
    assert (await check(statement, document(text))).verdict is INSUFFICIENT


@pytest.mark.parametrize(
    ("statement", "text", "verdict"),
    [
        ("観客は2万1800人だった。", "観客は1万2800人だった。", CONTRADICTED),
        ("The kettle holds 2 litres.", "The kettle holds 1.5 litres. It boils in four minutes.", CONTRADICTED),
        ("The pipe is 3 metres long.", "The ¾ inch pipe is 3 metres long.", SUPPORTED),
        ("Sales at 3M were $34 billion.", "3M had sales of $34 billion.", SUPPORTED),
        ("Orvale ruled for 13 years.", "Orvale ruled from 1294 to 1307.", SUPPORTED),
        ("Three-quarters of the patients were women.", "Of the patients, 76% were women.", SUPPORTED),
        ("Between 15,000 and 20,000 people died.", "Between 150,000 and 200,000 people died.", CONTRADICTED),
        ("The drug lowered LDL by 20%.", "The drug lowered cholesterol by 20% and LDL by 26%.", CONTRADICTED),
        (
            "Loans fell from $560 million to $490 million, or 6%.",
            "Loans fell from $560 million to $490 million.",
            CONTRADICTED,
        ),
        (
            "Costs doubled from $87 million to $262 million.",
            "Costs rose from $87 million to $262 million.",
            CONTRADICTED,
        ),
        (
            "Accuracy rose from 44% to 56%, a gain of 22 points.",
            "Accuracy rose from 44% to 56%. On easy problems, accuracy rose from 70% to 92%.",
            CONTRADICTED,
        ),
    ],
)
async def test_figures_in_prose(statement, text, verdict):
    assert (await check(statement, document(text))).verdict is verdict


async def test_another_main_cause_contradicts():
    report = document("Professional fees increased 22%, primarily due to higher consulting fees.")
    assert (
        await check("Professional fees rose 22%, mainly because of higher consulting fees.", report)
    ).verdict is SUPPORTED
    assert (
        await check("Professional fees rose 22%, mainly because of higher audit fees.", report)
    ).verdict is CONTRADICTED


async def test_amounts_in_a_reports_sentences_may_be_in_its_usual_scale():
    report = document(
        "Results (amounts in millions)\n\nNet income increased 17% to $5,844, or $13.14 per diluted share."
    )
    assert (await check("Net income was $5.84 billion, or $13.14 per diluted share.", report)).verdict is SUPPORTED


@pytest.mark.parametrize(("price", "verdict"), [("1.38", SUPPORTED), ("1.27", CONTRADICTED)])
async def test_a_column_for_a_year_ago_is_not_this_weeks(price, verdict):
    table = document(
        "Ethanol ($/gal)\n\tW/E 02/24/17\tLast Week\tYear Ago\nNebraska\t1.38\t1.46\t1.27\nIowa\t1.35\t1.43\t1.21\n"
    )
    draft = f"# Week ending February 24, 2017\n\nNebraska ethanol was ${price}."
    assert (await check_last_sentence(draft, table)).verdict is verdict
