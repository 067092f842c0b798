"""Picks the quotes for an industry report's questions from the documents that a search found."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from citeproof_contracts.evidence import Quote
from citeproof_gather.findings import RetrievalOptions, ScoredQuotes, relevance
from citeproof_gather.search.corpus import Section
from citeproof_market.industry.aspects import INDUSTRY_ASPECTS, Aspect
from citeproof_market.industry.candidates import MarketDocument
from citeproof_market.industry.phrases import Market
from citeproof_text.language import is_english

_CANDIDATES_PER_DOCUMENT = 12
_LANGUAGE_SAMPLE = 5_000
# More sections than other kinds ask for, since they only serve to find documents.
_SECTIONS = 16


class IndustryQuotes:
    """Ranks quotes for one run. It reads each document once for all of the run's questions.

    `general` is the retrieval for documents that are not in English.
    """

    def __init__(self, market: Market, title: str, general: RetrievalOptions) -> None:
        self._market, self._general = market, general
        self._aspects = {aspect.question_about(title).text: aspect for aspect in INDUSTRY_ASPECTS}
        self._documents: dict[str, MarketDocument] = {}
        self._with_figures: set[str] = set()

    @property
    def retrieval(self) -> RetrievalOptions:
        return replace(self._general, sections=_SECTIONS, rank=self._rank)

    async def _rank(self, sections: Sequence[Section], question: str, wanted: RetrievalOptions) -> ScoredQuotes:
        """Return the best answers, then the figures of any document that no earlier question found.

        The rules that find answers read only English, so other languages are left to the reranker.
        """
        english = [each for each in sections if is_english(each.document.text[:_LANGUAGE_SAMPLE])]
        candidates, figures = await asyncio.to_thread(self._read, english, self._aspects[question], wanted.findings)
        scored = list(zip(candidates, await relevance(question, candidates), strict=True)) if candidates else []
        if others := [each for each in sections if each not in english]:
            scored += await self._general.rank(others, question, replace(wanted, sections=self._general.sections))
        return [
            *sorted(scored, key=lambda each: -each[1]),
            *((quote, 0.0) for quote in figures if quote not in candidates),
        ]

    def _read(self, sections: Sequence[Section], aspect: Aspect, most: int) -> tuple[list[Quote], list[Quote]]:
        found = {each.document.id: each.document for each in sections}
        documents = [self._documents.setdefault(key, MarketDocument(each, self._market)) for key, each in found.items()]
        turns = zip_longest(*(each.candidates(aspect, _CANDIDATES_PER_DOCUMENT) for each in documents))
        candidates = [quote for turn in turns for quote in turn if quote][:most]
        unread = [each for each in documents if each.document.id not in self._with_figures]
        self._with_figures.update(found)
        return candidates, [quote for each in unread for quote in (*each.figure_quotes(), *each.revenue_quotes())]
