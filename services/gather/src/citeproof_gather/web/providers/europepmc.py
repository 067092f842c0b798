"""Europe PMC, with no key: abstracts from the life sciences."""

import html
import re
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from pydantic import AliasPath, Field

from citeproof_contracts.documents import Content, Form
from citeproof_contracts.values import Value
from citeproof_gather.web.bounds import Bounds
from citeproof_gather.web.port import RESULTS_A_SEARCH, Ask, Research, day_of
from citeproof_gather.web.providers.api import Api, each_query, keywords
from citeproof_gather.web.snippets import clean
from citeproof_runtime.stages.job import Job

_ARTICLES = "https://europepmc.org/article"
# Abstracts hold a bare "p<0.05" as well as tags, so an HTML parser would lose text. 10<sup>6</sup> is not 106.
_MARKUP = tuple(
    (re.compile(tag, re.IGNORECASE), text)
    for tag, text in (
        (r"<(?:h\d|title)>", "\n\n## "),
        (r"</(?:h\d|title)>|</?(?:p|sec|br)/?>", "\n\n"),
        (r"<sup>(?=[-−\d])", "^"),
        (r"</?(?:i|b|u|em|strong|sub|sup|italic|bold|sc)>", ""),
    )
)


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
        return Research(tuple(_page(paper) for paper in reply.papers if paper.abstract and not _retracted(paper)))


def _worded(bounds: Bounds, text: str) -> str:
    # Its operators are words, and it may read them in any case.
    words = " ".join(word for word in keywords(text) if word not in ("and", "or", "not"))
    if words and (bounds.after or bounds.before):
        return f"{words} FIRST_PDATE:[{bounds.after or '1000-01-01'} TO {bounds.before or '3000-01-01'}]"
    return words


def _retracted(paper: _Paper) -> bool:
    return any("retracted" in kind.lower() for kind in paper.types)


def _page(paper: _Paper) -> Content:
    url = f"{_ARTICLES}/{quote(paper.source)}/{quote(paper.id)}"
    title, text = _plain(html.unescape(paper.title)), _plain(paper.abstract)
    return Content(text=text, external_id=url, url=url, title=title, published=day_of(paper.published), form=Form.PAGE)


def _plain(markup: str) -> str:
    for tag, text in _MARKUP:
        markup = tag.sub(text, markup)
    return clean(html.unescape(markup))
