"""One `citeproof eval`, from its files to its printed measures."""

import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from citeproof_cli import output
from citeproof_cli.connection import connect
from citeproof_cli.evaluation import results, sets
from citeproof_cli.evaluation.evaluator import TASKS, Evaluator, Outcome, Task
from citeproof_contracts.errors import CiteproofError, Code


def evaluate(
    path: Path,
    tasks: Sequence[Task],
    part: sets.Slice,
    limit: int | None,
    *,
    depth: str,
    scoped: bool,
    rows: Path | None,
    as_json: bool,
) -> Iterator[Outcome]:
    """Run each task on the set, print its metrics and yield each row's outcome.

    All files are parsed before any run starts, so a bad row costs nothing.
    """
    files = {file: sets.select_cases(sets.read_cases(file), part, limit) for file in sets.case_files(path)}
    work = [(f, task) for f, cases in files.items() for task in tasks if cases and isinstance(cases[0], TASKS[task][0])]
    if not work:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: has no rows for this slice and task")
    try:
        opened = rows.open("x", encoding="utf-8") if rows else nullcontext()
    except OSError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"{rows}: {error.strerror}") from None
    with opened as rows_file, connect(current=True, models=("reranker", "judge")) as client:
        trial = Evaluator(client, next(iter(files)).with_name(sets.CORPUS), depth, scoped)
        for file, task in work:
            started = time.monotonic()
            measures, outcomes = TASKS[task][1](trial, files[file])
            if not outcomes:
                continue
            failed = [outcome for outcome in outcomes if outcome.error]
            about = {"file": file, "task": task, "slice": part, "rows": len(outcomes), "failed": len(failed)}
            results.show(about | {"seconds": round(time.monotonic() - started)}, measures, outcomes, as_json=as_json)
            if failed:
                output.say(f"Rows that failed count as wrong. The first, {failed[0].case.id}: {failed[0].error}")
            if rows_file:
                results.write_rows(rows_file, task, outcomes)
            yield from outcomes
