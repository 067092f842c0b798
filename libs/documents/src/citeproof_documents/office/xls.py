"""The reader for XLS, the format of Excel 97 to 2003."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

import xlrd

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import one_line
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_documents.office.fonts import Font
from citeproof_documents.office.workbooks import CellFormatter, Merge, with_merges, workbook_content

_SUPERSCRIPT, _SUBSCRIPT = 1, 2
_DURATION = re.compile(r"(?i)\[(?:h+|m+|s+)\]")


def read_xls(file: File) -> Content:
    try:
        book = xlrd.open_workbook(
            file_contents=file.data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" not in str(error):
            raise
        detail = "it is an encrypted Office file; save a copy without a password"
        raise UnreadableError(UnreadableReason.NEEDS_PASSWORD, detail) from None
    sheets = {
        sheet.name: None if sheet.visibility else with_merges(_rows(sheet), map(Merge._make, sheet.merged_cells))
        for sheet in book.sheets()
    }
    return workbook_content(sheets, file)


def _rows(sheet: Any) -> Iterator[list[str]]:
    book, formatter = sheet.book, CellFormatter(sheet.name)
    fonts = [
        Font(font.name, bool(font.struck_out), font.escapement == _SUPERSCRIPT, font.escapement == _SUBSCRIPT)
        for font in book.font_list
    ]

    def text(cell: Any, runs: list[tuple[int, int]]) -> str:
        style = book.xf_list[cell.xf_index]
        number_format = getattr(book.format_map.get(style.format_key), "format_str", None) or "General"
        shown = formatter.text(_value(cell, number_format, book.datemode), number_format)
        starts, indexes = zip((0, style.font_index), *runs, strict=True)
        pieces = zip(indexes, starts, [*starts[1:], None], strict=True)
        return one_line("".join(fonts[index].show(shown[start:end]) for index, start, end in pieces))

    for number, row in enumerate(sheet.get_rows()):
        yield [text(cell, sheet.rich_text_runlist_map.get((number, at), [])) for at, cell in enumerate(row)]


def _value(cell: Any, number_format: str, date_mode: int) -> object:
    if isinstance(cell.value, float) and _DURATION.search(number_format):
        return timedelta(days=cell.value)
    if cell.ctype == xlrd.XL_CELL_DATE:
        with suppress(OverflowError):
            moment = xlrd.xldate_as_datetime(cell.value, date_mode)
            return moment.time() if 0 <= cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value)
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
