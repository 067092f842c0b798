"""`citeproof text`."""

import sys
from typing import Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import DOCUMENTS, Json

app = typer.Typer()


@app.command(rich_help_panel=DOCUMENTS)
def text(
    document_id: Annotated[str, typer.Argument(help="From `add`, `documents` or a report.", show_default=False)],
    as_json: Json = False,
) -> None:
    """Print a document's stored text, exactly: quotes' offsets point into it."""
    from citeproof_cli.connection import connect
    from citeproof_contracts.values import without_controls

    document = connect().document(document_id)
    if as_json:
        output.emit(document)
    elif sys.stdout.isatty():
        print(without_controls(document.text))
    else:
        sys.stdout.buffer.write(document.text.encode())
