"""Which quotes the judge reads for a statement, and in which groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from citeproof_contracts.evidence import Finding, Quote
from citeproof_judgement.agreement import conflicts, disagreement
from citeproof_judgement.judge.figure_alignment import with_aligned_figures
from citeproof_judgement.judge.premises import covering, premise_of
from citeproof_judgement.thresholds import MAX_BEHIND_BEST, MIN_BEST_RELEVANCE, MIN_RELEVANCE, SHARED_WORDS
from citeproof_text import text_for_model
from citeproof_text.terms import share_in, terms_of

Pair = tuple[str, str]
"""A premise and a hypothesis."""

MAX_CITED_QUOTES = 8
_QUOTES_A_PASSAGE = 3
# Quotes this many characters apart are still one passage.
_PASSAGE_REACH = 2_500


@dataclass(frozen=True)
class Passage:
    """Quotes that the judge reads as one premise. `behind_best` is in the reranker's logits."""

    statement: str
    quotes: tuple[Quote, ...]
    behind_best: float = 0

    @cached_property
    def pair(self) -> Pair:
        return premise_of(self.statement, self.quotes), with_aligned_figures(self.statement, self.quotes)

    @property
    def by_quote(self) -> list[Self]:
        return [type(self)(self.statement, (quote,)) for quote in self.quotes]

    @property
    def by_source(self) -> list[Self]:
        refs = dict.fromkeys(quote.source_ref for quote in self.quotes)
        return [type(self)(self.statement, tuple(q for q in self.quotes if q.source_ref == ref)) for ref in refs]

    def conflicting_quotes(self) -> list[Quote]:
        """Return the quotes that give another figure for the same thing, unless one of the others agrees."""
        found = [quote for quote in self.quotes if conflicts(self.statement, quote)]
        return found if found and all(disagreement(self.statement, [quote]) for quote in self.quotes) else []


def select_passages(statement: str, findings: Sequence[Finding], most: int) -> list[Passage]:
    """Return the passages that are worth the judge's time, best first. Copies of one text take up one place."""
    groups = _neighbours(statement, findings)
    relevant = [
        passage
        for best, *others in groups
        if (passage := Passage(statement, (best, *others), groups[0][0].relevance - best.relevance))
        if _is_relevant(passage, best.relevance)
    ]
    texts = list(dict.fromkeys(passage.quotes[0].quote for passage in relevant))[:most]
    return [passage for passage in relevant if passage.quotes[0].quote in texts]


def cited_passage(statement: str, quotes: Sequence[Quote]) -> Passage:
    """Return the cited quotes as one passage. Of very many, it has those that cover the statement's words."""
    few = quotes if len(quotes) <= MAX_CITED_QUOTES else covering(statement, quotes, most=MAX_CITED_QUOTES)
    return Passage(statement, tuple(few))


def joint_passage(statement: str, passages: Sequence[Passage]) -> list[Quote]:
    """Return quotes of several passages that have the statement's words only between them, and break no rule."""
    quotes = covering(statement, [quote for passage in passages for quote in passage.quotes], most=_QUOTES_A_PASSAGE)
    if not quotes or any(set(quotes) <= set(passage.quotes) for passage in passages):
        return []
    covered = share_in(premise_of(statement, quotes), statement) >= SHARED_WORDS
    return quotes if covered and not disagreement(statement, quotes) else []


def _neighbours(statement: str, findings: Sequence[Finding]) -> list[list[Finding]]:
    """Group the findings that stand near each other in one source, the most relevant first."""
    groups: list[list[Finding]] = []
    for finding in sorted(findings, key=lambda finding: -finding.relevance):
        near = next((group for group in groups if _are_near(group[0], finding)), None)
        if near is None:
            groups.append([finding])
        elif len(near) < _QUOTES_A_PASSAGE and not _is_spare_row(statement, finding, near):
            near.append(finding)
    return groups


def _are_near(one: Quote, other: Quote) -> bool:
    return one.source_ref == other.source_ref and abs(one.start - other.start) <= _PASSAGE_REACH


def _is_spare_row(statement: str, finding: Finding, chosen: Sequence[Finding]) -> bool:
    """Another row of a table, which adds no word of the statement, only reads as another figure."""
    if not (finding.context.table and any(quote.context.table for quote in chosen)):
        return False
    return terms_of(statement) & terms_of(text_for_model(finding)) <= terms_of(" ".join(map(text_for_model, chosen)))


def _is_relevant(passage: Passage, relevance: float) -> bool:
    """The reranker knows little of tables and rare names, so a passage may also pass on its words."""
    least = MIN_RELEVANCE if passage.behind_best else MIN_BEST_RELEVANCE
    ranks_well = relevance >= least and passage.behind_best <= MAX_BEHIND_BEST
    return ranks_well or share_in(passage.pair[0], passage.statement) >= SHARED_WORDS
