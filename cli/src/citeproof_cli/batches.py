"""`--batch`: JSON Lines in, one result for each row out, in order."""

import json
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from citeproof_cli.text_files import read_json_lines
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_documents.json_syntax import starts_one_value, syntax_fault

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH_BYTES = 1_000_000_000
_QUEUED_PER_WORKER = 8


@dataclass(frozen=True)
class Row:
    """One line of a batch file. `fields` is None if the line is not a JSON object."""

    line: int
    fields: dict[str, Any] | None

    @property
    def ref(self) -> object:
        return (self.fields or {}).get("id")

    def take(self, *required: str, optional: Iterable[str] = ()) -> dict[str, Any]:
        """Return the named fields. Raise if the line is not a JSON object or lacks a required field."""
        if self.fields is None:
            raise CiteproofError(Code.INVALID_INPUT, f"line {self.line}: is not a JSON object")
        if missing := [name for name in required if self.fields.get(name) is None]:
            raise CiteproofError(Code.INVALID_INPUT, f"line {self.line}: has no `{missing[0]}`")
        return {name: self.fields[name] for name in (*required, *optional) if self.fields.get(name) is not None}


def read_rows(path: Path) -> list[Row]:
    """Read JSON Lines, or one JSON array or object. An array's rows are numbered by their place in it."""
    lines = read_json_lines(path, _BATCH_BYTES)
    text = "\n".join(lines)
    if isinstance(whole := _parse(text), json.JSONDecodeError) and starts_one_value(text):
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: line {whole.lineno}: {syntax_fault(whole)}")
    if isinstance(whole, list | dict):
        values = list(enumerate(whole if isinstance(whole, list) else [whole], 1))
    else:
        values = [(number, _parse(line)) for number, line in enumerate(lines, 1) if line.strip()]
    if values:
        return [Row(number, value if isinstance(value, dict) else None) for number, value in values]
    raise CiteproofError(Code.INVALID_INPUT, f"{path}: has no rows")


def _parse(text: str) -> object:
    """Return the parsed value, or the error if the text is not JSON."""
    try:
        return json.loads(text, parse_constant=str, parse_float=_parse_finite_float)
    except (ValueError, RecursionError) as error:
        return error


def _parse_finite_float(number: str) -> float | str:
    """Parse a float, but keep one that overflows as text: a row's id is printed back, and JSON has no infinity."""
    return value if math.isfinite(value := float(number)) else number


def map_in_order(
    items: Iterable[Item], work: Callable[[Item], Result], at_once: int
) -> Iterator[tuple[Item, Result | CiteproofError]]:
    """Run `work` on the items concurrently and yield the results in input order.

    A `CiteproofError` becomes that item's result and does not stop the others.
    """

    def attempt(item: Item) -> tuple[Item, Result | CiteproofError]:
        try:
            return item, work(item)
        except CiteproofError as error:
            return item, error

    pool = ThreadPoolExecutor(at_once)
    waiting: deque[Future[tuple[Item, Result | CiteproofError]]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(attempt, item))
            if len(waiting) > at_once * _QUEUED_PER_WORKER:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
