"""The figures and tables of a sheet are stored as the author saw them."""

import datetime
import io
import zipfile

import docx
import openpyxl
import pytest
import xlwt

from tests.reading.documents import open_document, saved
from tests.reading.texts import text_of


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
        ("OrderDate", 44523, "General", "2021-11-23"),
        ("Sales to date", 44523, "General", "44523"),
        ("Visitors per day", 44523, "General", "44523"),
        ("Sales since we passed $1 million", 1_234_567, "#,##0,", "1234567"),
        ("Churn", 0.075, "[Red][<0]-0.0%;0.0%", "7.5%"),
        ("Sales", 2_500_000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "2.5M"),
        ("Sales", -40, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "-40"),
        ("Phone", 5_551_234_567, "(000) 000-0000", "5551234567"),
        ("Time", 1.5, "[h]:mm", "36:00:00"),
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


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "csv"])
def test_serial_numbers_are_dates_along_a_row_and_beside_gaps(suffix):
    assert sheet_text(suffix, [["Date", 44523], ["Orders", 12]]) == "Date\t2021-11-23\nOrders\t12"
    rows = [["Site", "Start date"], ["Oslo", 44523], ["Moss", "n/a"]]
    assert sheet_text(suffix, rows) == "Site\tStart date\nOslo\t2021-11-23\nMoss\tn/a"


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "csv"])
def test_tables_that_touch_are_parted_where_the_header_starts_again(suffix):
    rows = [["Site", "Staff", "Site", "Vans"], ["Oslo", 96, "Moss", 14]]
    assert sheet_text(suffix, rows) == "Site\tStaff\nOslo\t96\n\nSite\tVans\nMoss\t14"


@pytest.mark.parametrize(
    ("pieces", "value", "shown"),
    [
        ('<number:number number:decimal-places="1"/><number:text> kg</number:text>', 12.5, "12.5 kg"),
        ('<number:number number:decimal-places="1"/><number:text>%</number:text>', 7.5, "7.5%"),
        ('<number:scientific-number number:decimal-places="2"/>', 1.5e-7, "0.00000015"),
        ('<number:number number:decimal-places="0" number:display-factor="1000"/>', 1234567, "1234567"),
        ("<number:text>(</number:text><number:number/><number:text>)</number:text>{map}", -81, "(81)"),
        ("<number:text>(</number:text><number:number/><number:text>)</number:text>{map}", 81, "81"),
    ],
)
def test_an_open_document_sheet_follows_its_number_styles(pieces, value, shown):
    rule = '<style:map style:condition="value()&gt;=0" style:apply-style-name="P"/>'
    styles = '<number:number-style style:name="P"><number:number/></number:number-style>'
    styles += f'<number:number-style style:name="N">{pieces.format(map=rule)}</number:number-style>'
    styles += '<style:style style:name="C" style:data-style-name="N"/>'
    cell = f'<table:table-cell table:style-name="C" office:value-type="float" office:value="{value}"/>'
    table = f'<table:table table:name="S"><table:table-row>{cell}</table:table-row></table:table>'
    assert text_of("a.ods", open_document("spreadsheet", table, styles)) == f"S\n\n{shown}"


@pytest.mark.parametrize(
    "layout",
    [
        r"\clvmgf\cellx100\cellx300 Site\cell Staff\cell",
        r"\cellx100\clmgf\cellx200\clmrg\cellx300 Site\cell Staff\cell\cell",
    ],
)
def test_rtf_repeats_a_merged_name_over_its_columns(layout):
    edges = r"\cellx100\cellx200\cellx300 "
    rows = layout, rf"\clvmrg{edges}\cell Men\cell Women\cell", rf"{edges}Oslo\cell 5\cell 7\cell"
    typed = "".join(rf"\trowd\intbl{row}\row" for row in rows)
    assert text_of("a.rtf", rf"{{\rtf1{typed}}}") == "Site\tStaff\tStaff\n\tMen\tWomen\nOslo\t5\t7"


def test_a_sheets_text_box_is_read():
    file = io.BytesIO(workbook("xlsx", [["Site", "Staff"], ["Oslo", 9]]))
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    link = '<Relationship Id="a" Type="urn:/drawing" Target="../drawings/a.xml"/>'
    with zipfile.ZipFile(file, "a") as package:
        package.writestr(
            "xl/worksheets/_rels/sheet1.xml.rels", f'<Relationships xmlns="{space}">{link}</Relationships>'
        )
        package.writestr(
            "xl/drawings/a.xml", '<d xmlns="urn:d"><sp><p><r><t>These are only plans.</t></r></p></sp></d>'
        )
    assert text_of("a.xlsx", file.getvalue()) == "S\nSite\tStaff\nOslo\t9\n\nThese are only plans."
