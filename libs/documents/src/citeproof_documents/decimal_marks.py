"""Which decimal mark a table's figures use, and what each figure is worth under it."""

import re
from collections.abc import Iterable

from citeproof_contracts.exports import DecimalMark

_GROUPED = {
    DecimalMark.POINT: re.compile(r"(\d*|[1-9]\d{0,2}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3})(?:\.(\d*))?"),
    DecimalMark.COMMA: re.compile(r"(\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d*))?"),
}
# A number with an exponent has no thousands separator.
_SCIENTIFIC = {
    DecimalMark.POINT: re.compile(r"(\d*)(?:\.(\d*))?([eE][-+]?\d+)"),
    DecimalMark.COMMA: re.compile(r"(\d*)(?:,(\d*))?([eE][-+]?\d+)"),
}


def readings(number: str) -> dict[DecimalMark, str]:
    """Return an unsigned number as plain digits with a decimal point, under each decimal mark that fits it."""
    found = {}
    for mark in DecimalMark:
        if parts := _GROUPED[mark].fullmatch(number) or _SCIENTIFIC[mark].fullmatch(number):
            whole, decimals, *exponent = parts.groups()
            found[mark] = "".join([re.sub(r"\D", "", whole) or "0", f".{decimals}" if decimals else "", *exponent])
    return found


def marks_shown_by(numbers: Iterable[str]) -> set[DecimalMark]:
    """Return the marks that some number fits alone. `1,250` fits both, and so shows neither."""
    return {next(iter(found)) for found in map(readings, numbers) if len(found) == 1}
