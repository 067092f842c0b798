"""Recognise text that answers no question: contents pages, legal notices, cross-references and strings of keywords."""

import re

from citeproof_contracts.evidence import Quote
from citeproof_text.language import ENGLISH, is_english
from citeproof_text.tables import row_of
from citeproof_text.terms import function_words

_NOTICE = re.compile(
    r"forward[- ]looking|safe harbou?r|all rights reserved|indicate by check mark|incorporated (?:herein )?by reference"
    r"|no (?:obligation|duty) to (?:publicly )?(?:update|revise)|undue reliance|not (?:presently|currently) known to us"
    r"|pursuant to the requirements of|cookie (?:policy|settings)|for informational purposes only"
    r"|conference call|webcast",
    re.IGNORECASE,
)
_CROSS_REFERENCE = re.compile(
    r"\W*(?:(?:please )?(?:see|refer to)\b|for (?:more|further|additional|a) (?:\w+ )?"
    r"(?:information|detail|discussion))"
    r"|.*\b(?:(?:read|reviewed|considered) (?:carefully )?(?:in conjunction|together) with|carefully consider"
    r"|be considered carefully|(?:risks|factors) (?:described|discussed|set forth) below)\b",
    re.IGNORECASE | re.DOTALL,
)
_CONTENTS_HEADING = re.compile(r"(?:table of )?contents|index(?: to .*)?", re.IGNORECASE)
# A title with a page number before or after it, and no other figure.
_CONTENTS_LINE = re.compile(
    r"^[#|\s]*(?:(?P<before>\d{1,3})[\s|]+[^\W\d][^\t|\n]*|(?:(?i:item|note|part) \w+\.?[\s|]*|[\d.]+ )?"
    r"[^\W\d][^\t|\n]*?(?:\s*[\t|][\s|]*|(?: ?\.){3,} ?)(?P<after>\d{1,3}))[\s|]*$",
    re.MULTILINE,
)
_CONTENTS_SIGN = re.compile(r"(?: ?\.){4}|^\W*(?:item|part|note|chapter) [\dIVX]|\bpages?\b|\bcontents\b", re.I | re.M)
_MIN_CONTENTS_LINES = 4
_MIN_UNSIGNED_CONTENTS_LINES = 7
_MIN_KEYWORDS = 10
_LONGEST_FIGURE_WORDS = 3


def is_boilerplate(quote: Quote, question: str) -> bool:
    """Return whether the quote says nothing of its own. A notice may still answer a question about that notice."""
    notice = _NOTICE.search(quote.quote) or _NOTICE.search(quote.context.heading)
    return (
        bool(notice and not _NOTICE.search(question))
        or _CROSS_REFERENCE.match(quote.quote) is not None
        or _is_contents_line(quote)
        or _is_keyword_string(quote)
    )


def is_row_of_figures(quote: Quote) -> bool:
    """Return whether the quote is a table's row with only figures after its label, which explains nothing."""
    row = row_of(quote)
    return row is not None and not any(len(cell.text.split()) > _LONGEST_FIGURE_WORDS for cell in row.cells[1:])


def _is_contents_line(quote: Quote) -> bool:
    """A contents page has rising page numbers. So may a table of data, so a short one needs another sign."""
    context = quote.context
    if not _CONTENTS_LINE.fullmatch(quote.quote):
        return False
    around = context.before + quote.quote + context.after
    pages = [int(line["before"] or line["after"]) for line in _CONTENTS_LINE.finditer(around)]
    signed = _CONTENTS_HEADING.fullmatch(context.heading) or _CONTENTS_SIGN.search(f"{context.table}\n{around}")
    if signed:
        return len(pages) >= _MIN_CONTENTS_LINES and pages[1:-1] == sorted(pages[1:-1])
    numbered_rows = pages[-1] - pages[0] < len(pages) if pages else True
    leading = _CONTENTS_LINE.sub(r"\g<before>", quote.quote)
    return bool(leading) and len(pages) >= _MIN_UNSIGNED_CONTENTS_LINES and pages == sorted(pages) and not numbered_rows


def _is_keyword_string(quote: Quote) -> bool:
    """Return whether plain English words stand side by side with none of the small words that make a sentence."""
    words = quote.quote.rstrip(".").split()
    plain = len(words) >= _MIN_KEYWORDS and all(word.isascii() and word.isalnum() for word in words)
    return (
        plain
        and not quote.context.table
        and is_english(quote.context.before + quote.quote)
        and function_words(ENGLISH).isdisjoint(map(str.lower, words))
    )
