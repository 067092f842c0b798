"""`citeproof collections`, `documents`, `remove`, `replace`, `describe` and `reread`."""

from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import DOCUMENTS, CollectionOption, Json, require_one_of
from citeproof_cli.team_output import readers_of
from citeproof_contracts.errors import CiteproofError, Code

if TYPE_CHECKING:
    from citeproof_contracts.library import Member

app = typer.Typer()

_Document = Annotated[str, typer.Argument(help="A document's id, or the file, URL or row id it came from.")]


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
            (
                each.name,
                f"{each.size:,}",
                each.version,
                f"{each.embedding}: {each.embedded:,} of {each.sections:,}",
                readers_of(each),
            )
            for each in found
        )
        output.table(("Collection", "Documents", "Version", "Sections embedded", "Open to"), rows)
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


@app.command(rich_help_panel=DOCUMENTS)
def replace(old: _Document, new: _Document, collection: CollectionOption = "default") -> None:
    """Take the first document out in favour of the second. Reports that cite it can still show it."""
    from citeproof_cli.connection import connect

    client = connect()
    held = list(client.documents(collection))
    leaving, staying = _one_document(old, held), _one_document(new, held)
    client.replace_document(leaving.document_id, staying.document_id, collection)
    output.say(f"Replaced {leaving.external_id} with {staying.external_id} in {collection}.")


@app.command(rich_help_panel=DOCUMENTS)
def describe(
    document: _Document,
    title: Annotated[str | None, typer.Option(help="The name that reports cite it by.")] = None,
    date: Annotated[str | None, typer.Option(help="When it was published.")] = None,
    entity: Annotated[str | None, typer.Option(help='Whom it is about: its "we" and "the Company".')] = None,
    collection: CollectionOption = "default",
    as_json: Json = False,
) -> None:
    """Set a document's title, date or entity. They pass to its later versions."""
    from citeproof_cli.connection import connect

    if title is None and date is None and entity is None:
        raise CiteproofError(Code.INVALID_INPUT, "give --title, --date or --entity")
    client = connect()
    member = _one_document(document, list(client.documents(collection)))
    added = client.describe_document(member.document_id, collection, title=title, published=date, entity=entity)
    if as_json:
        output.emit(added)
    else:
        print(f"{added.document_id}  {output.plain(added.external_id)}")


@app.command(rich_help_panel=DOCUMENTS)
def reread(collection: CollectionOption = "default", as_json: Json = False) -> None:
    """Read a collection's originals again, as after an upgrade or once OCR is installed."""
    from citeproof_cli.connection import connect
    from citeproof_cli.ingestion import print_results

    client, added, without_original = connect(current=True), [], 0
    for member in list(client.documents(collection)):
        try:
            added.append(client.reread_document(member.document_id, collection))
        except CiteproofError as error:
            if error.code != Code.NOT_FOUND:
                raise
            without_original += 1
    if without_original:
        output.say(
            f"No original is kept of {output.pluralize(without_original, 'document')}. `add` reads such files again."
        )
    raise typer.Exit(print_results(added, collection, as_json=as_json))


def _one_document(name: str, held: list["Member"]) -> "Member":
    found = {member.document_id: member for member in held if name in (member.document_id, member.external_id)}
    if len(found) > 1:
        raise CiteproofError(
            Code.INVALID_INPUT, f"{name}: several documents have this name; give one of {', '.join(found)}"
        )
    if not found:
        raise CiteproofError(Code.NOT_FOUND, f"{name}: the collection has no such document")
    return found.popitem()[1]


def _matching_documents(name: str, held: list["Member"]) -> list["Member"]:
    exact = [member for member in held if name in (member.document_id, member.external_id)]
    place = PurePath(name)
    # "." contains every relative path and is easy to type by mistake, so it does not match as a folder.
    if found := exact or [m for m in held if place.name and PurePath(m.external_id or "").is_relative_to(place)]:
        return found
    raise CiteproofError(Code.NOT_FOUND, f"{name}: the collection has no such document; nothing was removed")
