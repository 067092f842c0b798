"""`citeproof search`."""

from typing import Annotated, Any

import typer

from citeproof_cli.options import DOCUMENTS, Batch, CollectionOption, Json, require_one_of

app = typer.Typer()


@app.command(rich_help_panel=DOCUMENTS)
def search(
    query: Annotated[str | None, typer.Argument(help="Words or a question, in quotes.", show_default=False)] = None,
    collection: CollectionOption = "default",
    top: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many sections to return.")] = 10,
    source: Annotated[
        list[str] | None, typer.Option(metavar="PATH|URL", help="A file, folder or page to search too. Repeatable.")
    ] = None,
    password: Annotated[str | None, typer.Option(help="Password for encrypted --source files.")] = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Find the document sections most relevant to a query."""
    from citeproof_cli import batches
    from citeproof_cli.connection import connect
    from citeproof_cli.search_results import search_all, show

    require_one_of({"a query": query, "--batch": batch})
    rows = batches.read_rows(batch) if batch else None
    client = connect()
    uploads = client.upload_all(source or (), password)
    fields: dict[str, Any] = {"collection": collection, "top": top, "uploads": uploads}
    if rows:
        raise typer.Exit(search_all(client, rows, fields, as_json=as_json))
    show(client.search(query or "", **fields), query or "", as_json=as_json)
