"""Europe PMC, with no key: abstracts from the life sciences."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.filters import SourceFilter
from citeproof_gather.provider import RESULTS_PER_SEARCH, Ask, Research, parse_iso_date
from citeproof_gather.web.providers.api import SearchApiClient, search_each_query
from citeproof_gather.web.providers.papers import RETRACTION, paper
from citeproof_gather.web.providers.queries import boolean_query
from citeproof_runtime.stages.job import Job

_ARTICLES = "https://europepmc.org/article"
_PREPRINTS = "PPR"


class _Notice(Value):
    type: str = ""


class _Paper(Value):
    id: str
    source: str
    title: str = ""
    abstract: str = Field(default="", alias="abstractText")
    published: str | None = Field(default=None, alias="firstPublicationDate")
    types: tuple[str, ...] = Field(default=(), validation_alias=AliasPath("pubTypeList", "pubType"))
    notices: tuple[_Notice, ...] = Field(
        default=(), validation_alias=AliasPath("commentCorrectionList", "commentCorrection")
    )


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
        return Research(tuple(_page(found) for found in reply.papers if found.abstract))


def _build_query(bounds: SourceFilter, text: str) -> str:
    words = boolean_query(text)
    if words and (bounds.after or bounds.before):
        return f"{words} AND FIRST_PDATE:[{bounds.after or '1000-01-01'} TO {bounds.before or '3000-01-01'}]"
    return words


def _page(found: _Paper) -> Content:
    url = f"{_ARTICLES}/{quote(found.source)}/{quote(found.id)}"
    retracted = any(map(RETRACTION.search, (*found.types, *(notice.type for notice in found.notices))))
    published = parse_iso_date(found.published)
    return paper(url, found.title, found.abstract, published, preprint=found.source == _PREPRINTS, retracted=retracted)
