"""Detection of tables, ruled or not, among the rows of a region."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from citeproof_documents.blocks import is_table
from citeproof_documents.pdf.geometry import Row, RuledLines, TextSpan, merge_spans
from citeproof_documents.tables import is_amount, table_blocks

LIST_MARKER = re.compile(r"[•●○◦▪■□‣⁃·*†‡➢►✓–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]")
_SECTION_NUMBER = re.compile(r"[A-Z]?\d{1,2}(?:\.\d{1,2})*\.?")
# Distances between baselines, as multiples of the font's size.
_ROW_GAP = 3.6
_WRAP_GAP = 1.45
_HALF_LINE = 0.85
_LONE_ROWS = 3

Grid = list[list[str]]


def lines_and_tables(rows: list[Row], rules: RuledLines) -> Iterator[TextSpan | str]:
    """Yield each table as blocks of text, and each other row as one span."""
    at = 0
    while at < len(rows):
        end = at
        if any(is_table(span.text) for span in rows[at]):
            yield from (block for span in rows[at] for block in span.text.split("\n\n"))
        elif (end := _table_end(rows, at, rules)) > at:
            yield from table_blocks(_grid(rows[at:end], rules))
        else:
            yield merge_spans(rows[at])
        at = max(end, at + 1)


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
    return carries_on and line.y - above[0].y < _WRAP_GAP * line.size


def _grid(rows: list[Row], rules: RuledLines) -> Grid:
    columns = _columns(rows)
    lines = [_assign_to_columns(row, columns) for row in rows]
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
        if not is_ruled and (beside or _continues_row(grid[-1], line, close=drop < _WRAP_GAP, in_one_box=in_one_box)):
            grid[-1] = [join_wrapped(upper, lower) for upper, lower in zip(grid[-1], line, strict=True)]
        else:
            grid.append(line)
    return grid


def _has_vertical_border(row: Row, columns: list[tuple[float, float]], rules: RuledLines) -> bool:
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


def join_wrapped(upper: str, lower: str) -> str:
    return upper + lower if re.search(r"\w-$", upper) else f"{upper} {lower}".strip()


def _columns(rows: list[Row]) -> list[tuple[float, float]]:
    """Return each column's extent. The fullest rows go first, so that a header across two cannot merge them."""
    columns: list[tuple[float, float]] = []
    for row in sorted(rows, key=len, reverse=True):
        for span in row:
            met = [column for column in columns if column[0] < span.right and span.left < column[1]]
            if len(met) == 1:
                others = [
                    other for other in row if other is not span and other.left < met[0][1] and met[0][0] < other.right
                ]
                if not others:
                    columns[columns.index(met[0])] = (min(met[0][0], span.left), max(met[0][1], span.right))
            elif not met:
                columns.append((span.left, span.right))
    return sorted(columns)


def _assign_to_columns(row: Row, columns: list[tuple[float, float]]) -> list[str]:
    cells = [""] * len(columns)
    for span in row:
        met = [number for number, (left, right) in enumerate(columns) if left <= span.right and span.left <= right]
        number = next((number for number in met if not cells[number]), met[0] if met else 0)
        cells[number] = f"{cells[number]} {span.text}".strip()
    return cells
