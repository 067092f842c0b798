"""An operator's own SearXNG."""

from dataclasses import dataclass
from functools import partial

from pydantic import Field

from citeproof_contracts.values import Value
from citeproof_gather.provider import Ask, Research, parse_iso_date
from citeproof_gather.web.providers.api import SearchApiClient, search_each_query
from citeproof_gather.web.providers.queries import engine_query
from citeproof_gather.web.snippets import snippet
from citeproof_runtime.failures import SoftError
from citeproof_runtime.stages.job import Job

_NO_JSON = "it refuses the JSON format: add `json` to `search.formats` in its settings"


class _Result(Value):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    published: str | None = Field(default=None, alias="publishedDate")


class _Reply(Value):
    results: tuple[_Result, ...]
    unresponsive_engines: tuple[object, ...] = ()


@dataclass(frozen=True)
class Searxng:
    api: SearchApiClient

    async def __call__(self, job: Job, ask: Ask) -> Research:
        return await search_each_query(ask, partial(engine_query, ask.bounds), self._search)

    async def _search(self, query: str) -> Research:
        url = f"{self.api.settings.searxng_url}/search"
        reply = await self.api.get(url, {"q": query, "format": "json"}, _Reply, forbidden=_NO_JSON)
        if reply.unresponsive_engines and not reply.results:
            raise SoftError("its engines did not answer")
        return Research(
            tuple(snippet(r.url, r.title, r.content, parse_iso_date(r.published)) for r in reply.results if r.url)
        )
