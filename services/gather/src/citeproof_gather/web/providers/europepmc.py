"""Europe PMC, with no key: abstracts from the life sciences."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.web.bounds import Bounds
from citeproof_gather.web.port import RESULTS_A_SEARCH, Ask, Research, day_of
from citeproof_gather.web.providers.api import Api, each_query, plain_query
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
    api: Api

    async def __call__(self, job: Job, ask: Ask) -> Research:
        if not ask.bounds.admits_url(_ARTICLES):
            return Research(stop_reason="out_of_bounds")
        return await each_query(ask, partial(_worded, ask.bounds), self._search)

    async def _search(self, query: str) -> Research:
        fields: dict[str, str | int] = {"format": "json", "resultType": "core", "pageSize": RESULTS_A_SEARCH}
        reply = await self.api.get(f"{self.api.settings.europepmc_url}/search", {"query": query, **fields}, _Reply)
        return Research(tuple(_page(found) for found in reply.papers if found.abstract and not _retracted(found)))


def _worded(bounds: Bounds, text: str) -> str:
    words = plain_query(text)
    if words and (bounds.after or bounds.before):
        return f"{words} FIRST_PDATE:[{bounds.after or '1000-01-01'} TO {bounds.before or '3000-01-01'}]"
    return words


def _retracted(found: _Paper) -> bool:
    return any("retracted" in kind.lower() for kind in found.types)


def _page(found: _Paper) -> Content:
    url = f"{_ARTICLES}/{quote(found.source)}/{quote(found.id)}"
    return paper(url, found.title, found.abstract, day_of(found.published))
