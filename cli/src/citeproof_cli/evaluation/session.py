"""One `citeproof eval`, from its files to its printed measures."""

import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from citeproof_cli import output
from citeproof_cli.connection import connect
from citeproof_cli.evaluation import desks, results, sets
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
    corpus = (path if path.is_dir() else path.parent) / sets.CORPUS
    work = [
        (file, task, cases)
        for file, cases in _read_set(path, part, limit, corpus)
        for task in tasks
        if cases and isinstance(cases[0], TASKS[task][0])
    ]
    if not work:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: has no rows for this slice and task")
    try:
        opened = rows.open("x", encoding="utf-8") if rows else nullcontext()
    except OSError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"{rows}: {error.strerror}") from None
    with opened as rows_file, connect(current=True, models=("reranker", "reader", "judge", "large_judge")) as client:
        trial = Evaluator(client, corpus, depth, scoped)
        for file, task, cases in work:
            started = time.monotonic()
            measures, outcomes = TASKS[task][1](trial, cases)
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


def _read_set(path: Path, part: sets.Slice, limit: int | None, corpus: Path) -> list[tuple[Path, Sequence[sets.Case]]]:
    """Return the groups of cases that are scored together: each file's, or those of all the desks."""
    if found := desks.desks_in(path):
        chosen = desks.select_desks(found, part, limit)
        return [
            (path, [sentence for desk in chosen for sentence in desks.read_sentences(desk)]),
            (path, [question for desk in chosen for question in desks.read_questions(desk)]),
        ]
    return [(file, sets.select_cases(sets.read_cases(file), part, limit, corpus)) for file in sets.case_files(path)]
