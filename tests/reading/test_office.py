import datetime
import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from citeproof_documents.office.number_formats import format_cell
from tests.reading.documents import run, saved, word_with
from tests.reading.texts import read, text_of


def test_tracked_changes_are_accepted():
    changes = "<w:del><w:r><w:delText>12</w:delText></w:r></w:del>", f"<w:ins>{run('15')}</w:ins>"
    assert text_of("a.docx", word_with(run("The fee is ") + "".join(changes) + run("%."))) == "The fee is 15%."


def test_a_footnote_is_kept_and_its_mark_is_no_digit_of_a_figure():
    file = io.BytesIO(word_with(run("It costs 15") + '<w:r><w:footnoteReference w:id="7"/></w:r>' + run(".")))
    with zipfile.ZipFile(file, "a") as package:
        note = f'<w:footnote w:id="7"><w:p>{run("Before tax.")}</w:p></w:footnote>'
        package.writestr("word/footnotes.xml", f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>")
    assert text_of("a.docx", file.getvalue()) == "It costs 15[1].\n\n[1] Before tax."


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda font: setattr(font, "strike", True),
        lambda font: setattr(font, "hidden", True),
        lambda font: setattr(font, "size", Pt(1)),
        lambda font: setattr(font.color, "rgb", RGBColor(255, 255, 255)),
    ],
)
def test_struck_out_and_unseen_words_are_dropped(withdraw):
    paragraph = (document := docx.Document()).add_paragraph("Notice is ")
    withdraw(paragraph.add_run("30").font)
    paragraph.add_run("60 days.")
    assert text_of("a.docx", saved(document)) == "Notice is 60 days."


def test_a_word_table_keeps_white_headers_and_repeats_a_merged_label():
    table = (document := docx.Document()).add_table(3, 3)
    for cells, texts in zip(table.rows, ["Region Port Ships", "North Oslo 12", " Moss 7"], strict=True):
        for cell, text in zip(cells.cells, texts.split(" "), strict=True):
            cell.paragraphs[0].add_run(text).font.color.rgb = RGBColor(255, 255, 255)
    table.cell(1, 0).merge(table.cell(2, 0))
    assert text_of("a.docx", saved(document)) == "Region\tPort\tShips\nNorth\tOslo\t12\nNorth\tMoss\t7"


def test_figures_lined_up_with_tabs_are_a_table_and_numbered_clauses_are_not():
    document = docx.Document()
    for line in ("Item\t2024\t2025", "Rent\t100\t\t200", "Power\t30\t40", "So.", "1.\tPay rent.", "2.\tKeep quiet."):
        document.add_paragraph(line)
    table = "Item\t2024\t2025\nRent\t100\t200\nPower\t30\t40"
    assert text_of("a.docx", saved(document)) == f"{table}\n\nSo.\n\n1. Pay rent.\n\n2. Keep quiet."


def test_slides_give_charts_and_notes_and_name_what_is_hidden():
    deck = pptx.Presentation()
    hidden, shown = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    hidden.shapes.title.text, shown.shapes.title.text = "Draft", "Freight"
    hidden.element.set("show", "0")
    data = CategoryChartData()
    data.categories = ["Oslo", "Moss"]
    data.add_series("2024", (1.5, 2))
    data.add_series("2025", (3, 4))
    shown.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 10, 10, data)
    shown.notes_slide.notes_text_frame.text = "Moss doubled."
    item = read("a.pptx", saved(deck))
    assert item.text.strip() == "# Freight\n\t2024\t2025\nOslo\t1.5\t3\nMoss\t2\t4\n\nMoss doubled."
    assert (item.page_at(0).label, item.left_out[0][:15]) == ("slide 2", "slide 1: hidden")


def test_a_sheet_reads_as_it_is_shown_and_says_what_it_lacks():
    sheet = (book := openpyxl.Workbook()).active
    sheet.title = "Sales"
    for cells in (["Region", "Share", "Day"], ["North", 0.256, datetime.date(2025, 1, 2)], [None, 7, None, "=B3*2"]):
        sheet.append(cells)
    sheet["B2"].number_format = "0.0%"
    sheet.merge_cells("A2:A3")
    book.create_sheet("Old").sheet_state = "hidden"
    item = read("a.xlsx", saved(book))
    assert item.text.strip() == "Sales\nRegion\tShare\tDay\nNorth\t25.6%\t2025-01-02\nNorth\t7"
    assert item.page_at(0).label == "sheet Sales"
    assert [part.split(": ")[:2] for part in item.left_out] == [["sheet Old", "hidden"], ["sheet Sales", "formulas"]]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1234.5, '"$"#,##0.00', "$1234.50"),
        (-81, "#,##0;(#,##0)", "(81)"),
        (-81, "0;[Red]0", "-81"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (12, "#,##0.00 [$€-407]", "12.00 €"),
        (datetime.datetime.fromisoformat("2025-03-01"), "mmm yy", "March 2025"),
    ],
)
def test_a_cell_reads_as_its_format_shows_it(value, number_format, shown):
    assert format_cell(value, number_format) == shown
