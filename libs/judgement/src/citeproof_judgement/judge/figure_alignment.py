"""Figures are code's business: the model takes "€1.2bn" and "€1,200 million" for a contradiction.

So where code finds a statement's figure in a quote, the model is shown one spelling on both sides.
"""

from collections.abc import Iterator, Sequence

from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement.figures import figures_of, stated_figures, supports
from citeproof_judgement.agreement.passages import ParsedQuote, StatementWithQuotes, statement_with_quotes
from citeproof_text import text_for_model
from citeproof_text.language import is_english
from citeproof_text.quantities import Bound, Quantity, quantities_in
from citeproof_text.quantities.foreign_numbers import spelled_numbers_in
from citeproof_text.quantities.units import PERCENT
from citeproof_text.tables import Cell
from citeproof_text.terms import terms_of

_NO_BOUND = (Bound.EXACT, Bound.ABOUT, Bound.NEARLY)


def with_aligned_figures(statement: str, quotes: Sequence[Quote]) -> str:
    """The statement, with each figure that prose bears out written as that prose writes it."""
    case = statement_with_quotes(statement, quotes)
    spellings: dict[Quantity, list[str]] = {}
    for passage in (passage for passage in case.passages if not passage.row):
        for said, found in _equals(case, passage):
            written = (s.text[found.start : found.end] for s in passage.sentences if found in s.quantities)
            spellings.setdefault(said, []).extend(written)
    text = case.stated.text
    for said, options in sorted(spellings.items(), key=lambda pair: -pair[0].start):
        if options and text[said.start : said.end].casefold() not in map(str.casefold, options):
            text = text[: said.start] + options[0] + text[said.end :]
    return text


def as_prose(statement: str, quote: Quote) -> str:
    """A table row loses the figures of the columns that the statement is not about, and spells the rest its way."""
    case = statement_with_quotes(statement, [quote])
    if not (row := case.passages[0].row):
        return _with_digits(case, text_for_model(quote))
    spellings = {
        abs(found.value) / found.scale: case.stated.text[said.start : said.end]
        for said, found in _equals(case, case.passages[0])
    }
    wanted = terms_of(statement)
    shared = {cell: len(wanted & terms_of(cell.column)) for cell in row.cells[1:] if quantities_in(cell.text)}

    def spelled(cell: Cell) -> str | None:
        return next((spellings[abs(q.value)] for q in quantities_in(cell.text) if abs(q.value) in spellings), None)

    cells = [
        f"{cell.column}: {(cell in shared and spelled(cell)) or cell.text}".lstrip(": ")
        for cell in row.cells
        if cell not in shared or shared[cell] == max(shared.values()) or spelled(cell)
    ]
    return " ".join(f"{row.caption.rstrip('.:')}. {'; '.join(cells)}.".lstrip(". ").split())


def _with_digits(case: StatementWithQuotes, text: str) -> str:
    """Outside English, write in digits the stated numbers that the text spells out, as in "catorce" or 四成."""
    stated = {(each.value, each.unit == PERCENT) for each in case.stated.quantities if each.value > 1}
    stated -= {(each.value, each.unit == PERCENT) for each in quantities_in(text)}
    if not stated or is_english(text):
        return text
    end = len(text)
    for number in sorted(spelled_numbers_in(text), key=lambda each: -each.start):
        if (number.value, number.unit == PERCENT) in stated and number.scale == 1 and number.end <= end:
            text = f"{text[: number.start]}{number.value}{'%' if number.unit else ''}{text[number.end :]}"
            end = number.start
    return text


def _equals(case: StatementWithQuotes, passage: ParsedQuote) -> Iterator[tuple[Quantity, Quantity]]:
    """The same amount, or one that rounds to it. A figure that merely keeps within a bound is another figure."""
    for stated in stated_figures(case.stated):
        for quoted in figures_of(passage)[0]:
            said, found = stated.quantity, quoted.quantity
            near = said.value == found.value or said.bound in _NO_BOUND
            if near and not (said.in_range or found.in_range) and supports(stated, quoted):
                yield said, found
