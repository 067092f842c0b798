"""From the sections that a search found to the quotes that bear on a question."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from citeproof_contracts.evidence import Finding, Quote
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Question
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_judgement.answering.context import in_context
from citeproof_judgement.answering.language import ENGLISH, language_of
from citeproof_judgement.answering.terms import coverage
from citeproof_judgement.text import quotes_in
from citeproof_models.local.catalog import Role
from citeproof_models.local.inference import rerank

_DEPTHS = {Depth.QUICK: 2 / 3, Depth.STANDARD: 1, Depth.DEEP: 2}
# The reranker reads this many quotes for each section wanted, so a table of a thousand rows costs no more than prose.
_QUOTES_A_SECTION = 5


Searcher = Callable[[Corpus, str, int], Awaitable[list[Section]]]
Ranker = Callable[[str, Sequence[Quote]], Awaitable[Sequence[float]]]


async def relevance(question: str, quotes: Sequence[Quote]) -> list[float]:
    """The logit of a reranker that knows the question's language."""
    language, texts = await asyncio.to_thread(lambda: (language_of(question), list(map(in_context, quotes))))
    return await rerank(question, texts, Role.RERANKER if language == ENGLISH else Role.MULTILINGUAL_RERANKER)


@dataclass(frozen=True)
class Wanted:
    """What a kind asks for each question, at standard depth."""

    sections: int = 6
    findings: int = 8
    per_document: int | None = None
    search: Searcher = Corpus.search
    rank: Ranker = relevance

    def at(self, depth: Depth) -> Self:
        scale = _DEPTHS[depth]
        return replace(self, sections=round(self.sections * scale), findings=round(self.findings * scale))


async def findings_in(sections: Sequence[Section], question: Question, wanted: Wanted) -> list[Finding]:
    """Whole sentences and table rows, best first. `sections` stand best first too."""
    quotes = await asyncio.to_thread(_candidates, sections, question.text, wanted.sections * _QUOTES_A_SECTION)
    scores = await wanted.rank(question.text, quotes)
    ranked = sorted(zip(quotes, scores, strict=True), key=lambda scored: -scored[1])
    return [
        Finding(**dict(quote), ref=f"{question.ref}.{number}", question_ref=question.ref, relevance=round(score, 3))
        for number, (quote, score) in enumerate(_spread(ranked, wanted.per_document)[: wanted.findings], 1)
    ]


def _candidates(sections: Sequence[Section], question: str, most: int) -> list[Quote]:
    """The quotes that share most with the question, and among equals those of the better sections."""
    places: dict[Quote, int] = {}
    for place, section in enumerate(sections):
        for quote in quotes_in(section.document, section.start, section.end):
            places.setdefault(quote, place)
    quotes = list(places)
    if len(quotes) <= most:
        return quotes
    shares = coverage(question, [in_context(quote) for quote in quotes], language_of(question))
    promise = {quote: share + 0.5 / (1 + places[quote]) for quote, share in zip(quotes, shares, strict=True)}
    return sorted(quotes, key=lambda quote: -promise[quote])[:most]


def _spread(ranked: Iterable[tuple[Quote, float]], per_document: int | None) -> list[tuple[Quote, float]]:
    taken: Counter[str] = Counter()
    kept = []
    for quote, score in ranked:
        taken[quote.source_ref] += 1
        if per_document is None or taken[quote.source_ref] <= per_document:
            kept.append((quote, score))
    return kept
