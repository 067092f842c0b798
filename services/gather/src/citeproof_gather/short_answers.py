"""Proposes the direct answer to a brief's question: a summary, figures of the documents, or a phrase of a quote."""

import asyncio
from collections.abc import Mapping, Sequence

from citeproof_contracts.answers import ProposedAnswer
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Finding
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Question
from citeproof_judgement.answers.cited_findings import Cite, CitedFindings
from citeproof_judgement.answers.passages import reader_passages
from citeproof_judgement.answers.phrases import Phrase, best_phrase
from citeproof_judgement.answers.questions import core_question, wants_phrase, wants_summary
from citeproof_judgement.answers.selection import has_answer
from citeproof_judgement.answers.thresholds import BEHIND_BEST_PASSAGE, MIN_PHRASE_CONFIDENCE, READER_PASSAGES
from citeproof_models.local import reader
from citeproof_text.language import is_english

_SUMMARY_POINTS = {Depth.QUICK: 4, Depth.STANDARD: 7, Depth.DEEP: 13}


async def propose_answer(
    question: Question, findings: Sequence[Finding], documents: Mapping[str, Document], depth: Depth
) -> tuple[ProposedAnswer, tuple[Finding, ...]]:
    """Return the answer, and the findings with those that it cites first. `documents` are best first."""
    cited = CitedFindings(question.ref, findings)
    answer = ProposedAnswer()
    if await asyncio.to_thread(is_english, question.text):
        answer = await _answer(core_question(question.text), findings, documents, depth, cited.cite)
    return answer, cited.best_first


async def _answer(
    question: str, findings: Sequence[Finding], documents: Mapping[str, Document], depth: Depth, cite: Cite
) -> ProposedAnswer:
    summary = wants_summary(question)
    if not has_answer(findings) or not await asyncio.to_thread(is_english, " ".join(each.quote for each in findings)):
        return ProposedAnswer()
    phrase = await _read_phrase(question, findings, documents)
    if phrase and phrase.confidence >= MIN_PHRASE_CONFIDENCE:
        return ProposedAnswer(short_answer=phrase.as_answer(cite))
    return ProposedAnswer(doubtful=wants_phrase(question) and not summary)


async def _read_phrase(question: str, findings: Sequence[Finding], documents: Mapping[str, Document]) -> Phrase | None:
    floor = findings[0].relevance - BEHIND_BEST_PASSAGE
    likely = (each for each in findings if each.relevance > floor and each.source_ref in documents)
    passages = await asyncio.to_thread(reader_passages, likely, documents, READER_PASSAGES)
    spans = await reader.read(question, [passage.text for passage in passages])
    return best_phrase(question, findings, passages, spans)
