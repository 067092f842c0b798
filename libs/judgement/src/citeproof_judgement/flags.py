"""A claim's flags and confidence."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal

from citeproof_contracts.claims import Claim, Confidence, Figure, Flag, Provenance, Support
from citeproof_contracts.evidence import Quote, Reliability, Source
from citeproof_judgement.thresholds import CONTESTED_RATIO, STALE_MONTHS

_LEVELS = (Confidence.LOW, Confidence.MEDIUM, Confidence.HIGH)
_WEAK = (Reliability.VENDOR, Reliability.USER_GENERATED)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def flags_of(
    statement: str,
    figure: Figure | None,
    quotes: Sequence[Quote],
    backers: Sequence[Source],
    today: date,
    *,
    disputed: bool,
) -> tuple[Flag, ...]:
    """`quotes` and `backers` are the valid supporting quotes and their sources."""
    years = _YEAR.findall((figure and figure.period) or statement)
    period = date(int(max(years)), 12, 31) if years else None
    published = max((source.published for source in backers if source.published), default=None)
    dates = [day for day in (period, published) if day]
    raised = {
        Flag.CONTESTED: disputed,
        Flag.STALE: bool(quotes) and any(_is_stale(day, today) for day in dates),
        Flag.UNDATED: bool(quotes) and not dates,
        Flag.VALUE_UNVERIFIED: figure is not None and not quotes,
    }
    return tuple(flag for flag, holds in raised.items() if holds)


def _is_stale(day: date, today: date) -> bool:
    return (day.year * 12 + day.month + STALE_MONTHS, day.day) < (today.year * 12 + today.month, today.day)


def confidence_of(
    support: Support, provenance: Provenance, backers: Sequence[Source], flags: Collection[Flag], ceiling: Confidence
) -> Confidence:
    if support is Support.UNSUPPORTED or Flag.VALUE_UNVERIFIED in flags:
        return Confidence.LOW
    kinds = {source.reliability for source in backers}
    if provenance is Provenance.MEASURED or Reliability.OFFICIAL in kinds:
        level = 2
    else:
        level = 1 + (support is Support.CORROBORATED) - kinds.issubset(_WEAK)
    level -= Flag.STALE in flags or provenance is Provenance.ESTIMATED
    return _LEVELS[max(0, min(level, _LEVELS.index(ceiling)))]


def rivals(claims: Sequence[Claim]) -> dict[str, list[Claim]]:
    """For each claim whose figure is contested, the claims that contest it."""
    alike: defaultdict[tuple[str, ...], list[tuple[Claim, Decimal]]] = defaultdict(list)
    for claim in claims:
        if claim.figure and claim.support is not Support.UNSUPPORTED and Flag.VALUE_UNVERIFIED not in claim.flags:
            alike[_topic(claim.figure)].append((claim, claim.figure.value))
    found = {
        claim.ref: [other for other, other_value in group if _far_apart(value, other_value)]
        for group in alike.values()
        for claim, value in group
    }
    return {ref: others for ref, others in found.items() if others}


def flag_contested(claims: Sequence[Claim]) -> list[Claim]:
    contested = rivals(claims)
    return [
        claim.replace(flags=tuple(dict.fromkeys((Flag.CONTESTED, *claim.flags)))) if claim.ref in contested else claim
        for claim in claims
    ]


def _topic(figure: Figure) -> tuple[str, ...]:
    year = max(_YEAR.findall(figure.period or ""), default="")
    return (*(" ".join(part.casefold().split()) for part in (figure.metric, figure.subject, figure.unit)), year)


def _far_apart(one: Decimal, other: Decimal) -> bool:
    smaller, larger = sorted((abs(one), abs(other)))
    return one * other < 0 or larger > smaller * CONTESTED_RATIO
