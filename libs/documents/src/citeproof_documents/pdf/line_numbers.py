"""Removal of the line numbers beside the text of manuscripts, bills and transcripts."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from citeproof_documents.pdf.geometry import TextSpan, group_into_rows, on_same_line
from citeproof_documents.tables import is_amount

_FEWEST = 4
_FULL_PAGE = 20
_STEPS = (1, 5)


def without_line_numbers(words: list[TextSpan]) -> list[TextSpan]:
    """Drop the numbers in either margin, and those between two columns."""
    numbers = [word for word in words if word.text.isascii() and word.text.isdigit() and len(word.text) < 6]
    if not _FEWEST <= len(numbers) < len(words):
        return words
    strips = [strip for strip in _strips(numbers, set(words).difference(numbers)) if _rise_evenly(strip)]
    if not strips:
        return words
    text = set(words).difference(*strips)
    left, right = min(word.left for word in text), max(word.right for word in text)
    width = (right - left) / len(strips)
    dropped: set[TextSpan] = set()
    for strip in strips:
        start = min(max(strip[0].right, left), right - width)
        if _count_lines(strip, [word for word in text if start <= word.centre <= start + width]):
            dropped.update(word for pair in pairwise(strip) if _step(*pair) in _STEPS for word in pair)
    return [word for word in words if word not in dropped]


def _strips(numbers: list[TextSpan], others: set[TextSpan]) -> list[list[TextSpan]]:
    """Group the numbers that stand above one another where the page has no other text, each group from its top."""
    lefts, rights = sorted(word.left for word in others), sorted(word.right for word in others)
    # A running header may reach into the margin.
    spare = len(others) // 50
    strips: list[list[TextSpan]] = []
    for number in sorted(numbers, key=lambda word: word.right):
        if bisect_left(lefts, number.right) - bisect_right(rights, number.left) <= spare:
            if not strips or number.left > strips[-1][-1].right:
                strips.append([])
            strips[-1].append(number)
    return [sorted(strip, key=lambda word: word.y) for strip in strips]


def _step(upper: TextSpan, lower: TextSpan) -> int:
    return int(lower.text) - int(upper.text)


def _rise_evenly(numbers: list[TextSpan]) -> bool:
    steps = [_step(*pair) for pair in pairwise(numbers)]
    are_years = 1900 < int(numbers[0].text) < 2100
    return len(numbers) >= _FEWEST and max(map(steps.count, _STEPS)) >= 0.8 * len(steps) and not are_years


def _count_lines(numbers: list[TextSpan], column: list[TextSpan]) -> bool:
    """Return whether the numbers stand beside running text, and not beside a table's rows or a list's items."""
    rows = group_into_rows(column)
    lines = [row for row in rows if any(on_same_line(row[0], number) for number in numbers)]
    by_ones = sum(_step(*pair) == 1 for pair in pairwise(numbers)) > len(numbers) / 2
    if by_ones and sum(numbers[0].y <= row[0].y <= numbers[-1].y for row in rows) > 1.5 * len(numbers):
        return False
    tabular = sum(
        any(b.left - a.right > 1.5 * a.size and is_amount(b.text) for a, b in pairwise(line)) for line in lines
    )
    carried = sum(line[0].text[0].islower() for line in lines)
    has_sentences = sum(map(len, lines)) > 2 * len(lines)
    fills_page = len(numbers) >= _FULL_PAGE and len(lines) > 0.8 * len(rows) and sum(map(len, lines)) > 5 * len(lines)
    return has_sentences and tabular < len(lines) / 2 and (carried >= len(lines) / 6 or fills_page)
