"""Tables with a border around every cell, as word processors draw them. The borders alone define the cells."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from citeproof_documents.pdf.geometry import RuledLine, RuledLines, TextSpan, group_into_rows, merge_spans
from citeproof_documents.tables import SPANNED, Grid, is_amount, join_wrapped, repeated_label, table_blocks

_TOLERANCE = 3.5
# With more lines a page is a map or a chart, and with more text a box is a frame around prose.
_MAX_LINES = 400
_CELL_CHARACTERS = 1_500
_MIN_ROWS = 3
_MIN_FILLED_SHARE = 0.3

Box = tuple[int, int, int, int]
"""A cell's first row, the row after its last, its first column and the column after its last."""


def with_boxed_tables(
    spans: list[TextSpan], rules: RuledLines
) -> tuple[list[TextSpan], dict[TextSpan, list[TextSpan]]]:
    """Replace the spans of each boxed table with one span that holds it all. Also return what each replaced."""
    replaced = {}
    for frame in _frames(rules):
        xs = _distinct([*(rule.at for rule in frame.down), *_extent(frame.across)])
        ys = _distinct([*(rule.at for rule in frame.across), *_extent(frame.down)])
        inside = [span for span in spans if xs[0] < _middle(span)[0] < xs[-1] and ys[0] < _middle(span)[1] < ys[-1]]
        if len(xs) > 2 and len(ys) > _MIN_ROWS and (grid := _grid(inside, frame, xs, ys)):
            first, taken = min(inside, key=lambda span: span.y), set(inside)
            table = first._replace(text="\n\n".join(table_blocks(grid)), left=xs[0], right=xs[-1])
            spans = [*(span for span in spans if span not in taken), table]
            replaced[table] = sorted(inside, key=lambda span: (_box(span, frame, xs, ys)[::2], span.y, span.left))
    return spans, replaced


def _frames(rules: RuledLines) -> Iterator[RuledLines]:
    """Yield each set of drawn lines that touch one another."""
    if len(rules.across) + len(rules.down) > _MAX_LINES:
        return
    frames: list[tuple[set[RuledLine], set[RuledLine]]] = []
    for wall in rules.down:
        across = {rule for rule in rules.across if _covers(wall, rule.at) and _covers(rule, wall.at)}
        down = {wall}
        for touched in [frame for frame in frames if frame[0] & across]:
            frames.remove(touched)
            across, down = across | touched[0], down | touched[1]
        frames.append((across, down))
    yield from (RuledLines(tuple(across), tuple(down)) for across, down in frames if across)


def _covers(rule: RuledLine, at: float) -> bool:
    return rule.start - _TOLERANCE <= at <= rule.end + _TOLERANCE


def _extent(rules: Sequence[RuledLine]) -> tuple[float, float]:
    """Return where the lines start and end. This stands in for the outer border, which is often not drawn."""
    return min(rule.start for rule in rules), max(rule.end for rule in rules)


def _distinct(places: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > _TOLERANCE:
            kept.append(place)
    return kept


def _middle(span: TextSpan) -> tuple[float, float]:
    return (span.left + span.right) / 2, span.y - 0.3 * span.size


def _box(span: TextSpan, frame: RuledLines, xs: list[float], ys: list[float]) -> Box:
    x, y = _middle(span)
    floors = [rule.at for rule in frame.across if rule.start < x < rule.end]
    left = max((rule.at for rule in frame.down if rule.at < x and rule.start < y < rule.end), default=xs[0])
    top = max((at for at in floors if at < y), default=ys[0])
    bottom = min((at for at in floors if at >= y), default=ys[-1])
    right = min((rule.at for rule in frame.down if rule.at >= x and rule.start < y < rule.end), default=xs[-1])
    return (
        bisect_right(ys, top) - 1,
        bisect_right(ys, bottom) - 1,
        bisect_right(xs, left) - 1,
        bisect_right(xs, right) - 1,
    )


def _grid(spans: list[TextSpan], frame: RuledLines, xs: list[float], ys: list[float]) -> Grid | None:
    """Return the table's cells, or None if the borders do not separate every row and column and spacing must decide."""
    boxes: dict[Box, list[TextSpan]] = defaultdict(list)
    for span in spans:
        boxes[_box(span, frame, xs, ys)].append(span)
    grid = [[""] * (len(xs) - 1) for _ in ys[1:]]
    for (top, bottom, column, end), held in boxes.items():
        lines = group_into_rows(held)
        text = reduce(join_wrapped, (merge_spans(line).text for line in lines))
        figures = sum(is_amount(span.text) for span in held)
        if figures > 1 or (figures and max(map(len, lines)) > 1) or len(text) > _CELL_CHARACTERS:
            return None
        for row in range(top, bottom):
            grid[row][column] = text if row == top else repeated_label(text)
            for beside in range(column + 1, end):
                grid[row][beside] = SPANNED
    filled = sum(cell not in ("", SPANNED) for row in grid for cell in row)
    tabular = sum(len(row) - row.count("") - row.count(SPANNED) > 1 for row in grid) > 1
    return grid if tabular and filled >= _MIN_FILLED_SHARE * len(grid) * (len(xs) - 1) else None
