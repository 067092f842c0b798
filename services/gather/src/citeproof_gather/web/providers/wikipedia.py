"""Wikipedia, with no key: a search, then each article's HTML. Plain extracts turn 10²⁴ into 1024 and omit tables."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import quote

from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content, Unreadable
from citeproof_contracts.values import Value
from citeproof_gather.errors import FetchError, FetchReason
from citeproof_gather.provider import Ask, Research, parse_iso_date
from citeproof_gather.web.pages import PageCache, parse_page
from citeproof_gather.web.providers.api import SearchApiClient, search_each_query
from citeproof_gather.web.providers.pacing import RateLimit
from citeproof_gather.web.providers.queries import keywords
from citeproof_gather.web.providers.wikipedia_articles import article_html
from citeproof_gather.web.snippets import clean
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.stages.job import Job

_ARTICLES_A_SEARCH = 3
_LONGEST_QUERY = 300
# Wikipedia limits its API by whether the User-Agent names a contact, and asks for at most three requests at once.
# Articles are read as pages, which it serves from its cache, so they use none of the API's allowance.
ANONYMOUS_LIMIT = RateLimit(requests=10, seconds=60, at_once=1)
_LIMIT_WITH_CONTACT = RateLimit(requests=200, seconds=60, at_once=1)
_ARTICLE_LIMIT = RateLimit(requests=200, seconds=60, at_once=2)


class _Hit(Value):
    title: str
    timestamp: str | None = None


class _Reply(Value):
    hits: tuple[_Hit, ...] | None = Field(default=None, validation_alias=AliasPath("query", "search"))
    error: str = Field(default="no reason given", validation_alias=AliasPath("error", "code"))


@dataclass(frozen=True)
class Wikipedia:
    api: SearchApiClient
    pages: PageCache

    async def __call__(self, job: Job, ask: Ask) -> Research:
        if not ask.bounds.allows_url(self.api.settings.wikipedia_url):
            return Research(stop_reason="out_of_bounds")
        if not self.api.settings.web_contact:
            # So few searches are allowed that a question gets one, for the words of all its queries.
            ask = replace(ask, queries=(" ".join(ask.queries),))
        return await search_each_query(ask, _any_of, partial(self._search, job))

    async def _search(self, job: Job, query: str) -> Research:
        fields = {"list": "search", "srsearch": query, "srlimit": str(_ARTICLES_A_SEARCH), "srprop": "timestamp"}
        url = f"{self.api.settings.wikipedia_url}/w/api.php"
        limit = _LIMIT_WITH_CONTACT if self.api.settings.web_contact else ANONYMOUS_LIMIT
        reply = await self.api.get(url, {"action": "query", "format": "json", **fields}, _Reply, limit)
        if reply.hits is None:
            raise SoftError(f"it refused the query ({reply.error})")
        articles = await asyncio.gather(
            *(
                self.pages.reuse(job.run.tenant_id, f"{url} {hit.title} {hit.timestamp}", partial(self._article, hit))
                for hit in reply.hits
            )
        )
        failed = [each for each in articles if isinstance(each, Unreadable) and each.code != "empty"]
        return Research(
            sources=tuple(each for each in articles if isinstance(each, Content)),
            tool_errors=tuple(f"an article was not read: {each.detail}" for each in failed),
        )

    async def _article(self, hit: _Hit) -> Content | Unreadable:
        """Fetch an article, dated by its last edit, since that is when this text was published."""
        articles, name = f"{self.api.settings.wikipedia_url}/wiki/", quote(hit.title.replace(" ", "_"), safe="/:(),")
        url = articles + name
        try:
            markup = await self.api.get_text(articles, name, {}, _ARTICLE_LIMIT)
        except SoftError as error:
            return FetchError(FetchReason.HTTP_ERROR, redacted(error)).about(url)
        page = await parse_page(url, await asyncio.to_thread(article_html, markup), "text/html; charset=utf-8")
        if isinstance(page, Unreadable):
            return page
        return page.replace(title=clean(hit.title), published=parse_iso_date(hit.timestamp))


def _any_of(text: str) -> str:
    """Join keywords with OR. By default all must match, and an article refuting a claim lacks its wrong figure."""
    query = " OR ".join(keywords(text))
    return query if len(query) <= _LONGEST_QUERY else query[:_LONGEST_QUERY].rpartition(" OR ")[0]
