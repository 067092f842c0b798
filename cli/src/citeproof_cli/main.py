"""The `citeproof` command."""

import io
import sys
import traceback
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from citeproof_cli import commands, output
from citeproof_cli.web_contact import load_saved_contact
from citeproof_contracts import VERSION
from citeproof_contracts.errors import CiteproofError

# The help lists these first, and with them their panels.
_LEADING = ("check", "ask", "ground", "recheck", "add", "search", "runs", "show", "export", "market", "stack")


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


def application(wanted: str = "") -> typer.Typer:
    """Build the Typer app. If `wanted` names a module of `commands`, load only that one, which starts faster."""
    app = typer.Typer(callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    names = list(dict.fromkeys([*_LEADING, *(module.name for module in iter_modules(commands.__path__))]))
    for name in [wanted] if wanted in names else names:
        app.add_typer(import_module(f"{commands.__name__}.{name}").app)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # httpx would import a command line of its own, which takes a fifth of a command's time.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    try:
        load_saved_contact()
        application("".join(sys.argv[1:2]))(prog_name="citeproof")
    except CiteproofError as error:
        sys.exit(output.print_error(error, as_json="--json" in sys.argv))
    except Exception as error:
        # Python's own exit code would be 1, which means that `--fail-on` was met.
        traceback.print_exc()
        sys.exit(output.print_error(CiteproofError.unexpected(error, "standard error"), as_json="--json" in sys.argv))
