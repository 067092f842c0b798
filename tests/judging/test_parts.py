import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_judgement.drafts.markup import assertions_in
from citeproof_judgement.drafts.parts import parts_of, standalone

PIECES = ["Tarn Mill", "the weir", "it", "grinds", "was built", "employs", "rye", "14 people", "in 1870", "and", "but"]


@pytest.mark.parametrize(
    ("claim", "parts"),
    [
        ("Tarn Mill grinds rye and employs 14 people.", ["Tarn Mill grinds rye.", "Tarn Mill employs 14 people."]),
        ("The weir was built in 1870; it is 40 m long.", ["The weir was built in 1870.", "The weir is 40 m long."]),
        ("The mill has 4 wheels and a shop.", ["The mill has 4 wheels.", "The mill has a shop."]),
        ("The mill had 4 wheels and a shop in 1900.", None),
        (
            "Tarn Mill, which no longer grinds rye, earned $4 million.",
            ["Tarn Mill no longer grinds rye.", "Tarn Mill earned $4 million."],
        ),
        (
            "Orvale, whose plant is in Skarn, markets its valves abroad, while costs fell.",
            ["Orvale's plant is in Skarn.", "Orvale markets its valves abroad, while costs fell."],
        ),
        (
            "Orvale sold more valves, and while working capital fell to $6 million, it paid a dividend.",
            ["Orvale sold more valves.", "Working capital fell to $6 million.", "It paid a dividend."],
        ),
        ("Costs jumped to $2 million and no loan was repaid.", ["Costs jumped to $2 million.", "No loan was repaid."]),
        ("The price paid for each share in the buyback, including tax, was $12.", None),
        ("Tarn Mill grinds rye and wheat.", None),
        ("The miller denied that he sold the mill and left the town.", None),
    ],
)
def test_only_a_plainly_compound_claim_is_split(claim, parts):
    assert parts_of(claim) == (parts or [claim])


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12))
def test_the_parts_cover_all_of_a_claim(pieces):
    def words(text):
        return set(re.findall(r"\w+", text.casefold())) - {"and", "but", "it"}

    claim = " ".join(pieces) + "."
    assert words(" ".join(parts_of(claim))) == words(claim)


def test_a_pronoun_takes_the_subject_of_the_sentence_before():
    assert standalone(["Tarn Mill opened in 1870.", "It employs 14 people."])[1] == "Tarn Mill employs 14 people."


def test_an_it_that_stands_for_nothing_is_left_alone():
    first = "The weir is old."
    assert standalone([first, "It was opened to boats in 1990."])[1] == "The weir was opened to boats in 1990."
    assert standalone([first, "It is hard to say why."])[1] == "It is hard to say why."


def test_headings_code_questions_and_citations_are_not_checked():
    draft = "# Rye\n\nKey findings\n\nIt grinds **rye** daily [1].\n\nWhy does it do so?\n\n```\nmill = 3 + 4\n```\n"
    assert [each.text for each in assertions_in(draft)] == ["It grinds rye daily."]


def test_a_drafts_table_is_checked_row_by_row_under_its_header():
    draft = "| Depot | Staff 2025 |\n|---|---|\n| Hull | 85 |\n"
    assert [(draft[start:end], text) for start, end, text in assertions_in(draft)] == [
        ("| Hull | 85 |", "Hull, Staff was 85 in 2025.")
    ]


def test_html_in_a_draft_keeps_its_meaning():
    (only,) = assertions_in("Orm &amp; Sons counted 10<sup>6</sup> grains.")
    assert only.text == "Orm & Sons counted 10⁶ grains."


@pytest.mark.parametrize(
    "draft",
    [
        "Orm built [Tarn Mill](https://a.example/mill_(rye)) in 1870.",
        "Orm built [Tarn Mill](mill.md) in 1870 [1](https://a.example).",
        "Orm built Tarn Mill in 1870 ([Gazette](https://a.example)).",
        "Orm built Tarn Mill in 1870 [https://a.example](https://a.example).",
    ],
)
def test_a_link_leaves_its_words_and_a_citation_nothing(draft):
    assert [each.text for each in assertions_in(draft)] == ["Orm built Tarn Mill in 1870."]
