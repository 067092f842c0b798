"""Build quotes from a document, each with its title, heading, neighbouring text and table header."""

import re

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Context, Quote
from citeproof_text.abbreviations import abbreviations_used
from citeproof_text.caching import cached_per_document
from citeproof_text.layout import LineShape, is_row
from citeproof_text.outline import headings_above
from citeproof_text.profile import profile_of
from citeproof_text.sentences import shaped_spans
from citeproof_text.stacked_tables import stacked_rows
from citeproof_text.table_headers import table_contexts
from citeproof_text.tables import row_of
from citeproof_text.thresholds import CONTEXT_AFTER, CONTEXT_BEFORE, LONGEST_SENTENCE

_HEADING = re.compile(r"^#{1,6}[ \t]+(.{1,200})", re.MULTILINE)
_SPACE = re.compile(r"\s")
_HEADING_LOOKBACK = 6_000
_MARGIN = 4 * LONGEST_SENTENCE
_LONGEST_WORD = 40
# A row's neighbours are usually wanted next, so this many more characters of its table are read with it.
_ROWS_AHEAD = 6_000


def quotes_in(document: Document, start: int = 0, end: int | None = None) -> list[Quote]:
    """Return each whole sentence and table row that overlaps the range. A table's header is context, not a quote."""
    text = document.text
    end = len(text) if end is None else min(end, len(text))
    first, last = _paragraphs_around(text, start, end)
    heading = _heading_above(text, first)
    tables = _table_contexts(document)
    quotes = []
    for shape, (left, right) in shaped_spans(text, first, last):
        if left >= end:
            break
        if right > start:
            if shape is LineShape.ROW and left not in tables:
                tables.update(table_contexts(text, left, end + _ROWS_AHEAD))
            if (table := tables.get(left, "")) is not None:
                quotes.append(_make_quote(document, left, right, heading, table))
        if shape is LineShape.HEADING:
            heading = text[left:right]
    return _with_stacked_rows(document, quotes, start, end)


@cached_per_document
def _table_contexts(_: Document) -> dict[int, str | None]:
    """Return the contexts of the table rows that have been read so far, by their offsets."""
    return {}


def _with_stacked_rows(document: Document, quotes: list[Quote], start: int, end: int) -> list[Quote]:
    """Replace the pieces of each one-cell-per-line table row with one quote for the whole row."""
    rows = list(stacked_rows(document.text, start, end))
    if not rows:
        return quotes
    loose = [quote for quote in quotes if not any(row.start < quote.end and quote.start < row.end for row in rows)]
    whole = [
        _make_quote(document, row.start, row.end, _heading_above(document.text, row.start), row.head) for row in rows
    ]
    return sorted([*loose, *whole], key=lambda quote: quote.start)


def quote_at(document: Document, start: int, end: int) -> Quote:
    """Return the quote for a span. Part of a table row is extended to the whole row, as a cell means nothing alone."""
    text = document.text
    if not 0 <= start < end <= len(text):
        raise ValueError(f"{start}:{end} is not a span of a text of {len(text)} characters")
    overlapping = quotes_in(document, start, end)
    if len(overlapping) == 1 and (is_row(overlapping[0].quote) or row_of(overlapping[0])):
        return overlapping[0]
    table = overlapping[0].context.table if overlapping else ""
    return _make_quote(document, start, end, _heading_above(text, start), table)


def _make_quote(document: Document, start: int, end: int, heading: str, table: str) -> Quote:
    text, page = document.text, document.page_at(start)
    context = Context(
        title=document.title,
        heading=heading,
        before=_context_before(text, start),
        after=_context_after(text, end),
        table=table,
        outline=headings_above(document, start),
        profile=profile_of(document),
        abbreviations=abbreviations_used(document, f"{table} {text[start:end]}"),
    )
    return Quote(
        source_ref=document.id,
        quote=text[start:end],
        start=start,
        end=end,
        page=page.number if page else None,
        page_label=page.label if page else None,
        context=context,
    )


def _context_before(text: str, start: int) -> str:
    """Return the context before `start`, without cutting a word or a figure in two."""
    if start <= CONTEXT_BEFORE:
        return text[:start]
    space = _SPACE.search(text, start - CONTEXT_BEFORE, start - CONTEXT_BEFORE + _LONGEST_WORD)
    return text[space.end() if space else start - CONTEXT_BEFORE : start]


def _context_after(text: str, end: int) -> str:
    space = _SPACE.search(text, end + CONTEXT_AFTER - _LONGEST_WORD, end + CONTEXT_AFTER)
    return text[end : space.start() if space and end + CONTEXT_AFTER < len(text) else end + CONTEXT_AFTER]


def _paragraphs_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a range so that the sentences at its edges are split as they would be in the whole text."""
    floor, ceiling = max(0, start - _MARGIN), min(len(text), end + _MARGIN)
    first, last = text.rfind("\n\n", floor, start + 1), text.find("\n\n", max(end - 1, 0), ceiling)
    if first < 0:
        first = text.find("\n", floor, start) if floor else 0
    return (floor if first < 0 else first), (ceiling if last < 0 else last)


def _heading_above(text: str, offset: int) -> str:
    headings = _HEADING.findall(text, max(0, offset - _HEADING_LOOKBACK), offset)
    return str(headings[-1]).strip() if headings else ""
