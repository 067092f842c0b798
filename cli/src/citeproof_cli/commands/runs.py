"""`citeproof runs`, `cancel`, `delete` and `usage`."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import REPORTS, Json, RunId
from citeproof_contracts.errors import CiteproofError

if TYPE_CHECKING:
    from citeproof_contracts.runs import RunState

app = typer.Typer()


@app.command(rich_help_panel=REPORTS)
def runs(
    limit: Annotated[int, typer.Option(min=1, help="How many to list.")] = 20,
    kind: Annotated[str | None, typer.Option(help="Only runs of this kind.")] = None,
    status: Annotated[str | None, typer.Option(help="Only runs in this state.")] = None,
    as_json: Json = False,
) -> None:
    """List runs, newest first."""
    from citeproof_cli.connection import connect

    found = islice(connect().runs(kind, status, limit), limit)
    if as_json:
        for run in found:
            output.emit(run)
        return
    rows = [
        (
            run.run_id,
            f"{run.created_at.astimezone():%m-%d %H:%M}",
            run.kind,
            _result(run),
            run.title[:80],
        )
        for run in found
    ]
    if rows:
        output.table(("Run", "Started", "Kind", "Result", "Title"), rows)
    elif kind or status:
        output.say("No run matches.")
    else:
        output.say("No runs yet. Start one with `citeproof check` or `citeproof ask`.")


def _result(run: "RunState") -> str:
    if run.status != "published":
        return run.status
    if run.verdict and run.kind == "ground":
        return "kept" if run.verdict == "SUPPORTED" else "removed"
    return (run.verdict or "").split("_")[0] or {True: "answered", False: "not answered", None: run.status}[
        run.answered
    ]


@app.command(rich_help_panel=REPORTS)
def cancel(
    run: RunId,
    force: Annotated[bool, typer.Option("--force", help="As an admin, even if other users wait for it.")] = False,
    as_json: Json = False,
) -> None:
    """Cancel a run that has not ended. If other users wait for it, you only leave it."""
    from citeproof_cli.connection import connect

    state = connect().cancel(run, force=force)
    if as_json:
        output.emit(state)
    else:
        print(f"Cancelled {state.run_id}")


@app.command(rich_help_panel=REPORTS)
def delete(
    run_ids: Annotated[list[str], typer.Argument(metavar="RUN...", help="The runs' ids.", show_default=False)],
    as_json: Json = False,
) -> None:
    """Delete runs with their reports and the files that only they read. This cannot be undone."""
    from citeproof_cli.connection import connect

    client, worst = connect(), output.Exit.DONE
    for run_id in dict.fromkeys(run_ids):
        try:
            client.delete(run_id)
        except CiteproofError as error:
            named = CiteproofError(error.code, f"{run_id}: {error.message}")
            worst = max(worst, output.print_error(named, as_json=as_json))
            continue
        if as_json:
            output.emit({"run_id": run_id, "deleted": True})
        else:
            print(f"Deleted {run_id}")
    raise typer.Exit(worst)


@app.command(rich_help_panel=REPORTS)
def usage(as_json: Json = False) -> None:
    """Show this month's runs and spend, and the storage in use, with their limits."""
    from citeproof_cli.connection import connect

    used = connect().usage()
    if as_json:
        output.emit(used)
        return
    rows = [
        ("Runs", used.runs, "none" if used.max_runs is None else used.max_runs),
        ("Runs in flight", used.runs_in_flight, used.max_runs_in_flight),
        ("Spent", f"${used.spent_usd:.4f}", f"${used.max_usd:.2f}"),
        ("Reserved", f"${used.reserved_usd:.4f}", ""),
        ("Stored", _megabytes(used.stored_bytes), _megabytes(used.max_stored_bytes)),
    ]
    output.table((used.month, "Used", "Limit"), rows)
    if used.report_days:
        print(f"Runs and their reports are deleted {output.pluralize(used.report_days, 'day')} after they end.")


def _megabytes(size: int | None) -> str:
    return "none" if size is None else f"{size / 10**6:,.1f} MB"
