"""Read the wanted columns of a delimited file. Each column stores its distinct cells once."""

import io
import re
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import NamedTuple, TypeVar

from citeproof_admission.exports.layouts import LAYOUTS, normalize_header
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.exports import EXPORT_ROWS, ExportKind
from citeproof_documents.delimited_rows import SEPARATORS, UnclosedQuoteError, numbered_rows, split_rows
from citeproof_text.charsets import stream_lines

T = TypeVar("T")

_LINES_ABOVE_HEADER = 30
_MAX_CELL_LENGTH = 300
_EMPTY = frozenset(("", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan", "\\n"))
# A unit that scales the figures, such as "USD thousands", is not one of these: to skip it would change them.
_UNIT = re.compile(
    r"(?:in )?(?:(?-i:[A-Z]{3})|[A-Z]{0,2}\$|[€£¥₹%]|k?g|lbs?|oz|pcs?|pieces|units?|items|each|qty|count|stars"
    r"|stk|stück|text|number|date|[dmy]{2,4}(?:[-./][dmy]{2,4}){2}(?: hh:mm(?::ss)?)?)\.?",
    re.IGNORECASE,
)


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def invalid_export(message: str) -> CiteproofError:
    return CiteproofError(Code.INVALID_INPUT, message)


@dataclass(frozen=True)
class Column:
    """A dictionary-encoded column: for each row, `codes` holds the index of its cell in `distinct`."""

    name: str
    lines: "array[int]"
    distinct: list[str]
    codes: "array[int]"

    @property
    def cells(self) -> Iterator[str]:
        """Each distinct cell that is not empty."""
        return filter(None, self.distinct)

    def read(self, parse: Callable[[str], T], empty: T) -> list[T]:
        """Return a value for each row. `parse` raises ValueError to say what is wrong with a cell."""
        values = []
        for code, cell in enumerate(self.distinct):
            try:
                values.append(parse(cell) if cell else empty)
            except ValueError as error:
                line = self.lines[self.codes.index(code)]
                raise invalid_export(f"line {line}, column `{self.name}`: `{cell[:40]}` {error}") from None
        return [values[code] for code in self.codes]


@dataclass(frozen=True)
class Sheet:
    lines: "array[int]"
    columns: dict[str, Column]

    def read(self, column: str, parse: Callable[[str], T], empty: T) -> list[T]:
        return self.columns[column].read(parse, empty) if column in self.columns else [empty] * len(self.lines)


def _clean_cell(cell: str) -> str:
    # A spreadsheet marks a cell as text with a leading apostrophe.
    text = " ".join(cell.split()).removeprefix("'")
    return "" if text.casefold() in _EMPTY else text


def read_lines(file: io.BufferedReader) -> Iterator[str]:
    if file.peek(4).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise invalid_export("this is a workbook or a zip archive: save or unpack it as CSV")
    try:
        yield from stream_lines(file)
    except UnicodeError:
        raise invalid_export("this is binary, or text in an unknown encoding: save it as CSV in UTF-8") from None


def read_header(lines: Iterator[str], kind: ExportKind) -> Header:
    """Consume lines up to and including the header, skipping any title rows."""
    seen = []
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for separator in SEPARATORS:
            names: list[str] = next(split_rows([line.lstrip("\ufeff")[:100_000]], separator), [])
            if not LAYOUTS[kind].missing(names):
                return Header(number, separator, names)
            seen.append(names)
    missing = min((LAYOUTS[kind].missing(names) for names in [*seen, []]), key=len)
    others = [other for other, layout in LAYOUTS.items() if not all(map(layout.missing, seen))]
    raise invalid_export(
        f"expected an export of {kind} with the columns {LAYOUTS[kind].expected}, and found no `{'`, `'.join(missing)}`"
        + (f". It looks like an export of {others[0]}" if others else "")
    )


def read_sheet(
    lines: Iterator[str], header: Header, indexes: Mapping[str, int], masks: Mapping[str, Callable[[str], str]]
) -> Sheet:
    """Read the rows after the header. `masks` transform a column's cells before they are kept in memory."""
    line_numbers = array("I")
    encoded: dict[str, tuple[dict[str, int], array[int]]] = {name: ({}, array("I")) for name in indexes}
    slots = [(indexes[name], masks.get(name), distinct, codes.append) for name, (distinct, codes) in encoded.items()]
    wanted = list(indexes.values())
    for number, row in dropwhile(lambda line: _states_units(line[1], wanted), _rows(lines, header, wanted)):
        line_numbers.append(number)
        for index, mask, distinct, append in slots:
            cell = row[index][:_MAX_CELL_LENGTH]
            append(distinct.setdefault(mask(cell) if mask and cell else cell, len(distinct)))
        if len(line_numbers) > EXPORT_ROWS:
            raise CiteproofError(Code.INPUT_TOO_LARGE, f"the export is over the limit of {EXPORT_ROWS:,} rows")
    columns = {
        name: Column(header.names[indexes[name]].strip(), line_numbers, list(map(_clean_cell, distinct)), codes)
        for name, (distinct, codes) in encoded.items()
    }
    return Sheet(line_numbers, columns)


def _states_units(row: Sequence[str], indexes: Sequence[int]) -> bool:
    cells = (_clean_cell(row[index].strip(" ()[]")) for index in indexes)
    return all(map(_UNIT.fullmatch, filter(None, cells)))


def _rows(lines: Iterator[str], header: Header, indexes: Sequence[int]) -> Iterator[tuple[int, list[str]]]:
    width, first = len(header.names), indexes[0]
    try:
        for number, row in numbered_rows(lines, header.separator, header.line + 1):
            if len(row) != width:
                if any(map(str.strip, row[width:])):
                    raise invalid_export(
                        f"line {number} has more cells than the header: quote those with `{header.separator}`"
                    )
                row += [""] * (width - len(row))
            repeats_header = row[first].endswith(header.names[first]) and all(
                normalize_header(row[index]) == normalize_header(header.names[index]) for index in indexes
            )
            if not repeats_header and any(row[index].strip() for index in indexes):
                yield number, row
    except UnclosedQuoteError as error:
        raise invalid_export(str(error)) from None
