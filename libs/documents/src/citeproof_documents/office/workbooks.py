"""The readers for spreadsheets. Each sheet is a page."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple, Self

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import join_blocks, join_pages, one_line, with_block_break
from citeproof_documents.file import File, check_page_count
from citeproof_documents.office.number_formats import format_cell
from citeproof_documents.tables import repeated_label, sheet_blocks

Grid = Iterable[list[str]]

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class _Markup(NamedTuple):
    merged: list[str]
    uncalculated: bool

    @classmethod
    def of(cls, sheet: Any) -> Self:
        with sheet._get_source() as source:
            xml = source.read()
        return cls([cells.decode() for cells in _MERGED.findall(xml)], bool(_UNCALCULATED_FORMULA.search(xml)))


def read_xlsx(file: File) -> Content:
    from openpyxl import load_workbook

    with closing(load_workbook(io.BytesIO(file.data), read_only=True, data_only=True, keep_links=False)) as book:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        # The streaming reader reports neither merged cells nor formulas, and the full one takes ten times the memory.
        markup = {sheet.title: _Markup.of(sheet) for sheet in shown}
        grids = {sheet.title: _fill_merged_rows(_cells(sheet), markup[sheet.title].merged) for sheet in shown}
        content = _content({sheet.title: grids.get(sheet.title) for sheet in book.worksheets}, file)
    advice = "formulas: some have no saved value; open the file in a spreadsheet and save it"
    uncalculated = (f"sheet {one_line(title)}: {advice}" for title, found in markup.items() if found.uncalculated)
    return content.replace(left_out=(*content.left_out, *uncalculated))


def read_other_workbook(file: File) -> Content:
    """Read XLS, XLSB or ODS. The library for these gives values without their number formats."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))

    def cells(name: str) -> Iterator[list[str]]:
        for row in book.get_sheet_by_name(name).to_python():
            yield [one_line(format_cell(value)) for value in row]

    visible = {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in book.sheets_metadata}
    return _content({name: cells(name) if shown else None for name, shown in visible.items()}, file)


def _cells(sheet: Any) -> Iterator[list[str]]:
    # Exporters often declare a wrong size, which would cut the sheet short or pad it to a million rows.
    sheet.reset_dimensions()
    for row in sheet.iter_rows():
        yield ["" if cell.value is None else one_line(format_cell(cell.value, cell.number_format)) for cell in row]


def _fill_merged_rows(grid: Grid, merged: list[str]) -> Iterator[list[str]]:
    """Repeat a label that spans rows in each non-empty one, so that a row can be quoted alone."""
    from openpyxl.utils.cell import range_boundaries

    starting = defaultdict(list)
    for column, top, _, bottom in map(range_boundaries, merged):
        starting[top].append(((column or 1) - 1, bottom or 0))
    open_merges: list[tuple[int, int, str]] = []
    for number, row in enumerate(grid, 1):
        open_merges = [held for held in open_merges if held[1] >= number]
        for column, _, text in open_merges if any(row) else ():
            row += [""] * (column + 1 - len(row))
            row[column] = text
        open_merges += (
            (at, bottom, repeated_label(row[at])) for at, bottom in starting.get(number, ()) if at < len(row)
        )
        yield row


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
                with_block_break(
                    join_blocks([name, *blocks] if blocks and not blocks[0].startswith(f"{name}\n") else blocks)
                ),
            )
        )
        if grid is None:
            left_out.append(f"sheet {name}: hidden: unhide it to have it read")
        if file.progress:
            file.progress()
    return join_pages(pages).replace(left_out=tuple(left_out))
