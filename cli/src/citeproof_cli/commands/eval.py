"""`citeproof eval`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from citeproof_cli import output
from citeproof_cli.options import REPORTS, Json
from citeproof_contracts.errors import CiteproofError, Code

app = typer.Typer()


@app.command("eval", rich_help_panel=REPORTS)
def evaluate(
    folder: Annotated[Path | None, typer.Argument(help="A labelled set, one .jsonl file of it, or desks.")] = None,
    only: Annotated[
        Literal["claims", "search", "grounding", "questions", "memos", "expectations"] | None,
        typer.Option(help="Score this task alone."),
    ] = None,
    part: Annotated[
        Literal["all", "held-out", "tuning"], typer.Option("--slice", help="A third of the rows, by id, are held out.")
    ] = "all",
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="A fixed sample of each file's rows.")] = None,
    scoped: Annotated[bool, typer.Option("--scoped", help="A question reads only its own `doc_ids`.")] = False,
    depth: Annotated[Literal["quick", "standard", "deep"], typer.Option(help="How much to read.")] = "standard",
    rows: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each row's outcome to this new file.")
    ] = None,
    review: Annotated[
        Path | None,
        typer.Option(
            metavar="SHEET", help="With a set or --run, write a CSV sheet to mark; alone, score a marked one."
        ),
    ] = None,
    run: Annotated[list[str] | None, typer.Option(help="A run whose sentences go on the sheet. Repeatable.")] = None,
    as_json: Json = False,
) -> None:
    """Measure citeproof on a labelled set, or have a person review its citations."""
    from citeproof_cli.connection import connect
    from citeproof_cli.evaluation import results
    from citeproof_cli.evaluation.evaluator import Task
    from citeproof_cli.evaluation.review import score_sheet, write_sheet
    from citeproof_cli.evaluation.session import evaluate
    from citeproof_cli.evaluation.sets import Slice

    if not review and (run or not folder):
        raise CiteproofError(Code.INVALID_INPUT, "`--run` needs `--review`" if run else "give a folder or `--review`")
    if review and not (folder or run):
        results.show({"sheet": review}, score_sheet(review), as_json=as_json)
        return
    if review and review.exists():
        raise CiteproofError(Code.INVALID_INPUT, f"{review}: exists; to score it, give `--review` alone")
    reports = list(map(connect().report, run)) if run else []
    tasks = [Task(only)] if only else list(Task)
    outcomes = list(
        evaluate(folder, tasks, Slice(part), limit, depth=depth, scoped=scoped, rows=rows, as_json=as_json)
        if folder
        else ()
    )
    if review:
        # The sentences of a memo share one report.
        scored = {id(outcome.report): outcome.report for outcome in outcomes if outcome.report}
        count = write_sheet(review, [*reports, *scored.values()])
        output.say(f"Wrote {count:,} sentences to {review}. Fill in `supported` (yes or no) and `seconds`.")
    if any(outcome.error for outcome in outcomes):
        raise typer.Exit(output.Exit.FAILED)
