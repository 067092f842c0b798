"""The findings of a brief's question, with those that its answer adds."""

from collections.abc import Callable, Sequence

from citeproof_contracts.evidence import Finding, Quote
from citeproof_judgement.answers.thresholds import MIN_ANSWER_RELEVANCE

Cite = Callable[[Quote], str]
"""Returns the ref of a quote's finding."""


class CitedFindings:
    """A quote that the answer cites ranks first, and becomes a finding if the search did not make it one."""

    def __init__(self, question_ref: str, findings: Sequence[Finding]) -> None:
        self._question_ref = question_ref
        self._findings = {(each.source_ref, each.start): each for each in findings}
        self._cited: dict[tuple[str, int], None] = {}

    def cite(self, quote: Quote) -> str:
        self._cited[quote.source_ref, quote.start] = None
        return self.include(quote, MIN_ANSWER_RELEVANCE)

    def include(self, quote: Quote, relevance: float) -> str:
        """Return the ref of the quote's finding, which is made with this relevance if there is none."""
        fields = {name: getattr(quote, name) for name in Quote.model_fields}
        ref = f"{self._question_ref}.{len(self._findings) + 1}"
        finding = Finding(**fields, ref=ref, question_ref=self._question_ref, relevance=relevance)
        return self._findings.setdefault((quote.source_ref, quote.start), finding).ref

    @property
    def best_first(self) -> tuple[Finding, ...]:
        best = max((MIN_ANSWER_RELEVANCE, *(each.relevance for each in self._findings.values())))
        cited = (self._findings[place].replace(relevance=best) for place in self._cited)
        return (*cited, *(each for place, each in self._findings.items() if place not in self._cited))
