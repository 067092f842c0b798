"""`citeproof add`."""

from typing import Annotated

import typer

from citeproof_cli.options import DOCUMENTS, CollectionOption, Json

app = typer.Typer()


@app.command(rich_help_panel=DOCUMENTS)
def add(
    locations: Annotated[
        list[str], typer.Argument(metavar="PATH|URL...", help="Files, folders and pages; .jsonl is a corpus.")
    ],
    collection: CollectionOption = "default",
    password: Annotated[str | None, typer.Option(help="Password for encrypted PDFs.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until embeddings are ready for semantic search.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Also replace a document that a file reads like a new version of.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Read documents into a collection. Adding again reads only what has changed."""
    from citeproof_cli.ingestion import add_all

    raise typer.Exit(add_all(locations, collection, password, wait=wait, replace=replace, as_json=as_json))
