"""Score how well each quote answers a question, on the reranker's scale. `make fit-briefs` refits the weights."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.names import names_in
from citeproof_judgement.answers.questions import wants_figure, years_in
from citeproof_text import text_for_display, text_for_model
from citeproof_text.language import language_of
from citeproof_text.terms import terms_of

Signals = dict[str, float]

IRRELEVANT = -20.0
WEIGHTS: Signals = {
    "relevance": 0.33,
    "best_of_section": 0.37,
    "place": -0.31,
    "covered": 3.86,
    "lacks_figure": -1.07,
    "other_year": -0.04,
}
# Not fitted: the filing of the year that was asked about beats a later one that repeats the figure.
_OWN_YEAR_BONUS = 1.5
# Not fitted either: the penalty for a quote that adds nothing to the best one.
_PADDING_PENALTY = 3.5
# The reranker was trained on prose, and underrates a table row or a filing's line with the question's exact words.
_SHARED_WORDS_BONUS = 8.0
_OWN_FILING_BONUS = 3.0

_FIGURE = re.compile(
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen(?:th)?|\w+ty|hundreds?|thousands?"
    r"|millions?|half|third|dozens?|twice)\b",
    re.IGNORECASE,
)


class Candidate(NamedTuple):
    """A quote to score.

    `relevance` is the reranker's logit, `place` the rank of the quote's section, and `covered` the share of the
    question's words that it has. `own_filing` is true if it is from a filing of the company that was asked about.
    """

    quote: Quote
    relevance: float
    place: int
    covered: float
    own_filing: bool = False


def scores_of(question: str, candidates: Sequence[Candidate]) -> list[float]:
    """Return a score for each candidate.

    The top-ranked quote gets the highest adjusted relevance of any candidate, which is the best sign that the question
    is answered at all. Each other quote gets that score less how far it ranks behind.
    """
    year = max(years_in(question), default="")
    ranks = [
        math.fsum(weight * signals[name] for name, weight in WEIGHTS.items())
        + _OWN_YEAR_BONUS * (each.own_filing and year in years_in(each.quote.context.title))
        for each, signals in zip(candidates, signals_of(question, candidates), strict=True)
    ]
    if not candidates:
        return []
    best, first = max(map(_adjusted_relevance, candidates)), candidates[ranks.index(max(ranks))].quote
    return [
        best
        - (max(ranks) - rank)
        - _PADDING_PENALTY * (each.quote != first and _is_padding(question, each.quote, first))
        for each, rank in zip(candidates, ranks, strict=True)
    ]


def _is_padding(question: str, quote: Quote, first: Quote) -> bool:
    """Return whether the quote adds nothing to the top-ranked one, `first`.

    It either shares only names with the question, or is a row of the same table with fewer of the question's terms.
    """
    language = language_of(question)
    asked = terms_of(question, language)
    own, firsts = (asked & terms_of(text_for_display(each), language) for each in (quote, first))
    if quote.context.table and (quote.source_ref, quote.context.table) == (first.source_ref, first.context.table):
        return own < firsts
    names = terms_of(" ".join(names_in(question, language)), language)
    return own <= names and not firsts <= names


def _adjusted_relevance(candidate: Candidate) -> float:
    if not candidate.covered or not (candidate.own_filing or candidate.quote.context.table):
        return candidate.relevance
    return candidate.relevance + _SHARED_WORDS_BONUS * candidate.covered + _OWN_FILING_BONUS * candidate.own_filing


def signals_of(question: str, candidates: Sequence[Candidate]) -> list[Signals]:
    """Return each candidate's features, keyed as in `WEIGHTS`."""
    years, figure = years_in(question), wants_figure(question)
    return [
        {
            "relevance": each.relevance,
            "best_of_section": max(other.relevance for other in candidates if other.place == each.place),
            "place": math.log1p(each.place),
            "covered": each.covered,
            "lacks_figure": figure and not _FIGURE.search(each.quote.quote),
            "other_year": bool(years) and years.isdisjoint(years_in(surrounding_text(each.quote))),
        }
        for each in candidates
    ]


def surrounding_text(quote: Quote) -> str:
    """Return the quote together with its title, heading and neighbouring text."""
    context = quote.context
    return "\n".join((context.title, context.heading, context.before, text_for_model(quote), context.after))
