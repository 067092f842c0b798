"""Where a span of a document's text is drawn on its pages.

A page's word boxes are one flat sequence with six integers for each word, in the order of the text: its start and end
counted from the page's start, then its left, top, right and bottom in parts of `SCALE`.
"""

from collections.abc import Mapping, Sequence

from citeproof_contracts.values import Value

SCALE = 10_000
_NUMBERS_A_WORD = 6
# As fractions of the page.
_SAME_LINE = 0.003
_WORD_GAP = 0.025


class Box(Value):
    """A rectangle, in fractions of the page from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Placement(Value):
    """Where a document's original shows some spans of its text."""

    boxes: tuple[Box, ...]
    has_original: bool
    has_page_images: bool


class PageWords(Value):
    """A page's word boxes, and the offset at which its text starts."""

    start: int
    boxes: Sequence[int]


def boxes_of(start: int, end: int, pages: Mapping[int, PageWords]) -> tuple[Box, ...]:
    """Return a box for each line or table cell of `text[start:end]`."""
    boxes: list[Box] = []
    for number, page in sorted(pages.items()):
        for at in range(0, len(page.boxes) if page.start < end else 0, _NUMBERS_A_WORD):
            if page.start + page.boxes[at] < end and start < page.start + page.boxes[at + 1]:
                left, top, right, bottom = (edge / SCALE for edge in page.boxes[at + 2 : at + _NUMBERS_A_WORD])
                word = Box(page=number, left=left, top=top, right=right, bottom=bottom)
                boxes.append(_union(boxes.pop(), word) if boxes and _adjoin(boxes[-1], word) else word)
    return tuple(boxes)


def _adjoin(one: Box, other: Box) -> bool:
    """Return whether two boxes are neighbours on a line, which on a turned page runs up or down."""
    level = abs(one.top - other.top) + abs(one.bottom - other.bottom) < _SAME_LINE
    upright = abs(one.left - other.left) + abs(one.right - other.right) < _SAME_LINE
    across = max(other.left - one.right, one.left - other.right) < _WORD_GAP
    down = max(other.top - one.bottom, one.top - other.bottom) < _WORD_GAP
    return one.page == other.page and ((level and across) or (upright and down))


def _union(one: Box, other: Box) -> Box:
    left, top = min(one.left, other.left), min(one.top, other.top)
    return one.replace(left=left, top=top, right=max(one.right, other.right), bottom=max(one.bottom, other.bottom))
