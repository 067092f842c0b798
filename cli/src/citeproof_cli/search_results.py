"""Batch searches, and the printing of search results."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from citeproof_cli import batches, output
from citeproof_cli.output import Exit
from citeproof_client import Client
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.search import SearchResult

_CONCURRENT_SEARCHES = 4
_EXCERPT_CHARACTERS = 300
# Query words are highlighted by prefix, as an approximation of stemming.
_STEM_LETTERS = 5


def search_all(client: Client, rows: Sequence[batches.Row], fields: Mapping[str, Any], *, as_json: bool) -> Exit:
    def search(row: batches.Row) -> SearchResult:
        return client.search(**{**fields, **row.take("query", optional=("documents",))})

    worst = Exit.DONE
    for row, outcome in batches.map_in_order(rows, search, _CONCURRENT_SEARCHES):
        if not as_json:
            print(f"{output.plain(f'line {row.line}' if row.ref is None else row.ref)}:", flush=True)
        if not isinstance(outcome, CiteproofError):
            show(outcome, row.take("query")["query"], as_json=as_json, ref=row.ref)
            continue
        worst = max(worst, output.print_error(outcome))
        if as_json:
            output.emit({"hits": [], "error": outcome.failure.model_dump()}, ref=row.ref)
    return worst


def show(result: SearchResult, query: str, *, as_json: bool, ref: object = None) -> None:
    if as_json:
        output.emit(result, ref=ref)
        return
    from rich.padding import Padding
    from rich.text import Text

    for lost in result.unchecked:
        output.say(f"Not searched: {lost.what}: {lost.reason}")
    if not result.hits:
        output.say("Nothing found.")
    wanted = _query_pattern(query)
    for rank, hit in enumerate(result.hits, 1):
        names = dict.fromkeys(
            filter(None, (hit.title, hit.external_id, hit.page_label or (hit.page and f"page {hit.page}")))
        )
        heading = output.plain(f"{rank}. {' · '.join(map(str, names))}")
        output.console().print(Text.assemble((heading, "bold"), (f"  {hit.document_id}", "dim")))
        excerpt = Text(_excerpt(output.plain(hit.text), wanted))
        excerpt.highlight_regex(wanted, "cyan")
        output.console().print(Padding(excerpt, (0, 0, 1, 3), expand=False))


def _query_pattern(query: str) -> re.Pattern[str]:
    words = re.findall(r"\w+", query)
    starts = {word[:_STEM_LETTERS] for word in [word for word in words if len(word) > 3] or words}
    return re.compile(rf"\b(?:{'|'.join(sorted(starts))})\w*", re.IGNORECASE)


def _excerpt(text: str, wanted: re.Pattern[str]) -> str:
    """Return the part of the text that contains the most distinct query words."""
    found = [(match.start(), match[0][:_STEM_LETTERS].casefold()) for match in wanted.finditer(text)]
    lead = _EXCERPT_CHARACTERS // 5

    def variety(start: int) -> int:
        return len({word for at, word in found if start <= at < start + _EXCERPT_CHARACTERS - lead})

    best = max((at for at, _ in found), key=variety, default=0)
    start = text.rfind(" ", 0, max(0, min(best - lead, len(text) - _EXCERPT_CHARACTERS))) + 1
    end = start + _EXCERPT_CHARACTERS
    if end < len(text):
        end = max(text.rfind(" ", start, end), end - lead)
    return "…" * bool(start) + text[start:end] + "…" * (end < len(text))
