"""`citeproof recheck`."""

from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof_cli.commands.check import ReviewedOutput
from citeproof_cli.options import RESEARCH, Json, RunId
from citeproof_contracts.errors import CiteproofError, Code

if TYPE_CHECKING:
    from citeproof_contracts.evidence import Source

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def recheck(
    run: RunId,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="SOURCE", help="Leave out a source: its number, file, title, URL or id. Repeatable."),
    ] = None,
    reviewed: ReviewedOutput = None,
    as_json: Json = False,
) -> None:
    """Ask the same again on today's sources, and say which verdicts changed."""
    from citeproof_cli.connection import connect
    from citeproof_cli.runner import Runner

    client = connect(current=True)
    earlier = client.wait(run)
    sources = list(earlier.sources)
    struck = [key for name in without or () for key in _keys_of(name, sources)]
    runner = Runner(earlier.kind, as_json=as_json)
    if reviewed:
        from citeproof_cli.drafts import check_output_path, stored_word_file, write_reviewed

        draft_name = earlier.input.get("file", {}).get("name")
        check_output_path(reviewed, Path(draft_name) if draft_name else None)
        write = partial(write_reviewed, path=reviewed, original=stored_word_file(client, earlier))
        runner = replace(runner, on_published=write)
    runner.follow(lambda: (client, client.recheck(run, without=struck)))


def _keys_of(name: str, sources: list["Source"]) -> list[str]:
    """Return the document id and the URL of the source that the user names. A URL need not be in the report."""
    from citeproof_client.files import is_url

    exact = [s for s in sources if name.strip("[]") == s.ref or name in (s.document_id, s.external_id, s.url)]
    found = exact or [source for source in sources if _goes_by(source, name)]
    if len(found) == 1 or exact:
        return [key for source in found for key in (source.document_id, source.url) if key]
    if is_url(name):
        return [name]
    listed = "; ".join(f"[{s.ref}] {s.external_id or s.title}" for s in found or sources) or "none"
    problem = "names several sources, so give one's number" if found else "is not among the report's sources"
    raise CiteproofError(Code.INVALID_INPUT, f"--without: {name} {problem}: {listed}")


def _goes_by(source: "Source", name: str) -> bool:
    same_file = source.external_id and not source.url and _file_name(source.external_id) == _file_name(name)
    return bool(same_file) or name.casefold() == source.title.casefold()


def _file_name(path: str) -> str:
    # A Windows path takes either kind of slash.
    return PureWindowsPath(path).name.casefold()
