"""Europe PMC, with no key: abstracts from the life sciences."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.filters import SourceFilter
from citeproof_gather.provider import RESULTS_PER_SEARCH, Ask, Research, parse_iso_date
from citeproof_gather.web.providers.api import SearchApiClient, plain_query, search_each_query
from citeproof_gather.web.providers.papers import paper
from citeproof_runtime.stages.job import Job

_ARTICLES = "https://europepmc.org/article"


class _Paper(Value):
    id: str
    source: str
    title: str = ""
    abstract: str = Field(default="", alias="abstractText")
    published: str | None = Field(default=None, alias="firstPublicationDate")
    types: tuple[str, ...] = Field(default=(), validation_alias=AliasPath("pubTypeList", "pubType"))


class _Reply(Value):
    papers: tuple[_Paper, ...] = Field(validation_alias=AliasPath("resultList", "result"))


@dataclass(frozen=True)
class EuropePmc:
    api: SearchApiClient

    async def __call__(self, job: Job, ask: Ask) -> Research:
        if not ask.bounds.allows_url(_ARTICLES):
            return Research(stop_reason="out_of_bounds")
        return await search_each_query(ask, partial(_build_query, ask.bounds), self._search)

    async def _search(self, query: str) -> Research:
        fields: dict[str, str | int] = {"format": "json", "resultType": "core", "pageSize": RESULTS_PER_SEARCH}
        reply = await self.api.get(f"{self.api.settings.europepmc_url}/search", {"query": query, **fields}, _Reply)
        return Research(tuple(_page(found) for found in reply.papers if found.abstract and not _retracted(found)))


def _build_query(bounds: SourceFilter, text: str) -> str:
    words = plain_query(text)
    if words and (bounds.after or bounds.before):
        return f"{words} FIRST_PDATE:[{bounds.after or '1000-01-01'} TO {bounds.before or '3000-01-01'}]"
    return words


def _retracted(found: _Paper) -> bool:
    return any("retracted" in kind.lower() for kind in found.types)


def _page(found: _Paper) -> Content:
    url = f"{_ARTICLES}/{quote(found.source)}/{quote(found.id)}"
    return paper(url, found.title, found.abstract, parse_iso_date(found.published))
