"""Sentences that go on in the next column or on the next page, past footnotes and running heads and feet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citeproof_documents.pdf.paragraphs import Paragraph, continues_sentence
from citeproof_text import sentences_of

_MAX_FOOTNOTE_BLOCKS = 6


class Continuation(NamedTuple):
    """The index of an unfinished paragraph, and that of its rest among the blocks that follow."""

    unfinished: int
    rest: int


def find_continuation(blocks: Sequence[Paragraph], following: Sequence[Paragraph]) -> Continuation | None:
    after_heading = False
    for at, rest in enumerate(following):
        if rest.running:
            continue
        if (unfinished := _find_unfinished(blocks, rest, after_heading=after_heading)) is not None:
            return Continuation(unfinished, at)
        if not rest.in_margin:
            break
        after_heading = after_heading or not rest.size
    return None


def _find_unfinished(blocks: Sequence[Paragraph], rest: Paragraph, *, after_heading: bool) -> int | None:
    for at in reversed(range(len(blocks))[-_MAX_FOOTNOTE_BLOCKS:]):
        if (block := blocks[at]).running:
            continue
        alike = block.size > 0 and abs(block.size - rest.size) < 0.5 and len(block.text) > 40
        if alike and (continues_sentence(block.text, rest.text) or (not after_heading and _breaks_off(block, rest))):
            return at
        if block.size > rest.size - 0.5 and not block.in_margin:
            break
    return None


def _breaks_off(block: Paragraph, rest: Paragraph) -> bool:
    return bool(re.search(r"(?:\b[a-z]+|,)$", block.text[-30:])) and len(block.text) > 120 and len(rest.text) > 60


def in_sentence_order(blocks: Sequence[Paragraph], rest: int | None, unfinished: int | None) -> list[str]:
    """Return a page's texts, with the rest of the last page's sentence first and its own unfinished one last."""
    others = [block.text for at, block in enumerate(blocks) if at not in (rest, unfinished)]
    first, last = ("" if at is None else blocks[at].text for at in (rest, unfinished))
    if rest == unfinished and first:
        # One paragraph fills the page, so what stands around it goes before its last sentence.
        last = sentences_of(first)[-1] if others else ""
        first = first.removesuffix(last).rstrip()
    return [text for text in (first, *others, last) if text]
