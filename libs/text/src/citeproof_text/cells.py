"""Split a table row into its cells."""

import re
from functools import lru_cache
from typing import NamedTuple

_PIPE_CELL = re.compile(r"(?:^\s*\||^|(?<=[^\\])\|)((?:\\\||[^|])*)")
_TAB_CELL = re.compile(r"(?:^|\t)([^\t]*)")
_PADDING = " \t\r*\xa0\u200b\u200e"
_OPENS_FIGURE = re.compile(r"\(? ?(?:[A-Z]{0,2}\$|[€£¥₹])? ?\(?")
_CLOSES_FIGURE = re.compile(r"\)? ?(?:%|bps|pp|pts)? ?\)?")
_FIGURE = re.compile(r"[^\w]{0,5}(?!000\b|(?:19|20)\d\d\b(?![.,]\d))\d[\d.,' ]*[^\w]{0,5}|[$€£]? ?[—–-]{1,2} ?%?")


class CellText(NamedTuple):
    """A cell's text, and its offsets in the row."""

    text: str
    start: int
    end: int


@lru_cache(maxsize=2048)
def split_row(line: str) -> tuple[CellText, ...]:
    """Return one item for each cell, empty ones included.

    Accounts set "$", ")" and "%" in cells of their own. Each joins its figure, and leaves its own cell empty.
    """
    tabbed = "\t" in line and not line.lstrip().startswith("|")
    found = _TAB_CELL.finditer(line) if tabbed else _PIPE_CELL.finditer(line.rstrip().removesuffix("|"))
    cells = [_trimmed(match[1], match.start(1)) for match in found]
    filled = [index for index, cell in enumerate(cells) if cell.text]
    for index, following in zip(filled, filled[1:], strict=False):  # noqa: RUF007
        one, other = cells[index], cells[following]
        if one.text and _OPENS_FIGURE.fullmatch(one.text) and _FIGURE.fullmatch(other.text):
            cells[index], cells[following] = one._replace(text=""), _joined(one, other)
        elif _CLOSES_FIGURE.fullmatch(other.text):
            owner = next((place for place in range(index, -1, -1) if cells[place].text), index)
            if _FIGURE.fullmatch(cells[owner].text) and "%" not in cells[owner].text:
                cells[owner], cells[following] = _joined(cells[owner], other), other._replace(text="")
    return tuple(cells)


def cells_of(line: str) -> list[str]:
    return [cell.text for cell in split_row(line)]


def is_figure(cell: str) -> bool:
    """Return whether the cell holds only a number that is no year or "$'000", or a dash that stands for nil."""
    return _FIGURE.fullmatch(cell) is not None


def _trimmed(raw: str, start: int) -> CellText:
    text = raw.strip(_PADDING)
    start += len(raw) - len(raw.lstrip(_PADDING))
    return CellText(text, start, start + len(text))


def _joined(one: CellText, other: CellText) -> CellText:
    return CellText(one.text + other.text, one.start, other.end)
