"""The implementation of `citeproof add`: upload, show progress, print a summary and choose the exit code."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from shlex import quote

from citeproof_cli import output
from citeproof_cli.connection import connect
from citeproof_cli.output import Exit, pluralize
from citeproof_client import Client
from citeproof_client.ingestion import resolve_sources
from citeproof_contracts.documents import Added, DocumentName
from citeproof_contracts.errors import Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, collection_name
from citeproof_contracts.library import Embedding

_MAX_LISTED = 20


def add_all(
    locations: Sequence[str], collection: str, password: str | None, *, wait: bool, replace: bool, as_json: bool
) -> Exit:
    collection, sources = collection_name(collection), resolve_sources(locations)
    # If every path is invalid, do not start the stack.
    added = [source for source in sources if isinstance(source, Added)]
    if len(added) == len(sources):
        return print_results(added, collection, as_json=as_json)
    client, added = connect(current=True), []
    try:
        with _progress("Reading") as show, closing(client.add_each(sources, collection, password)) as outcomes:
            show(0, len(sources))
            for done, outcome in enumerate(outcomes, 1):
                added += outcome
                show(done, len(sources))
    except KeyboardInterrupt:
        print_results(added, collection, as_json=as_json)
        output.say("Interrupted. Run the same command again to continue.")
        raise
    if replace:
        added = _replace_earlier_versions(client, added, collection)
        if any(each.unchanged for each in added):
            output.say("A file that was already there replaces nothing; `citeproof replace OLD NEW` does that.")
    code = print_results(added, collection, as_json=as_json)
    return (
        max(code, _wait_for_embeddings(client, collection))
        if wait and any(each.document_id for each in added)
        else code
    )


def _replace_earlier_versions(client: Client, added: Sequence[Added], collection: str) -> list[Added]:
    """Replace the likeliest earlier version of each document, unless this same command added it."""
    spared = {each.document_id for each in added}
    results = []
    for each in added:
        earlier = next((old.document_id for old in each.resembles if old.document_id not in spared), None)
        if earlier and each.document_id:
            client.replace_document(earlier, each.document_id, collection)
            spared.add(earlier)
            each = each.replace(replaced=(*each.replaced, earlier), resembles=())
        results.append(each)
    return results


def _wait_for_embeddings(client: Client, collection: str) -> Exit:
    with _progress("Embedding") as show:
        for state in client.embedding(collection):
            show(state.embedded, state.sections)
    if state.embedding is Embedding.FAILED:
        output.say(f"citeproof: embedding failed, so only keyword search is available: {state.embedding_error}")
        return Exit.FAILED
    return Exit.DONE


@contextmanager
def _progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a progress callback: a bar on a terminal, or else a line for each tenth of a long job."""
    if not sys.stderr.isatty():
        said = {0, 10}

        def say(done: int, total: int) -> None:
            if total > _MAX_LISTED and (tenth := done * 10 // total) not in said:
                said.add(tenth)
                output.say(f"{doing}: {done:,} of {total:,}")

        yield say
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), doing, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=output.console(stderr=True), transient=True) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_results(added: Sequence[Added], collection: str, *, as_json: bool) -> Exit:
    ready = [each for each in added if each.document_id]
    skipped = [each for each in added if not each.document_id]
    if as_json:
        for each in added:
            output.emit(each)
    elif len(ready) <= _MAX_LISTED:
        for each in ready:
            notes = ([pluralize(each.pages, "page")] if each.pages else []) + ["unchanged"] * each.unchanged
            print(f"{each.document_id}  {output.plain(each.external_id)}" + f"  ({', '.join(notes)})" * bool(notes))
    _print_problems("Left out of", [(each, part) for each in ready for part in each.left_out])
    own = {each.document_id for each in ready}
    offers = [(each, old) for each in ready for old in each.resembles if old.document_id not in own]
    _print_problems("Check", [(each, _offer(each, old, collection)) for each, old in offers])
    _print_problems("Skipped", [(each, each.reason or "") for each in skipped])
    output.say(_summary(ready, skipped, collection))
    codes = set(map(_reason_code, skipped))
    return Exit.FAILED if codes - {Code.INVALID_INPUT} else Exit.BAD_INPUT if codes else Exit.DONE


def _offer(new: Added, old: DocumentName, collection: str) -> str:
    where = "" if collection == DEFAULT_COLLECTION else f" --collection {quote(collection)}"
    command = f"citeproof replace {old.document_id} {new.document_id}{where}"
    return f"it may be a new version of {old.external_id}, which is still there; `{command}` replaces that"


def _print_problems(heading: str, causes: Sequence[tuple[Added, str]]) -> None:
    """Print a few problems for each reason code, so that a hundred skipped images do not hide one locked file."""
    seen: Counter[str] = Counter()
    for each, cause in causes:
        seen[_reason_code(each)] += 1
        if seen[_reason_code(each)] <= _MAX_LISTED:
            output.say(f"{heading} {'a row' if each.external_id is None else each.external_id}: {cause}")
    if unlisted := sum(max(0, count - _MAX_LISTED) for count in seen.values()):
        output.say(f"{heading} {unlisted:,} more; --json lists them all")


def _reason_code(added: Added) -> str:
    return (added.reason or "").partition(":")[0]


def _summary(ready: Sequence[Added], skipped: Sequence[Added], collection: str) -> str:
    unchanged, in_part = sum(each.unchanged for each in ready), sum(bool(each.left_out) for each in ready)
    replaced = sum(len(each.replaced) for each in ready)
    causes = ", ".join(f"{count:,} {code}" for code, count in Counter(map(_reason_code, skipped)).most_common())
    parts = [
        f"Read {pluralize(len(ready) - unchanged, 'document')} into {collection}",
        unchanged and f"{unchanged:,} unchanged",
        replaced and f"{pluralize(replaced, 'earlier version')} replaced",
        in_part and f"{in_part:,} read only in part",
        skipped and f"{len(skipped):,} skipped ({causes})",
    ]
    return "; ".join(str(part) for part in parts if part) + "."
