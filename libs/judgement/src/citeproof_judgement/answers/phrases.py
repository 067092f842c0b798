"""Choose the short answer among the phrases that the extractive reader picked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citeproof_contracts.answers import ShortAnswer
from citeproof_contracts.evidence import Finding, Quote
from citeproof_judgement.answers.cited_findings import Cite
from citeproof_judgement.answers.passages import ReaderPassage
from citeproof_judgement.answers.questions import years_in
from citeproof_judgement.answers.scores import surrounding_text
from citeproof_judgement.answers.thresholds import BEHIND_BEST_PASSAGE
from citeproof_judgement.facts.formulas import unit_name
from citeproof_text.quantities import quantities_in

_NEGATION = re.compile(r"\b(?:not?|never|least|without)\b|n['’]t", re.IGNORECASE)
# Rounded from a logistic regression on SQuAD's tuning questions, in units of the reader's margin.
_PER_LATER_PASSAGE = 3.0
_NEGATION_PENALTY = 4.0
_OTHER_YEAR_PENALTY = 3.0
_MAX_WORDS_BESIDE_FIGURE = 2


class Phrase(NamedTuple):
    quote: Quote
    text: str
    confidence: float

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


def best_phrase(
    question: str,
    findings: Sequence[Finding],
    passages: Sequence[ReaderPassage],
    spans: Sequence[tuple[int, int, float]],
) -> Phrase | None:
    """Return the likeliest answer. `spans` has the reader's start, end and margin for each passage.

    Its confidence adds the relevance of its quote to the reader's margin. The reader overlooks a negation or a year
    that the question has and the passage lacks, so those count against it.
    """
    relevance = {(each.source_ref, each.start): each.relevance for each in findings}
    floor = max(relevance.values(), default=0) - BEHIND_BEST_PASSAGE
    phrases = []
    for place, (passage, (start, end, margin)) in enumerate(zip(passages, spans, strict=True)):
        quote, text = passage.phrase_at(start, end)
        confidence = (
            margin
            + max(floor, relevance.get((quote.source_ref, quote.start), floor))
            - _PER_LATER_PASSAGE * place
            - _NEGATION_PENALTY * bool(_NEGATION.search(question) and not _NEGATION.search(quote.quote))
            - _OTHER_YEAR_PENALTY * bool(years_in(question) - years_in(surrounding_text(quote)))
        )
        if any(map(str.isalnum, text)):
            phrases.append(Phrase(quote, text, confidence))
    return max(phrases, key=lambda phrase: phrase.confidence, default=None)
