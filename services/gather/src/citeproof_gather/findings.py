"""Picks the quotes that are relevant to a question from the sections that a search found."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from citeproof_contracts.evidence import Finding, Quote
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Question
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_judgement.answers.context import text_with_context
from citeproof_models.local.catalog import Role
from citeproof_models.local.inference import rerank
from citeproof_text import quotes_in
from citeproof_text.language import is_english, language_of
from citeproof_text.terms import term_coverage

_DEPTH_SCALES = {Depth.QUICK: 2 / 3, Depth.STANDARD: 1, Depth.DEEP: 2}
# The reranker scores this many quotes per requested section, so a table of a thousand rows costs no more than prose.
_QUOTES_PER_SECTION = 5
# The multilingual reranker scores answers this much lower. Adding it lets both rerankers share thresholds.
_MULTILINGUAL_OFFSET = 0.6
_DOCUMENT_STRETCH = 12_000


SectionSearch = Callable[[Corpus, str, int], Awaitable[list[Section]]]
ScoredQuotes = list[tuple[Quote, float]]
QuoteRanker = Callable[[Sequence[Section], str, "RetrievalOptions"], Awaitable[ScoredQuotes]]


async def relevance(
    question: str, quotes: Sequence[Quote], wording: Callable[[Quote], str] = text_with_context
) -> list[float]:
    """Return a reranker logit for each quote. The multilingual reranker is used unless everything is in English."""

    def read() -> tuple[list[str], bool]:
        return list(map(wording, quotes)), is_english(question) and is_english(" ".join(q.quote for q in quotes))

    texts, english = await asyncio.to_thread(read)
    if english:
        return await rerank(question, texts)
    return [logit + _MULTILINGUAL_OFFSET for logit in await rerank(question, texts, Role.MULTILINGUAL_RERANKER)]


def quotes_with_section_rank(sections: Sequence[Section]) -> dict[Quote, int]:
    """Map each whole sentence and table row to the rank of the first section that contains it."""
    places: dict[Quote, int] = {}
    for place, section in enumerate(sections):
        for quote in quotes_in(section.document, section.start, section.end):
            places.setdefault(quote, place)
    return places


def shortlist_quotes(places: Mapping[Quote, int], shares: Sequence[float], most: int) -> list[Quote]:
    """Return the `most` quotes that best cover the question's terms, with a bonus for higher-ranked sections."""
    promise = {quote: share + 0.5 / (1 + place) for (quote, place), share in zip(places.items(), shares, strict=True)}
    return sorted(places, key=lambda quote: -promise[quote])[:most]


async def _rank_by_relevance(sections: Sequence[Section], question: str, wanted: "RetrievalOptions") -> ScoredQuotes:
    def candidates() -> list[Quote]:
        places = quotes_with_section_rank(sections)
        shares = term_coverage(question, [text_with_context(quote) for quote in places], language_of(question))
        return shortlist_quotes(places, shares, wanted.sections * _QUOTES_PER_SECTION)

    quotes = await asyncio.to_thread(candidates)
    ranked = sorted(zip(quotes, await relevance(question, quotes), strict=True), key=lambda scored: -scored[1])
    return _limit_per_document(ranked, wanted.per_document)[: wanted.findings]


@dataclass(frozen=True)
class RetrievalOptions:
    """How many sections and findings a run kind retrieves for each question at standard depth, and how."""

    sections: int = 6
    findings: int = 8
    per_document: int | None = None
    search: SectionSearch = Corpus.search
    rank: QuoteRanker = _rank_by_relevance

    def at(self, depth: Depth) -> Self:
        """Return these options scaled to `depth`."""
        scale = _DEPTH_SCALES[depth]
        return replace(self, sections=round(self.sections * scale), findings=round(self.findings * scale))


async def findings_in(sections: Sequence[Section], question: Question, wanted: RetrievalOptions) -> list[Finding]:
    """Return whole sentences and table rows as findings, best first. `sections` must be ordered best first too."""
    return [
        Finding(**dict(quote), ref=f"{question.ref}.{number}", question_ref=question.ref, relevance=round(score, 3))
        for number, (quote, score) in enumerate(await wanted.rank(sections, question.text, wanted), 1)
    ]


def _limit_per_document(ranked: Iterable[tuple[Quote, float]], per_document: int | None) -> ScoredQuotes:
    taken: Counter[tuple[str, int]] = Counter()
    kept = []
    for quote, score in ranked:
        # Far apart in a long document, quotes are as different as those of two documents.
        taken[place := (quote.source_ref, quote.start // _DOCUMENT_STRETCH)] += 1
        if per_document is None or taken[place] <= per_document:
            kept.append((quote, score))
    return kept
