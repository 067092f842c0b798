"""Tables that run over a page break. Each part gets the header, so that any row can be quoted and checked."""

import re

from citeproof_documents.blocks import is_table
from citeproof_documents.tables import is_amount

_HEADER_ROWS = 4
# What may follow a table at the foot of a page without ending it, and precede the rest at the top of the next.
_FOOT = re.compile(r"(?i)[*†‡⁽¹²³⁴-⁹]|\(\w\) |.{0,80}\b(?:continued|cont.d|see accompanying|integral part)\b")
_CONTINUED = re.compile(r"(?i)\b(?:continued|cont.d|fortsetzung|suite)\b")
_LABEL_LINES = 2


def table_header(page: str) -> str:
    """Return the caption and header rows of the table that ends a page, or "" if there is none or it has none."""
    block = next((block for block in reversed(page.split("\n\n")) if is_table(block) or not _FOOT.match(block)), "")
    lines = [line for line in block.split("\n") if is_table(line) or not line.startswith("#")]
    start = end = next((at for at, line in enumerate(lines) if is_table(line)), len(lines))
    while end < min(len(lines), start + _HEADER_ROWS) and _names_columns(lines[end], first=end == start):
        end += 1
    return "\n".join(lines[:end]) if end > start else ""


def _names_columns(line: str, *, first: bool) -> bool:
    label, *cells = line.split("\t")
    return any(cells) and not any(map(is_amount, cells)) and (first or not label)


def continue_table(header: str, page: str) -> str:
    """Return the page, with the header on top if it starts with more rows of that header's table."""
    if not header:
        return page
    block, gap, rest = page.partition("\n\n")
    lines = block.split("\n")
    width = header.rpartition("\n")[2].count("\t") + 1
    if not is_table(block):
        # A last row that stands alone was read as a line of prose.
        label, *figures = block.rsplit(" ", width - 1)
        is_row = len(figures) == width - 1 > 1 and all(map(is_amount, figures)) and not block.endswith(".")
        return "\n".join([header, "\t".join([label, *figures])]) + gap + rest if is_row else page
    start = next(at for at, line in enumerate(lines) if is_table(line))
    cells = lines[start].split("\t")
    labels = [line for line in lines[:start] if not _CONTINUED.search(line)]
    if len(cells) != width or not any(map(is_amount, cells)) or len(labels) > _LABEL_LINES:
        return page
    if any(line.startswith("#") or len(line) > 80 or re.search(r"\d", line) for line in labels):
        return page
    return "\n".join([header, *(label + "\t" * (width - 1) for label in labels), *lines[start:]]) + gap + rest
