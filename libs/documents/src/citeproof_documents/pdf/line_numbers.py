"""Removal of the line numbers in the margin of manuscripts, bills and transcripts."""

from collections import defaultdict
from itertools import pairwise

from citeproof_documents.pdf.geometry import TextSpan, group_into_rows, on_same_line
from citeproof_documents.tables import is_amount

_FEWEST = 4
_FULL_PAGE = 20


def without_line_numbers(words: list[TextSpan]) -> list[TextSpan]:
    worded = [word for word in words if not (word.text.isascii() and word.text.isdigit())]
    if not worded or len(words) - len(worded) < _FEWEST:
        return words
    # A running header may reach into the margin.
    lefts, rights = sorted(word.left for word in worded), sorted(word.right for word in worded)
    margins: dict[bool, list[TextSpan]] = defaultdict(list)
    spare = len(worded) // 50
    for word in set(words).difference(worded):
        if len(word.text) < 6 and (word.right < lefts[spare] or word.left > rights[-1 - spare]):
            margins[word.right < lefts[spare]].append(word)
    for numbers in margins.values():
        if _count_lines(sorted(numbers, key=lambda word: word.y), words):
            dropped = set(numbers)
            words = [word for word in words if word not in dropped]
    return words


def _count_lines(numbers: list[TextSpan], words: list[TextSpan]) -> bool:
    """Return whether the numbers rise evenly beside running text, and not beside a table's rows or a list's items."""
    steps = [int(lower.text) - int(upper.text) for upper, lower in pairwise(numbers)]
    if len(numbers) < _FEWEST or max(map(steps.count, (1, 5))) < 0.8 * len(steps) or 1900 < int(numbers[0].text) < 2100:
        return False
    rows = group_into_rows(set(words).difference(numbers))
    lines = [row for row in rows if any(on_same_line(row[0], number) for number in numbers)]
    if steps.count(1) > steps.count(5) and sum(numbers[0].y <= row[0].y <= numbers[-1].y for row in rows) > 1.5 * len(
        numbers
    ):
        return False
    tabular = sum(
        any(b.left - a.right > 1.5 * a.size and is_amount(b.text) for a, b in pairwise(line)) for line in lines
    )
    carried = sum(line[0].text[0].islower() for line in lines)
    fills_page = len(numbers) >= _FULL_PAGE and len(lines) > 0.8 * len(rows) and sum(map(len, lines)) > 5 * len(lines)
    return bool(lines) and tabular < len(lines) / 2 and (carried >= len(lines) / 6 or fills_page)
