"""The reader for CSV, TSV and similar files, with any locale's separators and decimal marks."""

import io
import re
from collections import Counter
from itertools import islice, zip_longest

from citeproof_contracts.documents import Content
from citeproof_contracts.exports import DecimalMark
from citeproof_documents.blocks import join_blocks, one_line
from citeproof_documents.decimal_marks import marks_shown_by, readings
from citeproof_documents.delimited_rows import SEPARATORS, UnclosedQuoteError, numbered_rows, split_rows
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_documents.plain_text import decode
from citeproof_documents.sheets import sheet_text
from citeproof_documents.tables import is_amount

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1_000_000
_FIGURE = re.compile(r"([-−+(]?[€$£]? ?[-−]?)(\d(?:[\d.,'’\s]*\d)?(?:[eE][-+]?\d+)?)(\s?[%€$£]?\)?)")


def read_delimited(file: File) -> Content:
    return parse_delimited(decode(file))


def is_delimited(text: str) -> bool:
    """Return whether text is clearly a table: a header, rows of equal width, and a column of figures."""
    lines = text[:_SAMPLE_CHARACTERS].strip().split("\n")[:_SAMPLE_ROWS]
    # Tab-separated and Markdown rows can already be quoted as rows, and an unpaired quotation mark suggests prose.
    if len(lines) < 3 or text.count('"') % 2 or (separator := _detect_separator(text)) not in ";,":
        return False
    # Prose has a space after its commas.
    if f"{separator} " in lines[0]:
        return False
    header, *body = split_rows(io.StringIO("\n".join(lines)), separator)
    if len(header) < 2 or any(map(is_amount, header)) or any(len(row) != len(header) for row in body):
        return False
    return any(all(map(is_amount, column)) for column in zip(*body, strict=True))


def parse_delimited(text: str) -> Content:
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _detect_separator(text)
    try:
        rows = [[one_line(cell) for cell in row] for _, row in numbered_rows(io.StringIO(text), separator)]
    except UnclosedQuoteError as error:
        raise UnreadableError(UnreadableReason.DAMAGED, str(error)) from None
    _normalise_decimal_commas(rows)
    blocks, left_out = sheet_text(rows)
    return Content(text=join_blocks(blocks), left_out=tuple(left_out))


def _detect_separator(text: str) -> str:
    # Where the separator is a semicolon, a lone column of figures is saved with its decimal commas unquoted.
    header, *body = text[:_SAMPLE_CHARACTERS].strip().split("\n")[:_SAMPLE_ROWS]
    if (
        body
        and "," not in header
        and all(DecimalMark.COMMA in readings(_number(line.strip())) for line in body if line)
    ):
        return ";"
    return max(SEPARATORS, key=lambda separator: _equal_width_rows(text, separator))


def _equal_width_rows(text: str, separator: str) -> int:
    """Count how many of the first rows get the same number of cells with this separator."""
    widths = Counter(map(len, islice(split_rows(io.StringIO(text[:_SAMPLE_CHARACTERS]), separator), _SAMPLE_ROWS)))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _normalise_decimal_commas(rows: list[list[str]]) -> None:
    """Rewrite 1.234,5 as 1234.5, in place.

    Columns that clearly use a decimal comma are rewritten. If there are any, so are ambiguous columns, unless some cell
    clearly uses a decimal point.
    """
    columns = {
        at: numbers
        for at, column in enumerate(zip_longest(*rows, fillvalue=""))
        if (numbers := {number for number in map(_number, set(column)) if number != "?"})
    }
    shown = {at: marks_shown_by(numbers) for at, numbers in columns.items()}
    whole_file = set().union(*shown.values())
    rewritten = [at for at, marks in shown.items() if (marks or whole_file) == {DecimalMark.COMMA}]
    for row in rows:
        for at in rewritten:
            if at < len(row) and (figure := _FIGURE.fullmatch(row[at])):
                row[at] = figure[1] + readings(figure[2]).get(DecimalMark.COMMA, figure[2]) + figure[3]


def _number(cell: str) -> str:
    """Return a figure without its sign and unit, or "?" for any other cell."""
    return figure[2] if (figure := _FIGURE.fullmatch(cell)) else "?"
