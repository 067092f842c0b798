"""Decide between the ways of answering a question: figures, a summary, the reader's phrase, or a refusal."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from citeproof_contracts.answers import ProposedAnswer
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers import thresholds
from citeproof_judgement.answers.abbreviations import spelled_out
from citeproof_judgement.answers.cited_findings import Cite
from citeproof_judgement.answers.figure_answers import proposed_answer
from citeproof_judgement.answers.figure_lookup import facts_for
from citeproof_judgement.answers.figure_questions import Reading, readings_of
from citeproof_judgement.answers.figure_results import Result, best_result
from citeproof_judgement.answers.phrases import Phrase
from citeproof_judgement.answers.questions import wants_comparison, wants_phrase, wants_reason, wants_summary
from citeproof_judgement.answers.refusals import is_other_figure, is_same_figure, refusal_by_scope, refusal_of_forecast
from citeproof_judgement.answers.subjects import QuestionSubject
from citeproof_judgement.answers.summaries import summary_points
from citeproof_judgement.facts.scopes import FactSet

_MAX_DOCUMENTS = 6


@dataclass(frozen=True)
class AnswerSearch:
    """A question with the documents that may answer it, and the best `result` that their facts give."""

    question: str
    documents: Sequence[Document]
    readings: Sequence[Reading]
    facts: FactSet
    result: Result | None
    cite: Cite
    findings: Sequence[Quote]

    @classmethod
    def of(cls, question: str, documents: Collection[Document], findings: Sequence[Quote], cite: Cite) -> Self:
        subject = QuestionSubject.of(question)
        eligible = subject.eligible_documents(documents)[:_MAX_DOCUMENTS]
        readings = readings_of(subject.with_full_names(eligible))
        # With no document on its subject, the others' facts still show what the sources do have.
        facts = facts_for(readings, eligible or list(documents)[:_MAX_DOCUMENTS], findings)
        result = best_result(readings, facts) if eligible else None
        return cls(question, eligible, readings, facts, result, cite, findings)

    @property
    def _wants_overview(self) -> bool:
        return wants_summary(self.question) or wants_comparison(self.question)

    def without_reader(self, most_points: int) -> ProposedAnswer | None:
        """Return an answer from tables, a computation, a definition or a summary, which need no reader."""
        if words := spelled_out(self.question, self.documents, self.cite):
            return ProposedAnswer(short_answer=words)
        result = self.result
        if result and not result.is_in_prose and (result.fits_closely or not self._wants_overview):
            return proposed_answer(result, self.cite)
        if self._wants_overview and (points := summary_points(self.question, self.documents, most_points)):
            return ProposedAnswer(points=tuple(map(self.cite, points)))
        return None

    def is_misread_row(self, phrase: Phrase) -> bool:
        """The reader cannot tell a row's figures apart, so its pick from one must not displace a sentence's."""
        return bool(phrase.quote.context.table) and is_other_figure(phrase, self.readings, self.facts)

    def with_phrase(self, phrase: Phrase | None) -> ProposedAnswer:
        """Return the answer, given the reader's phrase. A figure that the reader and the facts agree on comes first."""
        if not self.result and (refusal := refusal_of_forecast(self.question, self.findings)):
            return refusal
        result = self.result if self.result and self.result.is_in_prose else None
        confidence = phrase.confidence if phrase else -math.inf
        agreed = phrase and result and is_same_figure(phrase, result.fits[0].fact)
        if result and agreed and confidence >= thresholds.MIN_AGREED_CONFIDENCE:
            return proposed_answer(result, self.cite)
        is_confident = confidence >= thresholds.MIN_PHRASE_CONFIDENCE
        if phrase and is_confident and not is_other_figure(phrase, self.readings, self.facts):
            return ProposedAnswer(short_answer=phrase.as_answer(self.cite))
        if result and result.is_sure:
            return proposed_answer(result, self.cite)
        if self.result and self.result.rows:
            return proposed_answer(self.result, self.cite)
        if refusal := refusal_by_scope(self.readings, self.facts, self.cite):
            return refusal
        if wants_reason(self.question):
            return ProposedAnswer(doubtful=confidence < thresholds.MIN_REASON_CONFIDENCE)
        return ProposedAnswer(doubtful=wants_phrase(self.question) and not self._wants_overview)
