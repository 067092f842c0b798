"""The `citeproof` command."""

import io
import sys
import traceback
from typing import Annotated

import typer

from citeproof_cli import output
from citeproof_cli.commands import (
    add,
    admin,
    ask,
    audit,
    check,
    collections,
    decisions,
    doctor,
    export,
    ground,
    market,
    mcp,
    migrate,
    recheck,
    runs,
    schedules,
    search,
    serve,
    show,
    stack,
    team,
    text,
    webhooks,
)
from citeproof_cli.commands import eval as evaluate
from citeproof_cli.web_contact import load_saved_contact
from citeproof_contracts import VERSION
from citeproof_contracts.errors import CiteproofError

# In the order of the help.
COMMANDS = (
    check,
    ask,
    ground,
    recheck,
    add,
    search,
    runs,
    show,
    export,
    market,
    stack,
    admin,
    audit,
    collections,
    decisions,
    doctor,
    evaluate,
    mcp,
    migrate,
    schedules,
    serve,
    text,
    webhooks,
    team,
)


def _version(asked: bool) -> None:
    if asked:
        print(f"citeproof {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check claims and answer questions. Every factual sentence traces to an exact quote in a stored source."""


def application() -> typer.Typer:
    app = typer.Typer(callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    for command in COMMANDS:
        app.add_typer(command.app)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # httpx would import a command line of its own, which takes a fifth of a command's time.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    try:
        load_saved_contact()
        application()(prog_name="citeproof")
    except CiteproofError as error:
        sys.exit(output.print_error(error, as_json="--json" in sys.argv))
    except Exception as error:
        # Python's own exit code would be 1, which means that `--fail-on` was met.
        traceback.print_exc()
        sys.exit(output.print_error(CiteproofError.unexpected(error, "standard error"), as_json="--json" in sys.argv))
