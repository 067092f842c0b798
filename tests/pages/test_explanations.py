"""Corrections, derivations and nearest quotes, wherever a report is shown."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_contracts.drafts import apply_edits
from citeproof_contracts.formats import Format
from citeproof_contracts.kinds.check import draft_title
from citeproof_contracts.report import ChangedSource
from citeproof_publish.presentation.differences import Alignment
from citeproof_publish.presentation.draft_layout import lay_out
from citeproof_publish.presentation.view import ReportView
from tests.pages import samples
from tests.pages.samples import CARRIED, FORMULA, RIGHT, VESSELS
from tests.pages.test_exports import WRITTEN, export, packed, read_back, rows_of, tree

NOTE = "You wrote $489 million; page 3 of Annual report 2025 says $389 million."
OPERAND = "$984 million: Fares, 2024 (Annual report 2025, page 3)"
REPLACED = (ChangedSource(source_ref="1", change="replaced"),)


@pytest.mark.parametrize("format", WRITTEN)
def test_a_document_has_the_correction_the_formula_the_nearest_quote_and_what_was_set_aside(format):
    text = read_back(samples.memo(), format)
    for expected in (NOTE, f"Correction: {RIGHT}", FORMULA, OPERAND, "This figure is the fourth quarter's net income."):
        assert packed(expected) in text
    assert packed("“Fares were $984 million in 2024.” Set aside because the quote is about another period") in text


def test_a_csv_and_a_claim_review_have_them_too():
    rows = rows_of(samples.memo())
    assert (rows[0]["correction"], rows[0]["quote"]) == (RIGHT, RIGHT)
    assert FORMULA in rows[2]["derivation"]
    assert (rows[3]["stance"], rows[3]["note"]) == ("", f"nearest: {samples.WHY_NOT}")
    reviews = [
        each["reviewRating"]["ratingExplanation"] for each in json.loads(export(samples.memo(), Format.CLAIMREVIEW))
    ]
    assert NOTE in reviews[0]
    assert OPERAND in reviews[1]
    assert "fourth quarter's" in reviews[2]


@pytest.mark.parametrize("right", ["$389 million", "$0.39 billion"])
def test_a_contradicted_claim_leads_with_the_quote_that_has_the_right_value(right):
    report = samples.memo()
    claim = report.claims[0].replace(replacements=(report.claims[0].replacements[0].replace(replacement=right),))
    assert ReportView(report.replace(claims=(claim,))).claims[claim.ref].citations[0].text == RIGHT


@pytest.mark.parametrize("format", WRITTEN)
def test_a_drafts_markup_is_not_shown_and_a_verdict_stands_inside_its_sentence(format):
    text = read_back(samples.memo(), format)
    assert not {"#", "*"} & set(text)
    assert packed("$489 million in 2025 (Contradicted).") in text
    assert text.count(packed("Northgate: the year in review")) == 1


@pytest.mark.parametrize("format", [Format.MD, Format.HTML])
def test_a_draft_keeps_its_headings_lists_and_tables(format):
    page = tree(samples.memo(), format)
    assert page.xpath("//h4")[0].text_content().strip() == "Results"
    assert any(item.text_content().startswith("Dividends") for item in page.iter("li"))
    assert [cell.text_content().strip() for cell in page.iter("th")] == ["Measure", "2025", ""]
    row = [cell.text_content().strip() for cell in page.iter("td")]
    assert (row[:2], row[2][:14]) == (["Net income", "$489 million"], "(Contradicted)")


@pytest.mark.parametrize("format", [*WRITTEN, Format.CSV, Format.CLAIMREVIEW])
def test_an_export_says_that_a_source_has_been_replaced(format):
    report = samples.memo().replace(changed_sources=REPLACED)
    text = read_back(report, format) if format in WRITTEN else packed(export(report, format).decode())
    assert packed("“Annual report 2025” has since been replaced") in text


def test_a_bundle_is_the_same_whatever_became_of_its_sources():
    report = samples.checked(CARRIED)
    assert export(report.replace(changed_sources=REPLACED), Format.BUNDLE) == export(report, Format.BUNDLE)


def test_a_band_is_shown_only_where_several_origins_exist():
    assert b"band" not in export(samples.checked(CARRIED), Format.MD)
    assert b"band" in export(samples.checked(VESSELS), Format.MD)


@pytest.mark.parametrize(
    ("draft", "title"),
    [
        ("---\ntitle: x\n---\n\n# The **first** [line](https://a.example)\n", "The first line"),
        ("Considerable " * 20, "Considerable " * 8 + "Considerable…"),
    ],
)
def test_a_title_has_no_markup_and_is_cut_between_words(draft, title):
    assert draft_title(draft) == title


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "around",
    [
        "{}",
        "• {}",
        "> {}",
        "    {}",
        "Item\tValue\nA\t{}",
        "See [x](https://a.example/{}). {}",
        "A &amp; B \\* {}",
        "```\n{}\n```",
    ],
)
def test_a_sentence_is_found_in_the_layout_whatever_stands_around_it(around, line_end):
    draft = f"\ufeff# Up 5%\n\n{around.replace('{}', 'Up5%')}\n\nUp5% again".replace("\n", line_end)
    start = draft.rindex("Up5%", 0, -len("Up5% again"))
    segments = [segment for block in lay_out(draft, [(start, start + 4, 7)]) for segment in block.segments]
    assert [("".join(run.text for run in s.runs), s.last) for s in segments if s.sentence] == [("Up5%", True)]


TEXTS = st.lists(st.sampled_from(["net", "1,044", "6.1", "%", "$", ".", " ", " ", "\n", "é", "收"])).map("".join)


@given(TEXTS, TEXTS)
def test_the_edits_between_two_texts_turn_the_one_into_the_other(old, new):
    assert packed(apply_edits(old, Alignment(old, new).edits())) == packed(new)
