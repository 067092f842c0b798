"""What an author saw is what is stored, in every format that can hold the same thing."""

import datetime
import io
import zlib

import docx
import openpyxl
import pikepdf
import pptx
import pytest
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from citeproof_documents.check_boxes import without_unticked
from tests.reading import pdfs
from tests.reading.documents import RAISED, STRUCK, WRITERS, open_document, packed, saved
from tests.reading.texts import read, text_of

WITH_FONTS = [suffix for suffix in WRITERS if suffix not in ("md", "tex")]


def paragraph(suffix, *runs):
    return text_of(f"a.{suffix}", WRITERS[suffix](runs)).removeprefix("S\n\n")


@pytest.mark.parametrize("suffix", WITH_FONTS)
def test_the_symbol_font_gives_its_own_characters(suffix):
    runs = "Keep 75 ", ("m", "Symbol"), "g at ", ("-", "Symbol"), "20 degrees."
    assert paragraph(suffix, *runs).replace("μ", "µ") == "Keep 75 µg at −20 degrees."


@pytest.mark.parametrize("suffix", WITH_FONTS)
def test_a_rupee_font_gives_the_rupee_sign(suffix):
    assert paragraph(suffix, "It costs ", ("`", "Rupee Foradian"), "500.") == "It costs ₹500."


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("runs", "stored"),
    [
        (("It has 320", ("1", RAISED), " staff."), "It has 320¹ staff."),
        (("It has 10", ("6", RAISED), " cells."), "It has 10⁶ cells."),
        (("It costs $49", ("99", RAISED), " now."), "It costs $49.99 now."),
    ],
)
def test_raised_digits_are_no_part_of_the_number(suffix, runs, stored):
    assert paragraph(suffix, *runs) == stored


def test_raised_digits_after_a_price_are_a_footnote_where_there_is_one():
    assert "$320¹²" in text_of("a.html", "<p>It costs $320<sup>12</sup>.<p><sup>12</sup> Before tax.")


@pytest.mark.parametrize("suffix", [suffix for suffix in WRITERS if suffix != "pdf"])
def test_struck_out_text_is_dropped(suffix):
    assert paragraph(suffix, "It costs ", ("45", STRUCK), " 52 euros.") == "It costs 52 euros."


def test_text_that_an_annotation_strikes_out_is_dropped():
    mark = "/Annots[<</Subtype/StrikeOut/Rect[0 0 600 800]/QuadPoints[86 709 100 709 86 697 100 697]>>]"
    assert text_of("a.pdf", pdfs.pdf(pdfs.text(50, 100, "The fee: 45 52 euros."), extra=mark)) == "The fee: 52 euros."


def test_markdown_drops_comments_and_open_tasks_but_not_code():
    typed = "A <!-- not\n9 --> port.\n\n<!--\nOld.\n\nOlder.\n-->\n"
    typed += "- [ ] Flooded\n  twice.\n- [x] Dry. `~~a~~`\n\n```\n~~b~~\n```"
    assert text_of("a.md", typed) == "A port.\n\n\n- [x] Dry. `~~a~~`\n\n```\n~~b~~\n```"


@pytest.mark.parametrize("suffix", [suffix for suffix in WRITERS if suffix != "pdf"])
def test_an_unticked_option_is_dropped(suffix):
    assert paragraph(suffix, "Roof: ☐ asbestos ☒ steel") == "Roof: ☒ steel"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("Survey.\n\n☐ It flooded.\n\n☒ It is dry.", "Survey.\n\n☒ It is dry."),
        ("Survey:\n[ ] It flooded.\n[x] It is dry.", "Survey:\n[x] It is dry."),
        ("It is a shell. Yes ☐ No ☒ It has 9 staff.", "It is a shell. No ☒ It has 9 staff."),
        ("It is a shell. Yes ☐\tNo ☒", "It is a shell. No ☒"),
        ("It flooded. ☐\n\nIt is old.", "It is old."),
        ("Large\t☒\tSmall\t☐\nNew\t☐\tOld\t☐\n", "Large\t☒\t\t\n"),
        ("Risk\tYes\tNo\nFlood\t☐\t☒\nFire\t☐\t☐\n", "Risk\tYes\tNo\nFlood\t\t☒\n"),
        ("Port\tShips\tOpen\nOslo\t12\t☐\n", "Port\tShips\tOpen\nOslo\t12\tno\n"),
        ("□ A bullet.", "□ A bullet."),
    ],
)
def test_a_box_takes_its_own_label_with_it(typed, kept):
    assert without_unticked(typed) == kept


def word_with(*paragraphs):
    document = docx.Document()
    for at, content in enumerate(paragraphs):
        document.element.body.insert(at, parse_xml(f"<w:p {nsdecls('w', 'm', 'r')}>{content}</w:p>"))
    return saved(document)


def run(text, space="w"):
    return f'<{space}:r><{space}:t xml:space="preserve">{text}</{space}:t></{space}:r>'


def test_form_boxes_count_only_when_ticked():
    field = '<w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val="{}"/></w:checkBox></w:ffData></w:fldChar></w:r>'
    assert text_of("a.docx", word_with(field.format(0) + run(" Wet."), field.format(1) + run(" Dry."))) == "☒ Dry."
    assert text_of("a.html", "<p><input type=checkbox> Wet.<p><input type=checkbox checked> Dry.") == "☒ Dry."
    field = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres%d}}}{\fldrslt}}"
    assert text_of("a.rtf", rf"{{\rtf1 {field % 0} Wet.\par {field % 1} Dry.\par}}") == "☒ Dry."
    items = r"\begin{itemize}\item[$\square$] Wet. \item[$\boxtimes$] Dry.\end{itemize}"
    assert text_of("a.tex", items) == "☒ Dry."


def test_a_pdf_form_gives_its_values_and_its_ticked_boxes():
    page = pdfs.text(50, 100, "Staff: ________") + pdfs.text(66, 140, "It flooded.") + pdfs.text(66, 180, "It is dry.")
    box = "<</Subtype/Widget/FT/Btn/T({0})/V/{0}/AS/{0}/AP<</N<</{0} null>>>>/Rect[50 {1} 60 {2}]>>"
    fields = "<</Subtype/Widget/FT/Tx/T(n)/V(96)/Rect[78 696 130 710]>>" + box.format("Off", 658, 668)
    with pikepdf.open(io.BytesIO(pdfs.pdf(page, extra=f"/Annots[{fields}{box.format('Yes', 618, 628)}]"))) as form:
        form.pages[0].Annots = [form.make_indirect(widget) for widget in form.pages[0].Annots]
        form.pages[0].Annots[2].AP.N.Yes = form.make_stream(b"")
        form.Root.AcroForm = {"/Fields": form.pages[0].Annots}
        assert text_of("a.pdf", saved(form)) == "Staff: 96\n\n☒ It is dry."


def test_boxes_that_are_drawn_count_only_when_ticked():
    page = "50 658 10 10 re S 50 618 10 10 re S\n" + pdfs.rule(50, 172, 60, 182) + pdfs.rule(60, 172, 50, 182)
    assert (
        text_of("a.pdf", pdfs.pdf(page + pdfs.lines(66, 140, "It flooded.", "It is dry.", pitch=40))) == "☒ It is dry."
    )


def test_equations_keep_powers_and_fractions():
    power = f"<m:sSup><m:e>{run('10', 'm')}</m:e><m:sup>{run('6', 'm')}</m:sup></m:sSup>"
    quarter = f"<m:f><m:num>{run('1', 'm')}</m:num><m:den>{run('4', 'm')}</m:den></m:f>"
    equation = f"<m:oMath>{run('2', 'm')}{quarter}{run('×', 'm')}{power}</m:oMath>"
    mathml = "<math><mn>2</mn><mfrac><mn>1</mn><mn>4</mn></mfrac><mo>×</mo><msup><mn>10</mn><mn>6</mn></msup></math>"
    deck = pptx.Presentation()
    shape = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    shape.text_frame.paragraphs[0]._p.append(parse_xml(f'<m xmlns="urn:a14" {nsdecls("m")}>{equation}</m>'))
    files = {"docx": word_with(equation), "html": f"<p>{mathml}", "pptx": saved(deck), "tex": r"$2\frac14\times10^6$"}
    assert {text_of(f"a.{suffix}", data) for suffix, data in files.items()} == {"2 1/4×10⁶"}


def workbook(suffix, rows, number_format="General", merged=None):
    """A sheet whose figures have one format. `merged` is (row, first column, last column)."""
    if suffix == "xls":
        sheet = (book := xlwt.Workbook()).add_sheet("S", cell_overwrite_ok=True)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(number, column, value, xlwt.easyxf(num_format_str=number_format))
        if merged:
            sheet.merge(merged[0], *merged)
        return saved(book)
    sheet = (book := openpyxl.Workbook()).active
    sheet.title = "S"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            sheet.cell(number, column, value).number_format = number_format
    if merged:
        sheet.merge_cells(None, merged[0] + 1, merged[1] + 1, merged[0] + 1, merged[2] + 1)
    return saved(book)


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
@pytest.mark.parametrize(
    ("name", "value", "number_format", "shown"),
    [
        ("Churn", 0.075, "0.0%", "7.5%"),
        ("Sales", 1_234_567, "#,##0,", "1234567"),
        ("Sales ($ thousands)", 1_234_567, "#,##0,", "1235"),
        ("Sales", 1_234_567, '0.0,,"m"', "1.2m"),
        ("Day", datetime.date(2021, 11, 23), "d/m/yyyy", "2021-11-23"),
        ("Date", 44523, "General", "2021-11-23"),
        ("Opened", 44523, "General", "44523 (2021-11-23)"),
        ("Tonnes", 44523, "General", "44523"),
    ],
)
def test_a_number_format_never_changes_the_figure(suffix, name, value, number_format, shown):
    assert text_of(f"a.{suffix}", workbook(suffix, [["Site", name], ["Oslo", value]], number_format)).endswith(
        f"\t{shown}"
    )


def test_an_open_document_sheet_gives_values_whatever_its_locale_shows():
    cells = [
        'office:value-type="percentage" office:value="0.075"><text:p>7,5 %</text:p>',
        'office:value-type="currency" office:currency="EUR" office:value="1234.5"><text:p>1.234,50 €</text:p>',
        'office:value-type="date" office:date-value="2021-11-23"><text:p>23.11.21</text:p>',
        'office:value-type="float" office:value="7" table:number-columns-repeated="2"><text:p>7</text:p>',
        'table:number-columns-repeated="16000">',
    ]
    row = "".join(f"<table:table-cell {cell}</table:table-cell>" for cell in cells)
    table = f'<table:table table:name="S"><table:table-row>{row}</table:table-row></table:table>'
    assert text_of("a.ods", open_document("spreadsheet", table)) == "S\n7.5%\t1234.5 EUR\t2021-11-23\t7\t7"


def test_a_struck_out_row_of_a_sheet_is_dropped():
    book = openpyxl.load_workbook(io.BytesIO(workbook("xlsx", [["Site", "Staff"], ["Oslo", 9], ["Moss", 7]])))
    for cell in book.active[2]:
        cell.font = openpyxl.styles.Font(strike=True)
    assert text_of("a.xlsx", saved(book)) == "S\nSite\tStaff\nMoss\t7"


def sheet_text(suffix, rows, **more):
    typed = "\n".join(",".join("" if cell is None else str(cell) for cell in row) for row in rows)
    return text_of(f"a.{suffix}", typed if suffix == "csv" else workbook(suffix, rows, **more)).removeprefix("S\n")


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "csv"])
def test_tables_side_by_side_are_parted_and_a_spacer_column_parts_nothing(suffix):
    rows = [["Site", "Staff", None, "Firm", "Vans"], ["Oslo", 96, None, "Brisk", 14]]
    assert sheet_text(suffix, rows) == "Site\tStaff\nOslo\t96\n\nFirm\tVans\nBrisk\t14"
    rows = [["Site", "Staff", None, "Cars", "Vans"], ["Oslo", 96, None, 3, 14]]
    assert sheet_text(suffix, rows) == "Site\tStaff\tCars\tVans\nOslo\t96\t3\t14"


def test_a_merged_name_is_repeated_over_its_columns():
    rows = [["Site", "Staff", None], [None, "Men", "Women"], ["Oslo", 5, 7]]
    table = (document := docx.Document()).add_table(3, 3)
    table.cell(0, 1).merge(table.cell(0, 2))
    for number, row in enumerate(rows):
        for column, value in ((column, value) for column, value in enumerate(row) if value):
            table.cell(number, column).text = str(value)
    page = "<table><tr><th rowspan=2>Site<th colspan=2>Staff<tr><th>Men<th>Women<tr><td>Oslo<td>5<td>7</table>"
    source = r"\begin{tabular}{lll}Site & \multicolumn{2}{c}{Staff}\\ & Men & Women\\ Oslo & 5 & 7\end{tabular}"
    stored = {sheet_text(suffix, rows, merged=(0, 1, 2)) for suffix in ("xlsx", "xls")}
    stored |= {text_of("a.docx", saved(document)), text_of("a.html", page), text_of("a.tex", source)}
    assert stored == {"Site\tStaff\tStaff\n\tMen\tWomen\nOslo\t5\t7"}


def chart_deck():
    data = CategoryChartData()
    data.categories = ["Oslo", "Moss"]
    data.add_series("Churn", (0.075, 0.12))
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    chart = shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 9, 9, data).chart
    chart.plots[0].has_data_labels = True
    chart.plots[0].data_labels.number_format = "0.0%"
    return deck, chart


def test_a_chart_gives_its_figures_as_its_labels_show_them():
    deck, chart = chart_deck()
    drawing = '<w:r><chart xmlns="urn:c" r:id="c"/></w:r>'
    document = packed(
        {
            "word/document.xml": f"<w:document {nsdecls('w', 'r')}><w:p>{drawing}</w:p></w:document>",
            "word/_rels/document.xml.rels": '<All><Relationship Id="c" Target="charts/a.xml"/></All>',
            "word/charts/a.xml": chart.part.blob,
        }
    )
    assert text_of("a.pptx", saved(deck)) == text_of("a.docx", document) == "Churn\nOslo\t7.5%\nMoss\t12.0%"


def test_an_embedded_object_is_named():
    item = read("a.docx", word_with(run("See:") + '<w:r><w:object><OLEObject xmlns="urn:o"/></w:object></w:r>'))
    assert item.left_out[0].startswith("an object: unsupported_format")


def test_word_gives_headings_and_list_numbers():
    document = docx.Document()
    document.add_heading("Lease", 1)
    document.add_heading("Duties", 2)
    for clause in ("Pay rent.", "Keep quiet."):
        document.add_paragraph(clause, style="List Number")
    assert text_of("a.docx", saved(document)) == "# Lease\n\n## Duties\n\n1. Pay rent.\n\n2. Keep quiet."


def test_line_numbers_in_the_margin_are_dropped_and_a_tables_ranks_are_not():
    def numbered(*rows):
        page = "".join(
            pdfs.row(100 + 12 * at, (30, 70, 300)[: len(row) + 1], str(at + 1), *row) for at, row in enumerate(rows)
        )
        return text_of("a.pdf", pdfs.pdf(page))

    prose = [
        "The trial was run in two of the clinics",
        "over one winter, and it had a total of",
        "240 patients, who were all seen in the",
        "spring.",
    ]
    assert numbered(*([line] for line in prose)) == " ".join(prose)
    assert numbered(*([port, "12"] for port in ("oslo", "moss", "bodo", "alta"))).startswith("1\toslo\t12\n2\tmoss")


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_corrupt_page_is_named_and_a_blank_one_is_not(kept):
    long = pdfs.lines(50, 100, *(f"Berth {number * 7919} is open." for number in range(40)))
    whole = zlib.compress(long.encode())
    with pikepdf.open(io.BytesIO(pdfs.pdf(pdfs.text(50, 100, "Four berths."), long, ""))) as file:
        broken = whole[: int(kept * len(whole))] + b"\xff" * 99
        file.pages[1].Contents.write(broken, filter=pikepdf.Name.FlateDecode)
        output = io.BytesIO()
        file.save(output, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    assert read("a.pdf", output.getvalue()).left_out == ("page 2: damaged: the content is malformed",)
