"""What the readers of workbooks share. Each sheet is a page."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import join_blocks, join_pages, one_line, with_block_break
from citeproof_documents.file import File, check_page_count
from citeproof_documents.office.number_formats import format_cell
from citeproof_documents.scales import states_scale
from citeproof_documents.sheets import sheet_text
from citeproof_documents.tables import SPANNED, repeated_label

Rows = Iterable[list[str]]

_WIDEST_MERGE = 100


class Merge(NamedTuple):
    """A merged range. Rows and columns count from 0, and the ends are exclusive."""

    top: int
    bottom: int
    left: int
    right: int


class CellFormatter:
    """Turns a sheet's cells into text, in reading order.

    A format may show a figure in thousands without saying so. It is followed only once the sheet has named a scale.
    """

    def __init__(self, title: str) -> None:
        self._scaled = states_scale(title)

    def text(self, value: object, number_format: str = "General") -> str:
        if isinstance(value, str) and not self._scaled:
            self._scaled = states_scale(value)
        return format_cell(value, number_format, scaled=self._scaled)


def with_merges(rows: Rows, merges: Iterable[Merge]) -> Iterator[list[str]]:
    """Mark the cells that a merge covers. A label that spans rows is repeated, so that a row can be quoted alone."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.top].append(merge)
    open_merges: list[tuple[Merge, str]] = []
    for number, row in enumerate(rows):
        open_merges = [held for held in open_merges if held[0].bottom > number]
        open_merges += ((merge, row[merge.left]) for merge in starting.get(number, ()) if merge.left < len(row))
        for merge, text in open_merges if any(row) else ():
            width = min(merge.right - merge.left, _WIDEST_MERGE)
            row += [""] * (merge.left + width - len(row))
            own = text if number == merge.top else repeated_label(text)
            row[merge.left : merge.left + width] = [own, *[SPANNED if own else ""] * (width - 1)]
        yield row


def workbook_content(sheets: Mapping[str, Rows | None], file: File) -> Content:
    """Join the sheets into one document. A hidden sheet is given as None."""
    check_page_count(len(sheets))
    pages: list[tuple[str, str]] = []
    left_out: list[str] = []
    for title, rows in sheets.items():
        name = one_line(title)
        blocks, notes = sheet_text(rows or ())
        left_out += (f"sheet {name}, {note}" for note in notes)
        named = [name, *blocks] if blocks and not blocks[0].startswith(f"{name}\n") else blocks
        pages.append((f"sheet {name}", with_block_break(join_blocks(named))))
        if rows is None:
            left_out.append(f"sheet {name}: hidden: unhide it to have it read")
        if file.progress:
            file.progress()
    return join_pages(pages).replace(left_out=tuple(left_out))


def read_xlsb(file: File) -> Content:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))

    def rows(name: str) -> Iterator[list[str]]:
        for row in book.get_sheet_by_name(name).to_python():
            yield [one_line(format_cell(value)) for value in row]

    visible = {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in book.sheets_metadata}
    content = workbook_content({name: rows(name) if shown else None for name, shown in visible.items()}, file)
    note = "formats: unsupported_format: 7.5% is read as 0.075, and struck-out cells count; save it as XLSX"
    return content.replace(left_out=(*content.left_out, note))
