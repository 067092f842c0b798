"""Detection of running headers, footers and page numbers, which would interrupt sentences that cross pages."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from citeproof_documents.pdf.geometry import Row, TextSpan, group_into_rows

_MARGIN_SHARE = 0.17
_EDGE_SHARE = 0.05
_MARGIN_ROWS = 3
# A unit line is kept on every page, since the page's figures depend on it.
_UNIT = re.compile(r"(?i)\bin (?:thousands|millions|billions|mio|tsd)\b")
_PROSE = re.compile(r"^[a-z]|(?: [a-z]+){3}")
_NUMBERED_TITLE = re.compile(r"^\d+$|^(?!(?:19|20)\d\d )\d+ .{20}|.{20} (?!(?:19|20)\d\d$)\d+$")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page |seite |p\. ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:/|of|von|de) ?\d+)?\W*")
# Such a number says what a page is about, even where it rises by one a page.
_SUBJECT_NUMBER = re.compile(
    r"(?i)\b(?:store|site|branch|region|ward|phase|day|week|month|quarter|q|year|fy|table|figure|exhibit) ?\d+"
    r"|[^\W\d](?<!page)(?<!seite) (?:19|20)\d\d\b|^(?:19|20)\d\d(?= \w)"
)
# Heads may differ between left and right pages.
_HEAD_CYCLE = 2


class Margins(NamedTuple):
    """The spans at a page's top and bottom. Of those that are `kept`, the `running` ones recur on other pages."""

    dropped: frozenset[TextSpan] = frozenset()
    kept: frozenset[TextSpan] = frozenset()
    running: frozenset[TextSpan] = frozenset()


def find_margins(pages: Sequence[tuple[list[TextSpan], float, float]]) -> Iterator[Margins]:
    """Yield the margins of each page, given as (spans, top, bottom).

    A header is kept where it first appears, and where it returns after other pages.
    """
    margins = []
    for spans, top, bottom in pages:
        rows = group_into_rows(spans)
        margins.append((list(_margin_rows(rows, top, bottom)), _outermost_lines(rows, top, bottom)))
    counts = Counter(
        key
        for number, (apart, close) in enumerate(margins)
        for key in {key for row in (*apart, *close) for key in _repeat_keys(row, number)}
    )
    last_pages: dict[Hashable, int] = {}
    for number, (apart, close) in enumerate(margins):
        dropped: set[TextSpan] = set()
        for row in (row for row in apart if not any(_UNIT.search(span.text) for span in row)):
            repeats = {key for key in _repeat_keys(row, number) if counts[key] >= max(2, min(3, len(pages) - 1))}
            is_number = len(row) == 1 and _PAGE_NUMBER.fullmatch(row[0].text)
            goes_on = any(number - last_pages[key] <= _HEAD_CYCLE for key in repeats if key in last_pages)
            if goes_on or (is_number and (repeats or str(number + 1) in re.findall(r"\d+", row[0].text))):
                dropped.update(row)
            last_pages |= dict.fromkeys(repeats, number)
        recurring = (row for row in (*apart, *close) if any(counts[key] > 1 for key in _repeat_keys(row, number)))
        running = frozenset(span for row in recurring for span in row) - dropped
        yield Margins(frozenset(dropped), running.union(*apart) - dropped, running)


def _outermost_lines(rows: list[Row], top: float, bottom: float) -> list[Row]:
    """Return the first and last rows if they are lone spans near the edge, and next to prose and not to a title."""
    return [
        row
        for edge, outermost in ((top, rows[:2]), (bottom, rows[:-3:-1]))
        for row, inner in pairwise(outermost)
        if _PROSE.search(inner[0].text)
        if len(row) == 1 and abs(row[0].y - edge) < 2 * _EDGE_SHARE * (bottom - top)
    ]


def _margin_rows(rows: list[Row], top: float, bottom: float) -> Iterator[Row]:
    """Yield outermost rows at the page's edge or set off from the body (which a repeated table header is not)."""
    for edge, inward in ((top, rows), (bottom, rows[::-1])):
        outermost = [row for row in inward[:1] if _is_at_edge(row, abs(row[0].y - edge) / (bottom - top))]
        for count in range(1, min(_MARGIN_ROWS + 1, len(rows))):
            outer, inner = inward[count - 1][0], inward[count][0]
            if abs(outer.y - edge) > _MARGIN_SHARE * (bottom - top):
                break
            heads_table = len(inward[count - 1]) > 1 and len(inward[count - 1]) == len(inward[count]) and edge == top
            if abs(outer.y - inner.y) > (3.5 if heads_table else 1.8) * outer.size and len(inward[count - 1]) <= 3:
                outermost = inward[:count]
                break
        yield from outermost


def _is_at_edge(row: Row, distance: float) -> bool:
    """Return whether a lone span, or a title with a page number, is in the margin.

    `distance` from the edge is a share of the page's height.
    """
    is_numbered = len(row) <= 2 and _NUMBERED_TITLE.search(" ".join(span.text for span in row))
    return distance < (2 * _EDGE_SHARE if is_numbered else _EDGE_SHARE if len(row) == 1 else 0)


def _repeat_keys(row: Row, page: int) -> Iterator[Hashable]:
    """Yield keys that match this row on other pages. Only a page number may differ; other figures make it content."""
    text, height = " ".join(span.text for span in row), round(row[0].y / 6)
    yield height, text
    if not text.endswith("."):
        subjects = {found.end() for found in _SUBJECT_NUMBER.finditer(text)}
        for number in re.finditer(r"(?<![\d.,])\d{1,5}(?![\d.,%])", text):
            if number.end() not in subjects:
                yield height, text[: number.start()], int(number[0]) - page, text[number.end() :]
