"""A quote as a reader is shown it."""

import re

from citeproof_contracts.evidence import Quote
from citeproof_judgement.text.tables import row_of

_UNIT = re.compile(r"millions?|thousands?|billions?|000\)|[$€£]\s?(?:m|bn|k)\b|\bMio\b|\bTsd\b|^Columns include", re.I)
_SPAN = re.compile(r"(?:months|weeks|quarter) ?ended", re.IGNORECASE)
_BRACKETED = re.compile(r"\(([^()]{3,90})\)")
_LONGEST_NOTE = 90


def shown(quote: Quote) -> str:
    """On one line. A table row has each cell under its column's name, and then its unit: only the source's words."""
    row = row_of(quote)
    if row is None:
        return " ".join(quote.quote.split())
    label, *cells = (f"{cell.column.rstrip(':')}: {cell.text}" if cell.column else cell.text for cell in row.cells)
    notes = "; ".join(dict.fromkeys(filter(None, map(_note, row.caption.removesuffix(row.group).split("\n")))))
    label = f"{row.group.rstrip(':')}, {label}" if row.group else label
    text = f"{label.rstrip(':')} — {'; '.join(cells)}" if cells else label
    return " ".join((f"{text} ({notes})" if notes else text).split())


def _note(line: str) -> str:
    """What a line of the caption says of the unit, or of a period shorter than a year."""
    if len(line) <= _LONGEST_NOTE and _SPAN.search(line):
        return line.strip(" ,:")
    bracketed = next((inner for inner in _BRACKETED.findall(line) if _UNIT.search(inner)), "")
    return bracketed or (line.strip(" .:") if len(line) <= _LONGEST_NOTE and _UNIT.search(line) else "")
