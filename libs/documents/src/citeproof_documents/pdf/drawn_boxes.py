"""Check boxes that are drawn as squares, as word processors print them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from citeproof_documents.check_boxes import box
from citeproof_documents.pdf.annotations import Area
from citeproof_documents.pdf.geometry import RuledLines, TextSpan

_SIDES = (5, 18)
_SCALE = 3
_INSET = 0.25
_MOST_BOXES = 300
_TICKS = ("x", "X", "✓", "✔", "✗", "✘", "×")


def with_drawn_boxes(
    page: Any, words: list[TextSpan], rules: RuledLines
) -> tuple[list[TextSpan], list[tuple[Area, str]]]:
    """Return the words without typed ticks, and each box with its state. The page's text must be upright.

    Squares count only where one of them is ticked, since a hollow square is also a bullet.
    """
    squares = list(_squares(rules))
    if not 0 < len(squares) <= _MOST_BOXES:
        return words, []
    picture = page.render(scale=_SCALE, rotation=-page.get_rotation() % 360, grayscale=True).to_pil()
    left, _, _, top = page.get_bbox()
    boxes, ticks = [], set()
    for square in squares:
        inside = [word for word in words if square.left < word.centre < square.right and _is_level(word, square)]
        inset = _INSET * (square.right - square.left)
        corners = (
            square.left + inset - left,
            square.top + inset + top,
            square.right - inset - left,
            square.bottom - inset + top,
        )
        darkest, lightest = picture.crop([_SCALE * place for place in corners]).getextrema()
        # A square of one colour is the key to a chart, and one with a letter or digit is part of a field.
        if lightest > 200 and all(word.text in _TICKS for word in inside) and (darkest < 128 or darkest > 240):
            boxes.append((square, box(ticked=darkest < 128)))
            ticks.update(inside)
    if all(state == box(ticked=False) for _, state in boxes):
        return words, []
    return [word for word in words if word not in ticks], boxes


def _is_level(word: TextSpan, square: Area) -> bool:
    return square.top < word.y - 0.3 * word.size < square.bottom


def _squares(rules: RuledLines) -> Iterator[Area]:
    heights = defaultdict(list)
    for at, start, end in rules.across:
        if _SIDES[0] < end - start < _SIDES[1]:
            heights[round(start), round(end)].append(at)
    for (left, right), edges in heights.items():
        for top, bottom in pairwise(edges):
            has_side = any(abs(at - left) < 2 and start < (top + bottom) / 2 < end for at, start, end in rules.down)
            if has_side and abs((bottom - top) - (right - left)) < 2.5:
                yield Area(left, top, right, bottom)
