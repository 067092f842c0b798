"""Turns providers' search results into pages that a run may store, and locates the spans cited in them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass

from citeproof_contracts.documents import Content, Document, Form, Unreadable
from citeproof_gather.errors import FORBIDDEN, FetchError, FetchReason
from citeproof_gather.filters import SourceFilter
from citeproof_gather.provider import Citation
from citeproof_judgement.sources import canonical_url
from citeproof_text import locate_quote

Fetch = Callable[[str], Awaitable[Content | Unreadable]]

# Unreadable or filtered results are replaced by later ones, up to this many tries per requested page.
_TRIES_PER_PAGE = 3


@dataclass(frozen=True)
class CitedSpan:
    """A span that a provider cited, in the text of the page with this URL."""

    url: str
    start: int
    end: int


@dataclass(frozen=True)
class ResolvedResults:
    pages: tuple[Content, ...]
    cited: tuple[CitedSpan, ...]
    unreadable: tuple[Unreadable, ...]
    refused: tuple[str, ...]
    """The reasons why our own rules rejected results."""


async def resolve_results(
    sources: Sequence[Content], citations: Sequence[Citation], bounds: SourceFilter, most: int, fetch: Fetch
) -> ResolvedResults:
    """Filter and deduplicate the results, fetch up to `most` pages, and locate the citations in them."""
    results = [(source, _rejection_reason(source, bounds)) for source in _one_per_url(sources)]
    waiting = [source for source, reason in results if not reason]
    refused = [reason for _, reason in results if reason]
    del waiting[most * _TRIES_PER_PAGE :]
    pages: dict[str, Content] = {}
    served: dict[str, Content] = {}
    unreadable = []
    while waiting and (room := most - len(pages)):
        batch, waiting = waiting[:room], waiting[room:]
        for source, page in zip(batch, await asyncio.gather(*(_best_text(s, fetch) for s in batch)), strict=True):
            if isinstance(page, Content) and bounds.allows_date(page.published):
                served[url_key(source.url)] = pages.setdefault(url_key(page.url), page)
            elif isinstance(page, Content) or page.code in FORBIDDEN:
                refused.append(FetchReason.OUTSIDE_DATES if isinstance(page, Content) else page.code)
            else:
                unreadable.append(page)
    cited = await asyncio.to_thread(lambda: tuple(dict.fromkeys(_locate_citations(citations, served))))
    return ResolvedResults(tuple(pages.values()), cited, tuple(unreadable), tuple(dict.fromkeys(refused)))


def _rejection_reason(source: Content, bounds: SourceFilter) -> str | None:
    """Return why the filter rejects a result, if it does. An undated one passes, as its page may have a date."""
    try:
        bounds.check_url(source.url or "")
    except FetchError as error:
        return error.reason
    return None if source.published is None or bounds.allows_date(source.published) else FetchReason.OUTSIDE_DATES


async def _best_text(source: Content, fetch: Fetch) -> Content | Unreadable:
    """Return the full page, falling back to the snippet unless our own rules forbid the URL."""
    if source.form is Form.PAGE:
        return source
    page = await fetch(source.url or "")
    if isinstance(page, Content):
        return page.replace(title=page.title or source.title, published=page.published or source.published)
    return source if source.text and page.code not in FORBIDDEN else page


def _one_per_url(sources: Sequence[Content]) -> list[Content]:
    best: dict[str, Content] = {}
    for source in sources:
        earlier = best.get(url_key(source.url), source)
        fuller = max(earlier, source, key=lambda s: (s.form is Form.PAGE, len(s.text)))
        best[url_key(source.url)] = fuller.replace(published=fuller.published or earlier.published or source.published)
    return list(best.values())


def _locate_citations(citations: Sequence[Citation], served: dict[str, Content]) -> Iterator[CitedSpan]:
    for citation in citations:
        page = served.get(url_key(citation.url))
        if page and (quote := locate_quote(Document(**dict(page), id="", sha256=""), citation.text)):
            yield CitedSpan(page.url or "", quote.start, quote.end)


def url_key(url: str | None) -> str:
    """Return a key that is equal for all URLs of one page, over http or https."""
    return canonical_url(url or "").split("://")[-1]
