"""Reads a company's revenue guidance from a table of its own report."""

import re
from itertools import islice

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_text import quotes_in
from citeproof_text.tables import row_of

_HEADING = re.compile(r"\b(?:guidance|outlook)\b", re.IGNORECASE)
_REVENUE = (
    r"(?:(?:estimated|total|net|reported|consolidated|group) )*(?:revenues?|sales|turnover)(?! ?[a-z])[⁰¹²³⁴-⁹⁽⁾,]*"
)
_LABEL = re.compile(_REVENUE, re.IGNORECASE)
_ROW = re.compile(rf"^[| ]*(?:{_REVENUE})[^\t|\n]*[\t|][^\n]*\d", re.IGNORECASE | re.MULTILINE)
_AMOUNT = r"\d[\d,]*(?:\.\d+)?(?: ?(?:[mb]illion|[bm]n?)\b)?"
_RANGE = re.compile(rf"[$€£]{_AMOUNT}(?: ?(?:to|[-–—]) ?[$€£]?{_AMOUNT})?", re.IGNORECASE)
_SCALE = re.compile(r"\b(?:thousand|[mb]illion)s\b", re.IGNORECASE)
_MOST_ROWS = 40


def guidance_in(quote: Quote) -> str | None:
    """Return a row's revenue guidance in its own words, or None if it gives none.

    Every column is given under its name, since tables do not agree on whether the current or the earlier comes first.
    """
    row = row_of(quote)
    if not (row and _HEADING.search(quote.context.heading) and (label := _LABEL.match(row.cells[0].text))):
        return None
    scale = _SCALE.search(f"{row.cells[0].column} {row.corner} {row.caption}")
    amounts = [
        amount[0]
        + (f" {scale[0][:-1].lower()}" if scale and amount[0][-1].isdecimal() else "")
        + f" ({cell.column})" * bool(cell.column)
        for cell in row.cells[1:]
        if (amount := _RANGE.match(cell.text))
    ]
    return f"{label[0]} {'; '.join(amounts)}" if amounts else None


def guidance_rows(document: Document) -> list[Quote]:
    """Return the first row that gives guidance for the whole company's revenue, if there is one."""
    rows = (
        quote for row in islice(_ROW.finditer(document.text), _MOST_ROWS) for quote in quotes_in(document, *row.span())
    )
    return list(islice(filter(guidance_in, rows), 1))
