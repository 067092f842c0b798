"""Crossref, with no key: the abstracts that publishers deposit."""

from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.provider import RESULTS_PER_SEARCH, Ask, Research, parse_iso_date
from citeproof_gather.web.providers.api import SearchApiClient, plain_query, search_each_query
from citeproof_gather.web.providers.papers import DOI, paper
from citeproof_runtime.stages.job import Job


class _Work(Value):
    doi: str = Field(alias="DOI")
    title: str = Field(default="", validation_alias=AliasPath("title", 0))
    abstract: str = ""
    issued: tuple[int | None, ...] = Field(default=(), validation_alias=AliasPath("issued", "date-parts", 0))


class _Reply(Value):
    works: tuple[_Work, ...] = Field(validation_alias=AliasPath("message", "items"))


@dataclass(frozen=True)
class Crossref:
    api: SearchApiClient

    async def __call__(self, job: Job, ask: Ask) -> Research:
        if not ask.bounds.allows_url(DOI):
            return Research(stop_reason="out_of_bounds")
        return await search_each_query(ask, plain_query, self._search)

    async def _search(self, query: str) -> Research:
        # Many works have no abstract.
        fields: dict[str, str | int] = {"query": query, "rows": RESULTS_PER_SEARCH * 2}
        works = (await self.api.get(f"{self.api.settings.crossref_url}/works", fields, _Reply)).works
        return Research(tuple(_page(w) for w in works if w.abstract and not w.title.upper().startswith("RETRACTED")))


def _page(work: _Work) -> Content:
    return paper(f"{DOI}/{quote(work.doi)}", work.title, work.abstract, _issued(work))


def _issued(work: _Work) -> date | None:
    """A month or year alone counts as its first day."""
    year, month, day, *_ = (*work.issued, None, None, None)
    return parse_iso_date(f"{year or 0:04}-{month or 1:02}-{day or 1:02}")
