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
from citeproof_judgement.answering.context import in_context
from citeproof_judgement.answering.language import is_english, language_of
from citeproof_judgement.answering.terms import coverage
from citeproof_judgement.text import quotes_in
from citeproof_models.local.catalog import Role
from citeproof_models.local.inference import rerank

_DEPTHS = {Depth.QUICK: 2 / 3, Depth.STANDARD: 1, Depth.DEEP: 2}
# The reranker scores this many quotes per requested section, so a table of a thousand rows costs no more than prose.
_QUOTES_A_SECTION = 5
# The multilingual reranker scores answers this much lower. Adding it lets both rerankers share thresholds.
_MULTILINGUAL_LIFT = 0.6


Searcher = Callable[[Corpus, str, int], Awaitable[list[Section]]]
Scored = list[tuple[Quote, float]]
Ranker = Callable[[Sequence[Section], str, "Wanted"], Awaitable[Scored]]


async def relevance(
    question: str, quotes: Sequence[Quote], wording: Callable[[Quote], str] = in_context
) -> list[float]:
    """Return a reranker logit for each quote. The multilingual reranker is used unless everything is in English."""

    def read() -> tuple[list[str], bool]:
        return list(map(wording, quotes)), is_english(question) and is_english(" ".join(q.quote for q in quotes))

    texts, english = await asyncio.to_thread(read)
    if english:
        return await rerank(question, texts)
    return [logit + _MULTILINGUAL_LIFT for logit in await rerank(question, texts, Role.MULTILINGUAL_RERANKER)]


def quotes_by_place(sections: Sequence[Section]) -> dict[Quote, int]:
    """Map each whole sentence and table row to the rank of the first section that contains it."""
    places: dict[Quote, int] = {}
    for place, section in enumerate(sections):
        for quote in quotes_in(section.document, section.start, section.end):
            places.setdefault(quote, place)
    return places


def most_promising(places: Mapping[Quote, int], shares: Sequence[float], most: int) -> list[Quote]:
    """Return the `most` quotes that best cover the question's terms, with a bonus for higher-ranked sections."""
    promise = {quote: share + 0.5 / (1 + place) for (quote, place), share in zip(places.items(), shares, strict=True)}
    return sorted(places, key=lambda quote: -promise[quote])[:most]


async def _by_relevance(sections: Sequence[Section], question: str, wanted: "Wanted") -> Scored:
    def candidates() -> list[Quote]:
        places = quotes_by_place(sections)
        shares = coverage(question, [in_context(quote) for quote in places], language_of(question))
        return most_promising(places, shares, wanted.sections * _QUOTES_A_SECTION)

    quotes = await asyncio.to_thread(candidates)
    ranked = sorted(zip(quotes, await relevance(question, quotes), strict=True), key=lambda scored: -scored[1])
    return _spread(ranked, wanted.per_document)[: wanted.findings]


@dataclass(frozen=True)
class Wanted:
    """How many sections and findings a run kind retrieves for each question at standard depth, and how."""

    sections: int = 6
    findings: int = 8
    per_document: int | None = None
    search: Searcher = Corpus.search
    rank: Ranker = _by_relevance

    def at(self, depth: Depth) -> Self:
        """Return these options scaled to `depth`."""
        scale = _DEPTHS[depth]
        return replace(self, sections=round(self.sections * scale), findings=round(self.findings * scale))


async def findings_in(sections: Sequence[Section], question: Question, wanted: Wanted) -> list[Finding]:
    """Return whole sentences and table rows as findings, best first. `sections` must be ordered best first too."""
    return [
        Finding(**dict(quote), ref=f"{question.ref}.{number}", question_ref=question.ref, relevance=round(score, 3))
        for number, (quote, score) in enumerate(await wanted.rank(sections, question.text, wanted), 1)
    ]


def _spread(ranked: Iterable[tuple[Quote, float]], per_document: int | None) -> Scored:
    taken: Counter[str] = Counter()
    kept = []
    for quote, score in ranked:
        taken[quote.source_ref] += 1
        if per_document is None or taken[quote.source_ref] <= per_document:
            kept.append((quote, score))
    return kept
