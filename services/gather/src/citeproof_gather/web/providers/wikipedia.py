"""Wikipedia, with no key: a search, then each article's plain text."""

import asyncio
import re
from dataclasses import dataclass
from urllib.parse import quote

from citeproof_contracts.documents import Content, Form
from citeproof_contracts.values import Value
from citeproof_gather.provider import Ask, Research, parse_iso_date
from citeproof_gather.web.providers.api import SearchApiClient, keywords, search_each_query
from citeproof_gather.web.snippets import clean
from citeproof_runtime.failures import SoftError
from citeproof_runtime.stages.job import Job

_ARTICLES_A_SEARCH = 3
_LONGEST_QUERY = 300
_HEADING = re.compile(r"^(={2,6}) *(.+?) *\1$")
_END_MATTER = re.compile(r"^== *(?:See also|Notes|References|Further reading|External links) *==$", re.MULTILINE)


class _Article(Value):
    title: str
    timestamp: str | None = None
    extract: str | None = None


class _Query(Value):
    search: tuple[_Article, ...] = ()
    pages: dict[str, _Article] = {}  # noqa: RUF012  # pydantic copies defaults


class _Error(Value):
    code: str


class _Reply(Value):
    query: _Query | None = None
    error: _Error | None = None


@dataclass(frozen=True)
class Wikipedia:
    api: SearchApiClient

    async def __call__(self, job: Job, ask: Ask) -> Research:
        if not ask.bounds.allows_url(self.api.settings.wikipedia_url):
            return Research(stop_reason="out_of_bounds")
        return await search_each_query(ask, _any_of, self._search)

    async def _search(self, query: str) -> Research:
        found = await self._query(list="search", srsearch=query, srlimit=_ARTICLES_A_SEARCH, srprop="timestamp")
        return Research(tuple(filter(None, await asyncio.gather(*map(self._article, found.search)))))

    async def _article(self, hit: _Article) -> Content | None:
        """Fetch an article, dated by its last edit, since that is when this text was published."""
        found = await self._query(prop="extracts", explaintext=1, redirects=1, titles=hit.title)
        page = next((page for page in found.pages.values() if page.extract), None)
        if page is None:
            return None
        lines = _END_MATTER.split(clean(page.extract))[0].splitlines()
        text = "\n\n".join(_HEADING.sub(lambda h: f"{'#' * len(h[1])} {h[2]}", line) for line in lines if line.strip())
        url = f"{self.api.settings.wikipedia_url}/wiki/{quote(page.title.replace(' ', '_'), safe='/:(),')}"
        published = parse_iso_date(hit.timestamp)
        return Content(
            text=text, external_id=url, url=url, title=clean(page.title), published=published, form=Form.PAGE
        )

    async def _query(self, **fields: str | int) -> _Query:
        url = f"{self.api.settings.wikipedia_url}/w/api.php"
        reply = await self.api.get(url, {"action": "query", "format": "json", **fields}, _Reply)
        if reply.query is None:
            raise SoftError(f"it refused the query ({reply.error.code if reply.error else 'no reason given'})")
        return reply.query


def _any_of(text: str) -> str:
    """Join keywords with OR. By default all must match, and an article refuting a claim lacks its wrong figure."""
    query = " OR ".join(keywords(text))
    return query if len(query) <= _LONGEST_QUERY else query[:_LONGEST_QUERY].rpartition(" OR ")[0]
