"""`citeproof collections`, `documents` and `remove`."""

from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import DOCUMENTS, CollectionOption, Json, require_one_of
from citeproof_contracts.errors import CiteproofError, Code

if TYPE_CHECKING:
    from citeproof_contracts.library import Member

app = typer.Typer()


@app.command(rich_help_panel=DOCUMENTS)
def collections(as_json: Json = False) -> None:
    """List the collections."""
    from citeproof_cli.connection import connect

    found = connect().collections()
    if as_json:
        for each in found:
            output.emit(each)
    elif found:
        rows = (
            (each.name, f"{each.size:,}", each.version, f"{each.embedding}: {each.embedded:,} of {each.sections:,}")
            for each in found
        )
        output.table(("Collection", "Documents", "Version", "Sections embedded"), rows)
    else:
        output.say("No collections yet. Make one with `citeproof add PATH`.")


@app.command(rich_help_panel=DOCUMENTS)
def documents(collection: CollectionOption = "default", as_json: Json = False) -> None:
    """List a collection's documents."""
    from citeproof_cli.connection import connect

    for member in connect().documents(collection):
        if as_json:
            output.emit(member)
        else:
            print(f"{member.document_id}  {output.plain(member.external_id)}  {output.plain(member.title)}".rstrip())


@app.command(rich_help_panel=DOCUMENTS)
def remove(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DOCUMENT]...", help="A document's id, or the file, folder, URL or row id it came from."
        ),
    ] = None,
    collection: CollectionOption = "default",
    whole: Annotated[bool, typer.Option("--all", help="Remove the whole collection.")] = False,
    as_json: Json = False,
) -> None:
    """Remove documents, or a collection. Published reports keep their quotes."""
    from citeproof_cli.connection import connect

    require_one_of({"documents": names or None, "--all": whole or None})
    client = connect()
    if whole:
        gone = client.collection(collection)
        client.remove_collection(collection)
        if as_json:
            output.emit(gone)
        output.say(f"Removed the collection {gone.name} and its {output.pluralize(gone.size, 'document')}.")
        return
    held = list(client.documents(collection))
    leaving = {member.document_id: member for name in names or () for member in _matching_documents(name, held)}
    for member in leaving.values():
        client.remove_document(member.document_id, collection)
        if as_json:
            output.emit(member)
    output.say(f"Removed {output.pluralize(len(leaving), 'document')} from {collection}.")


def _matching_documents(name: str, held: list["Member"]) -> list["Member"]:
    exact = [member for member in held if name in (member.document_id, member.external_id)]
    place = PurePath(name)
    # "." contains every relative path and is easy to type by mistake, so it does not match as a folder.
    if found := exact or [m for m in held if place.name and PurePath(m.external_id or "").is_relative_to(place)]:
        return found
    raise CiteproofError(Code.NOT_FOUND, f"{name}: the collection has no such document; nothing was removed")
