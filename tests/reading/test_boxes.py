"""A span's boxes lie where the picture of the page shows it. Also, the titles and dates that PDFs are given."""

import io

import pytest
from PIL import Image, ImageDraw

from citeproof_contracts.boxes import PageWords, boxes_of
from citeproof_documents.pdf import ocr
from citeproof_documents.pdf.page_images import page_png
from tests.reading.pdfs import lines, pdf, row, scanned, text
from tests.reading.test_pdf import COLUMNS, SENTENCE
from tests.reading.texts import read


def boxes(data, words, skip=0):
    item = read("a.pdf", data)
    start = item.text.index(words) + skip
    pages = {
        page.number: PageWords(start=page.start, boxes=own)
        for page, own in zip(item.pages, item.word_boxes, strict=True)
    }
    return boxes_of(start, start + len(words) - skip, pages)


def covers_all_ink_and_little_else(data, found):
    picture = Image.open(io.BytesIO(page_png(data, 1))).convert("L")
    for box in found:
        edges = [
            edge * size for edge, size in zip((box.left, box.top, box.right, box.bottom), picture.size * 2, strict=True)
        ]
        ImageDraw.Draw(picture).rectangle([edges[0] - 12, edges[1] - 12, edges[2] + 12, edges[3] + 12], 255)
    return (
        picture.getextrema()[0] > 200 and sum((box.right - box.left) * (box.bottom - box.top) for box in found) < 0.06
    )


@pytest.mark.parametrize("extra", ["", "/Rotate 90", "/Rotate 180", "/Rotate 270/CropBox[20 100 590 790]"])
@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 0.6 -0.6 0 600 400"])
def test_boxes_follow_the_page_and_its_text_however_they_are_turned(extra, matrix):
    data = pdf(f"{matrix} cm {COLUMNS}", extra=extra)
    found = boxes(data, SENTENCE)
    assert len(found) == 8
    assert covers_all_ink_and_little_else(data, found)
    assert all(0 < box.left < box.right < 1 and 0 < box.top < box.bottom < 1 for box in found)


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
@pytest.mark.parametrize("degrees", [0, 90])
def test_a_scan_has_boxes(degrees):
    data = scanned(pdf(COLUMNS), degrees)
    assert covers_all_ink_and_little_else(data, boxes(data, SENTENCE))


def test_a_cell_has_its_own_box_among_equal_figures():
    xs = (50, 200, 300)
    page = row(100, xs, "Port", "In", "Out") + row(114, xs, "Oslo", "12", "12") + row(128, xs, "Moss", "12", "12")
    (box,) = boxes(pdf(page), "Moss\t12\t12", skip=8)
    assert (round(box.left * 600), round(box.bottom * 800)) == (300, 130)


def test_a_sentence_has_boxes_on_both_of_its_pages():
    first = lines(50, 700, "The harbour handled more freight than in any of the")
    assert [box.page for box in boxes(pdf(first, text(50, 60, "earlier years.")), "of the earlier")] == [1, 2]


def test_a_press_release_is_named_by_its_headline_and_dated_by_its_dateline():
    page = text(50, 60, "FOR IMMEDIATE RELEASE", 16) + text(50, 100, "Harlow Reports Record Freight", 12)
    item = read("a.pdf", pdf(page + text(50, 140, "OSLO, March 4, 2025 -- Harlow said that May 1, 2024 was busy.")))
    assert (item.title, str(item.published)) == ("Harlow Reports Record Freight", "2025-03-04")


def test_a_filing_is_named_by_its_cover_and_dated_by_its_signature():
    item = read(
        "a.txt",
        "UNITED STATES\n\nSECURITIES AND EXCHANGE COMMISSION\n\nFORM 10-K\n\n"
        "For the fiscal year ended December 31, 2024\n\n"
        "Harlow Inc.\n\n(Exact name of registrant as specified in its charter)\n\n"
        "The registrant has duly caused this report to be signed on February 3, 2025.",
    )
    assert (item.title, str(item.published)) == ("Harlow Inc., Form 10-K for 2024", "2025-02-03")


def test_a_date_that_is_only_mentioned_is_not_the_documents_own():
    assert read("a.txt", "In Oslo, on March 4, 2025 - a Tuesday - the depot opened.").published is None


def test_a_release_with_no_headline_is_named_by_its_company_and_period():
    opening = "Oslo (July 20, 2023) - Harlow Inc. (NYSE: HRL) today announced results for second-quarter 2023."
    assert (
        read("a.pdf", pdf(text(50, 100, opening) + text(50, 160, "Sales rose."))).title
        == "Harlow Inc., results for Q2 2023"
    )


def test_an_official_notice_is_named_by_its_subject_and_not_by_its_issuer():
    page = "<h1>DEPARTMENT OF PORTS</h1><h2>Berth Fees; Small Craft</h2><p>AGENCY: Harbor Board."
    assert read("a.html", page).title == "Berth Fees; Small Craft"
