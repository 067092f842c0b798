"""What a quote takes from its headings, its document and the sentences before it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from citeproof_contracts.evidence import Context, Profile
from citeproof_judgement.facts.figure_periods import periods_of_change
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.terms import Terms, terms_of, words_in
from citeproof_text.quantities.reporting_periods import ReportingPeriod, reporting_periods_in

FORECAST = re.compile(
    r"\b(?:expect\w*|forecast\w*|project(?:s(?= (?:that|an?|its|\W?\d)\b)|ed|ions?)"
    r"|guid(?:ance|e[ds])|outlook|anticipat\w+|plans? to|planned"
    r"|target(?:s|ing)|aims?"
    r"|pledg\w+|promis\w+|intends?|will|would|could"
    r"|(?:due|is|are) to (?:be|open|close|shut)|estimated future|thereafter)\b",
    re.IGNORECASE,
)
_PART_HEADING = re.compile(r"(?:the )?(.{2,40}?) (?:segment|division)\b.{0,30}", re.IGNORECASE)
_NO_PART = re.compile(
    r"\b(?:by|reportable|operating|business|note|consolidated|each|and other|results)\b|^\W*\d", re.IGNORECASE
)


@dataclass(frozen=True)
class QuoteSetting:
    heading: Terms
    outline: frozenset[str]
    part: frozenset[str]
    part_name: str
    period: ReportingPeriod | None
    forecast: bool


@lru_cache(maxsize=8192)
def label_terms(text: str, day_first: bool | None = None) -> Terms:
    """Return the terms of a heading, a caption or a table's label, without its periods."""
    periods = tuple((period.start, period.end) for period in reporting_periods_in(text, day_first))
    return terms_of(words_in(text, periods, titled=True))


@lru_cache(maxsize=256)
def entity_terms(profile: Profile) -> frozenset[str]:
    return frozenset(term for name in (profile.entity, *profile.aliases) for term in label_terms(name))


@lru_cache(maxsize=1024)
def spelled_out(abbreviations: tuple[tuple[str, str], ...]) -> Mapping[str, frozenset[str]]:
    """Return the terms that each abbreviation's term stands for."""
    return {term: frozenset(label_terms(words)) for short, words in abbreviations for term in label_terms(short)}


def part_among(terms: Terms, profile: Profile) -> frozenset[str]:
    """Return the terms of the first of the entity's segments that these terms name."""
    parts = (frozenset(term for term, weight in label_terms(part).items() if weight >= 1) for part in profile.parts)
    return next((part for part in parts if part and part <= terms.keys()), frozenset())


def setting_of(context: Context) -> QuoteSetting:
    return _setting(context.title, context.outline or (context.heading,), context.profile)


@lru_cache(maxsize=2048)
def _setting(title: str, outline: tuple[str, ...], profile: Profile) -> QuoteSetting:
    period, part = None, ""
    for heading in outline:
        if heading != title and not _names_several_lengths(heading):
            own, _ = periods_of_change(sentence := read_sentence(heading), sentence.periods)
            period = own.completed_by(period) if own else period
        part = _part_named(heading, profile) or ("" if "consolidated" in heading.lower() else part)
    return QuoteSetting(
        heading=label_terms(outline[-1]),
        outline=frozenset(term for text in (title, *outline) for term in label_terms(text)),
        part=frozenset(term for term, weight in label_terms(part).items() if weight >= 1),
        part_name=part,
        period=period,
        forecast=bool(re.search(r"\b(?:guidance|forecast)|\d outlook", outline[-1], re.IGNORECASE)),
    )


def _names_several_lengths(heading: str) -> bool:
    return len({period.months for period in reporting_periods_in(heading) if period.months}) > 1


def _part_named(heading: str, profile: Profile) -> str:
    if heading.casefold() in map(str.casefold, profile.parts):
        return heading
    found = _PART_HEADING.fullmatch(heading)
    return found[1] if found and not _NO_PART.search(found[1]) else ""
