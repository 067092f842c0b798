"""The header of an unruled table: which rows belong to it, and which columns each of its names stands over."""

import re
from functools import reduce
from itertools import pairwise

from citeproof_documents.pdf.geometry import Row, RuledLines, TextSpan
from citeproof_documents.pdf.table_columns import Column, cells_of, columns_under
from citeproof_documents.tables import Grid, is_amount, join_wrapped

MOST_HEADER_LINES = 9
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
# How far under the baseline a line may be that underlines a name, as a share of the font's size.
_UNDERLINE = 1.0
# How far a name may be from the centre of its columns, as a share of a column's width.
_OFF_CENTRE = 0.35
_ALIGNED = 2.5
_WRAP_GAP = 1.75
_LONGEST_NAME = 70


def header_length(rows: list[Row]) -> int:
    """Count the lines above the first row of figures that name columns. Return 0 for a table with no figures."""
    first = next((at for at, row in enumerate(rows[: MOST_HEADER_LINES + 3]) if _has_figures(row, rows)), 0)
    if not first:
        return 0
    labels_end = max(rows[first][0].right, rows[first][0].left + 1)
    length, labelled = 0, False
    for at, row in enumerate(rows[:first]):
        has_label = row[0].left < labels_end
        if (len(row) == 1 and is_amount(row[0].text)) or (length and len(row[-1].text) > _LONGEST_NAME):
            break
        if has_label and len(row) > 1:
            if labelled and not _continues_header(row, rows[:at]):
                break
            labelled = True
        if len(row) > 1 or (not has_label and row[0].right > rows[first][1].left - 2 * row[0].size):
            length = at + 1
    return length


def _has_figures(row: Row, rows: list[Row]) -> bool:
    """Return whether the row is of the body. A header may have a figure or two, as in "1-3" over "years"."""
    amounts = sum(is_amount(span.text) for span in row[1:])
    is_labelled = row[0].left < min(other[0].right for other in rows)
    return amounts > 0 and (is_labelled or 2 * amounts > len(row) - 1)


def _continues_header(row: Row, above: list[Row]) -> bool:
    first = row[0].text[0]
    fuller = len(row) > max(map(len, above))
    return fuller or first.islower() or first == "(" or all(_YEAR.search(span.text) for span in row[1:])


def header_rows(lines: list[Row], columns: list[Column], rules: RuledLines) -> Grid:
    """Return the header with one row for each level.

    A name over several columns is repeated in each. The lines of one column's own name are joined, and repeated upwards
    where it has fewer levels than its neighbours.
    """
    stacks: list[list[tuple[range, str]]] = [[] for _ in columns]
    for line, groups in zip(lines, _covered_columns(lines, columns, rules), strict=True):
        for span, covered in zip(line, groups, strict=True):
            for stack in stacks[covered.start : covered.stop]:
                if stack and stack[-1][0] == covered:
                    stack[-1] = (covered, join_wrapped(stack[-1][1], span.text))
                else:
                    stack.append((covered, span.text))
    corner, *names = ([text for _, text in stack] for stack in stacks)
    depth = max(map(len, names), default=0) or 1
    levels = [[*stack[:-1], *(stack[-1:] or [""]) * (depth - len(stack[:-1]))] for stack in names]
    return [
        ["" if level else reduce(join_wrapped, corner, ""), *(stack[level] for stack in levels)]
        for level in range(depth)
    ]


def _covered_columns(lines: list[Row], columns: list[Column], rules: RuledLines) -> list[list[range]]:
    """Return the columns of each name of each line. A name covers whole groups of the lines under it."""
    covered: list[list[range]] = []
    for at in reversed(range(len(lines))):
        own = _columns_of_names(lines[at], lines[at + 1 :], columns, rules)
        groups = dict.fromkeys(group for line in covered for group in line if len(group) > 1)
        for number, name in enumerate(own):
            if cut := [group for group in groups if set(group) & set(name) and not set(group) <= set(name)]:
                starts, stops = zip(*((one.start, one.stop) for one in (name, *cut)), strict=True)
                is_title = len(own) == 1 and (len(cut) > 1 or not set(name) <= set(cut[0]))
                own[number] = range(1, len(columns)) if is_title else range(min(starts), max(stops))
        covered.insert(0, own)
    return covered


def _columns_of_names(line: Row, below: list[Row], columns: list[Column], rules: RuledLines) -> list[range]:
    own = {span: _overlapped(span, columns) for span in line}
    ruled = {
        span: group for span in line if own[span].start and (group := _underlined(span, line, below, columns, rules))
    }
    named = {at for row in below for span in row for at in _overlapped(span, columns)}
    upper = [span for span in line if own[span].start and named.intersection(own[span])]
    groups = _groups(upper, below, columns) if upper else []
    if any(group != ruled.get(span, group) for span, group in zip(upper, groups, strict=False)):
        groups = []
    own |= dict(zip(upper, groups, strict=False)) | ruled
    for span in () if groups else upper:
        if span not in ruled and not _is_first_line(span, below):
            start = max((own[other].stop for other in line if other.left < span.left), default=1)
            stop = min((own[other].start for other in line if other.left > span.left), default=len(columns))
            own[span] = _centred_under(span, range(start, stop), columns) or own[span]
    covered = [own[span] for span in line]
    # A long name may reach over its neighbour's column.
    for at, (one, other) in enumerate(pairwise(covered[:])):
        if one.stop > other.start:
            if len(one) > 1:
                covered[at] = range(covered[at].start, max(other.start, covered[at].start + 1))
            elif len(other) > 1:
                covered[at + 1] = range(one.stop, other.stop)
    return covered


def _groups(names: Row, below: list[Row], columns: list[Column]) -> list[range]:
    """Return a group of columns for each name, if the names divide the table between them."""
    if len({name.text for name in names}) < len(names):
        return []
    if len(names) > 1:
        wrapped = all(_is_first_line(name, below) for name in names)
        return _repeating_groups(names, below, columns) or ([] if wrapped else _centred_groups(names, columns))
    is_dated = all(re.search(r"\d", span.text) for span in below[0][1:]) and len(below[0]) > 1
    return _centred_groups(names, columns) if is_dated or not _is_first_line(names[0], below) else []


def _is_first_line(name: TextSpan, below: list[Row]) -> bool:
    """Return whether the name continues in a line that is set right under it."""
    for span in (span for row in below[:2] for span in row if span.y - name.y < _WRAP_GAP * name.size):
        flush = min(abs(span.left - name.left), abs(span.right - name.right))
        if flush < _ALIGNED / 2 or abs(span.centre - name.centre) < _ALIGNED:
            return True
    return False


def _centred_under(name: TextSpan, free: range, columns: list[Column]) -> range | None:
    """Return the columns that the name is most nearly centred over."""
    met = _overlapped(name, columns)
    offsets = {
        range(first, last + 1): abs((columns[first][0] + columns[last][1]) / 2 - name.centre)
        for first in range(free.start, met.start + 1)
        for last in range(met.stop - 1, free.stop)
    }
    # Evenly spaced columns are centred under it in several ways, of which the narrowest is the safest.
    near = [group for group, offset in offsets.items() if offset < min(min(offsets.values()) + _ALIGNED, name.size)]
    return min(near, key=len, default=None)


def _overlapped(span: TextSpan, columns: list[Column]) -> range:
    met = columns_under(span, columns)
    if span.left < columns[0][1]:
        return range(1)
    shared = {at: min(span.right, columns[at][1]) - max(span.left, columns[at][0]) for at in met}
    most = max(shared.values())
    if most < 0 and columns[1][1] < span.left < columns[-1][0]:
        # It stands between two columns.
        right = next(at for at, column in enumerate(columns) if column[0] > span.left)
        gaps = span.left - columns[right - 1][1], columns[right][0] - span.right
        if max(gaps) < 2 * min(gaps) + span.size:
            return range(right - 1, right + 1)
    kept = [at for at in met if at and shared[at] >= min(most, most / 4)] or [min(1, len(columns) - 1)]
    return range(kept[0], kept[-1] + 1)


def _underlined(span: TextSpan, line: Row, below: list[Row], columns: list[Column], rules: RuledLines) -> range | None:
    """Return the columns of the line under this name alone, if there is such a line."""
    under = [other.y for row in below for other in row if other.left < span.right and span.left < other.right]
    floor = min([span.y + _UNDERLINE * span.size, *(y - 0.4 * span.size for y in under)])
    found = []
    for at, start, end in rules.across:
        if span.y - 1 <= at <= floor and [one for one in line if start < one.centre < end] == [span]:
            inside = [number for number, column in enumerate(columns) if start < sum(column) / 2 < end]
            # A line may also be drawn under every row of the header, whatever stands above it.
            is_placed = abs((start + end) / 2 - span.centre) < (end - start) / 8 or span.left - start < span.size
            if len(inside) > 1 and inside[0] and (is_placed or end - span.right < span.size):
                found.append(range(inside[0], inside[-1] + 1))
    return max(found, key=len, default=None)


def _repeating_groups(names: Row, below: list[Row], columns: list[Column]) -> list[range]:
    """Return a group for each name, if the columns under them repeat that many times."""
    cells = cells_of(max(below, key=len), columns)
    for width in range(len(columns) // len(names), 1, -1) if len(names) > 1 else ():
        first = len(columns) - width * len(names)
        groups = [range(start, start + width) for start in range(first, len(columns), width)]
        repeats = first and any(cells[first:]) and cells[first:] == cells[first : first + width] * len(names)
        if repeats and all(
            columns_under(name, columns)[-1] in group for name, group in zip(names, groups, strict=True)
        ):
            return groups
    return []


def _centred_groups(names: Row, columns: list[Column]) -> list[range]:
    """Return a group for each name, if the last columns divide into groups with a name centred over each."""
    tolerance = _OFF_CENTRE * (columns[-1][1] - columns[1][0]) / (len(columns) - 1)
    groups: list[range] = []
    stop = len(columns)
    for name in reversed(names):
        offsets = {abs((columns[at][0] + columns[stop - 1][1]) / 2 - name.centre): at for at in range(1, stop - 1)}
        if not offsets or min(offsets) > tolerance:
            return []
        groups.insert(0, range(offsets[min(offsets)], stop))
        stop = groups[0].start
    return groups if stop <= max(2, len(columns) // 3) else []
