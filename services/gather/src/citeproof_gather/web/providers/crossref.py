"""Crossref, with no key: the abstracts that publishers deposit."""

import re
from dataclasses import dataclass
from datetime import date
from functools import partial
from urllib.parse import quote

from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.provider import RESULTS_PER_SEARCH, Ask, Research, parse_iso_date
from citeproof_gather.web.providers.api import SearchApiClient, search_each_query
from citeproof_gather.web.providers.pacing import RateLimit
from citeproof_gather.web.providers.papers import DOI, RETRACTION, date_filters, paper
from citeproof_gather.web.providers.queries import plain_query
from citeproof_runtime.stages.job import Job

_PUBLIC_LIMIT = RateLimit(requests=1, seconds=1, at_once=1)
_LIMIT_WITH_EMAIL = RateLimit(requests=3, seconds=1, at_once=3)
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


class _Update(Value):
    type: str = ""


class _Work(Value):
    doi: str = Field(alias="DOI")
    title: str = Field(default="", validation_alias=AliasPath("title", 0))
    abstract: str = ""
    type: str = ""
    updated_by: tuple[_Update, ...] = Field(default=(), alias="updated-by")
    # A notice of retraction often repeats the paper's abstract.
    update_to: tuple[_Update, ...] = Field(default=(), alias="update-to")
    issued: tuple[int | None, ...] = Field(default=(), validation_alias=AliasPath("issued", "date-parts", 0))


class _Reply(Value):
    works: tuple[_Work, ...] = Field(validation_alias=AliasPath("message", "items"))


@dataclass(frozen=True)
class Crossref:
    api: SearchApiClient

    async def __call__(self, job: Job, ask: Ask) -> Research:
        if not ask.bounds.allows_url(DOI):
            return Research(stop_reason="out_of_bounds")
        filters = ["has-abstract:true", *date_filters(ask.bounds, "from-pub-date", "until-pub-date")]
        return await search_each_query(ask, plain_query, partial(self._search, ",".join(filters)))

    async def _search(self, filters: str, query: str) -> Research:
        fields: dict[str, str | int] = {"query": query, "filter": filters, "rows": RESULTS_PER_SEARCH}
        if email := _EMAIL.search(self.api.settings.web_contact):
            fields["mailto"] = email[0]
        limit = _LIMIT_WITH_EMAIL if email else _PUBLIC_LIMIT
        works = (await self.api.get(f"{self.api.settings.crossref_url}/works", fields, _Reply, limit)).works
        return Research(tuple(_page(work) for work in works if work.abstract))


def _page(work: _Work) -> Content:
    return paper(
        f"{DOI}/{quote(work.doi)}",
        work.title,
        work.abstract,
        _issued(work),
        preprint=work.type == "posted-content",
        retracted=any(RETRACTION.search(update.type) for update in (*work.updated_by, *work.update_to)),
    )


def _issued(work: _Work) -> date | None:
    """A month or year alone counts as its first day."""
    year, month, day, *_ = (*work.issued, None, None, None)
    return parse_iso_date(f"{year or 0:04}-{month or 1:02}-{day or 1:02}")
