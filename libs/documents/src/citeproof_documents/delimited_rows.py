"""The rows of a delimited file."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from citeproof_contracts.limits import DOCUMENT_BYTES

# In order of preference: commas also stand inside figures and names.
SEPARATORS = "\t;|,"
_END = "\0"


class UnclosedQuoteError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__(f"line {line} opens a quotation mark that is never closed")


def split_rows(lines: Iterable[str], separator: str) -> Any:
    """Return a `csv` reader of the lines."""
    csv.field_size_limit(DOCUMENT_BYTES)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def numbered_rows(lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the number of the line that it starts on."""
    # A quotation mark that is never closed would fold the rest of the file into one cell, and this last row with it.
    reader = split_rows(chain(lines, [_END]), separator)
    number = first_line
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                break
            yield number, row
            number = first_line + reader.line_num
    except csv.Error:
        pass
    raise UnclosedQuoteError(number)
