"""What a statement asserts about figures: each figure, and each direction, rank or sign that has none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum

from citeproof_judgement.facts.directions import DIRECTION, direction_of
from citeproof_judgement.facts.figure_periods import periods_of_change
from citeproof_judgement.facts.sentence import CAUSE, Figure, Role
from citeproof_judgement.facts.statements import Statement
from citeproof_text.quantities import Bound, Quantity
from citeproof_text.quantities.bounds import bound_around
from citeproof_text.quantities.units import PERCENT, unit_named

_MULTIPLE = re.compile(
    r"\b(?:(?P<m2>twice|doubled?)|(?P<m3>tripled?|trebled)|(?P<m4>quadrupled?)|(?P<half>halved))\b(?!-)", re.I
)
_RANK = re.compile(
    r"\b(?<!-)(?:(?P<up>largest|biggest|highest|(?:best|top)-selling|top(?!-| of))|(?P<down>smallest|lowest))\b",
    re.IGNORECASE,
)
_BEATS = re.compile(
    r"\b(?:(?P<up>beats?|exceed(?:s|ed)?|outperform(?:s|ed)?|surpass(?:es|ed)?)|(?P<down>trail(?:s|ed)?))\b"
)
_STEADY = re.compile(
    r"\b(?:(?:was|were|remained|stayed|held)(?: [a-z]+){0,2}? |(?=hardly|barely))"
    r"(flat|unchanged|steady|stable|(?:little|hardly|barely) (?:changed|moved))\b"
)
_SIGN = re.compile(
    r"\b(?:had|has|made|posted|reported|recorded|ran|incurred"
    r"|(?:swung|returned|moved) (?:back )?(?:from .+ )?(?:in)?to|(?:operates|ended) with)"
    r" an? (?:[a-z-]+ ){0,3}?(?:(?P<up>profit|surplus|gain)|(?P<down>loss|deficit))\b"
)
_NEGATED = re.compile(r"\b(?:not|no|never|neither|nor|none|may|might|could|would|if|risks?)\b|n['’]t\b", re.IGNORECASE)


class Kind(Enum):
    FIGURE = "figure"
    DIRECTION = "direction"
    RANK = "rank"
    STEADY = "steady"
    SIGN = "sign"


@dataclass(frozen=True)
class Assertion:
    """For all but a figure, the figure's quantity is zero and spans the word that asserts it."""

    kind: Kind
    figure: Figure
    level: Figure | None = None
    """The stated level that a direction, a rank or a multiple is said of."""


def assertions_of(statement: Statement) -> list[Assertion]:
    figures = statement.sentence.figures
    found = [Assertion(Kind.FIGURE, figure) for figure in figures]
    found += _directions_of_levels(statement)
    levels = [figure for figure in figures if figure.role is Role.LEVEL]
    if levels and (ranks := statement.sentence.find(_RANK, 0, len(statement.text))):
        word = Quantity(Decimal(0), Decimal(1), start=ranks[0].start(), end=ranks[0].end())
        found.append(
            Assertion(Kind.RANK, replace(levels[0], quantity=word, direction=direction_of(ranks[0])), levels[0])
        )
    if levels and (multiple := _MULTIPLE.search(statement.text)) and _is_over_time(statement, multiple):
        change = replace(levels[0], quantity=_times(multiple), role=Role.CHANGE, direction=0)
        found.append(Assertion(Kind.FIGURE, change, levels[0]))
    cause = next((each.start() for each in statement.sentence.find(CAUSE, 0, len(statement.text))), len(statement.text))
    if not any(figure.quantity.start < cause for figure in figures):
        found += _unquantified(statement)
    return found


def _is_over_time(statement: Statement, multiple: re.Match[str]) -> bool:
    """Return whether a level is a multiple of its earlier self: "doubled", or "twice last year's"."""
    following = statement.sentence.periods_within(multiple.end(), len(statement.text))[:1]
    return multiple[0].endswith("ed") or any(
        period.back and not statement.sentence.terms(multiple.end(), period.start) for period in following
    )


def _times(multiple: re.Match[str]) -> Quantity:
    times = Decimal("0.5") if multiple["half"] else Decimal((multiple.lastgroup or "")[1:])
    bound, start = bound_around(multiple.string, *multiple.span())
    bound = Bound.ABOUT if bound is Bound.EXACT else bound
    return Quantity(times, Decimal("0.1"), unit_named("times"), bound, start, multiple.end(), spelled=True)


def _directions_of_levels(statement: Statement) -> Iterator[Assertion]:
    """ "Rose to $5 million" asserts a rise too. A stated change already covers that."""
    figures = statement.sentence.figures
    for figure in figures:
        covered = any(other.role is Role.CHANGE and other.subject == figure.subject for other in figures)
        is_comparative = bool(
            re.search(r"\b(?:against|versus|compared)\b", statement.text[figure.quantity.end :])
        ) and not any(each.role is Role.EARLIER and each.period and each.period.year for each in figures)
        if (
            figure.role is Role.LEVEL
            and figure.direction
            and not covered
            and not is_comparative
            and not figure.quantity.in_range
        ):
            word = statement.sentence.find(DIRECTION, figure.subject[0], figure.quantity.start)[-1:]
            if word:
                yield Assertion(
                    Kind.DIRECTION,
                    replace(
                        figure,
                        role=Role.CHANGE,
                        quantity=Quantity(
                            Decimal(0), Decimal(1), figure.quantity.unit, start=word[0].start(), end=word[0].end()
                        ),
                    ),
                    figure,
                )


def _unquantified(statement: Statement) -> Iterator[Assertion]:
    sentence = statement.sentence
    end = next((cause.start() for cause in sentence.find(CAUSE, 0, len(sentence.text))), len(sentence.text))
    if _NEGATED.search(sentence.text, 0, end):
        return
    period, base = periods_of_change(sentence, sentence.periods)
    figure = Figure(
        Quantity(Decimal(0), Decimal(1)),
        sentence.terms(0, end),
        period=period,
        base=base,
        clause=(0, end),
        subject=(0, end),
    )
    if multiple := _MULTIPLE.search(sentence.text, 0, end):
        quantity = _times(multiple)
        yield Assertion(
            Kind.FIGURE,
            replace(
                figure,
                quantity=quantity,
                label={
                    term: weight
                    for term, weight in figure.label.items()
                    if term not in sentence.terms(*multiple.span())
                },
            ),
        )
        return
    if word := _STEADY.search(sentence.text, 0, end):
        quantity = replace(figure.quantity, unit=PERCENT, start=word.start(1), end=word.end(1))
        yield Assertion(
            Kind.STEADY, replace(figure, quantity=quantity, label=sentence.terms(0, word.start()), role=Role.CHANGE)
        )
        return
    if (word := _SIGN.search(sentence.text, 0, end)) and word.lastgroup:
        quantity = replace(figure.quantity, start=word.start(word.lastgroup), end=word.end())
        yield Assertion(
            Kind.SIGN,
            replace(figure, quantity=quantity, label=sentence.terms(0, word.end()), direction=direction_of(word)),
        )
        return
    for kind, pattern in ((Kind.RANK, _RANK), (Kind.DIRECTION, _BEATS), (Kind.DIRECTION, DIRECTION)):
        if words := [word for word in sentence.find(pattern, 0, end) if direction_of(word)]:
            if len({direction_of(word) for word in words}) == 1:
                quantity = replace(figure.quantity, start=words[0].start(), end=words[0].end())
                label = {
                    term: weight
                    for term, weight in figure.label.items()
                    if term not in sentence.terms(*words[0].span())
                }
                yield Assertion(
                    kind,
                    replace(figure, quantity=quantity, label=label, role=Role.CHANGE, direction=direction_of(words[0])),
                )
            return
