"""Choose the short answer among the phrases that the extractive reader picked."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from citeproof_contracts.answers import ShortAnswer
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Finding, Quote
from citeproof_judgement.answers import thresholds
from citeproof_judgement.answers.cited_findings import Cite
from citeproof_judgement.answers.context import title_and_heading
from citeproof_judgement.answers.names import words_of
from citeproof_judgement.answers.passages import ReaderPassage
from citeproof_judgement.answers.questions import years_in
from citeproof_judgement.answers.scores import surrounding_text
from citeproof_judgement.facts.formulas import unit_name
from citeproof_text import text_for_display
from citeproof_text.quantities import quantities_in

_NEGATION = re.compile(r"\b(?:not?|never|least|without)\b|n['’]t", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"\b(?:how (?:many|much|long|old|far)|what|which|whom?|whose|when|where)\b", re.IGNORECASE)
_EMPTY_WORDS = frozenset("the a an we our it its they their this these company s".split())
_FIRST_OF_TWO = re.compile(r"[$€£]?[\d.,]+ ?%?(?= (?:vs\.?|versus) )")
# Rounded from logistic regressions on SQuAD's tuning questions, in units of the reader's margin.
_PER_LATER_DOCUMENT, _PER_LATER_PASSAGE = 4.0, 1.0
_UNSTATED_PENALTY = 2.0
_JUDGE_WEIGHT = 3.0
_LATEST_PLACE = 2
# A question about a long document is seldom worded like its passage, so a low margin says less.
_LONG_DOCUMENT, _LOWEST_MARGIN = 5_000, -8.0
_PREMISE_LEAD, _LONGEST_PREMISE = 200, 600
_MAX_WORDS_BESIDE_FIGURE = 2


class ReaderResult(NamedTuple):
    """The span of a passage that the reader picked for a question, which was worded for that passage."""

    question: str
    passage: ReaderPassage
    start: int
    end: int
    margin: float


class Phrase(NamedTuple):
    quote: Quote
    text: str
    confidence: float
    source: ReaderResult

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Premises and hypotheses: the phrase after the question, and in the place of its question word."""
        question, passage, shown = self.source.question, self.source.passage.text, text_for_display(self.quote)
        start = passage.find(shown)
        premise = passage[max(0, start - _PREMISE_LEAD) : start + len(shown)][-_LONGEST_PREMISE:]
        filled, count = _QUESTION_WORD.subn(lambda _: self.text, question, count=1)
        hypotheses = [f"{question} {self.text}.", *[f"{filled.rstrip('? ')}."] * count]
        return [(f"{title_and_heading(self.quote)}: {premise}", each) for each in hypotheses]

    def judged(self, log_odds: Sequence[float]) -> "Phrase":
        """Return the phrase with its confidence moved by the judge's odds of support for each of its `pairs`."""
        return self._replace(confidence=self.confidence + _JUDGE_WEIGHT * fmean(log_odds))

    def as_answer(self, cite: Cite) -> ShortAnswer:
        """Return the phrase as a short answer, which has a value if the phrase is one figure."""
        answer = ShortAnswer(text=self.text, claim_refs=(cite(self.quote),))
        if len(quantities := quantities_in(self.text)) != 1 or self.quote.context.table:
            return answer
        (figure,) = quantities
        beside = f"{self.text[: figure.start]} {self.text[figure.end :]}".split()
        if len(beside) > _MAX_WORDS_BESIDE_FIGURE or figure.ordinal:
            return answer
        return answer.replace(value=figure.value, unit=unit_name(figure))


def ranked_phrases(
    results: Sequence[ReaderResult], findings: Sequence[Finding], documents: Mapping[str, Document]
) -> list[Phrase]:
    """Return the phrases that could be the answer, the likeliest first.

    A phrase's confidence adds the relevance of its quote to the reader's margin. The reader overlooks a negation or a
    year that the question has and the passage lacks, so those count against it.
    """
    relevance = {(each.source_ref, each.start): each.relevance for each in findings}
    floor = max(relevance.values(), default=0) - thresholds.BEHIND_BEST_PASSAGE
    phrases = []
    for place, result in enumerate(results):
        (quote, text), question = result.passage.phrase_at(result.start, result.end), result.question
        is_first_document = quote.source_ref == results[0].passage.quotes[0].source_ref
        is_long = len(documents[quote.source_ref].text) > _LONG_DOCUMENT
        confidence = (
            (max(result.margin, _LOWEST_MARGIN) if is_long else result.margin)
            + max(floor, relevance.get((quote.source_ref, quote.start), floor))
            - (_PER_LATER_PASSAGE if is_first_document else _PER_LATER_DOCUMENT) * min(place, _LATEST_PLACE)
            - _UNSTATED_PENALTY * bool(_NEGATION.search(question) and not _NEGATION.search(quote.quote))
            - _UNSTATED_PENALTY * bool(years_in(question) - years_in(surrounding_text(quote)))
        )
        if _could_answer(text := _trimmed(text), question):
            phrases.append(Phrase(quote, text, confidence, result))
    return sorted(phrases, key=lambda phrase: -phrase.confidence)


def close_calls(ranked: Sequence[Phrase]) -> list[Phrase]:
    """Return the phrases that the judge should weigh. There are none if the best is sure, or hopeless."""
    if not ranked or ranked[0].confidence >= thresholds.SURE_PHRASE_CONFIDENCE:
        return []
    least = max(thresholds.MIN_JUDGED_CONFIDENCE, ranked[0].confidence - thresholds.BEHIND_BEST_PHRASE)
    return [phrase for phrase in ranked if phrase.confidence > least]


def _trimmed(text: str) -> str:
    """Cut a span at a bracket that it did not open, and keep the first of two figures that are set side by side."""
    if ")" in text.partition("(")[0]:
        text = text.partition(")")[0]
    return found[0].strip() if (found := _FIRST_OF_TWO.match(text)) else text


def _could_answer(text: str, question: str) -> bool:
    """A phrase must add to the question's words, unless it is one of its options, and a person's name has no digits."""
    is_repeat = " or " not in question and set(words_of(text)) - _EMPTY_WORDS <= set(words_of(question))
    is_number_for_name = question.startswith("Who ") and text[-1:].isdecimal()
    return not (is_repeat or is_number_for_name) and any(map(str.isalnum, text))
