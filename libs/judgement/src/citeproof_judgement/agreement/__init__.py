"""Whether a statement says what its quotes say, as far as code can tell."""

import re
from collections.abc import Sequence

from citeproof_contracts.evidence import Quote
from citeproof_judgement.reasons import Reason

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")


def disagreements(statement: str, quotes: Sequence[Quote]) -> list[Reason]:
    """Every rule that the statement breaks, given these quotes together."""
    quoted = {digits for q in quotes for digits in _DIGITS.findall(f"{q.quote} {q.context.table} {q.context.title}")}
    return [] if quoted.issuperset(_DIGITS.findall(statement)) else [Reason.FIGURE_NOT_IN_QUOTE]


def disagreement(statement: str, quotes: Sequence[Quote]) -> Reason | None:
    return next(iter(disagreements(statement, quotes)), None)


def features(statement: str, quotes: Sequence[Quote]) -> dict[str, float]:
    """Graded measures from 0 to 1 for calibrating a judge."""
    return {"agrees": float(not disagreements(statement, quotes))}


def beside_the_point(statement: str, quote: Quote) -> Reason | None:
    """Why the quote cannot contradict the statement."""
    years = [{n for n in _DIGITS.findall(t) if re.fullmatch(r"(19|20)\d\d", n)} for t in (statement, quote.quote)]
    return Reason.OTHER_PERIOD if all(years) and years[0].isdisjoint(years[1]) else None


def conflicts(statement: str, quote: Quote) -> bool:
    """Whether the quote gives another figure for the same subject, metric and period."""
    same_words = _DIGITS.sub("", statement) == _DIGITS.sub("", quote.quote)
    return same_words and statement != quote.quote and not beside_the_point(statement, quote)
