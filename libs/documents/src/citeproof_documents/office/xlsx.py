"""The reader for XLSX."""

import io
import posixpath
import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.packaging.relationship import get_dependents
from openpyxl.utils.cell import range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import one_line
from citeproof_documents.file import File
from citeproof_documents.office.drawing_text import drawing_paragraphs
from citeproof_documents.office.fonts import Font
from citeproof_documents.office.markup import parse_xml
from citeproof_documents.office.workbooks import CellFormatter, Merge, with_merges, workbook_content

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_CONDITIONAL_STYLE = re.compile(rb'<(?:\w+:)?cfRule [^>]*dxfId="(\d+)"')


def read_xlsx(file: File) -> Content:
    book: Any = load_workbook(io.BytesIO(file.data), read_only=True, data_only=True, keep_links=False, rich_text=True)
    notes: list[str] = []
    with closing(book):
        sheets = {
            sheet.title: _sheet(sheet, notes) if sheet.sheet_state == "visible" else None for sheet in book.worksheets
        }
        content = workbook_content(sheets, file)
    return content.replace(left_out=(*content.left_out, *notes))


def _sheet(sheet: Any, notes: list[str]) -> Iterator[list[str]]:
    """Yield the sheet's rows, and add what cannot be read of it to `notes`."""
    # The streaming reader reports neither merged cells nor formulas, and the full one takes ten times the memory.
    with sheet._get_source() as source:
        xml = source.read()
    name = f"sheet {one_line(sheet.title)}"
    if _UNCALCULATED_FORMULA.search(xml):
        notes.append(f"{name}: formulas: some have no saved value; open the file in a spreadsheet and save it")
    conditional = sheet.parent._differential_styles.styles
    used = [conditional[at] for at in map(int, _CONDITIONAL_STYLE.findall(xml)) if at < len(conditional)]
    if any(style.font and style.font.strike for style in used):
        notes.append(f"{name}: conditional_format: cells that a rule strikes out are read as if they were not")
    bounds = ([edge or 0 for edge in range_boundaries(cells.decode())] for cells in _MERGED.findall(xml))
    merges = [Merge(top - 1, bottom, left - 1, right) for left, top, right, bottom in bounds]
    yield from with_merges(_rows(sheet, xml), merges)
    yield from ([paragraph] for paragraph in _text_boxes(sheet))


def _text_boxes(sheet: Any) -> Iterator[str]:
    package, (folder, name) = sheet.parent._archive, posixpath.split(sheet._worksheet_path)
    links = f"{folder}/_rels/{name}.rels"
    for link in get_dependents(package, links) if links in package.namelist() else ():
        if link.Type.endswith("/drawing") and link.target in package.namelist():
            # A drawing may hold a second copy of a shape for older programs.
            for shape in parse_xml(package.read(link.target)).iter("{*}sp"):
                if next(shape.iterancestors("{*}Fallback"), None) is None:
                    yield from drawing_paragraphs(shape)


def _rows(sheet: Any, xml: bytes) -> Iterator[list[str]]:
    book = sheet.parent
    # A read-only sheet's own rows come without the styles of inline text.
    parser: Any = WorkSheetParser(
        io.BytesIO(xml), sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats, True
    )
    formatter = CellFormatter(sheet.title)
    styles: dict[int, tuple[Font, str]] = {}
    count = 0
    for number, cells in parser.parse():
        yield from ([] for _ in range(count + 1, number))
        count = number
        filled = [cell for cell in cells if cell["value"] is not None]
        row = [""] * max((cell["column"] for cell in filled), default=0)
        for cell in filled:
            if cell["style_id"] not in styles:
                styled: Any = ReadOnlyCell(sheet, **cell)
                styles[cell["style_id"]] = _font(styled.font, styled.font.name), styled.number_format
            row[cell["column"] - 1] = _text(cell["value"], *styles[cell["style_id"]], formatter)
        yield row


def _font(font: Any, name: str | None) -> Font:
    return Font(name, bool(font.strike), font.vertAlign == "superscript", font.vertAlign == "subscript")


def _text(value: Any, font: Font, number_format: str, formatter: CellFormatter) -> str:
    if not isinstance(value, CellRichText):
        return one_line(font.show(formatter.text(value, number_format)))
    runs: list[Any] = list(value)
    shown = (font.show(run) if isinstance(run, str) else _font(run.font, run.font.rFont).show(run.text) for run in runs)
    return one_line(formatter.text("".join(shown)))
