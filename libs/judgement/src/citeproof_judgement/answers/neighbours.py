"""The sentences on either side of a quote, which a hosted writer reads along with it."""

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_text import quotes_in

FINDINGS_WITH_NEIGHBOURS = 3


def neighbours_of(document: Document, quote: Quote) -> list[Quote]:
    """Return the quote with the sentence or row before it and the one after it."""
    return quotes_in(document, *_reach(quote))


def are_neighbours(quote: Quote, other: Quote) -> bool:
    start, end = _reach(quote)
    return quote.source_ref == other.source_ref and other.start < end and start < other.end


def _reach(quote: Quote) -> tuple[int, int]:
    """Return the quote's span, widened to the first character on each side that is not white space."""
    before, after = quote.context.before, quote.context.after
    start = quote.start - (len(before) - len(before.rstrip())) - 1
    return max(0, start), quote.end + (len(after) - len(after.lstrip())) + 1
