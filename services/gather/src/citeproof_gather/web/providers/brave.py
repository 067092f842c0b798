"""Brave's web search. Its results are journalled and stored, which the operator's Brave plan must allow."""

import html
import re
from dataclasses import dataclass
from functools import partial

import httpx
from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content
from citeproof_contracts.values import Value
from citeproof_gather.web.port import RESULTS_A_SEARCH, Ask, Research, day_of
from citeproof_gather.web.providers.api import Api, each_query, engine_query, parse, raise_for_status
from citeproof_gather.web.snippets import snippet
from citeproof_models.meter import Call, Meter, OutOfMoneyError, Reply, Usage
from citeproof_models.responses import sent
from citeproof_runtime.stages.job import Job
from citeproof_runtime.web_choice import SEARCH_USD, Searcher

_PRICE = SEARCH_USD[Searcher.BRAVE]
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
    api: Api
    meter: Meter

    async def __call__(self, job: Job, ask: Ask) -> Research:
        return await each_query(ask, partial(engine_query, ask.bounds), partial(self._search, job))

    async def _search(self, job: Job, query: str) -> Research:
        fields = {"q": query, "count": RESULTS_A_SEARCH * 2, "text_decorations": "false"}
        call = Call(provider=Searcher.BRAVE.value, purpose="search", request=fields, estimate_usd=_PRICE, searches=1)
        paid = await self.meter.paid(job, call, partial(self._send, fields))
        return Research(tuple(map(_snippet, parse(paid.body, _Reply).results)), cost_usd=paid.cost_usd)

    async def _send(self, fields: object) -> Reply:
        settings = self.api.settings
        headers = {"X-Subscription-Token": settings.brave_api_key.get_secret_value() if settings.brave_api_key else ""}
        url = f"{settings.brave_url}/res/v1/web/search"
        response = await sent(self.api.client, "GET", url, provider="Brave", params=fields, headers=headers)
        if response.status_code == httpx.codes.PAYMENT_REQUIRED:
            raise OutOfMoneyError()
        raise_for_status(response)
        return Reply(response.text, _PRICE, Usage(searches=1))


def _snippet(result: _Result) -> Content:
    title, text = (html.unescape(_DECORATION.sub("", marked)) for marked in (result.title, result.description))
    return snippet(result.url, title, text, day_of(result.page_age))
