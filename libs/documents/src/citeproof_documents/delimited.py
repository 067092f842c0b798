"""The reader for CSV, TSV and similar files, with any locale's separators and decimal marks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

from citeproof_contracts.documents import Content
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_documents.blocks import join_blocks, one_line
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_documents.plain_text import decode
from citeproof_documents.tables import is_amount, sheet_blocks

# In order of preference: commas also stand inside figures and names.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1_000_000
_COMMA_FIGURE = re.compile(r"([-−+(]?[€$£]? ?)(\d+|[1-9]\d{0,2}(?:[.\s]\d{3})+)(?:,(\d+))?( ?[%€$£]?\)?)")
_SURE_DECIMAL_COMMA = re.compile(r",(?!\d{3}(?!\d))\d|(?<!\d)0,\d|\d{4},\d|\.\d{3},\d")
_SURE_DECIMAL_POINT = re.compile(r"[-−+(]?[€$£]? ?[\d,]+\.(?:\d\d?|\d{4,}) ?%?\)?")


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
    header, *body = _reader("\n".join(lines), separator)
    if len(header) < 2 or any(map(is_amount, header)) or any(len(row) != len(header) for row in body):
        return False
    return any(all(map(is_amount, column)) for column in zip(*body, strict=True))


def parse_delimited(text: str) -> Content:
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _detect_separator(text)
    rows = [[one_line(cell) for cell in row] for row in _rows(text, separator)]
    _normalise_decimal_commas(rows)
    return Content(text=join_blocks(sheet_blocks(rows)))


def _detect_separator(text: str) -> str:
    # Where the separator is a semicolon, a lone column of figures is saved with its decimal commas unquoted.
    header, *body = text[:_SAMPLE_CHARACTERS].strip().split("\n")[:_SAMPLE_ROWS]
    if body and "," not in header and all(_COMMA_FIGURE.fullmatch(line.strip()) for line in body if line):
        return ";"
    return max(_SEPARATORS, key=lambda separator: _equal_width_rows(text, separator))


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(DOCUMENT_BYTES)
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    # A quotation mark that is never closed would fold the rest of the file into one cell, and this last row with it.
    *rows, last = _reader(f"{text}\n\0", separator)
    if last != ["\0"]:
        raise UnreadableError(
            UnreadableReason.DAMAGED, f"row {len(rows) + 1} opens a quotation mark that is never closed"
        )
    yield from rows


def _equal_width_rows(text: str, separator: str) -> int:
    """Count how many of the first rows get the same number of cells with this separator."""
    widths = Counter(map(len, islice(_reader(text[:_SAMPLE_CHARACTERS], separator), _SAMPLE_ROWS)))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _normalise_decimal_commas(rows: list[list[str]]) -> None:
    """Rewrite 1.234,5 as 1234.5, in place.

    Columns that clearly use a decimal comma are rewritten. If there are any, so are ambiguous columns, unless some cell
    clearly uses a decimal point.
    """
    columns = {
        number: amounts
        for number, column in enumerate(zip_longest(*rows, fillvalue=""))
        if (amounts := [cell for cell in column if len(cell) > 1 and is_amount(cell)])
    }
    numeric = [number for number, amounts in columns.items() if all(map(_COMMA_FIGURE.fullmatch, amounts))]
    sure = [number for number in numeric if any(map(_SURE_DECIMAL_COMMA.search, columns[number]))]
    if not sure or any(_SURE_DECIMAL_POINT.fullmatch(cell) for amounts in columns.values() for cell in amounts):
        numeric = sure
    for row in rows:
        for number in numeric:
            if number < len(row) and (figure := _COMMA_FIGURE.fullmatch(row[number])):
                before, whole, decimals, after = figure.groups()
                row[number] = before + re.sub(r"\D", "", whole) + (f".{decimals}" if decimals else "") + after
