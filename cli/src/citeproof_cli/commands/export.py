"""`citeproof export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import REPORTS, Json, RunId
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.formats import Format

app = typer.Typer()

_STANDARD_OUTPUT = Path("-")


@app.command(rich_help_panel=REPORTS)
def export(
    run: RunId,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="Default: by the suffix of --output, else md.")
    ] = None,
    path: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file, a folder, or - for standard output, where text goes by default."),
    ] = None,
    with_documents: Annotated[bool, typer.Option("--with-documents", help="Include full sources in a bundle.")] = False,
    as_json: Json = False,
) -> None:
    """Write a report as a file. It waits for a run that has not ended."""
    from citeproof_cli.connection import connect

    format = format or next((each for each in Format if path and each.suffix == path.suffix.lower()), Format.MD)
    if as_json and path == _STANDARD_OUTPUT:
        raise CiteproofError(Code.INVALID_INPUT, "--json and `--output -` both need standard output")
    client = connect()
    client.wait(run)
    content = client.export(run, format, with_documents=with_documents)
    if path is None and (as_json or format.binary):
        path = Path()
    if path is None or path == _STANDARD_OUTPUT:
        if format.binary and sys.stdout.isatty():
            raise CiteproofError(Code.INVALID_INPUT, f"{format} is binary; use --output to write it to a file")
        sys.stdout.buffer.write(content)
        return
    path = path / format.file_name(run) if path.is_dir() else path
    with output.new_file(path) as file:
        file.write(content)
    if as_json:
        output.emit({"run_id": run, "format": format, "path": path, "bytes": len(content)})
    else:
        output.say(f"Wrote {path}")
