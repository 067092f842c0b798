"""`citeproof serve`."""

from typing import Annotated

import typer

from citeproof_cli.options import STACK
from citeproof_cli.services import SERVICES, import_bootstrap
from citeproof_contracts.errors import CiteproofError, Code

app = typer.Typer()


@app.command(rich_help_panel=STACK)
def serve(service: Annotated[str, typer.Argument(help=f"One of {', '.join(SERVICES)}.")]) -> None:
    """Run one service, on the PostgreSQL and NATS that the environment names."""
    if service not in SERVICES:
        raise CiteproofError(Code.INVALID_INPUT, f"SERVICE: must be one of {', '.join(SERVICES)}")
    import_bootstrap(service).main()
