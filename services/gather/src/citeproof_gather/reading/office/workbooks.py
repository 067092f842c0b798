"""Workbooks, a sheet to a page."""

import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any

from citeproof_contracts.documents import Content
from citeproof_gather.reading.blocks import ended, joined, one_line, paged
from citeproof_gather.reading.file import File, check_page_count
from citeproof_gather.reading.office.number_formats import displayed
from citeproof_gather.reading.tables import sheet_blocks

Grid = Iterable[list[str]]


def read_xlsx(file: File) -> Content:
    from openpyxl import load_workbook

    with closing(load_workbook(io.BytesIO(file.data), read_only=True, data_only=True, keep_links=False)) as book:
        sheets = {sheet.title: _cells(sheet) if sheet.sheet_state == "visible" else None for sheet in book.worksheets}
        return _content(sheets, file)


def read_other_workbook(file: File) -> Content:
    """XLS, XLSB and ODS, whose library gives values without their number formats."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))

    def cells(name: str) -> Iterator[list[str]]:
        for row in book.get_sheet_by_name(name).to_python():
            yield [one_line(displayed(value)) for value in row]

    visible = {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in book.sheets_metadata}
    return _content({name: cells(name) if shown else None for name, shown in visible.items()}, file)


def _cells(sheet: Any) -> Iterator[list[str]]:
    # Exporters often declare a wrong size, which would cut the sheet short or pad it to a million rows.
    sheet.reset_dimensions()
    for row in sheet.iter_rows():
        yield ["" if cell.value is None else one_line(displayed(cell.value, cell.number_format)) for cell in row]


def _content(sheets: Mapping[str, Grid | None], file: File) -> Content:
    check_page_count(len(sheets))
    pages: list[tuple[str, str]] = []
    left_out: list[str] = []
    for title, grid in sheets.items():
        name = one_line(title)
        blocks = sheet_blocks(grid or ())
        pages.append(
            (
                f"sheet {name}",
                ended(joined([name, *blocks] if blocks and not blocks[0].startswith(f"{name}\n") else blocks)),
            )
        )
        if grid is None:
            left_out.append(f"sheet {name}: hidden: unhide it to have it read")
        if file.progress:
            file.progress()
    return paged(pages).replace(left_out=tuple(left_out))
