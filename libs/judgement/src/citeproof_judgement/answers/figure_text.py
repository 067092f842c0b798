"""Periods, scopes and computed answers in words. Names and figures come from the sources."""

import re
from collections.abc import Iterable
from dataclasses import replace

from citeproof_contracts.claims import Operation
from citeproof_judgement.answers.label_words import without_footnotes
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.descriptions import measure_of, period_text
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import Role
from citeproof_judgement.facts.formulas import format_quantity
from citeproof_judgement.facts.glossary import WHOLE
from citeproof_judgement.facts.setting import label_terms
from citeproof_text.profile import short_name
from citeproof_text.quantities.reporting_periods import ReportingPeriod
from citeproof_text.tables import row_of

_OPERATION_NAMES = {
    Operation.DIFFERENCE: "Difference",
    Operation.GROWTH: "Growth",
    Operation.COMPOUND_GROWTH: "Compound annual growth",
    Operation.SHARE: "Share",
    Operation.RATIO: "Ratio",
    Operation.SUM: "Sum",
    Operation.MEAN: "Mean",
}
_STATEMENT_GROUPS = frozenset(label_terms("revenue expenses income assets liabilities equity"))
_SCALE_NOTE = re.compile(r"\([^()]*\b(?:thousand|million|billion|unaudited)[^()]*\)?", re.IGNORECASE)
_LEFT_OVER = re.compile(
    r"(?:\b(?:for|the|as|of|at|and|fiscal|financial|years?|end(?:ed|ing)|\w{0,3}['’]?(?:million|000)|(?<=[$€£])[mk])\b|\W)*",
    re.IGNORECASE,
)
_CHANGES = (Operation.DIFFERENCE, Operation.GROWTH, Operation.COMPOUND_GROWTH)


def when_text(period: ReportingPeriod | None) -> str:
    """Return a period as a label, such as "fourth quarter of 2024"."""
    return period_text(period).removeprefix("the ") if period else ""


def short_period(fact: Fact) -> str:
    """Return the fact's period as the answer to "Which year?". A year that ends early in the next keeps its date."""
    period = fact.figure.period
    is_year = period and period.year and period.months in (None, 0, 12) and not period.quarter
    if period and is_year and (period.month or 12) > 2 and not fact.quote.context.profile.quarter:
        return str(period.year)
    return when_text(period)


def subject_of(fact: Fact) -> str:
    """Return whose figure it is and, for a table's cell, what it measures."""
    return _joined([_entity_of(fact), label_of(fact)])


def _entity_of(fact: Fact) -> str:
    return short_name(fact.quote.context.profile.entity)


def label_of(fact: Fact) -> str:
    """A statement's totals and results stand under its last group, such as "Other assets", without belonging to it."""
    if not fact.in_table:
        return "forecast" * fact.forecast
    row, own = row_of(fact.quote), fact.labels[0].keys()
    if row and len(own) > 1 and not own.isdisjoint((WHOLE, "profit")) and not _STATEMENT_GROUPS.isdisjoint(fact.group):
        fact = replace(fact, description=fact.description.replace(row.group.rstrip(":").replace("\n", ", "), "", 1))
    return _joined(
        [*_naming_parts(measure_of(fact)), "change" * (fact.figure.role is Role.CHANGE), "forecast" * fact.forecast]
    )


def _naming_parts(measure: str) -> list[str]:
    """Return a measure's parts without footnote marks, units, and the words that are left over from dates."""
    parts = (
        " ".join(part.split()).strip(" .–-") for part in _SCALE_NOTE.sub("", without_footnotes(measure)).split(", ")
    )
    kept = [part for part in parts if not _LEFT_OVER.fullmatch(part)]
    return kept[:-1] if kept[-1:] == ["Total"] and any(part.startswith("Total ") for part in kept) else kept


def when_of(fact: Fact) -> str:
    """Return the fact's period. One that a sentence only takes from its document is left unsaid."""
    return "" if fact.assumed_period and not fact.in_table else when_text(fact.figure.period)


def scope_of(fact: Fact) -> str:
    return _joined([subject_of(fact), when_of(fact)])


def derived_scope(result: Candidate) -> str:
    """Return what was computed from what, such as "Growth: Harlow, Revenue, 2022 to 2023"."""
    facts, name = result.facts, _OPERATION_NAMES.get(result.operation or Operation.RANK, "Comparison")
    entities, periods = _distinct(map(_entity_of, facts)), _distinct(map(when_of, facts))
    subjects = _distinct(map(label_of if len(entities) == 1 else subject_of, facts))
    between = " as a share of " if result.operation is Operation.SHARE else " and " if len(subjects) < 3 else "; "
    when = " and ".join(periods)
    if _is_over_time(result):
        name, subjects, when = name.replace("Difference", "Change"), subjects[:1], " to ".join(reversed(periods))
    about = _joined([*(entities if len(entities) == 1 else ()), between.join(subjects), when])
    return f"{name}: {about}" if about else name


def derived_statement(result: Candidate) -> str:
    """Return a derivation as one sentence that has its operands and its result."""
    facts, value = result.facts, result.result.value
    figure, size = format_quantity(result.result), format_quantity(replace(result.result, value=abs(value)))
    first, second, *others = (_described(fact) for fact in facts)
    if _is_over_time(result):
        later, earlier = (f"{format_quantity(fact.quantity)} ({when_of(fact)})" for fact in facts)
        moved = "was unchanged" if not value else f"{'rose' if value > 0 else 'fell'} by {size}"
        in_size = " in size" * all(fact.quantity.value < 0 for fact in facts)
        yearly = " a year" * (result.operation is Operation.COMPOUND_GROWTH)
        return f"{subject_of(facts[0]) or 'The figure'} {moved}{yearly}{in_size}, from {earlier} to {later}."
    listed = f"{', '.join([first, second, *others][:-1])} and {(second, *others)[-1]}"
    higher = "higher" if value > 0 else "lower"
    sentences = {
        Operation.SHARE: f"{first} is {figure} of {second}.",
        Operation.RATIO: f"The ratio of {first} to {second} is {figure}.",
        Operation.SUM: f"The sum of {listed} is {figure}.",
        Operation.MEAN: f"The average of {listed} is {figure}.",
        Operation.RANK: f"{first} is the highest, followed by {second}.",
        Operation.COMPARISON: f"{first} is {higher} than {second}.",
    }
    return sentences.get(result.operation or Operation.RANK, f"{first} is {size} {higher} than {second}.")


def _is_over_time(result: Candidate) -> bool:
    periods = [when_of(fact) for fact in result.facts]
    one_entity = len({fact.quote.context.profile.entity for fact in result.facts}) == 1
    return result.operation in _CHANGES and one_entity and all(periods) and periods[0] != periods[1]


def _described(fact: Fact) -> str:
    return (
        f"{format_quantity(fact.quantity)} ({scope})" if (scope := scope_of(fact)) else format_quantity(fact.quantity)
    )


def _distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, words)))


def _joined(words: Iterable[str]) -> str:
    return ", ".join(_distinct(words))
