"""Find the caption, header and group labels that each row of a table stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from citeproof_text.cells import cells_of, is_figure
from citeproof_text.column_alignment import column_names, names_for_row
from citeproof_text.layout import Line, LineShape, is_row, lines_in
from citeproof_text.sentences import sentences_of

SCALE_NOTE = re.compile(r"\([^()\d]{0,60}\bin (?:thousands|millions|billions)\b[^()]{0,80}\)", re.IGNORECASE)

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_PERIOD = re.compile(
    r".{0,25}?(?:\bend(?:ed|ing)|\bas (?:of|at)\b|^fiscal years?$|^[A-Z][a-z]{2,8}\.? \d\d?\b"
    r"|(?<!\d)(?:19|20)\d\d(?!\d))"
    r".{0,25}",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"\([^()]*\)|.{0,25}\bin (?:thousands|millions|billions)\b.{0,60}|unaudited|table \d+", re.IGNORECASE
)
_CHANGE = re.compile(r".{0,12}(?:change|increase|decrease|%|\$).{0,12}", re.IGNORECASE)
_UNIT_CELL = re.compile(r"\(?(?:[A-Z]{0,2}[$€£¥]|[A-Z]{3}) ?['’]?(?i:m|mn|bn|k|000s?|million|billion)\)?|%")
_TOTAL = re.compile(r"total\b|net cash\b|$", re.IGNORECASE)
_INTRODUCES = re.compile(r"\b(?:tab(?:le|elle)|figures?|follow(?:s|ing)|below|thousands|millions|billions)\b", re.I)
_CAPTION_BELOW = re.compile(r"\s{1,4}(Table \w{1,4}[.:] [^\n]{3,400}?(?:\.(?= )|(?=\n)|\Z))")
_SCALE_NOTE_LOOKBACK = 4_000
_HEADER_ROWS = 8
_SAMPLE_ROWS = 40
_CAPTION_LINES = 3
_CAPTION_CHARACTERS = 300
_TABLE_LOOKBACK = 20_000


@dataclass(frozen=True, slots=True)
class _Row:
    line: Line
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def has_figures(self) -> bool:
        return any(map(is_figure, self.cells[1:]))


@dataclass(frozen=True, slots=True)
class _Header:
    """`names` is set for a table whose rows differ in length. `size` counts the rows that the header takes up."""

    notes: list[str]
    rows: list[_Row]
    names: list[str]
    size: int
    regular: bool = False

    def lines_for(self, row: _Row) -> list[str]:
        if self.names and not (self.regular and len(row.cells) == len(self.rows[-1].cells)):
            return [*self.notes, "\t".join(names_for_row(self.names, row.cells))] if len(row.filled) > 1 else self.notes
        return [*self.notes, *(each.line.text for each in self.rows)]


def table_contexts(text: str, row_start: int, end: int) -> dict[int, str | None]:
    """Return `Context.table` for each row from `row_start` to `end` or its table's end, by the row's offset.

    A row of the header gets None, because it is context and not a quote.
    """
    start = _table_start(text, row_start)
    top = list(islice(_lines_of_table(text, start), _SAMPLE_ROWS))
    ruled = len(top) > 1 and top[1].shape is LineShape.MARKUP
    rows = _parse(top)
    if len(rows) < 2:
        return {row.line.start: "" for row in rows}
    header = _header_of(rows, ruled=ruled)
    caption = _caption(text, start)
    if (
        len(top) < _SAMPLE_ROWS
        and (below := _CAPTION_BELOW.match(text, top[-1].end))
        and not is_row(text[below.end() :][:600].partition("\n")[2].partition("\n")[0])
    ):
        caption = [below[1]]
    # In a very long table, group labels and repeated headers are looked for only in the rows just above.
    first = max(
        start,
        text.find("\n", max(start, row_start - _TABLE_LOOKBACK)) + 1 if row_start - start > _TABLE_LOOKBACK else 0,
    )
    lines = _lines_of_table(text, first)
    wanted = list(takewhile(lambda line: line.start < end, lines))
    body = _parse([*wanted, *islice(lines, _SAMPLE_ROWS)])
    contexts = _contexts(body, header, caption, header.size if first == start else 0, end)
    return {offset: context for offset, context in contexts if first == start or offset >= row_start}


def _contexts(
    rows: Sequence[_Row], header: _Header, caption: list[str], body_start: int, end: int
) -> Iterator[tuple[int, str | None]]:
    period = group = label_above = unfinished = ""
    for index, row in enumerate(takewhile(lambda row: row.line.start < end, rows)):
        if index > body_start and _repeats_header(row, rows[index + 1 : index + _HEADER_ROWS]):
            above = index - (len(rows[index - 1].filled) == 1 and bool(_PERIOD.fullmatch(rows[index - 1].filled[0])))
            again = _header_of(rows[above : above + _SAMPLE_ROWS], ruled=False)
            if again.rows:
                header = replace(again, notes=again.notes or header.notes)
                body_start, period, group = above + again.size, "", ""
        if index < body_start and not row.has_figures:
            yield row.line.start, None
            continue
        if len(row.filled) < 2 and not row.has_figures and row.filled:
            yield row.line.start, "\n".join([*caption, *header.lines_for(row)])
            label = row.filled[0]
            if _PERIOD.fullmatch(label):
                period, group = label, ""
            elif label[0].islower() and unfinished:
                group = f"{unfinished} {label}"
            else:
                group, unfinished = label, group
            continue
        # A row that leaves out the first of its two labels has that of the row above.
        has_two_labels = len(row.cells) > 2 and any(map(str.isalpha, row.cells[1])) and row.has_figures
        label_above = (row.cells[0] or label_above) if has_two_labels else ""
        labels = [period, group, "" if row.cells[0] else label_above]
        yield row.line.start, "\n".join(filter(None, [*caption, *header.lines_for(row), *labels]))
        if row.cells[0][:1].islower() and group and not group.endswith(":") and len(rows[index - 1].filled) == 1:
            # The line above was the first half of this row's label, and no group.
            group = unfinished
        elif _TOTAL.match(row.cells[0]) and not has_two_labels:
            group = ""


def _lines_of_table(text: str, start: int) -> Iterator[Line]:
    return takewhile(lambda line: line.shape in (LineShape.ROW, LineShape.MARKUP), lines_in(text, start, len(text)))


def _parse(lines: Sequence[Line]) -> list[_Row]:
    return [_Row(line, cells_of(line.text)) for line in lines if line.shape is LineShape.ROW]


def _header_of(rows: Sequence[_Row], *, ruled: bool) -> _Header:
    """`ruled` says that Markdown's line of dashes follows the first row, which makes that row the header."""
    top = list(takewhile(lambda row: not row.has_figures, rows[: min(_HEADER_ROWS, len(rows) - 1)]))
    body = [row for row in rows[len(top) :] if row.has_figures]
    wide = [row for row in top if len(row.filled) > 1]
    regular = not body or all(
        2 * sum(len(row.cells) == len(each.cells) for row in body) > len(body) for each in wide or top[:1]
    )
    if regular and not (top and len(top[0].cells) == 1):
        named = [rows[0], *takewhile(_continues_header, top[1:])] if ruled or top else []
        has_symbol_cells = any(len(row.cells) > len(named[-1].cells) for row in body) if named else False
        names = column_names([row.cells for row in named], [row.cells for row in body]) if has_symbol_cells else []
        return _Header([], named, names, len(named), regular=True)
    top = top[: max((index + 1 for index, row in enumerate(top) if _is_header_row(row, alone=not wide)), default=0)]
    layers, notes = [], []
    for row in top:
        names = [cell for cell in row.filled if not _NOTE.fullmatch(cell)]
        notes += [cell for cell in dict.fromkeys(row.filled) if cell not in names]
        if len(names) == 1 and wide and not _PERIOD.fullmatch(names[0]):
            notes += names
        elif names:
            layers.append(names)
    return _Header(notes, top if layers else [], column_names(layers, [row.cells for row in body]), len(top))


def _is_header_row(row: _Row, *, alone: bool) -> bool:
    """A row of one cell under the column names is a group label. With no such names, a period heads the one column."""
    return len(row.filled) > 1 or any(
        _NOTE.fullmatch(cell) or (alone and _PERIOD.fullmatch(cell)) for cell in row.filled
    )


def _continues_header(row: _Row) -> bool:
    first, *others = row.cells
    if not any(others):
        return bool(_NOTE.fullmatch(first))
    if not first and len(row.filled) == 1 and row.filled[0].endswith(":") and not _PERIOD.fullmatch(row.filled[0]):
        # A group's label, set in from the margin.
        return False
    if all(_UNIT_CELL.fullmatch(cell) or cell in ("", "Note", "Notes") for cell in others):
        return True
    return not first or first[0] in "($€£" or all(_YEAR.search(cell) and len(cell) < 30 for cell in others if cell)


def _repeats_header(row: _Row, following: Sequence[_Row]) -> bool:
    """Return whether the row names new periods for the rows under it."""
    dated = [cell for cell in row.filled if _PERIOD.fullmatch(cell)]
    only_periods = all(cell in dated or _CHANGE.fullmatch(cell) for cell in row.filled[1:])
    return len(dated) > 1 and only_periods and not row.has_figures and any(each.has_figures for each in following)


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
    if any(map(SCALE_NOTE.search, caption)):
        return caption
    # Accounts often give the scale once, some paragraphs up. It applies until the next table.
    further = list(lines_in(text, max(0, table_start - _SCALE_NOTE_LOOKBACK), table_start))
    prose = takewhile(lambda line: line.shape is not LineShape.ROW, reversed(further))
    return [*next(filter(None, (SCALE_NOTE.findall(line.text) for line in prose)), [])[-1:], *caption]
