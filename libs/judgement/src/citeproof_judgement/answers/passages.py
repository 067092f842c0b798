"""The passages that the extractive reader reads, and the quotes in which its answers stand."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.antecedents import is_fragment
from citeproof_text import quotes_in, text_for_display

# How far a passage reaches on each side of its quote, in characters.
_BEFORE, _AFTER = 700, 450


class ReaderPassage(NamedTuple):
    """Consecutive quotes of one paragraph, or one table row."""

    quotes: tuple[Quote, ...]

    @property
    def text(self) -> str:
        return " ".join(map(text_for_display, self.quotes))

    def phrase_at(self, start: int, end: int) -> tuple[Quote, str]:
        """Return the quote in which a span of `text` starts, and the span's words within that quote."""
        for quote in self.quotes:
            shown = text_for_display(quote)
            if start < len(shown):
                break
            start, end = start - len(shown) - 1, end - len(shown) - 1
        return quote, shown[max(0, start) : end].strip(" ,;:")


def reader_passages(quotes: Iterable[Quote], documents: Mapping[str, Document], most: int) -> list[ReaderPassage]:
    """Return the passages around the first quotes, skipping a quote that an earlier passage already has."""
    passages: list[ReaderPassage] = []
    for quote in quotes:
        read = {(each.source_ref, each.start) for passage in passages for each in passage.quotes}
        if len(passages) < most and (quote.source_ref, quote.start) not in read:
            passages.append(ReaderPassage(tuple(_paragraph_around(documents[quote.source_ref], quote))))
    return passages


def _paragraph_around(document: Document, quote: Quote) -> Sequence[Quote]:
    if quote.context.table:
        return [quote]
    text, floor, ceiling = document.text, max(0, quote.start - _BEFORE), quote.end + _AFTER
    start, end = text.rfind("\n\n", floor, quote.start), text.find("\n\n", quote.end, ceiling)
    around = quotes_in(document, max(start, floor), end if end >= 0 else ceiling)
    return [each for each in around if not each.context.table and not is_fragment(each)] or [quote]
