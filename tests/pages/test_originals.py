"""The real page in the evidence panel, and the replacing of a file, in a browser."""

import io
import json
from pathlib import Path

import pikepdf
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.pages.browsing import add, fetched, sentence, start, text_file
from tests.reading import pdfs
from tests.reading.test_pdf import COLUMNS

PAPER = Path(__file__).parents[3] / "shared/data/desks/qa_system_reading/files/dense_passage_retrieval.pdf"
CRANES = "The Oskerby depot has four cranes."


def highlights(page, collection, data, claim, within=".quote"):
    """Check the claim against the PDF. Return the number of the page shown, and its highlights as fractions of it."""
    page.goto(f"/?form=check&collection={collection}")
    add(page, text_file("a.pdf", data))
    start(page, claim=claim)
    sentence(page, claim[:30]).click()
    view = page.locator(f".evidence {within} page-view").first
    view.scroll_into_view_if_needed()
    image = view.locator("img").first
    expect(image).not_to_have_js_property("naturalWidth", 0)
    view.locator(".frame").first.scroll_into_view_if_needed()
    expect(view.locator(".highlight").first).to_be_in_viewport()
    whole, marks = image.bounding_box(), [mark.bounding_box() for mark in view.locator(".highlight").all()]
    picture = Image.open(io.BytesIO(fetched(page, image.get_attribute("src")))).convert("L")
    edges = [
        [
            (mark[axis] + far * mark[size] - whole[axis]) / whole[size]
            for far in (0, 1)
            for axis, size in (("x", "width"), ("y", "height"))
        ]
        for mark in marks
    ]
    for box in edges:
        assert (
            picture.crop([edge * size for edge, size in zip(box, picture.size * 2, strict=True)]).getextrema()[0] < 100
        )
    return int(Path(image.get_attribute("src")).stem), edges


@pytest.mark.skipif(not PAPER.exists(), reason="needs the shared documents")
def test_a_quote_is_highlighted_in_its_column_of_a_real_paper(page):
    claim = "Annotators were presented with a Wikipedia paragraph, and asked to write questions."
    number, edges = highlights(page, "paper", PAPER.read_bytes(), claim)
    assert number == 4
    assert all(left > 0.5 for left, *_ in edges)


def test_a_quote_is_highlighted_on_a_rotated_page(page):
    turned = pikepdf.open(io.BytesIO(pdfs.pdf(COLUMNS, pdfs.text(60, 200, CRANES))))
    turned.pages[1].Rotate = 90
    turned.save(data := io.BytesIO())
    number, (box,) = highlights(page, "turned", data.getvalue(), CRANES)
    assert (number, box) == (2, pytest.approx([0.747, 0.1, 0.761, 0.363], abs=0.005))
    report = json.loads(fetched(page, f"/v1/reports/{page.url.partition('?')[0].rpartition('/')[2]}"))
    (stored,) = report["claims"][0]["evidence"][0]["boxes"]
    assert list(stored.values()) == pytest.approx([2, *box], abs=0.005)


def test_the_cells_of_a_derivation_are_highlighted(page):
    rows = [("Item", "2023", "2024"), ("Revenue", "400", "500"), ("Wages", "120", "130"), ("Rent", "30", "35")]
    table = "".join(pdfs.row(140 + 14 * at, (60, 300, 420), *cells) for at, cells in enumerate(rows))
    data = pdfs.pdf(pdfs.text(60, 100, "Table 1: Results (in $ millions)") + table)
    number, edges = highlights(page, "derived", data, "Revenue grew 25% from 2023 to 2024.", ".derivation")
    corners = [(round(600 * left), round(800 * bottom)) for left, _, _, bottom in sorted(edges)]
    assert (number, corners) == (1, [pytest.approx((left, 156), abs=2) for left in (300, 420)])


def test_a_file_of_the_same_name_is_replaced_only_on_request(page):
    page.goto("/documents?collection=versions")
    add(page, text_file("report.txt", CRANES))
    page.locator(".dropzone input").set_input_files(text_file("report.txt", CRANES.replace("four", "five")))
    expect(page.locator("#held .rows > li")).to_have_count(2)
    page.get_by_role("button", name="Replace the earlier report.txt").click()
    expect(page.locator("#held .rows > li")).to_have_count(1)
    page.get_by_label("Details of report.txt").click()
    page.get_by_label("Title", exact=True).fill("Depot report")
    page.get_by_role("button", name="Save the details").click()
    page.get_by_role("link", name="Depot report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the original").click()
    assert download.value.path().read_text() == CRANES.replace("four", "five")
