"""`citeproof doctor`."""

import typer

from citeproof_cli import output
from citeproof_cli.options import STACK, Json

app = typer.Typer()


@app.command(rich_help_panel=STACK)
def doctor(as_json: Json = False) -> None:
    """Diagnose problems with this set-up. It starts nothing, changes nothing and calls no provider."""
    from citeproof_cli.diagnosis.checks import run_checks
    from citeproof_cli.diagnosis.diagnostics import Severity

    notes = run_checks()
    if as_json:
        for note in notes:
            output.emit(note._asdict())
    else:
        output.table(("", "check", "result"), ((note.state, note.check, note.message) for note in notes))
    if any(note.state is Severity.FAULT for note in notes):
        raise typer.Exit(output.Exit.CONDITION_MET)
