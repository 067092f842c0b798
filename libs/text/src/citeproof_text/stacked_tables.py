"""Read "stacked" tables, which have one cell per line. Text copied out of a PDF often looks like this."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NUMBER = r"[(\-–−+]?[$€£]?\d[\d,.]*[ \xa0]?\)?[ \xa0]?%?\)?|[—–]"
_FIGURE = re.compile(rf"(?:[$€£]\s*)?(?:{_NUMBER})(?:\s*%)?")
_FIGURE_LINES = r"(?:\n[ \xa0\r\d$€£%().,+—–−-]*(?=\n|\Z))++"
_STACK = re.compile(rf"^[ \xa0]*+(?=[^\n]*[^\W\d])([^\n\t|]{{2,200}}+)({_FIGURE_LINES})", re.MULTILINE)
_TWO_FIGURES = re.compile(r"\n[ \xa0$€£(-]*\d[\d,.]*+[\s%)$€£]*\n[ \xa0$€£(-]*\d[\d,.]*+[ \xa0\r%)$€£]*(?:\n|\Z)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PERIOD = re.compile(r"(?:[A-Z][A-Za-z]{1,8}\.? ?(?:\d\d?,? ?)?)?(?:19|20)\d\d")
_CAPTION = re.compile(r"millions|thousands|billions|ended|as ?of", re.IGNORECASE)
_LENGTH = re.compile(r"[\w -]{4,30} ended", re.IGNORECASE)
_LONGEST_CAPTION = 90
_LOOKBACK = 6_000
_HEADER_REACH = 400


class StackedRow(NamedTuple):
    start: int
    end: int
    head: str


def is_stacked(row: str) -> bool:
    """Return whether the text is a label followed by lines of figures."""
    return _STACK.fullmatch(row) is not None


def stacked_cells(row: str) -> list[str]:
    """Return a stacked row's label, followed by its figures."""
    label, _, figures = row.partition("\n")
    return [label.strip(" \xa0\r$€£:"), *("".join(figure.split()) for figure in _FIGURE.findall(figures))]


def stacked_rows(text: str, start: int, end: int) -> Iterator[StackedRow]:
    """Yield the rows that overlap the range and have a header of periods. `head` is the value for `Context.table`."""
    if not _TWO_FIGURES.search(text, max(0, start - _HEADER_REACH), end + _HEADER_REACH):
        return
    periods: list[str] = []
    caption: list[str] = []
    previous = max(0, start - _LOOKBACK)
    for stack in _STACK.finditer(text, previous, end + _HEADER_REACH):
        label, *figures = stacked_cells(stack[0])
        if (
            not figures
            or _PERIOD.fullmatch(label)
            or _CAPTION.search(label[-25:])
            or all(map(_YEAR.fullmatch, figures))
        ):
            continue
        above = [line.strip() for line in text[previous : stack.start()].split("\n")]
        if len(found := [line for line in above if _PERIOD.fullmatch(line)]) > 1:
            periods = _with_lengths(found, above)
            caption = [line for line in above if len(line) <= _LONGEST_CAPTION and _CAPTION.search(line)][-3:]
        elif any(len(line) > _LONGEST_CAPTION and line.endswith(".") for line in above):
            # Prose ends a table, so later rows do not inherit its header.
            periods = []
        previous = stack.start() + len(stack[0].rstrip("\n\r \xa0$€£"))
        if periods and len(figures) > 1 and stack.start(1) < end and previous > start:
            yield StackedRow(stack.start(1), previous, "\n".join([*caption, _header(periods, len(figures))]))


def _with_lengths(dates: list[str], above: list[str]) -> list[str]:
    """Lines such as "Three months ended" and "Six months ended" each stand over an equal share of the dates."""
    lengths = [line for line in above if _LENGTH.fullmatch(line)]
    if len(set(lengths)) < 2 or len(dates) % len(lengths):
        return dates
    return [f"{lengths[place * len(lengths) // len(dates)]} {date}" for place, date in enumerate(dates)]


def _header(periods: list[str], figures: int) -> str:
    """Build a row's header line.

    Empty cells leave no line, so figures are matched to periods only if there are equally many of each.
    """
    return "\t".join(["", *periods]) if len(periods) == figures else f"Columns include {', '.join(periods)}"
