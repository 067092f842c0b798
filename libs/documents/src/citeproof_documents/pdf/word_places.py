"""Where a page's words are drawn, as fractions of the page as it is shown."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from citeproof_contracts.boxes import SCALE
from citeproof_documents.pdf.geometry import TextSpan, rotate_point

Point = tuple[float, float]

# How far a word's box reaches above and below its baseline, as shares of its size.
_ASCENT, _DESCENT = 0.85, 0.25


class PlacedWords(NamedTuple):
    """The words of a span, parted by tabs, with four edges for each. A long file has millions."""

    words: str
    edges: "array[int]"

    @classmethod
    def of(cls, words: Iterable[tuple[str, Iterable[Point]]]) -> Self:
        """Take each word with its corners."""
        texts, edges = [], array("H")
        for text, corners in words:
            xs, ys = zip(*corners, strict=True)
            texts.append(text)
            edges.extend(round(SCALE * min(max(edge, 0), 1)) for edge in (min(xs), min(ys), max(xs), max(ys)))
        return cls("\t".join(texts), edges)


def turned(x: float, y: float, degrees: int) -> Point:
    """Return where a point of the page is once the page is turned clockwise."""
    return ((x, y), (1 - y, x), (1 - x, 1 - y), (y, 1 - x))[degrees // 90 % 4]


def place_words(page: Any, quarters: int, spans: list[TextSpan], words: list[TextSpan]) -> dict[TextSpan, PlacedWords]:
    """Return the words that each span was made of."""
    left, bottom, right, top = page.get_bbox()
    degrees = page.get_rotation()

    def shown(along: float, down: float) -> Point:
        x, y = rotate_point(along, down, quarters)
        return turned((x - left) / max(right - left, 1), (top - y) / max(top - bottom, 1), degrees)

    by_height = sorted(words, key=lambda word: word.y)
    heights = [word.y for word in by_height]
    placed = {}
    for span in spans:
        low, high = (bisect_left(heights, span.y + share * span.size) for share in (-0.55, 0.4))
        own = sorted(
            (one for one in by_height[low:high] if span.left <= one.centre <= span.right), key=lambda one: one.left
        )
        upper, lower = span.y - _ASCENT * span.size, span.y + _DESCENT * span.size
        placed[span] = PlacedWords.of((one.text, (shown(one.left, upper), shown(one.right, lower))) for one in own)
    return placed
