"""Sentences as analysts write them, against tables as reports lay them out. With the real local judges."""

import pytest

from citeproof_contracts.claims import Verdict
from tests.facts.checking import check, check_last_sentence, document, table

SUPPORTED, CONTRADICTED = Verdict.SUPPORTED, Verdict.CONTRADICTED

RESULTS = table(
    "|2023|2022",
    "Net cash provided by (used in) operating activities|636.3|(25.2)",
    "Inventories|746|1,029",
    "Net income (loss)|(998.4)|1,615.4",
    "Client incentives|3,257|2,905",
)
PER_SHARE = (
    RESULTS + "\n" + table("|2023|2022", "Diluted net income (loss) per share|(4.55)|7.21", caption="In dollars")
)
SHARES = table(
    "|2023|% of revenue|2022|% of revenue", "Revenue|396|100.0%|324|100.0%", "Gross margin|162|41.0%|128|39.4%"
)
BALANCE = table(
    "|December 31, 2023|June 30, 2023",
    "Cash|226|445",
    "Total current assets|1,172|1,300",
    "Total current liabilities|1,347|1,250",
)
DATED_CASH = "At December 31, 2023, cash was $226 million. As of December 31, 2023, we had $226 million in cash."
REPEATED = f"{DATED_CASH}\n\n{BALANCE}"
LEVELS = table("|Fair value|Level 1|Level 2|Level 3", "Money market funds|237|200|37|0", "Bonds|90|0|80|10")
REGIONS = table(
    "|2024|2023",
    "U.S.|3,643|3,540",
    "International|5,132|4,445",
    "Net revenue|8,775|7,985",
    caption="Net revenue by region ($ in millions)",
)
PAYOUTS = "In 2023, cash used in financing was repurchases of $184.0 million and dividends of $73.4 million."
NOTICES = table(
    "Month|Notices|Workers", "July|600|50,000", "August|32|3,454", "Total|632|53,454", caption="Filed by employers"
)
PRODUCTS = "We bought Nurvex and Oxtal, which contributed $247 million and $77 million in revenue, respectively."
CLOSURES = "We plan to close approximately 970 stores. Approximately 600 stores will close in the first half of 2024."


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("In 2023 operations generated $636.3 million of cash, having used $25.2 million in 2022.", RESULTS),
        ("Inventories in 2023 were about 28% lower than twelve months earlier.", RESULTS),
        ("In 2023 the loss was $4.55 per diluted share, after a profit of $7.21 the year before.", PER_SHARE),
        (
            "Client incentives, which are netted, grew by $352 million in 2023.",
            "Client incentives are netted.\n\n" + RESULTS,
        ),
        ("Gross margin was 41.0% in 2023.", SHARES),
        ("Cash fell 49% from June 30, 2023 to December 31, 2023.", REPEATED),
        ("The current ratio was about 0.87 at December 31, 2023.", BALANCE),
        ("Money market funds were $237 million.", LEVELS),
        ("International made up about 58% of the net total in 2024.", REGIONS),
        ("Repurchases and dividends together came to about $257 million in 2023.", PAYOUTS),
        ("Employers filed 632 notices covering 53,454 workers.", NOTICES),
        (
            "European revenue was $19.7 million in 2023.",
            table("|2023", "Europe|19.7", "Asia|4.6", "Total revenue|24.3"),
        ),
        ("Orvale employs about 4,100 employees.", "Orvale employs 900 full-time and 3,200 part-time employees."),
        ("The summit met in three cities.", "The summit met in Santa Clara, Toronto and Brussels."),
        ("The benefit was greatest in men before the age of 65.", "The benefit was greatest in men aged under 65."),
    ],
)
async def test_a_true_sentence_is_confirmed(statement, text):
    assert (await check(statement, document(text))).verdict is SUPPORTED


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("In 2023 operations generated $636.3 million of cash, having used $52.2 million in 2022.", RESULTS),
        ("Gross margin was 39.4% in 2023.", SHARES),
        ("Cash fell 94% from June 30, 2023 to December 31, 2023.", REPEATED),
        ("Oxtal contributed $247 million in revenue.", PRODUCTS),
        ("The schools now have some 15,200 cameras.", "The schools now have more than 12,500 cameras."),
    ],
)
async def test_a_wrong_figure_is_contradicted(statement, text):
    assert (await check(statement, document(text))).verdict is CONTRADICTED


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("About 970 stores are to close, some 600 in the first half of 2024.", CLOSURES),
        ("Inventories fell to $746 million because purchases were cut in 2022.", RESULTS),
        ("International contributed about 87% of the increase in net revenue in 2024.", REGIONS),
        ("Total current assets fell by approximately 9.84% from June 30, 2023 to December 31, 2023.", BALANCE),
    ],
)
async def test_a_sentence_that_may_be_true_is_not_called_wrong(statement, text):
    assert (await check(statement, document(text))).verdict not in (CONTRADICTED, Verdict.DISPUTED)


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("The summit met in four cities.", "The summit met in Santa Clara, Toronto and Brussels."),
        ("Customers under 40 buy about a third of all tickets.", LEVELS),
        ("The current ratio was about 1.04 at December 31, 2023.", BALANCE),
    ],
)
async def test_a_figure_that_the_source_lacks_is_not_confirmed(statement, text):
    assert (await check(statement, document(text))).verdict is not SUPPORTED


async def test_a_change_with_no_subject_is_that_of_the_figure_before_it():
    source = document(
        "In November 2012, Orvale reported that revenue for 2011 was $163 million, up from $123 million in 2010."
    )
    draft = "The firm took in $163 million in 2011. That was $40 million more than the year before."
    claim = await check_last_sentence(draft, source)
    assert claim.verdict is SUPPORTED
    assert [each.result for each in claim.derivations] == [40_000_000]
