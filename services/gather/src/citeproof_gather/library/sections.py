"""Splits a document into sections, the unit that search indexes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from citeproof_text import sentence_spans

Span = tuple[int, int]

SECTION_CHARACTERS = 2_000
_LONGEST = SECTION_CHARACTERS * 5 // 4
_SHORTEST = SECTION_CHARACTERS // 4
_SEARCH_WINDOW = SECTION_CHARACTERS // 4
_PARAGRAPH_END = re.compile(r"\n[ \r]*\n")
_HEADING_LAST = re.compile(r"(?:^|\n)#{1,6} [^\n]*\Z")
_ROW = re.compile(r"\||[^\n]{0,300}\t")
_HEAD = re.compile(r"(?:.*\n){0,3}?(?:\||.*\t).*")
_VISIBLE = re.compile(r"[^ \r\n\f]")


def section_spans(text: str) -> list[Span]:
    """Return spans that cover all the text except whitespace between them, and split no sentence or table row."""
    spans: list[Span] = []
    position = 0
    while visible := _VISIBLE.search(text, position):
        start = visible.start()
        position = len(text) if len(text) - start <= _LONGEST else _section_end(text, start)
        if words := text[start:position].rstrip():
            spans.append((start, start + len(words)))
    return spans


def table_headers(text: str, spans: Sequence[Span]) -> dict[int, str]:
    """Map the start of each section that begins inside a table to that table's caption and first row."""
    heads = {}
    paragraph = 0
    for (earlier, _), (start, _) in pairwise(spans):
        if (found := text.rfind("\n\n", earlier, start)) >= 0:
            paragraph = found + 2
        if _ROW.match(text, start) and (head := _HEAD.match(text[paragraph : min(start, paragraph + _SEARCH_WINDOW)])):
            heads[start] = head[0]
    return heads


def _section_end(text: str, start: int) -> int:
    # The last two sections split the remainder evenly, so that neither is very short.
    target = start + min(SECTION_CHARACTERS, (len(text) - start) // 2)
    paragraphs = [
        found.start() for found in _PARAGRAPH_END.finditer(text, target - _SEARCH_WINDOW, target + _SEARCH_WINDOW)
    ]
    ends = [end for end in paragraphs if not _HEADING_LAST.search(text, end - _SEARCH_WINDOW, end)]
    if not ends:
        window = text[start : start + 2 * SECTION_CHARACTERS]
        # The window's edge may have cut its last sentence short.
        ends = [start + end for _, end in sentence_spans(window)[:-1] if end >= _SHORTEST]
    return min(ends, key=lambda end: abs(end - target), default=target)
