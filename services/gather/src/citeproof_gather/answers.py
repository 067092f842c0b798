"""Finding the quotes that answer a question."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.evidence import Quote
from citeproof_gather.findings import Scored, Wanted, most_promising, quotes_by_place, relevance
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_judgement.answering.language import language_of
from citeproof_judgement.answering.leaning import introduces, is_fragment, lead_end, with_cue
from citeproof_judgement.answering.questions import core_of, spelled_out, years_in
from citeproof_judgement.answering.scoring import Candidate, log_odds, signals_of
from citeproof_judgement.answering.subjects import Subject, owners_of
from citeproof_judgement.answering.terms import coverage
from citeproof_judgement.text import quotes_in, readable

# Filings repeat each other's words, so the right company's and year's may rank far down.
_DEEPER = 10
_QUOTES_A_SECTION = 3


async def search_by_subject(corpus: Corpus, question: str, top: int) -> list[Section]:
    """Among filings, those of the company and year that the question names come first."""
    query = spelled_out(question)
    sections = await corpus.search(query, top)
    if not any(owners_of(section.document) for section in sections):
        return sections
    sections = await corpus.search(query, top * _DEEPER)
    own = await asyncio.to_thread(_own_filings, question, sections)
    if own:
        # The question may have abbreviated the name.
        name = " ".join(owners_of(own[0].document)[0])
        sections = await corpus.search(f"{name} {query}", top * _DEEPER)
        own = await asyncio.to_thread(_own_filings, question, sections)
    others = [section for section in sections if not own or not owners_of(section.document)]
    return _best_of_both(own, others, sections)[:top]


def _own_filings(question: str, sections: Sequence[Section]) -> list[Section]:
    subject, year = Subject.of(question, language_of(question)), max(years_in(question), default=None)
    owned = {key for key, document in {s.document.id: s.document for s in sections}.items() if subject.owns(document)}
    own = [section for section in sections if section.document.id in owned]
    return sorted(own, key=lambda section: year not in years_in(f"{section.document.title} {section.document.external_id}"))


def _best_of_both(own: Sequence[Section], others: Sequence[Section], ranked: Sequence[Section]) -> list[Section]:
    """A document that is no filing keeps its place among them."""
    filings = iter(own)
    kept = (section if section in others else next(filings, None) for section in ranked)
    return [section for section in kept if section]


async def candidates_in(sections: Sequence[Section], question: str, most: int) -> list[Candidate]:
    asked = spelled_out(core_of(question))
    unranked = await asyncio.to_thread(_unranked, sections, question, asked, most)
    logits = await relevance(asked, [each.quote for each in unranked], with_cue)
    return [each._replace(relevance=logit) for each, logit in zip(unranked, logits, strict=True)]


def _unranked(sections: Sequence[Section], question: str, asked: str, most: int) -> list[Candidate]:
    language = language_of(question)
    subject = Subject.of(question, language)
    documents = subject.readable_among({section.document.id: section.document for section in sections}.values())
    strangers = {document.id for document in documents if owners_of(document) and not subject.owns(document)}
    readable_ids = {document.id for document in documents}
    sections = [section for section in sections if section.document.id in readable_ids]
    places = {
        quote: place
        for quote, place in quotes_by_place(sections).items()
        if not (is_fragment(quote) or introduces(quote))
        and (quote.source_ref not in strangers or subject.named_by(quote))
    }
    shares = coverage(asked, [with_cue(quote) for quote in places], language)
    covered = dict(zip(places, shares, strict=True))
    alone = dict(zip(places, coverage(asked, [readable(quote) for quote in places], language), strict=True))
    by_section = coverage(asked, [f"{section.document.title}\n{section.text}" for section in sections], language)
    return [
        Candidate(quote, 0, places[quote], covered[quote], alone[quote], by_section[places[quote]])
        for quote in most_promising(places, shares, most)
    ]
