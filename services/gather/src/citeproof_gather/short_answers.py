"""Proposes the direct answer to a brief's question: figures of the documents, a summary, or a phrase of a quote."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import filterfalse

from citeproof_contracts.answers import ProposedAnswer
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Finding
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Question
from citeproof_judgement.answers import thresholds
from citeproof_judgement.answers.cited_findings import CitedFindings
from citeproof_judgement.answers.passages import ReaderPassage, reader_passages
from citeproof_judgement.answers.phrases import Phrase, ReaderResult, close_calls, ranked_phrases
from citeproof_judgement.answers.proposals import AnswerSearch
from citeproof_judgement.answers.questions import core_question
from citeproof_judgement.answers.reader_questions import question_for_passage
from citeproof_models.local import reader
from citeproof_text.language import is_english

_SUMMARY_POINTS = {Depth.QUICK: 4, Depth.STANDARD: 7, Depth.DEEP: 13}


async def propose_answer(
    question: Question, findings: Sequence[Finding], documents: Mapping[str, Document], depth: Depth
) -> tuple[ProposedAnswer, tuple[Finding, ...]]:
    """Return the answer, and the findings with those that it cites first. `documents` are best first.

    Outside English nothing is proposed, and the brief is made of the best findings.
    """
    cited = CitedFindings(question.ref, findings)
    quoted = " ".join(each.quote for each in findings)
    if not await asyncio.to_thread(lambda: is_english(question.text) and is_english(quoted)):
        return ProposedAnswer(), cited.best_first
    search = await asyncio.to_thread(
        AnswerSearch.of, core_question(question.text), documents.values(), findings, cited.cite
    )
    if not (answer := await asyncio.to_thread(search.without_reader, _SUMMARY_POINTS[depth])):
        phrase = await _read_phrase(search, findings, documents)
        answer = await asyncio.to_thread(search.with_phrase, phrase)
    return answer, cited.best_first


async def _read_phrase(
    search: AnswerSearch, findings: Sequence[Finding], documents: Mapping[str, Document]
) -> Phrase | None:
    if not findings or findings[0].relevance < thresholds.MIN_READER_RELEVANCE:
        return None
    floor = findings[0].relevance - thresholds.BEHIND_BEST_PASSAGE
    likely = (each for each in findings if each.relevance > floor and each.source_ref in documents)
    passages = await asyncio.to_thread(reader_passages, likely, documents, thresholds.READER_PASSAGES)
    results = await asyncio.gather(*(_read(search.question, passage, documents) for passage in passages))
    phrases = await asyncio.to_thread(ranked_phrases, results, findings, documents)
    ranked = await asyncio.to_thread(list, filterfalse(search.is_misread_row, phrases))
    judged = [phrase.judged(await reader.support(phrase.pairs)) for phrase in close_calls(ranked)]
    return max(judged or ranked, key=lambda phrase: phrase.confidence, default=None)


async def _read(question: str, passage: ReaderPassage, documents: Mapping[str, Document]) -> ReaderResult:
    document = documents[passage.quotes[0].source_ref]
    asked = await asyncio.to_thread(question_for_passage, question, passage.text, document)
    (span,) = await reader.read(asked, [passage.text])
    return ReaderResult(asked, passage, *span)
