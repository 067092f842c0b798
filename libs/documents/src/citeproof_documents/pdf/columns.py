"""Reading order: telling the gaps between a page's text columns from the gaps between a table's columns."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from citeproof_documents.pdf.geometry import RIGHT_TO_LEFT, Row, RuledLines, TextSpan, group_into_rows
from citeproof_documents.tables import FIGURE

_MAX_GUTTERS = 24
_MAX_DEPTH = 12
_PROSE_CHARACTERS = 22
_WIDE_SCRIPT = re.compile("[\u3000-\u9fff\uac00-\ud7af]")
_HEADER_LINES = 8


def column_regions(rows: list[Row], rules: RuledLines, depth: int = 0) -> Iterator[list[Row]]:
    """Split the page's rows into single-column regions, in reading order."""
    cuts = [cut for x in _gutters(rows) for cut in _cuts(rows, x, rules)] if depth < _MAX_DEPTH else []
    if not cuts:
        if rows:
            yield rows
        return
    _, x, start, end = max(cuts)
    sides = _sides(rows[start:end], x)
    text = "".join(span.text for span in sides[1])
    first, second = sides[::-1] if len(RIGHT_TO_LEFT.findall(text)) > len(text) / 2 else sides
    for part in (rows[:start], group_into_rows(first), group_into_rows(second), rows[end:]):
        yield from column_regions(part, rules, depth + 1)


def _gutters(rows: list[Row]) -> list[int]:
    """Return x positions that may separate columns: those just outside an edge that several spans share."""
    spans = [span for row in rows for span in row]
    if len(spans) < 4:
        return []
    least, most = min(span.right for span in spans), max(span.left for span in spans)
    edges = Counter(round(span.left) - 2 for span in spans) + Counter(round(span.right) + 2 for span in spans)
    return [x for x, count in edges.most_common() if count > 1 and least < x < most][:_MAX_GUTTERS]


def _sides(rows: list[Row], x: float) -> tuple[list[TextSpan], list[TextSpan]]:
    spans = [span for row in rows for span in row]
    return [span for span in spans if span.left < x], [span for span in spans if span.left >= x]


def _cuts(rows: list[Row], x: float, rules: RuledLines) -> Iterator[tuple[tuple[bool, int], float, int, int]]:
    """Yield (score, x, start, end) for each range of rows that `x` splits into two text columns."""
    clear = [not any(span.left < x < span.right for span in row) for row in rows]
    for start, end in _runs(clear, 0):
        ruled = len(rules.crossing(x, rows[start][0].y - 1.5 * rows[start][0].size, rows[end - 1][0].y + 8)) >= 3
        for first, last in _runs([not _is_table_row_at(row, x) for row in rows[start:end]], start):
            last = first + _two_column_row_count(rows[first:last], x)
            last -= last == end and _heads_text_below(rows[max(first, last - 2) : last + 1], x)
            left, right = _sides(rows[first:last], x)
            inner = len(rules.crossing(x, rows[first][0].y, rows[last - 1][0].y))
            if len(left) < 2 or len(right) < 2 or inner >= 3 or (ruled and last - first < 12):
                continue
            if _are_columns(rows[first:last], x) and not _is_table_header(rows, first, last, x):
                yield (_is_prose(left) or _is_prose(right), last - first), x, first, last


def _heads_text_below(rows: list[Row], x: float) -> bool:
    """Return whether the second of three rows is a heading under both columns, nearer to the wide text below it."""
    if len(rows) < 3:
        return False
    above, (line, *others), below = rows
    is_set_off = line.y - above[0].y > max(1.3 * (below[0].y - line.y), 1.5 * line.size)
    return is_set_off and not others and line.right < x < above[-1].left and line.text[0].isupper()


def _is_table_header(rows: list[Row], first: int, last: int, x: float) -> bool:
    """Return whether a few rows stand over figures on both sides of `x`. Wrapped names are drawn column by column."""
    if last - first > _HEADER_LINES or any(map(_is_prose, _sides(rows[first:last], x))):
        return False
    for above, row in pairwise(rows[last - 1 : last + _HEADER_LINES // 2]):
        if row[0].y - above[0].y > 3 * row[0].size:
            break
        if sum(bool(FIGURE.fullmatch(span.text)) for span in row) > 1 and row[0].left < x < row[-1].left:
            return True
    return False


def _two_column_row_count(rows: list[Row], x: float) -> int:
    """Count the rows that the two columns fill. Text drawn on the left after the right column lies below both."""
    drawn = sorted((span.order, span.left < x, at) for at, row in enumerate(rows) for span in row)
    turns = [(on_left, [at for _, _, at in turn]) for on_left, turn in groupby(drawn, lambda span: span[1])]
    if len(turns) < 3 or not turns[0][0] or len(turns[1][1]) < 2:
        return len(rows)
    end = max(turns[0][1] + turns[1][1]) + 1
    return end if all(at >= end for _, later in turns[2:] for at in later) and min(turns[1][1]) < end - 1 else len(rows)


def _runs(flags: list[bool], offset: int) -> Iterator[tuple[int, int]]:
    for flag, group in groupby(flags):
        length = len(list(group))
        if flag and length > 1:
            yield offset, offset + length
        offset += length


def _is_table_row_at(row: Row, x: float) -> bool:
    """Return whether the row is drawn straight across `x`, as table cells are. Text columns are drawn one by one."""
    for left, right in pairwise(row):
        if left.left < x <= right.left:
            return abs(right.order - left.order) == 1 and not (_is_wordy(left) and _is_wordy(right))
    return False


def _are_columns(rows: list[Row], x: float) -> bool:
    left, right = _sides(rows, x)
    if not left or not right:
        return False
    if _is_prose(left) and _is_prose(right) and min(len(left), len(right)) > 0.6 * max(len(left), len(right)) > 2:
        return _side_switches(left, right) <= 3 or _side_switches(left, right) > len(rows) or len(rows) > 25
    if _side_switches(left, right) > max(1, len(rows) // 6):
        return False
    left_rows, right_rows = group_into_rows(left), group_into_rows(right)
    figures = max(sum(bool(FIGURE.fullmatch(span.text)) for span in side) / len(side) for side in (left, right))
    tolerance = 0.3 * left[0].size if figures > 0.8 else 0.6
    shared = sum(any(abs(a.y - b.y) < tolerance for a, b in pairwise(row) if a.left < x <= b.left) for row in rows)
    aligned = shared > 0.7 * min(len(left_rows), len(right_rows))
    if _is_prose(left) or _is_prose(right):
        return min(len(left_rows), len(right_rows)) > 2 and not (aligned and figures > 0.8)
    return min(len(left_rows), len(right_rows)) > 2 and (not aligned or figures < 0.1)


def _side_switches(left: list[TextSpan], right: list[TextSpan]) -> int:
    """Count how often the drawing order moves from one side to the other."""
    sides = sorted([(span.order, 0) for span in left] + [(span.order, 1) for span in right])
    return sum(one[1] != other[1] for one, other in pairwise(sides))


def _is_wordy(span: TextSpan) -> bool:
    return len(span.text) + len(_WIDE_SCRIPT.findall(span.text)) >= _PROSE_CHARACTERS


def _is_prose(spans: list[TextSpan]) -> bool:
    """Return whether the spans look like prose: lines of similar length, many of which continue a sentence."""
    wordy = [span for span in spans if _is_wordy(span)]
    if len(wordy) < 2 or sum(len(span.text) for span in wordy) < 0.6 * sum(len(span.text) for span in spans):
        return False
    width = median(span.right - span.left for span in wordy)
    full = sum(abs(span.right - span.left - width) < 0.2 * width for span in wordy)
    carried = sum(span.text[0].isalpha() and not span.text[0].isupper() for span in wordy)
    return full >= 0.5 * len(wordy) and carried >= 0.25 * len(wordy)
