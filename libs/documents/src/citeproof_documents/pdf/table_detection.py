"""Detection of tables, ruled or not, among the rows of a region."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from citeproof_documents.blocks import is_table
from citeproof_documents.pdf.geometry import Row, RuledLines, TextSpan, merge_spans
from citeproof_documents.pdf.table_columns import Column, cells_of, columns_of
from citeproof_documents.pdf.table_headers import MOST_HEADER_LINES, header_length, header_rows
from citeproof_documents.tables import Grid, is_amount, join_wrapped, table_blocks

LIST_MARKER = re.compile(r"[•●○◦▪■□‣⁃·*†‡➢►✓☐☑☒–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]")
_SECTION_NUMBER = re.compile(r"[A-Z]?\d{1,2}(?:\.\d{1,2})*\.?")
# Distances between baselines, as multiples of the font's size.
_ROW_GAP = 3.6
_WRAP_GAP = 1.45
_HALF_LINE = 0.85
_LONE_ROWS = 3
_HEADER_GAP = 2.3
_UNFINISHED_LABEL = re.compile(r"(?i)(?:\b(?:and|or|of|to|for|from|in|on|by|with|the|before|und|der|de|et)|[,/&]|\w-)$")


def lines_and_tables(rows: list[Row], rules: RuledLines) -> Iterator[TextSpan | str]:
    """Yield each table as blocks of text, and each other row as one span."""
    done = 0
    for start, end in [*_table_extents(rows, rules), (len(rows), len(rows))]:
        for row in rows[done:start]:
            if any(is_table(span.text) for span in row):
                yield from (block for span in row for block in span.text.split("\n\n"))
            else:
                yield merge_spans(row)
        if start < end:
            yield from table_blocks(_grid(rows[start:end], rules))
        done = end


def _table_extents(rows: list[Row], rules: RuledLines) -> list[tuple[int, int]]:
    extents: list[tuple[int, int]] = []
    at = 0
    while at < len(rows):
        if not any(is_table(span.text) for span in rows[at]) and (end := _table_end(rows, at, rules)) > at:
            # The upper lines of a header can pass for a table of their own.
            taken = next((stop for start, stop in reversed(extents) if _has_amounts(rows[start:stop])), 0)
            start = _header_start(rows, at, end, taken)
            if extents and start < extents[-1][1]:
                start = extents.pop()[0] if start <= extents[-1][0] else extents[-1][1]
            if extents and _continues_table(rows[slice(*extents[-1])], rows[extents[-1][1] : start], rows[start]):
                start = extents.pop()[0]
            extents.append((start, end))
            at = end
        else:
            at += 1
    return extents


def _continues_table(table: list[Row], between: list[Row], row: Row) -> bool:
    """Return whether a row of figures belongs to the table above it, from which only space and labels part it."""
    fullest = max(table, key=len)
    if len(between) > _LONE_ROWS + 1 or len(row) < 3 or not all(is_amount(span.text) for span in row[1:]):
        return False
    near = all(b[0].y - a[0].y < 2 * _ROW_GAP * b[0].size for a, b in pairwise([table[-1], *between, row]))
    are_labels = all(line[-1].right < row[1].left and not line[-1].text.endswith(".") for line in between)
    in_columns = all(any(span.left < other.right and other.left < span.right for other in fullest) for span in row[1:])
    return near and are_labels and (in_columns or len(row) - len(fullest) in (0, 1)) and len(row) >= len(fullest) - 1


def _has_amounts(rows: list[Row]) -> bool:
    return any(is_amount(span.text) for row in rows for span in row)


def _header_start(rows: list[Row], start: int, end: int, limit: int) -> int:
    """Return the table's first line, taking in names above it that stand over its figures and clear of its labels."""
    body = [row for row in rows[start:end] if len(row) > 1 and _has_amounts([row[1:]])]
    if not body:
        return start
    fullest = [row for row in body if len(row) == max(map(len, body))]
    labels_end = max(row[0].right for row in fullest)
    figures_start = min(row[1].left for row in fullest)
    edge = max(labels_end, figures_start - (figures_start - labels_end) / 2, figures_start - 8 * body[0][0].size)
    for at in range(start - 1, max(limit, start - MOST_HEADER_LINES) - 1, -1):
        row, below = rows[at], rows[at + 1][0]
        names = [span for span in row if span.left > edge]
        is_near = below.y - row[0].y < _HEADER_GAP * below.size and row[0].size < 1.15 * body[0][0].size
        if not is_near or any(is_table(span.text) or span.left <= edge < span.right - 2 * span.size for span in names):
            break
        if names and len(names) >= len(row) - 1 and (len(row) == len(names) or row[0].right < figures_start):
            start = at
        elif len(row) > 1 or row[0].right > figures_start or not _is_within_header(rows, at, start):
            break
    return start


def _is_within_header(rows: list[Row], at: int, start: int) -> bool:
    """Return whether a lone label may have names of columns above it: there are none below it, or it is among them."""
    return _has_amounts([rows[start]]) or rows[at + 1][0].y - rows[at][0].y < _HALF_LINE * rows[at][0].size


def _has_cells(row: Row) -> bool:
    return len(row) > 2 or (len(row) == 2 and not (LIST_MARKER.fullmatch(row[0].text) and not is_amount(row[1].text)))


def _table_end(rows: list[Row], start: int, rules: RuledLines) -> int:
    if not _has_cells(rows[start]):
        return start
    full = [rows[start]]
    end = start + 1
    for at in range(start + 1, len(rows)):
        row, above = rows[at], rows[at - 1]
        boxed = any(top < above[0].y and row[0].y < bottom for _, top, bottom in rules.down)
        if row[0].y - above[0].y > (2 if boxed else 1) * _ROW_GAP * row[0].size:
            break
        if any(is_table(span.text) for span in row):
            break
        if _has_cells(row):
            if not any(_share_a_gap(row, other) for other in full[-3:]) or _starts_new_table(rows, at, end, full):
                break
            full.append(row)
            end = at + 1
        elif not _fits_table(merge_spans(row), full, at - end, boxed=boxed):
            break
        elif at == end and _is_wrapped(row, above, full, boxed=boxed, rules=rules):
            end = at + 1
    is_outline = all(len(row) == 2 and _SECTION_NUMBER.fullmatch(row[0].text) for row in full) and len(full) < 3
    return end if len(full) > 1 and not is_outline else start


def _share_a_gap(row: Row, other: Row) -> bool:
    gaps = [[(one.right, next_one.left) for one, next_one in pairwise(cells)] for cells in (row, other)]
    if any(min(a[1], b[1]) - max(a[0], b[0]) > 1 for a in gaps[0] for b in gaps[1]):
        return True
    return len(row) > 2 and len(other) > 2


def _starts_new_table(rows: list[Row], at: int, end: int, full: list[Row]) -> bool:
    """Return whether the row is a new header: it follows figures, after a title or a wide gap."""
    if any(is_amount(span.text) for span in rows[at]) or not any(is_amount(span.text) for span in full[-1]):
        return False
    gaps = [rows[number][0].y - rows[number - 1][0].y for number in range(end, at + 1)]
    pitch = min((b[0].y - a[0].y for a, b in pairwise(full)), default=gaps[0])
    return max(gaps) > 1.6 * pitch and max(gaps) > 2 * rows[at][0].size


def _fits_table(line: TextSpan, full: list[Row], lone: int, *, boxed: bool) -> bool:
    """Return whether a one-cell row stays within a column, as a label or wrapped line does. Prose crosses columns."""
    covered = max(sum(span.left < line.right and line.left < span.right for span in row) for row in full[-3:])
    return (covered <= 1 or (covered == 2 and len(full[-1]) > 3)) and (boxed or lone < _LONE_ROWS)


def _is_wrapped(row: Row, above: Row, full: list[Row], *, boxed: bool, rules: RuledLines) -> bool:
    line = row[0]
    if boxed and any(
        full[-1][0].right - 2 < at < full[-1][-1].left + 2 and top < line.y < bottom for at, top, bottom in rules.down
    ):
        return True
    carries_on = line.text[0].islower() or line.y - above[0].y < _HALF_LINE * line.size or line.left > full[-1][0].right
    carries_on = carries_on or (above is full[-1] and _label_continues(above[0], line, above[1].left, hanging=True))
    return carries_on and line.y - above[0].y < _WRAP_GAP * line.size


def _grid(rows: list[Row], rules: RuledLines) -> Grid:
    length = header_length(rows)
    header, body = rows[:length], rows[length:]
    columns = columns_of([*body, max(reversed(header), key=len)] if header else body)
    if not header or len(columns) < 2:
        return _body(rows, columns, rules)
    return header_rows(header, columns, rules) + _body(body, columns, rules)


def _body(rows: list[Row], columns: list[Column], rules: RuledLines) -> Grid:
    lines = [cells_of(row, columns) for row in rows]
    x = sum(columns[0]) / 2
    ruled = [bool(rules.crossing(x, above[0].y, row[0].y - 0.3 * row[0].size)) for above, row in pairwise(rows)]
    every_row_is_ruled = sum(ruled) > 2 or (any(ruled) and _has_vertical_border(rows[0], columns, rules))
    grid = lines[:1]
    boxes = list(accumulate(ruled, initial=0))
    amounts = Counter(
        (box, at) for box, line in zip(boxes, lines, strict=True) for at, cell in enumerate(line) if is_amount(cell)
    )
    sections = {box for (box, _), count in amounts.items() if count > 1}
    for (above, row), line, is_ruled, box in zip(pairwise(rows), lines[1:], ruled, boxes[1:], strict=True):
        in_one_box = every_row_is_ruled and box not in sections
        drop = (row[0].y - above[0].y) / row[0].size
        # A label that is centred on its row stands half a line off the cells beside it.
        beside = drop < _HALF_LINE and not any(map(min, grid[-1][1:], line[1:]))
        wraps = drop < _WRAP_GAP and _is_wrapped_label(above, row, grid[-1], line, columns)
        continues = _continues_row(grid[-1], line, close=drop < _WRAP_GAP, in_one_box=in_one_box)
        if not is_ruled and (beside or wraps or continues):
            grid[-1] = [join_wrapped(upper, lower) for upper, lower in zip(grid[-1], line, strict=True)]
        else:
            grid.append(line)
    return grid


def _is_wrapped_label(above: Row, row: Row, upper: list[str], lower: list[str], columns: list[Column]) -> bool:
    """Return whether two lines share one label, with the row's other cells on only one of them."""
    if len(columns) < 2 or not (upper[0] and lower[0]) or (any(upper[1:]) and any(lower[1:])):
        return False
    return _label_continues(above[0], row[0], columns[1][0], hanging=any(upper[1:]))


def _has_vertical_border(row: Row, columns: list[Column], rules: RuledLines) -> bool:
    return any(columns[0][0] < at < columns[-1][1] and top < row[0].y < bottom for at, top, bottom in rules.down)


def _continues_row(upper: list[str], lower: list[str], *, close: bool, in_one_box: bool) -> bool:
    """Return whether two lines are one row with wrapped cells. Lines with figures in the same column never are."""
    if any(is_amount(one) and is_amount(other) for one, other in zip(upper, lower, strict=True)):
        return False
    upper_amounts, lower_amounts = any(map(is_amount, upper)), any(map(is_amount, lower))
    if upper[0] and lower[0] and any(upper[1:]) and lower_amounts:
        return False
    if not upper_amounts and not lower[0] and 0 < sum(map(bool, upper[1:])) < sum(map(bool, lower)):
        return False  # The columns under a header that spans them.
    if in_one_box:
        return close or not (upper[0] and lower[0])
    if not close:
        return False
    if not any(upper[1:]):
        return lower[0][:1].islower()
    if not lower[0]:
        return not lower_amounts and (upper_amounts or bool(upper[0]))
    return lower[0][0].islower() and (not any(lower[1:]) or (upper_amounts and not lower_amounts))


def _label_continues(upper: TextSpan, lower: TextSpan, edge: float, *, hanging: bool) -> bool:
    """Return whether `lower` is the second line of a row's label, which has room up to `edge`."""
    if upper.text.endswith(":") or lower.left < upper.left - 1 or upper.bold != lower.bold:
        return False
    if _UNFINISHED_LABEL.search(upper.text) or upper.text.count("(") > upper.text.count(")"):
        return True
    word = (lower.right - lower.left) * (len(lower.text.split()[0]) + 1) / len(lower.text)
    is_full = upper.right + word > edge - upper.size and " " in upper.text
    if hanging and (lower.left < upper.left + 1 or lower.text.endswith(":")):
        return False
    return is_full and upper.text.isupper() == lower.text.isupper()
