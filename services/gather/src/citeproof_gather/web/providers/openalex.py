"""OpenAlex: abstracts from every field. A key raises its free daily allowance."""

from dataclasses import dataclass
from functools import partial

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.provider import RESULTS_PER_SEARCH, Ask, Research, parse_iso_date
from citeproof_gather.web.providers.api import SearchApiClient, search_each_query
from citeproof_gather.web.providers.papers import DOI, RETRACTION, date_filters, paper
from citeproof_gather.web.providers.queries import boolean_query
from citeproof_runtime.stages.job import Job


class _Work(Value):
    id: str
    doi: str | None = None
    title: str | None = None
    publication_date: str | None = None
    type: str | None = None
    is_retracted: bool | None = None
    abstract_inverted_index: dict[str, tuple[int, ...]] | None = None


class _Reply(Value):
    results: tuple[_Work, ...]


@dataclass(frozen=True)
class OpenAlex:
    api: SearchApiClient

    async def __call__(self, job: Job, ask: Ask) -> Research:
        if not ask.bounds.allows_url(DOI):
            return Research(stop_reason="out_of_bounds")
        filters = ["has_abstract:true", *date_filters(ask.bounds, "from_publication_date", "to_publication_date")]
        return await search_each_query(ask, boolean_query, partial(self._search, ",".join(filters)))

    async def _search(self, filters: str, query: str) -> Research:
        settings = self.api.settings
        key = {"api_key": settings.openalex_api_key.get_secret_value()} if settings.openalex_api_key else {}
        fields: dict[str, str | int] = {"search": query, "filter": filters, "per_page": RESULTS_PER_SEARCH, **key}
        works = (await self.api.get(f"{settings.openalex_url}/works", fields, _Reply)).results
        return Research(tuple(_page(work) for work in works if work.abstract_inverted_index))


def _page(work: _Work) -> Content:
    words = sorted((place, word) for word, places in (work.abstract_inverted_index or {}).items() for place in places)
    return paper(
        work.doi or work.id,
        work.title or "",
        " ".join(word for _, word in words),
        parse_iso_date(work.publication_date),
        preprint=work.type == "preprint",
        retracted=bool(work.is_retracted or RETRACTION.search(work.type or "")),
    )
