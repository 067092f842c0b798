"""`citeproof show`."""

from typing import Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import REPORTS, Json, RunId

app = typer.Typer()


@app.command(rich_help_panel=REPORTS)
def show(
    run: RunId,
    removed: Annotated[bool, typer.Option("--removed", help="Include the text that the guard deleted.")] = False,
    as_json: Json = False,
) -> None:
    """Show a run's report and the labels that the rules overruled. It waits for a run that has not ended."""
    from citeproof_cli.connection import connect
    from citeproof_contracts.runs import Status

    client = connect()
    report = client.wait(run, removed=removed)
    if as_json:
        output.emit(report, ref=None)
    else:
        from citeproof_cli import rendering
        from citeproof_market.swot.matrix import with_items

        rendering.show(with_items(report, client.items(run)) if report.items else report, explained=True)
    raise typer.Exit(output.Exit.FAILED if report.status is Status.FAILED else output.Exit.DONE)
