"""Grouping of words into spans. A span is one line of a paragraph or of a table cell."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from citeproof_documents.blocks import one_line, to_superscript
from citeproof_documents.pdf.geometry import (
    RIGHT_TO_LEFT,
    Row,
    RuledLines,
    TextSpan,
    group_into_rows,
    merge_spans,
    on_same_line,
)
from citeproof_documents.tables import CLOSING_SIGN, CURRENCY, FIGURE

# Gaps, as shares of the font's size.
_TOUCHING = 0.12
_CELL_GAP = 0.75
_STRETCHED_GAP = 2.0
_LEADER = re.compile(r"(?:\s?[.·_…]){5,}\s?")
_MARK = re.compile(r"\(?\d{1,2}(?:,\d{1,2})*\)?,?")
_LIGATURES = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc\u2e80-\u2fd5]")
_ACCENTS = dict(zip("¨´ˆ˜¸ˇ˘˚", "\u0308\u0301\u0302\u0303\u0327\u030c\u0306\u030a", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([aeiouncgzrAEIOUNCSZ])")
# Where the old TeX fonts, which name no characters, keep their ligatures; and hyphens at a line's end.
_CODES = str.maketrans(
    {"\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi"}
    | {"\x02": "-", "\uf0b7": "•", "\uf0a7": "•", "\uf02d": "−"}
)


def spans_of(words: list[TextSpan], rules: RuledLines) -> list[TextSpan]:
    drawn = [span for line in _lines(words) for span in _cells(line, rules)]
    numbered = (span._replace(order=order) for order, span in enumerate(drawn))
    spans = (
        span._replace(text=_normalise_text(span.text))
        for row in group_into_rows(numbered)
        for span in _join_neighbours(row, rules)
    )
    ordered = sorted((span for span in spans if span.text), key=lambda span: span.order)
    return [span._replace(order=order) for order, span in enumerate(ordered)]


def _gap(one: TextSpan, other: TextSpan) -> float:
    """Return the distance between two spans, in either direction of writing."""
    return max(other.left - one.right, one.left - other.right)


def _lines(words: list[TextSpan]) -> Iterator[Row]:
    """Group consecutive words on one baseline, marking superscripts and rejoining split words."""
    line: Row = []
    for word in words:
        if line and not on_same_line(line[-1], word):
            yield line
            line = []
        if (line and _gap(line[-1], word) < _TOUCHING * line[-1].size and _attaches(line[-1], word)) or (
            line and _is_mark_of(word, line[-1])
        ):
            line[-1] = _attached(line[-1], word)
        elif len(line) == 1 and _is_mark_of(line[0], word):
            line = [word._replace(text=to_superscript(line[0].text), left=line[0].left, right=word.left - 1), word]
        else:
            line.append(word)
    if line:
        yield line


def _is_mark_of(mark: TextSpan, word: TextSpan) -> bool:
    """Return whether a footnote mark stands a space away from the word."""
    is_raised = mark.size < 0.85 * word.size and mark.y < word.y - 0.15 * word.size
    return is_raised and _gap(mark, word) < 1.2 * word.size and bool(_MARK.fullmatch(mark.text))


def _attaches(one: TextSpan, other: TextSpan) -> bool:
    return abs(one.size - other.size) > 0.5 or other.order - one.order == len(one.text) or other.text[0] in ",.;:)]/"


def _attached(one: TextSpan, other: TextSpan) -> TextSpan:
    main = other if other.size > one.size + 0.5 else one
    texts = (to_superscript(part.text) if part.y < main.y - 0.15 * main.size else part.text for part in (one, other))
    left, right = min(one.left, other.left), max(one.right, other.right)
    return main._replace(text="".join(texts), left=left, right=right, order=one.order)


def _cells(line: Row, rules: RuledLines) -> Iterator[TextSpan]:
    line = _with_signs_joined(_in_reading_order([word for word in line if not _LEADER.fullmatch(word.text)]))
    if not line:
        return
    gaps = [_gap(one, other) / max(one.size, other.size) for one, other in pairwise(line)]
    # Justified prose stretches all of its spaces alike.
    is_prose = len(line) > 3 and sum(word.text[0].islower() for word in line) > len(line) / 2
    widest = min(max(_CELL_GAP, 2.2 * min(gaps)), _STRETCHED_GAP) if is_prose else _CELL_GAP
    walls = _vertical_borders(line[0], rules)
    cell = [line[0]]
    for word, gap in zip(line[1:], gaps, strict=True):
        if gap > widest or _has_border_between(cell[-1], word, walls) or _are_two_amounts(cell[-1], word, gap):
            yield merge_spans(cell)
            cell = []
        cell.append(word)
    yield merge_spans(cell)


def _in_reading_order(line: Row) -> Row:
    """Sort the words from left to right. Spreadsheets print a row's figures in any order."""
    ordered = sorted(line, key=lambda word: word.left)
    if ordered == line or any(RIGHT_TO_LEFT.search(word.text) for word in line):
        return line
    return ordered if all(one.right < other.left + 1 for one, other in pairwise(ordered)) else line


def _vertical_borders(word: TextSpan, rules: RuledLines) -> list[float]:
    return [at for at, start, end in rules.down if start < word.y - 0.3 * word.size < end]


def _has_border_between(one: TextSpan, other: TextSpan, walls: list[float]) -> bool:
    return any(one.right - 1.5 < wall < other.left + 1.5 for wall in walls)


def _are_two_amounts(one: TextSpan, other: TextSpan, gap: float) -> bool:
    return gap > 0.4 and bool(CURRENCY.match(other.text) and FIGURE.fullmatch(one.text))


def _with_signs_joined(line: Row) -> Row:
    """Attach signs to their figures. Financial tables put "$" at a column's far left, nearer the previous figure."""
    words: Row = []
    signs_lead = bool(line) and not CURRENCY.fullmatch(line[-1].text)
    for word in line:
        leads = words and signs_lead and CURRENCY.fullmatch(words[-1].text) and FIGURE.fullmatch(word.text)
        closes = words and CLOSING_SIGN.fullmatch(word.text) and FIGURE.fullmatch(words[-1].text)
        if (leads and word.left > words[-1].left) or (closes and _gap(words[-1], word) < word.size):
            spaced = closes and word.text == "%" and _gap(words[-1], word) < _CELL_GAP * word.size
            words[-1] = merge_spans([words[-1], word], " " if spaced else "")
        else:
            words.append(word)
    return words


def _join_neighbours(row: Row, rules: RuledLines) -> Row:
    """Join neighbours that were drawn separately, and drop the duplicate with which some programs fake bold type."""
    spans = row[:1]
    walls = _vertical_borders(row[0], rules) if len(row) > 1 else []
    for span in row[1:]:
        last = spans[-1]
        gap = (span.left - last.right) / last.size
        if span.text == last.text and abs(span.left - last.left) < 0.2 * span.size:
            continue
        if _is_mark_of(span, last):
            spans[-1] = _attached(last, span)
        elif -0.3 < gap < 0.4 and not _has_border_between(last, span, walls):
            spans[-1] = merge_spans([last, span])
        else:
            spans.append(span)
    return spans


def _normalise_text(text: str) -> str:
    """Expand ligatures, attach loose accents and drop dot leaders."""
    if not (text.isascii() and text.isprintable()):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = re.sub(r"(?<!\S)\ufffd+(?!\S| ?\d)", "", text)
        text = re.sub("\xad$", "-", text).translate(_CODES)
        text = re.sub("(?<=[A-Za-z])↵(?=[a-z-])", "ff", text)
        text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], text)
    return one_line(_LEADER.sub(" ", text))
