"""`citeproof admin dead-letters`."""

from functools import partial
from typing import Annotated

import typer

from citeproof_cli import output
from citeproof_cli.database_access import run_on_database
from citeproof_cli.options import Json, require_one_of
from citeproof_runtime.messaging import dead_letters

app = typer.Typer(help="List, replay or drop messages that no handler could process.")

Ids = Annotated[list[str] | None, typer.Argument(help="Ids, as shown by `list`.", show_default=False)]
All = Annotated[bool, typer.Option("--all", help="Every dead letter.")]


@app.command("list")
def list_letters(as_json: Json = False) -> None:
    """List dead letters, oldest first. With --json, include their bodies."""
    letters = [letter._asdict() for letter in run_on_database(dead_letters.list_dead_letters)]
    shown = ("id", "subject", "reason")
    output.records(letters if as_json else [{name: row[name] for name in shown} for row in letters], as_json=as_json)


@app.command()
def replay(ids: Ids = None, every: All = False) -> None:
    """Send dead letters again. Fix what made them fail first."""
    output.say(f"Replayed {_remove_letters(ids, every, replay=True)}")


@app.command()
def drop(ids: Ids = None, every: All = False) -> None:
    """Delete dead letters."""
    output.say(f"Dropped {_remove_letters(ids, every, replay=False)}")


def _remove_letters(ids: list[str] | None, every: bool, *, replay: bool) -> int:
    require_one_of({"the ids": ids or None, "--all": every or None})
    return run_on_database(partial(dead_letters.remove_dead_letters, ids=ids or (), replay=replay))
