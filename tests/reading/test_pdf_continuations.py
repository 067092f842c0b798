"""No running head or foot splits a sentence that goes over a page break."""

import pytest

from tests.reading.pdfs import lines, pdf, row, text
from tests.reading.test_boxes import boxes
from tests.reading.test_pdf import LEFT, RIGHT, SENTENCE
from tests.reading.texts import read

START, REST = lines(50, 690, *LEFT), lines(50, 80, *RIGHT)
TITLE = "Harlow Harbour annual report for the board and the owners"
HEAD, FOOT = text(50, 36, TITLE), text(50, 770, TITLE)
UNIT = text(50, 36, "Amounts in millions of euros")
CLOSE = text(50, 64, TITLE)
LATER = [text(50, 300, f"Berth {name} is open.") for name in "AB"]
LAYOUTS = {
    "head from the second page on": [START, HEAD + REST, *(HEAD + page for page in LATER)],
    "head on one page": [START, HEAD + REST],
    "bold head": [START, text(50, 36, "Harlow Harbour", font="Bold") + REST],
    "head in two parts": [START, row(36, (50, 450), "Harlow Harbour", "Annual report") + REST],
    "head close to the text": [CLOSE + text(50, 78, "Freight rose in the year.") + START, CLOSE + REST],
    "unit in the head": [UNIT + START, UNIT + REST, UNIT + LATER[0]],
    "foot in the text's size": [START + FOOT, REST + FOOT],
    "foot on one page": [START + text(50, 770, "Printed in Oslo."), REST],
    "heads of left and right pages": [START, HEAD + REST, text(400, 36, "Freight") + LATER[0], HEAD + LATER[1]],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sentence_stays_whole_and_on_its_pages(layout):
    data = pdf(*LAYOUTS[layout])
    assert SENTENCE in read("a.pdf", data).text
    assert [box.page for box in boxes(data, SENTENCE)] == [1] * 4 + [2] * 4


def test_a_head_is_kept_after_the_sentence_that_it_interrupted():
    assert read("a.pdf", pdf(START, UNIT + REST)).text.strip() == f"{SENTENCE}\n\nAmounts in millions of euros"


def test_a_paragraph_that_fills_a_page_keeps_both_of_its_broken_sentences():
    middle = HEAD + lines(50, 80, *RIGHT[:-1], "due to tie up there in the spring. In that year", *LEFT[1:])
    stored = read("a.pdf", pdf(START, middle, HEAD + REST)).text
    assert SENTENCE in stored
    assert " ".join(["In that year", *LEFT[1:], *RIGHT]) in stored


def test_a_heading_at_the_top_of_a_page_stays_above_its_text():
    second = text(50, 60, "Outlook", 16) + lines(50, 100, *LEFT)
    assert read("a.pdf", pdf(START, second)).text.split("\n\n")[1] == "# Outlook"


def test_a_heading_under_two_columns_follows_both():
    wide = "The quay is open on all days of the week, and in the winter too, to ships of any size and flag."
    page = lines(50, 100, *LEFT) + text(50, 162, "Opening times") + lines(310, 100, *RIGHT) + text(50, 176, wide)
    assert read("a.pdf", pdf(page)).text.startswith(f"{SENTENCE}\n\nOpening times")
