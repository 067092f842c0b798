"""Find a table's caption and header, and pair a row's cells with their column names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, islice, takewhile

from citeproof_contracts.evidence import Quote
from citeproof_text.layout import Line, LineShape, is_row, lines_in
from citeproof_text.sentences import sentences_of
from citeproof_text.stacked_tables import is_stacked, stacked_cells

_PIPE = re.compile(r"(?<!\\)\|")
_FIGURE = re.compile(r"[^\w]{0,4}(?!(?:19|20)\d\d\b(?![.,]\d))\d[\d.,' ]*[^\w]{0,4}")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SCALE_NOTE = re.compile(r"\([^()\d]{0,60}\bin (?:thousands|millions|billions)\b[^()]{0,80}\)", re.IGNORECASE)
_INTRODUCES = re.compile(r"\b(?:tab(?:le|elle)|figures?|follow(?:s|ing)|below|thousands|millions|billions)\b", re.I)
_SCALE_NOTE_LOOKBACK = 4_000
_HEADER_ROWS = 4
_CAPTION_LINES = 3
_CAPTION_CHARACTERS = 300
_TABLE_LOOKBACK = 20_000


@dataclass(frozen=True, slots=True)
class Cell:
    column: str
    text: str


@dataclass(frozen=True, slots=True)
class Row:
    """A table row with its caption and column names.

    `corner` holds the names of the columns that this row leaves empty, which may give the unit.
    `group` is the label of the group of rows that this one belongs to. It is also the caption's last line.
    """

    caption: str
    cells: tuple[Cell, ...]
    corner: str = ""
    group: str = ""


@dataclass(frozen=True, slots=True)
class TableHeader:
    """A table's caption and header, and the offset at which its body starts."""

    text: str
    end: int


def cells_of(line: str) -> list[str]:
    if "\t" in line and not line.lstrip().startswith("|"):
        return [cell.strip() for cell in line.split("\t")]
    return [cell.strip(" *\t") for cell in _PIPE.split(line.strip().removeprefix("|").removesuffix("|"))]


def group_label(line: str) -> str | None:
    """Return the label of a row that has only its first cell filled. Such a row names the rows under it."""
    first, *others = cells_of(line)
    return first if first and others and not any(others) else None


def header_above(text: str, row_start: int) -> TableHeader:
    """Return the caption and header of the table that contains the row at `row_start`."""
    start = _table_start(text, row_start)
    block = takewhile(lambda line: line.shape in (LineShape.ROW, LineShape.MARKUP), lines_in(text, start, len(text)))
    lines = list(islice(block, _HEADER_ROWS + 2))
    rows = [line for line in lines if line.shape is LineShape.ROW]
    if len(rows) < 2:
        return TableHeader("", start)
    ruled = lines[1].shape is LineShape.MARKUP
    header = [rows[0], *takewhile(_continues_header, rows[1:-1])] if ruled or not _has_figures(rows[0]) else []
    parts = [*_caption(text, start), *(row.text for row in header)]
    return TableHeader("\n".join(parts), header[-1].end if header and not _has_figures(header[-1]) else start)


def _table_start(text: str, offset: int) -> int:
    paragraph = max(text.rfind("\n\n", 0, offset), text.rfind("\n\r\n", 0, offset)) + 1
    start = text.rfind("\n", 0, offset) + 1
    while start > paragraph:
        if offset - start > _TABLE_LOOKBACK:
            return next(line.start for line in lines_in(text, paragraph, len(text)) if line.shape is LineShape.ROW)
        above = text.rfind("\n", 0, start - 1) + 1
        if not is_row(text[above:start]):
            break
        start = above
    return start


def _caption(text: str, table_start: int) -> list[str]:
    above = list(lines_in(text, max(0, table_start - _CAPTION_CHARACTERS), table_start))
    lines = [line for line in above if line.shape not in (LineShape.BLANK, LineShape.MARKUP)]
    nearest = list(islice(takewhile(lambda line: line.shape is not LineShape.ROW, reversed(lines)), _CAPTION_LINES))
    caption: list[str] = []
    for line in nearest:
        cut = line.start <= table_start - _CAPTION_CHARACTERS + 1 and line.start > 1
        *earlier, last = sentences_of(line.text) or [""]
        if (earlier or not cut) and (not last.endswith(".") or _INTRODUCES.search(last)):
            caption.insert(0, last)
        # A paragraph is not a caption, though its last sentence may introduce the table.
        if earlier or last.endswith("."):
            break
    if any(map(_SCALE_NOTE.search, caption)):
        return caption
    # Accounts often give the scale once, some paragraphs up. It applies until the next table.
    further = list(lines_in(text, max(0, table_start - _SCALE_NOTE_LOOKBACK), table_start))
    prose = takewhile(lambda line: line.shape is not LineShape.ROW, reversed(further))
    return [*next(filter(None, (_SCALE_NOTE.findall(line.text) for line in prose)), [])[-1:], *caption]


def _has_figures(row: Line) -> bool:
    return any(_FIGURE.fullmatch(cell) for cell in cells_of(row.text)[1:])


def _continues_header(row: Line) -> bool:
    first, *others = cells_of(row.text)
    if _has_figures(row) or not any(others):
        return False
    return not first or first[0] in "($€£" or all(_YEAR.search(cell) and len(cell) < 30 for cell in others if cell)


def row_of(quote: Quote) -> Row | None:
    """Return the quote's cells with their column names, or None if it is not a table row."""
    stacked = is_stacked(quote.quote)
    if not quote.context.table or not (stacked or ("\n" not in quote.quote and is_row(quote.quote))):
        return None
    lines = quote.context.table.split("\n")
    cells = stacked_cells(quote.quote) if stacked else cells_of(quote.quote)
    header = [_align_header(cells_of(line), len(cells)) for line in lines if is_row(line)]
    header[:-1] = map(_fill_right, header[:-1])
    names = [" ".join(dict.fromkeys(row[index] for row in header if row[index])) for index in range(len(cells))]
    caption = "\n".join(line for line in lines if not is_row(line))
    filled = tuple(Cell(name, cell) for name, cell in zip(names, cells, strict=True) if cell)
    corner = " ".join(name for name, cell in zip(names, cells, strict=True) if name and not cell)
    return Row(caption, filled, corner, lines[-1] if header and not is_row(lines[-1]) else "")


def _align_header(names: list[str], width: int) -> list[str]:
    """Fit a header row to `width` columns.

    A short header is taken to omit its top-left cell. A single name spans every value column.
    """
    names = ([""] * (width - len(names)) + names)[:width]
    filled = [name for name in names[1:] if name]
    return [names[0], *filled * (width - 1)] if len(filled) == 1 and not _YEAR.fullmatch(filled[0]) else names


def _fill_right(names: list[str]) -> list[str]:
    """Copy each name in an upper header row into the empty cells to its right."""
    filled: Iterable[str] = accumulate(names[1:], lambda left, name: name or left)
    return [names[0], *filled]


def text_for_model(quote: Quote) -> str:
    """Return the quote as one line of prose for a model. A table row is spelled out with its column names and unit."""
    row = row_of(quote)
    if row is None:
        return " ".join(quote.quote.split())
    cells = "; ".join(f"{cell.column}: {cell.text}" if cell.column else cell.text for cell in row.cells)
    return " ".join(f"{row.caption.rstrip('.:')}. {cells}.".lstrip(". ").split())
