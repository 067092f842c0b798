"""A parsed sentence, and the figures in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum

from citeproof_judgement.facts.terms import Terms, Word, terms_of
from citeproof_text.layout import Span
from citeproof_text.quantities import Quantity
from citeproof_text.quantities.reporting_periods import ReportingPeriod

_DEGREE = r"(?:primarily|mainly|largely|mostly|chiefly|principally|partly|partially|in part)"
CAUSE = re.compile(
    rf"\b(?:(?:due|driven|attributable|caused|resulted) {_DEGREE} (?:to|by|from)|{_DEGREE} (?:due|driven|because|as a"
    r"|attribut|relat|reflect|from|for|on|result|the result|owing|offset|caused)\w*|due to|driven by|as a result of"
    r"|because|owing to|thanks to|helped by|aided by|caused by|reflecting|resulting (?:from|in)|offset by|on account of"
    r"|on(?= (?:higher|lower|stronger|weaker|increased|reduced|fewer) )"
    r"|as(?= (?!an? |of |much |many |well )(?:[a-z&-]+ ){1,5}(?:rose|fell|grew|increased|decreased|declined)\b))\b",
    re.IGNORECASE,
)
OF = re.compile(r"\)?,? of\b")
"""After a percentage, it introduces the whole that the percentage is a share of."""


class Role(Enum):
    """In "rose 5% to $21 million from $20 million", the three figures are a CHANGE, a LEVEL and an EARLIER level."""

    LEVEL = "level"
    EARLIER = "earlier"
    CHANGE = "change"


@dataclass(frozen=True, slots=True)
class Figure:
    """A quantity, and what its sentence or table says of it."""

    quantity: Quantity
    """Signed: a loss, a fall and a figure in brackets are negative."""
    label: Terms
    """The terms that name what is measured."""
    shared: Terms = field(default_factory=dict)
    """The terms that it may have from the rest of its sentence."""
    role: Role = Role.LEVEL
    period: ReportingPeriod | None = None
    base: ReportingPeriod | None = None
    """The period that a change is measured from."""
    direction: int = 0
    sign: int = 0
    """1 or -1 if a word such as "profit" or "loss" gives the sign."""
    rates: frozenset[str] = frozenset()
    counted: frozenset[str] = frozenset()
    """The terms of the noun that follows it."""
    implied: bool = False
    """Whether its sentence gives it in another form, as a ratio or as two dates."""
    clause: Span = (0, 0)
    subject: Span = (0, 0)
    """The span of the words before it that name it. Figures that continue one clause have the same."""


@dataclass(frozen=True)
class Sentence:
    """A sentence's words, periods and figures."""

    text: str
    words: tuple[Word, ...]
    periods: tuple[ReportingPeriod, ...]
    figures: tuple[Figure, ...] = ()

    def terms(self, start: int = 0, end: int | None = None) -> dict[str, float]:
        end = len(self.text) if end is None else end
        return terms_of(word for word in self.words if start <= word.start < end)

    def periods_within(self, start: int, end: int) -> list[ReportingPeriod]:
        return [period for period in self.periods if start <= period.start < end]

    def find(self, pattern: re.Pattern[str], start: int = 0, end: int | None = None) -> list[re.Match[str]]:
        """Return the pattern's matches in a span, except those inside a period or a phrase of the glossary."""
        found = list(pattern.finditer(self.text, start, len(self.text) if end is None else end))
        spans = [(each.start, each.end) for each in self.periods] + [(each.start, each.end) for each in self.words]
        return [match for match in found if not any(left < match.start() < right for left, right in spans)]

    def without(self, spans: Sequence[Span]) -> "Sentence":
        """Return the sentence with the spans blanked, so that the words on either side of them meet."""
        text = self.text
        for start, end in spans:
            text = text[:start] + " " * (end - start) + text[end:]
        return Sentence(
            text,
            tuple(word for word in self.words if text[word.start] != " "),
            tuple(period for period in self.periods if text[period.start] != " "),
        )


def has_noun(terms: Terms) -> bool:
    """Return whether any of the terms could name a measure by itself."""
    return max(terms.values(), default=0) >= 1
