"""Brave's web search. Its results are journalled and stored, which the operator's Brave plan must allow."""

import html
import re
from dataclasses import dataclass
from datetime import date
from functools import partial

import httpx
from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.provider import RESULTS_PER_SEARCH, Ask, Research, parse_iso_date
from citeproof_gather.web.providers.api import SearchApiClient, parse, raise_for_status, search_each_query
from citeproof_gather.web.providers.queries import engine_query
from citeproof_gather.web.snippets import snippet
from citeproof_models.meter import Call, Meter, OutOfMoneyError, Reply, TokenUsage
from citeproof_models.provider_http import send_request
from citeproof_models.search_settings import SEARCH_USD, SearchProviderName
from citeproof_runtime.stages.job import Job

_PRICE = SEARCH_USD[SearchProviderName.BRAVE]
_EARLIEST = date(1970, 1, 1)
_DECORATION = re.compile(r"</?strong>")


class _Result(Value):
    url: str
    title: str = ""
    description: str = ""
    page_age: str | None = None


class _Reply(Value):
    query: dict[str, object]
    results: tuple[_Result, ...] = Field(default=(), validation_alias=AliasPath("web", "results"))


@dataclass(frozen=True)
class Brave:
    api: SearchApiClient
    meter: Meter

    async def __call__(self, job: Job, ask: Ask) -> Research:
        after, before = ask.bounds.after, ask.bounds.before
        window = f"{after or _EARLIEST}to{before or job.run.created_at.date()}"
        search = partial(self._search, job, {"freshness": window} if after or before else {})
        return await search_each_query(ask, partial(engine_query, ask.bounds), search)

    async def _search(self, job: Job, filters: dict[str, str], query: str) -> Research:
        fields = {"q": query, "count": RESULTS_PER_SEARCH * 2, "text_decorations": "false", **filters}
        call = Call(
            provider=SearchProviderName.BRAVE.value, purpose="search", request=fields, estimate_usd=_PRICE, searches=1
        )
        paid = await self.meter.paid(job, call, partial(self._send, fields))
        return Research(tuple(map(_snippet, parse(paid.body, _Reply).results)), cost_usd=paid.cost_usd)

    async def _send(self, fields: object) -> Reply:
        settings = self.api.settings
        headers = {"X-Subscription-Token": settings.brave_api_key.get_secret_value() if settings.brave_api_key else ""}
        url = f"{settings.brave_url}/res/v1/web/search"
        response = await send_request(self.api.client, "GET", url, provider="Brave", params=fields, headers=headers)
        if response.status_code == httpx.codes.PAYMENT_REQUIRED:
            raise OutOfMoneyError()
        raise_for_status(response)
        return Reply(response.text, _PRICE, TokenUsage(searches=1))


def _snippet(result: _Result) -> Content:
    title, text = (html.unescape(_DECORATION.sub("", marked)) for marked in (result.title, result.description))
    return snippet(result.url, title, text, parse_iso_date(result.page_age))
