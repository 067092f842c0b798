"""Headings, table headers and broken words in PDFs."""

from pathlib import Path

import pytest

from citeproof_documents.pdf.spelling import Spelling
from tests.reading.pdfs import lines, pdf, row, rule, text
from tests.reading.texts import text_of

PROSE = (
    "The harbour handled more freight than in any earlier year, and the board",
    "puts most of the growth down to the container berth that opened in March.",
)
XS = (50, 220, 290, 360, 430)
BODY = row(150, XS, "Containers", "1,204", "1,100", "2,310", "2,150") + row(164, XS, "Ferries", "45", "41", "93", "82")
DESKS = Path(__file__).parents[3] / "shared/data/desks"


def headings(*titles):
    page = "".join(
        text(50, 60 + 70 * at, title, size, font=font) + lines(50, 85 + 70 * at, *PROSE)
        for at, (title, size, font) in enumerate(titles)
    )
    return [line for line in text_of("a.pdf", pdf(page)).splitlines() if line.startswith("#")]


def test_size_weight_and_numbering_give_a_heading_its_level():
    found = headings(("Ports", 16, "F"), ("1 Freight", 10, "Bold"), ("1.1 Oslo", 10, "Bold"), ("2 Staff", 10, "Bold"))
    assert found == ["# Ports", "## 1 Freight", "### 1.1 Oslo", "## 2 Staff"]


def test_parts_and_items_rank_above_other_headings_in_the_same_type():
    found = headings(*((title, 10, "Bold") for title in ("PART I", "Item 1. Business", "Ferries", "Item 2. Sites")))
    assert found == ["# PART I", "## Item 1. Business", "### Ferries", "## Item 2. Sites"]


def test_a_bold_sentence_and_a_line_that_starts_with_a_number_sign_are_no_headings():
    assert headings(("We depend on a single port.", 10, "Bold"), ("# of ships is rising.", 10, "F")) == []


def test_a_name_is_repeated_over_the_columns_that_its_line_spans():
    top = text(232, 110, "Second quarter") + rule(215, 113, 320, 113) + text(380, 110, "Half year")
    top += rule(355, 113, 460, 113) + row(125, XS, "", "Actual", "Plan", "Booked", "Target")
    assert text_of("a.pdf", pdf(top + BODY)).splitlines()[:2] == [
        "Second quarter\tSecond quarter\tHalf year\tHalf year",
        "\tActual\tPlan\tBooked\tTarget",
    ]


def test_names_that_wrap_are_joined():
    top = text(290, 106, "Net") + row(118, XS, "", "Gross", "cargo", "", "Empty")
    top += row(130, XS, "Segment", "weight", "weight", "Calls", "boxes")
    header = text_of("a.pdf", pdf(top + BODY)).splitlines()[0]
    assert header == "Segment\tGross weight\tNet cargo weight\tCalls\tEmpty boxes"


def test_a_label_that_wraps_is_joined_and_a_groups_label_is_not():
    page = row(130, XS, "", "A", "B", "C", "D") + BODY + text(50, 178, "Other income") + text(50, 190, "Leases to")
    page += row(202, XS, "Nordic Lines", "7", "6", "15", "12")
    assert text_of("a.pdf", pdf(page)).endswith("\nOther income\t\t\t\t\nLeases to Nordic Lines\t7\t6\t15\t12")


def test_figures_that_are_drawn_out_of_order_stay_in_their_columns():
    page = row(122, XS, "", "A", "B", "C", "D") + row(
        136, (50, 205, 290, 220, 360, 430), "Bulk", "$", "63", "71", "5", "4"
    )
    assert "Bulk\t$71\t63\t5\t4" in text_of("a.pdf", pdf(page + BODY))


@pytest.mark.parametrize("rest", [BODY, row(150, XS, "Containers", "1,204", "1,100", "2,310", "2,150")])
def test_every_row_of_a_header_follows_its_table_over_a_page_break(rest):
    first = row(400, (235, 375), "Quarter", "Year") + row(414, XS, "", "2025", "2024", "2025", "2024")
    first += row(428, XS, "Bulk", "10", "20", "30", "40")
    header = "\tQuarter\tQuarter\tYear\tYear\n\t2025\t2024\t2025\t2024"
    assert f"{header}\nContainers\t1,204" in text_of("a.pdf", pdf(first, rest))


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("The \ufffdrst bene\ufffdts di\ufffder.", "The first benefits differ."),
        ("Pfizer said P\ufffdzer.", "Pfizer said Pfizer."),
        ("Xq\ufffdz stays.", "Xq\ufffdz stays."),
        ("VA RNHOLT MILLS. Varnholt grew.", "VARNHOLT MILLS. Varnholt grew."),
        ("It may be. Maybe.", "It may be. Maybe."),
        ("An effi\xadcient high\xaddimensional index", "An efficient high-dimensional index"),
    ],
)
def test_broken_words_are_mended_where_the_document_or_the_dictionary_knows_them(broken, whole):
    assert Spelling([broken]).repair(broken) == whole


@pytest.mark.skipif(not DESKS.exists(), reason="needs the shared documents")
def test_a_press_release_that_was_printed_from_a_browser():
    read = text_of("a.pdf", next(DESKS.glob("*/files/costco_2023q3_earnings.pdf")).read_bytes())
    assert "\ufffd" not in read
    assert "## COSTCO WHOLESALE CORPORATION CONSOLIDATED BALANCE SHEETS\n" in read
    assert "\tMay 7, 2023\tAugust 28, 2022\nShort-term investments\t1,215\t846" in read
