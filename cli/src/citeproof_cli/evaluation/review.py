"""Review sheets: CSV files of sentences and their quotes for a person to mark, and the scores of a marked sheet."""

import csv
import io
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from citeproof_cli.evaluation.measures import Measures, mean_or_none
from citeproof_cli.output import plain
from citeproof_cli.text_files import read_text
from citeproof_contracts.claims import Verdict
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.evidence import Stance
from citeproof_contracts.report import FACTUAL, Report
from citeproof_documents.delimited_rows import SEPARATORS, split_rows
from citeproof_text import text_for_model

_COLUMNS = ("run", "sentence", "quotes", "supported", "seconds", "note")
_MARKS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_SECONDS = re.compile(r"\d{1,5}(?:[.,]\d{1,2})?")
_MAX_CELL_CHARACTERS = 32_000


def write_sheet(path: Path, reports: Iterable[Report]) -> int:
    """Write a review sheet and return its number of sentences. Never overwrite a file: it may hold someone's marks."""
    rows = [[_escape_cell(cell) for cell in row] for report in reports for row in _rows(report)]
    try:
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([_COLUMNS, *([*row, "", "", ""] for row in rows)])
    except OSError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: {error.strerror}") from None
    return len(rows)


def _rows(report: Report) -> Iterator[tuple[str, str, str]]:
    """Yield a row for each sentence that the report presents as supported."""
    claims = {claim.ref: claim for claim in report.claims}
    names = {source.ref: source.url or source.title or source.external_id for source in report.sources}
    for sentence in (sentence for section in report.sections for sentence in section.sentences):
        if sentence.author in FACTUAL or sentence.verdict is Verdict.SUPPORTED:
            evidence = (e for ref in sentence.claim_refs for e in claims[ref].evidence if e.stance is Stance.SUPPORTS)
            quotes = dict.fromkeys(plain(f"“{text_for_model(item)}” ({names[item.source_ref]})") for item in evidence)
            yield f"run {report.run_id}", plain(sentence.text), "\n".join(quotes)


def _escape_cell(cell: str) -> str:
    """Escape a cell that a spreadsheet would run as a formula, and truncate a very long one."""
    return ("'" + cell if cell.startswith(("=", "+", "-", "@")) else cell)[:_MAX_CELL_CHARACTERS]


def score_sheet(path: Path) -> Measures:
    marks: list[bool] = []
    timed: defaultdict[str, list[float]] = defaultdict(list)
    rows = list(_read_sheet(path))
    for number, row in rows:
        mark, seconds = row["supported"].casefold(), row.get("seconds", "")
        if mark and mark not in _MARKS:
            raise _sheet_error(path, f"row {number}: `supported` is “{mark[:40]}”; write yes or no")
        if seconds and not _SECONDS.fullmatch(seconds):
            raise _sheet_error(
                path, f"row {number}: `seconds` is “{seconds[:40]}”; write a number of seconds, such as 45"
            )
        if mark:
            marks.append(_MARKS[mark])
        if mark and seconds:
            timed[row.get("run", "")].append(float(seconds.replace(",", ".")))
    if not marks:
        raise _sheet_error(path, "no sentence is marked yet; write yes or no under `supported`")
    times = [seconds for run in timed.values() for seconds in run]
    return {
        "sentences": len(rows),
        "marked": len(marks),
        "citation_accuracy": mean_or_none(marks),
        "median_seconds_a_sentence": statistics.median(times) if times else None,
        "mean_seconds_a_report": mean_or_none(map(sum, timed.values())),
    }


def _read_sheet(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Return a sheet's numbered rows. The header row reveals the separator, and any rows above it are skipped."""
    text = read_text(path)
    for separator in SEPARATORS:
        try:
            rows = enumerate(list(split_rows(io.StringIO(text, newline=""), separator)), 1)
        except csv.Error as error:
            raise _sheet_error(path, str(error)) from None
        for _, cells in rows:
            header = [cell.strip().casefold() for cell in cells]
            if {"sentence", "supported"} <= set(header):
                named = (
                    (n, dict(zip(header, map(str.strip, row + [""] * len(header)), strict=False))) for n, row in rows
                )
                return ((n, row) for n, row in named if row["sentence"] and row["supported"].casefold() != "supported")
    raise _sheet_error(path, "is not a review sheet saved as CSV: it lacks the columns `sentence` and `supported`")


def _sheet_error(path: Path, cause: str) -> CiteproofError:
    return CiteproofError(Code.INVALID_INPUT, f"{path}: {cause}")
