"""How likely a quote is to answer a question, as log-odds. `benchmarks/fit_briefs.py` refits the weights."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from citeproof_contracts.evidence import Quote
from citeproof_judgement.answering.questions import wants_figure, years_in
from citeproof_judgement.text import readable

Signals = dict[str, float]

IRRELEVANT = -20.0
WEIGHTS: Signals = {"relevance": 0.5}

_FIGURE = re.compile(
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen(?:th)?|\w+ty|hundreds?|thousands?"
    r"|millions?|half|third|dozens?|twice)\b",
    re.IGNORECASE,
)


class Candidate(NamedTuple):
    """A quote, the reranker's logit, its section's place, and the shares of the question that the two have."""

    quote: Quote
    relevance: float
    place: int
    covered: float
    covered_alone: float
    section_covered: float
    own_filing: bool = False


def signals_of(question: str, candidates: Sequence[Candidate]) -> list[Signals]:
    years, figure = years_in(question), wants_figure(question)
    best = max((each.relevance for each in candidates), default=0)
    return [
        {
            "bias": 1,
            "relevance": each.relevance,
            "behind_best": best - each.relevance,
            "best_of_section": max(other.relevance for other in candidates if other.place == each.place),
            "place": math.log1p(each.place),
            "covered": each.covered,
            "covered_alone": each.covered_alone,
            "section_covered": each.section_covered,
            "lacks_figure": figure and not _FIGURE.search(each.quote.quote),
            "other_year": bool(years) and years.isdisjoint(years_in(surroundings(each.quote))),
            "own_filing": each.own_filing and each.covered_alone > 0,
            "own_year": each.own_filing and max(years, default="") in years_in(each.quote.context.title),
            "length": math.log(len(each.quote.quote.encode()) / 150),
        }
        for each in candidates
    ]


def log_odds(signals: Signals, weights: Mapping[str, float] = WEIGHTS) -> float:
    return math.fsum(weight * signals[name] for name, weight in weights.items())


def surroundings(quote: Quote) -> str:
    context = quote.context
    return "\n".join((context.title, context.heading, context.before, readable(quote), context.after))
