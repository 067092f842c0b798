"""Detection of headings and their levels, from type size, weight, capitals and numbering."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from citeproof_documents.blocks import NUMBERED_CAPTION, heading
from citeproof_documents.pdf.paragraphs import Paragraph
from citeproof_documents.tables import is_amount

_LONGEST = 200
_PROSE_CHARACTERS = 120
_SHORT_WORDS = 10
_LARGER = 1.12
_SMALLER = 0.85
# Named divisions, outermost first.
_DIVISIONS = (
    re.compile(r"(?i)(?:part|teil|partie|title|annex|appendix) +(?:[IVX]+|\d+|[A-Z])\b"),
    re.compile(r"(?i)(?:item|chapter|kapitel|chapitre|article) +(?:\d+[A-Z]?|[IVX]+)\b"),
    re.compile(r"(?i)(?:note|section) +\d+\b"),
)
_NUMBER = re.compile(r"((?:\d{1,2}|[A-Z])(?:\.\d{1,2})*)\.? +(?=[^\W\d])")
_FIGURE_CAPTION = re.compile(r"(?i)(?:source|notes?)\s*:|(?:figure|fig\.|abbildung)\s*\d")
_UNIT_NOTE = re.compile(r"(?<=\w) \([^()]*\bin (?:thousands|millions|billions)\b[^()]*\)$")
_ENDS_SENTENCE = re.compile(r"(?<!\bInc)(?<!\bLtd)(?<!\bCorp)(?<!\bCo)(?<!\.[A-Z])[.!;,。][\"”’)]?$")


class _Rank(NamedTuple):
    """How prominent a heading is. A heading closes every open heading whose rank is not lower."""

    smallness: int
    division: int
    light: bool
    plain: bool
    depth: int
    lower_case: bool
    italic: bool
    has_text: bool = True


def with_headings(pages: list[list[Paragraph]]) -> Iterator[list[Paragraph]]:
    """Yield each page with Markdown marks on its headings."""
    body = _body_style(block for page in pages for block in page)
    above: list[_Rank] = []
    minor: set[str] = set()
    for page in pages:
        # Attachments are often set in other type than the document that they follow.
        own = _body_style(page) if sum(len(block.text) for block in page if block.size) > 1_000 else body
        ranks = [
            _rank(block) if _is_heading(block, following, body, own) else None
            for block, following in zip(page, [*page[1:], None], strict=False)
        ]
        marked = []
        for block, rank, next_rank in zip(page, ranks, [*ranks[1:], None], strict=False):
            if rank:
                # Where all headings look alike, one with nothing but another under it heads the larger part.
                rank = rank._replace(has_text=rank != next_rank or block.text in minor)
                minor |= {block.text} if rank.has_text else set()
                above = [*(outer for outer in above if outer < rank), rank]
                block = block._replace(text=heading(block.text, len(above)), size=0)
            marked.append(block)
        yield marked


def _body_style(blocks: Iterable[Paragraph]) -> Paragraph:
    """Return an empty paragraph in the size and style that most of the prose has."""
    styles: Counter[Paragraph] = Counter()
    for block in blocks:
        if block.size:
            weight = len(block.text) * (5 if len(block.text) > _PROSE_CHARACTERS else 1)
            styles[block._replace(text="", size=round(block.size, 1))] += weight
    return max(styles, key=lambda style: styles[style], default=Paragraph("", 0))


def _is_heading(block: Paragraph, following: Paragraph | None, body: Paragraph, own: Paragraph) -> bool:
    text = _UNIT_NOTE.sub("", block.text)
    if not block.size or not _could_be_heading(text):
        return False
    if block.size > _LARGER * max(body.size, own.size):
        return True
    heads_table = following is not None and not following.size
    if block.size < _SMALLER * min(body.size, own.size) and not heads_table:
        return False
    if block.bold and not (own.bold and body.bold):
        return True
    words = text.split()
    if block.underlined and following is not None and len(words) <= _SHORT_WORDS:
        return True
    if text != block.text and _division(text) < len(_DIVISIONS):
        return True
    if following is None or text.endswith(":") or any(map(is_amount, words[1:])):
        return False
    if text.isupper():
        return len(text) > 5
    number = _NUMBER.match(text)
    set_off = (block.italic and not own.italic) or (number and "." in number[1]) or _division(text) < len(_DIVISIONS)
    return bool(set_off) and len(words) <= _SHORT_WORDS and (heads_table or len(following.text) > _PROSE_CHARACTERS)


def _could_be_heading(text: str) -> bool:
    if len(text) > _LONGEST or not text[0].isalnum() or not re.search(r"[^\W\d]{2}", text) or "@" in text:
        return False
    if text.split()[0].islower() or NUMBERED_CAPTION.match(text) or _FIGURE_CAPTION.match(text):
        return False
    return not _ENDS_SENTENCE.search(text) or (_division(text) < len(_DIVISIONS) and text.count(" ") < 2 * _SHORT_WORDS)


def _division(text: str) -> int:
    return next((at for at, pattern in enumerate(_DIVISIONS) if pattern.match(text)), len(_DIVISIONS))


def _rank(block: Paragraph) -> _Rank:
    number = _NUMBER.match(block.text)
    depth = number[1].count(".") if number else 0
    text, size = block.text, round(block.size)
    light = not block.bold and not _UNIT_NOTE.search(text)
    return _Rank(-size, _division(text), light, not block.underlined, depth, not text.isupper(), block.italic)
