"""Text and ruled lines on a page, in points, with y growing downwards."""

import re
from collections.abc import Iterable
from typing import NamedTuple

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


class TextSpan(NamedTuple):
    """A word, or consecutive words with no wide gap. `order` is its position in the file's drawing order."""

    text: str
    left: float
    right: float
    y: float
    size: float
    order: int = 0
    bold: bool = False
    italic: bool = False

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class RuledLine(NamedTuple):
    """A drawn line at `at` on one axis, from `start` to `end` on the other."""

    at: float
    start: float
    end: float


class RuledLines(NamedTuple):
    """A page's horizontal (`across`) and vertical (`down`) lines."""

    across: tuple[RuledLine, ...] = ()
    down: tuple[RuledLine, ...] = ()

    def crossing(self, x: float, top: float, bottom: float) -> set[int]:
        """The heights at which a line is drawn through `x`."""
        return {round(at / 3) for at, start, end in self.across if top < at < bottom and start < x < end}

    def underline(self, span: TextSpan) -> bool:
        """Whether a line of the span's own width is drawn just under it."""
        return any(
            0 <= at - span.y < 0.4 * span.size and abs(start - span.left) + abs(end - span.right) < span.size
            for at, start, end in self.across
        )


Row = list[TextSpan]


def rotate_point(x: float, y: float, quarters: int) -> tuple[float, float]:
    """Convert a PDF point to the coordinates of text that is rotated by `quarters` right angles."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[quarters]


def on_same_line(one: TextSpan, other: TextSpan) -> bool:
    """Return whether two spans share a line, superscripts included. Very large type (a drop cap) adds no tolerance."""
    small, large = (one.size, other.size) if one.size < other.size else (other.size, one.size)
    return abs(one.y - other.y) < 0.52 * min(large, 1.8 * small)


def group_into_rows(spans: Iterable[TextSpan]) -> list[Row]:
    """Group spans by baseline, top to bottom and left to right."""
    rows: list[Row] = []
    anchor = None
    for span in sorted(spans, key=lambda span: span.y):
        if anchor and on_same_line(anchor, span):
            rows[-1].append(span)
            anchor = span if 1.2 < span.size / anchor.size < 2.2 else anchor
        else:
            rows.append([span])
            anchor = span
    return [sorted(row, key=lambda span: span.left) for row in rows]


def merge_spans(spans: Row, separator: str = " ") -> TextSpan:
    if len(spans) == 1:
        return spans[0]
    main = max(spans, key=lambda span: len(span.text))
    lettered = [span for span in spans if any(map(str.isalnum, span.text))] or spans
    return TextSpan(
        separator.join(span.text for span in spans),
        min(span.left for span in spans),
        max(span.right for span in spans),
        main.y,
        main.size,
        spans[0].order,
        all(span.bold for span in lettered),
        all(span.italic for span in lettered),
    )
