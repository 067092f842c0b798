"""Results on standard output, everything else on standard error, and the exit codes."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import IntEnum
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.values import Value, without_controls

if TYPE_CHECKING:
    from rich.console import Console

_MAX_WIDTH = 110


class Exit(IntEnum):
    DONE = 0
    CONDITION_MET = 1
    BAD_INPUT = 2
    FAILED = 3


@cache
def console(*, stderr: bool = False) -> "Console":
    """Return a Rich console with markup turned off. Pass text through `plain` before printing it."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    made.width = min(made.width, _MAX_WIDTH) if made.is_terminal else _MAX_WIDTH
    return made


def plain(text: object) -> str:
    """Return untrusted text as one line, without terminal control characters."""
    return " ".join(without_controls(str(text)).split())


def pluralize(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def say(message: str) -> None:
    """Print a message on standard error."""
    print(plain(message), file=sys.stderr, flush=True)


def emit(result: Value | Mapping[str, object], **leading: object) -> None:
    """Print one JSON object on one line, in ASCII, so that no reader can split it or take it for terminal codes."""
    fields = result.model_dump(mode="json") if isinstance(result, Value) else result
    print(json.dumps({**leading, **fields}, default=str), flush=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. The last column takes the remaining width."""
    from rich.table import Table

    grid = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        grid.add_column(heading, no_wrap=heading != headings[-1], overflow="fold")
    for row in rows:
        grid.add_row(*("" if cell is None else plain(cell) for cell in row))
    console().print(grid)


def records(rows: Sequence[Mapping[str, object]], *, as_json: bool) -> None:
    """Print rows as JSON Lines or as a table."""
    if as_json:
        for row in rows:
            emit(row)
    elif rows:
        cells = ([",".join(cell) if isinstance(cell, list) else cell for cell in row.values()] for row in rows)
        table([name.replace("_", " ") for name in rows[0]], cells)
    else:
        say("There are none")


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for writing, and replace any existing file only on success. Write to a device or pipe directly."""
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        with TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            with Path(folder, target.name).open("wb") as file:
                yield file
            Path(file.name).replace(target)
    except OSError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: {error.strerror}") from None


def exit_code(error: CiteproofError) -> Exit:
    status = error.problem.status
    return Exit.BAD_INPUT if status < 500 and status != 429 else Exit.FAILED


def print_error(error: CiteproofError, *, as_json: bool = False) -> Exit:
    """Print an error and return its exit code."""
    if as_json:
        emit({"error": error.failure.model_dump()})
    say(f"citeproof: {error.message} [{error.code}]")
    return exit_code(error)
