"""Finds the quotes that bear on a claim: by passage search, and by the measure and value of its figures."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Finding, Quote
from citeproof_contracts.stages import Question
from citeproof_gather.findings import RetrievalOptions, findings_in
from citeproof_gather.search.corpus import Section
from citeproof_judgement.facts.comparison import compare_by_source
from citeproof_judgement.facts.lookup import best_sentences, quotes_for_assertions
from citeproof_judgement.facts.statements import read_statement

# Facts are looked up in the documents of the best sections.
_MAX_DOCUMENTS = 5
# Sections are too coarse for a document longer than this, so its best sentences are added to them.
_LONG_DOCUMENT = 12_000
_SENTENCES_A_DOCUMENT = 10
_UNRANKED = -20.0


async def findings_for_claim(
    sections: Sequence[Section], question: Question, wanted: RetrievalOptions
) -> list[Finding]:
    """Return the most relevant quotes, and after them those whose facts come closest to the claim's figures."""
    documents = list({section.document.id: section.document for section in sections}.values())[:_MAX_DOCUMENTS]
    sentences = await asyncio.to_thread(_sentences, documents, question)
    ranked = await findings_in([*sentences, *sections], question, wanted)
    known = {(finding.source_ref, finding.start) for finding in ranked}
    quotes = await asyncio.to_thread(_fact_quotes, documents, question, ranked)
    return [
        *ranked,
        *(
            Finding(**dict(quote), ref=f"{question.ref}.{number}", question_ref=question.ref, relevance=_UNRANKED)
            for number, quote in enumerate(
                (each for each in quotes if (each.source_ref, each.start) not in known), len(ranked) + 1
            )
        ),
    ]


def _sentences(documents: Sequence[Document], question: Question) -> list[Section]:
    statement = read_statement(question.text, question.scope)
    long = [document for document in documents if len(document.text) > _LONG_DOCUMENT]
    return [
        Section(document, start, end, 0)
        for document, (start, end) in best_sentences(long, statement, _SENTENCES_A_DOCUMENT)
    ]


def _fact_quotes(documents: Sequence[Document], question: Question, ranked: Sequence[Finding]) -> list[Quote]:
    """Verify makes the same comparison, so it needs only the quotes of the candidates that matter."""
    statement = read_statement(question.text, question.scope)
    overall, by_source = compare_by_source(statement, [*quotes_for_assertions(documents, statement), *ranked])
    candidates = (
        candidate for comparisons in (overall, *by_source) for each in comparisons for candidate in each.candidates
    )
    return list(dict.fromkeys(fact.quote for candidate in candidates for fact in candidate.facts))
