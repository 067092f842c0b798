"""Finding the quotes that answer a question."""

import asyncio
from collections.abc import Sequence

from citeproof_gather.findings import Scored, Wanted, most_promising, quotes_by_place, relevance
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_judgement.answering.language import language_of
from citeproof_judgement.answering.leaning import introduces, is_fragment, leads_of, with_cue
from citeproof_judgement.answering.questions import core_of, spelled_out, without_years, years_in
from citeproof_judgement.answering.scoring import IRRELEVANT, Candidate, scores_of
from citeproof_judgement.answering.subjects import Subject, owners_of
from citeproof_judgement.answering.terms import coverage
from citeproof_judgement.text import shown

# Filings use similar wording, so the one for the right company and year may rank far down.
_DEEPER = 10
QUOTES_A_SECTION = 3


async def search_by_subject(corpus: Corpus, question: str, top: int) -> list[Section]:
    """Search the corpus, ranking filings of the company and year that the question names above other filings."""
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
    """Return the sections from filings of the question's subject, those of the question's year first."""
    subject, year = Subject.of(question, language_of(question)), max(years_in(question), default=None)
    owned = {key for key, document in {s.document.id: s.document for s in sections}.items() if subject.owns(document)}
    own = [section for section in sections if section.document.id in owned]
    return sorted(
        own, key=lambda section: year not in years_in(f"{section.document.title} {section.document.external_id}")
    )


def _best_of_both(own: Sequence[Section], others: Sequence[Section], ranked: Sequence[Section]) -> list[Section]:
    """Refill the filing positions of `ranked` from `own`, in order. Sections in `others` keep their positions."""
    filings = iter(own)
    kept = (section if section in others else next(filings, None) for section in ranked)
    return [section for section in kept if section]


async def ranked_answers(sections: Sequence[Section], question: str, wanted: Wanted) -> Scored:
    """Return the likeliest answers, best first, followed by the earlier sentences that they refer back to."""
    candidates = await candidates_in(sections, question, wanted.sections * QUOTES_A_SECTION)
    return await asyncio.to_thread(_best, sections, question, candidates, wanted.findings)


def _best(sections: Sequence[Section], question: str, candidates: Sequence[Candidate], most: int) -> Scored:
    answer_scores = scores_of(core_of(question), candidates)
    scores = dict(
        sorted(zip((each.quote for each in candidates), answer_scores, strict=True), key=lambda pair: -pair[1])[:most]
    )
    documents = {section.document.id: section.document for section in sections}
    for quote in list(scores):
        for lead in leads_of(documents[quote.source_ref], quote):
            scores.setdefault(lead, IRRELEVANT)
    return list(scores.items())


async def candidates_in(sections: Sequence[Section], question: str, most: int) -> list[Candidate]:
    """Return up to `most` candidate answers from the sections, each with its reranker score."""
    asked, unranked = await asyncio.to_thread(_unranked, sections, question, most)
    logits = await relevance(asked, [each.quote for each in unranked], with_cue)
    return [each._replace(relevance=logit) for each, logit in zip(unranked, logits, strict=True)]


def _unranked(sections: Sequence[Section], question: str, most: int) -> tuple[str, list[Candidate]]:
    """Return the question as worded for the reranker, and a shortlist of quotes for it to score."""
    language = language_of(question)
    subject = Subject.of(question, language)
    found = {section.document.id: section.document for section in sections}
    documents = {document.id: document for document in subject.readable_among(found.values())}
    own = {key for key, document in documents.items() if subject.owns(document)}
    other_companies = {key for key, document in documents.items() if key not in own and owners_of(document)}
    asked = spelled_out(subject.unnamed(core_of(question), (documents[key] for key in own)))
    sections = [section for section in sections if section.document.id in documents]
    places = {
        quote: place
        for quote, place in quotes_by_place(sections).items()
        if not (is_fragment(quote) or introduces(quote))
        and (quote.source_ref not in other_companies or subject.named_by(quote))
    }
    promising = most_promising(places, coverage(asked, list(map(with_cue, places)), language), most)
    covered = dict(zip(places, coverage(without_years(asked), list(map(shown, places)), language), strict=True))
    return asked, [Candidate(quote, 0, places[quote], covered[quote], quote.source_ref in own) for quote in promising]


WANTED = Wanted(sections=6, findings=9, search=search_by_subject, rank=ranked_answers)
