"""Finding the quotes that answer a question."""

import asyncio
from collections.abc import Sequence
from itertools import chain, zip_longest

from citeproof_gather.findings import (
    RetrievalOptions,
    ScoredQuotes,
    quotes_with_section_rank,
    relevance,
    shortlist_quotes,
)
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_judgement.answers.antecedents import antecedents_of, is_fragment, only_introduces_list, text_for_reranker
from citeproof_judgement.answers.boilerplate import is_boilerplate, is_row_of_figures
from citeproof_judgement.answers.context import text_with_context
from citeproof_judgement.answers.neighbours import FINDINGS_WITH_NEIGHBOURS, neighbours_of
from citeproof_judgement.answers.questions import (
    core_question,
    expand_jargon,
    wants_forecast,
    wants_reason,
    without_years,
    years_in,
)
from citeproof_judgement.answers.scores import IRRELEVANT, Candidate, scores_of
from citeproof_judgement.answers.subjects import QuestionSubject, filer_names
from citeproof_judgement.facts.setting import FORECAST
from citeproof_text import text_for_display
from citeproof_text.language import language_of
from citeproof_text.terms import term_coverage

# Filings use similar wording, so the one for the right company and year may rank far down.
_FILING_SEARCH_FACTOR = 10
QUOTES_PER_SECTION = 3


async def search_by_subject(corpus: Corpus, question: str, top: int) -> list[Section]:
    """Search the corpus, ranking filings of the company and year that the question names above other filings."""
    query = expand_jargon(question)
    sections = await corpus.search(query, top)
    if not any(filer_names(section.document) for section in sections):
        return sections
    sections = await corpus.search(query, top * _FILING_SEARCH_FACTOR)
    own = await asyncio.to_thread(_subject_filings, question, sections)
    if own:
        # The question may have abbreviated the name.
        names = dict.fromkeys(" ".join(filer_names(section.document)[0]) for section in own)
        sections = await corpus.search(f"{' '.join(names)} {query}", top * _FILING_SEARCH_FACTOR)
        own = await asyncio.to_thread(_subject_filings, question, sections)
    others = [section for section in sections if not own or not filer_names(section.document)]
    best = _merge_rankings(own, others, sections)[:top]
    # Figures are looked up in whole documents, so a filing that would be missed adds its best section.
    firsts = {section.document.id: section for section in reversed(own or sections)}
    missed = [each for each in own or sections if firsts[each.document.id] is each and filer_names(each.document)]
    return best + [each for each in missed if all(each.document.id != s.document.id for s in best)][: top // 2]


def _subject_filings(question: str, sections: Sequence[Section]) -> list[Section]:
    """Return the sections from filings of the question's subject, those of the question's year first."""
    subject, year = QuestionSubject.of(question, language_of(question)), max(years_in(question), default=None)
    owned = {key for key, document in {s.document.id: s.document for s in sections}.items() if subject.owns(document)}
    own = [section for section in sections if section.document.id in owned]
    own.sort(key=lambda section: year not in years_in(f"{section.document.title} {section.document.external_id}"))
    # The companies of a comparison take turns.
    by_company: dict[str, list[Section]] = {}
    for section in own:
        by_company.setdefault(filer_names(section.document)[0][0], []).append(section)
    return [section for turn in zip_longest(*by_company.values()) for section in turn if section]


def _merge_rankings(own: Sequence[Section], others: Sequence[Section], ranked: Sequence[Section]) -> list[Section]:
    """Refill the filing positions of `ranked` from `own`, in order. Sections in `others` keep their positions."""
    filings = iter(own)
    kept = (section if section in others else next(filings, None) for section in ranked)
    return [section for section in kept if section]


async def ranked_answers(sections: Sequence[Section], question: str, wanted: RetrievalOptions) -> ScoredQuotes:
    """Return the likeliest answers, best first, followed by the sentences that they refer back to or stand next to."""
    candidates = await candidates_in(sections, question, wanted.sections * QUOTES_PER_SECTION)
    return await asyncio.to_thread(_best_answers, sections, question, candidates, wanted.findings)


def _best_answers(
    sections: Sequence[Section], question: str, candidates: Sequence[Candidate], most: int
) -> ScoredQuotes:
    answer_scores = scores_of(core_question(question), candidates)
    scores = dict(
        sorted(zip((each.quote for each in candidates), answer_scores, strict=True), key=lambda pair: -pair[1])[:most]
    )
    documents = {section.document.id: section.document for section in sections}
    best = list(scores)
    around = [antecedents_of(documents[quote.source_ref], quote) for quote in best]
    around += [neighbours_of(documents[quote.source_ref], quote) for quote in best[:FINDINGS_WITH_NEIGHBOURS]]
    for quote in chain.from_iterable(around):
        scores.setdefault(quote, IRRELEVANT)
    return list(scores.items())


async def candidates_in(sections: Sequence[Section], question: str, most: int) -> list[Candidate]:
    """Return up to `most` candidate answers from the sections, each with its reranker score."""
    asked, unranked = await asyncio.to_thread(_unscored_candidates, sections, question, most)
    logits = await relevance(asked, [each.quote for each in unranked], text_for_reranker)
    return [each._replace(relevance=logit) for each, logit in zip(unranked, logits, strict=True)]


def _unscored_candidates(sections: Sequence[Section], question: str, most: int) -> tuple[str, list[Candidate]]:
    """Return the question as worded for the reranker, and a shortlist of quotes for it to score."""
    language = language_of(question)
    subject = QuestionSubject.of(question, language)
    found = {section.document.id: section.document for section in sections}
    documents = {document.id: document for document in subject.eligible_documents(found.values())}
    own = {key for key, document in documents.items() if subject.owns(document)}
    other_companies = {key for key, document in documents.items() if key not in own and filer_names(document)}
    asked = expand_jargon(subject.unnamed(core_question(question), (documents[key] for key in own)))
    sections = [section for section in sections if section.document.id in documents]
    places = {
        quote: place
        for quote, place in quotes_with_section_rank(sections).items()
        if not (is_fragment(quote) or only_introduces_list(quote) or is_boilerplate(quote, question))
        and not (wants_reason(question) and is_row_of_figures(quote))
        and (not wants_forecast(question) or FORECAST.search(text_with_context(quote)))
        and (quote.source_ref not in other_companies or subject.is_named_in(quote))
    }
    promising = shortlist_quotes(places, term_coverage(asked, list(map(text_for_reranker, places)), language), most)
    covered = dict(
        zip(places, term_coverage(without_years(asked), list(map(text_for_display, places)), language), strict=True)
    )
    return asked, [Candidate(quote, 0, places[quote], covered[quote], quote.source_ref in own) for quote in promising]


ANSWER_RETRIEVAL = RetrievalOptions(sections=6, findings=9, search=search_by_subject, rank=ranked_answers)
