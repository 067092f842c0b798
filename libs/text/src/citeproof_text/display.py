"""Format a quote for a human reader."""

import re

from citeproof_contracts.evidence import Quote
from citeproof_text.tables import row_of

_UNIT = re.compile(r"millions?|thousands?|billions?|000\)|[$€£]\s?(?:m|bn|k)\b|\bMio\b|\bTsd\b|^Columns include", re.I)
_PART_YEAR = re.compile(r"(?:months|weeks|quarter) ?ended", re.IGNORECASE)
_BRACKETED = re.compile(r"\(([^()]{3,90})\)")
_LONGEST_NOTE = 90


def text_for_display(quote: Quote) -> str:
    """Return the quote on one line, using only the source's words.

    A table row shows each cell after its column's name, followed by the table's unit.
    """
    row = row_of(quote)
    if row is None:
        return " ".join(quote.quote.split())
    label, *cells = (f"{cell.column.rstrip(':')}: {cell.text}" if cell.column else cell.text for cell in row.cells)
    notes = "; ".join(dict.fromkeys(filter(None, map(_caption_note, row.caption.removesuffix(row.group).split("\n")))))
    label = ", ".join([*(group.rstrip(":") for group in row.group.splitlines()), label])
    text = f"{label.rstrip(':')} — {'; '.join(cells)}" if cells else label
    return " ".join((f"{text} ({notes})" if notes else text).split())


def _caption_note(line: str) -> str:
    """Return the part of a caption line that gives the unit, or a period shorter than a year."""
    if len(line) <= _LONGEST_NOTE and _PART_YEAR.search(line):
        return line.strip(" ,:")
    bracketed = next((inner for inner in _BRACKETED.findall(line) if _UNIT.search(inner)), "")
    return bracketed or (line.strip(" .:") if len(line) <= _LONGEST_NOTE and _UNIT.search(line) else "")
