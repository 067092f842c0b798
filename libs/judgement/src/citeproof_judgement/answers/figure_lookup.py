"""Find the facts that a reading of a question names, by their scopes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers import thresholds
from citeproof_judgement.answers.boilerplate import is_boilerplate
from citeproof_judgement.answers.cell_labels import row_label_of
from citeproof_judgement.answers.figure_questions import Reading
from citeproof_judgement.answers.label_words import CLOSING, CONTRASTS, OTHER
from citeproof_judgement.answers.question_facts import QuestionFacts, QuestionTarget, is_of_other_period
from citeproof_judgement.answers.question_words import GROWTH_BASIS
from citeproof_judgement.answers.subjects import QuestionSubject
from citeproof_judgement.facts.directions import DIRECTION
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import Role
from citeproof_judgement.facts.glossary import WHOLE
from citeproof_judgement.facts.lookup import quotes_for
from citeproof_judgement.facts.scopes import FactSet, Fit, Mismatch
from citeproof_judgement.facts.series import in_same_table, same_series
from citeproof_judgement.facts.setting import FORECAST, entity_terms, label_terms
from citeproof_judgement.facts.statements import Target
from citeproof_judgement.facts.term_overlap import is_among
from citeproof_judgement.facts.terms import NAME_WEIGHT, strong_terms
from citeproof_text.profile import profile_of
from citeproof_text.quantities.reporting_periods import (
    PeriodMatch,
    ReportingPeriod,
    compare_periods,
    end_month,
    length_of,
)
from citeproof_text.quantities.units import PERCENT

_COUNT = re.compile(r"\bhow many\b(?! .*\bpoints\b)|\bnumber of\b", re.IGNORECASE)
_PERCENTAGE = re.compile(
    r"%|\b(?:percent\w*|margins?|rates?|share of|proportion|portion|yield|return on|accuracy|growth)\b", re.I
)
_ASKS_FOR_PERCENTAGE = re.compile(r"\bwhat (?:(?:is|was) the )?(?:percent\w*|proportion|share of)\b", re.IGNORECASE)
_ASKS_FOR_AMOUNT = re.compile(r"how (?:large|big|much (?!of ))", re.IGNORECASE)
_PAST = re.compile(r"\b(?:was|were|did)\b", re.IGNORECASE)
_STEM = 6
_MIN_CONSIDERED = 0.5
_BONUSES = {
    "same_words": 0.06,
    "total": 0.015,
    "has_unit": 0.005,
    "is_positive": 0.02,
    "headline": 0.04,
    "unwanted_percent": -0.15,
    "missing_percent": -0.06,
}
_MONEY_MEASURES = frozenset(label_terms("revenue profit cogs"))


def facts_for(readings: Sequence[Reading], documents: Sequence[Document], findings: Iterable[Quote]) -> FactSet:
    """Return the facts that may answer any of the readings: the findings', and those that the indexes give."""
    readings = [*readings, *(each for reading in readings for _, each in reading.computed)]
    targets = [item.target for reading in readings for item in reading.items]
    if not targets:
        return FactSet(())
    searches = [{**{term: weight / 3 for term, weight in each.shared.items()}, **each.label} for each in targets]
    # An item such as "Other" or "Land" has no terms that the index knows, so the question's others lead to its table.
    searches = [terms or dict(targets[0].statement.terms) for terms in searches]
    searches += [{**terms, **label_terms(each.noun)} for each in readings if each.noun for terms in searches[:1]]
    statement = targets[0].statement
    quotes = {
        (each.source_ref, each.start): each for each in findings if any(d.id == each.source_ref for d in documents)
    }
    for document in documents:
        # A company's name does not help to find a line of its own filing.
        entity = entity_terms(profile_of(document))
        own = [{term: weight for term, weight in terms.items() if term not in entity} for terms in searches]
        found = quotes_for([document], statement, {tuple(terms): terms for terms in own}.values())
        quotes |= {(each.source_ref, each.start): each for each in found}
    subject = QuestionSubject.of(statement.text)
    return QuestionFacts(
        (quote for quote in quotes.values() if not is_boilerplate(quote, statement.text)),
        statement.text,
        [document.id for document in documents if subject.is_topic_of(document)],
    )


def is_labelled(fact: Fact) -> bool:
    """Return whether labels name the figure: it is a table's cell, or an amount that stands alone under a heading."""
    return fact.in_table or (
        not fact.figure.label and fact.quantity.unit is not None and fact.end - fact.start > len(fact.quote.quote) / 2
    )


def is_close(fit: Fit) -> bool:
    """Return whether the fact is what was asked for, and not merely the nearest to it.

    A sentence's figure must have more of the question's words than a cell, whose labels say exactly what it is.
    """
    least_found = thresholds.MIN_FOUND_IN_LABELS if is_labelled(fit.fact) else thresholds.MIN_FOUND_IN_PROSE
    return (
        not fit.mismatch
        and fit.found >= least_found
        and fit.named >= thresholds.MIN_NAMED
        and fit.score >= thresholds.MIN_FIT_SCORE
    )


def checked(fit: Fit, target: Target, facts: FactSet) -> Fit:
    """Return the fit, with a mismatch if the fact lacks a word of the question that tells facts apart.

    A word that no label has, such as "paper" in "in the paper", may be missing. One that labels
    other figures, such as "online" in "online sales", may not.
    """
    fact = fit.fact
    own = {*fact.figure.label, *fact.group}
    wanted = _MONEY_MEASURES.intersection(target.label)
    if fit.mismatch:
        return fit
    is_amount = fact.in_table and fact.quantity.unit != PERCENT
    measures = _MONEY_MEASURES & own or _MONEY_MEASURES.intersection(fact.nearby if is_amount else ())
    if wanted and measures and wanted.isdisjoint(measures):
        return replace(fit, mismatch=Mismatch.MEASURE)
    if fact.in_table and fit.found < thresholds.CLOSE_FIT and own.isdisjoint(target.label):
        return replace(fit, mismatch=Mismatch.MEASURE)
    if fact.in_table and "averag" in target.label and "averag" not in {*own, *fact.nearby}:
        return replace(fit, mismatch=Mismatch.MEASURE)
    asked = target.words & CONTRASTS.keys() - {CLOSING} if isinstance(target, QuestionTarget) else ()
    if fact.in_table and any(not CONTRASTS[each].search(fact.description) for each in asked):
        return replace(fit, mismatch=Mismatch.MEASURE)
    entity = entity_terms(fact.quote.context.profile)
    for term, weight in target.label.items():
        if weight >= 1 and term not in own and term not in entity:
            (alone,) = facts.rank(Target(target.statement, {term: weight}), [fact])
            if not alone.found and (_has_unsaid_term(fact, target) or _tells_apart(term, weight, fact, facts)):
                return replace(fit, mismatch=Mismatch.NAME)
    return fit


def _has_unsaid_term(fact: Fact, target: Target) -> bool:
    """Return whether a cell's labels have words that the question lacks, in place of its own."""
    known = target.said | entity_terms(fact.quote.context.profile) | target.statement.abbreviations.keys()
    own = ([term for term, weight in labels.items() if weight >= 1] for labels in fact.labels)
    return fact.in_table and any(
        2 * sum(not is_among(term, known) for term in terms) >= len(terms) > 0 for terms in own
    )


def _tells_apart(term: str, weight: float, fact: Fact, facts: FactSet) -> bool:
    """In a company's filing every other name is a part of it, and so is whatever another figure is labelled with."""
    others = (other for other in facts.facts if not in_same_table(other, fact))
    if fact.quote.context.profile.entity:
        return weight >= NAME_WEIGHT or any(term in other.labels[0] for other in others)
    return weight < NAME_WEIGHT and any(other.in_table and term in other.labels[0] for other in others)


def has_type(fact: Fact, target: Target, *, operand: bool = False) -> bool:
    """Return whether the figure is of the type that was asked for: a count, an amount of money or a percentage."""
    question, unit = target.statement.text, fact.quantity.unit
    if fact.quantity.ordinal or fact.unknown_column or (target.forecast and not fact.forecast):
        return False
    if _PAST.search(question) and not (target.forecast or FORECAST.search(question)) and fact.forecast:
        return False
    if _COUNT.search(question) and not operand:
        counts = not fact.figure.counted.isdisjoint(target.label) or (unit is not None and unit.name in question)
        return counts or (unit != PERCENT and not unit.is_money if unit else fact.in_table)
    if _ASKS_FOR_AMOUNT.match(question) and unit == PERCENT and not (operand or wants_percentage(target)):
        return fact.figure.role is Role.CHANGE
    if _ASKS_FOR_PERCENTAGE.search(question) and not operand:
        return unit == PERCENT
    in_money = not _MONEY_MEASURES.isdisjoint(target.label) and not wants_percentage(target, operand=operand)
    # "Comparable sales" may be given only as a percentage.
    in_money = in_money and not GROWTH_BASIS.search(question)
    return not in_money or (unit.is_money if unit else fact.in_table)


def operands_for(reading: Reading, facts: FactSet) -> FactSet:
    """Return the facts that are of the right type for some item, so that a row "% of sales" is not taken for sales."""
    if not isinstance(facts, QuestionFacts):
        return facts
    return facts.only(lambda fact: any(has_type(fact, item.target, operand=True) for item in reading.items))


def wants_percentage(target: Target, *, operand: bool = False) -> bool:
    """In "the percentage change in sales" the result is a percentage, but its operands are not."""
    words = " ".join(
        target.statement.text[word.start : word.end]
        for word in target.statement.sentence.words
        if word.term in target.label
    )
    return _PERCENTAGE.search(words if operand else target.statement.text) is not None or bool(
        re.search(r"(?i)\b(?:in|average) (?:the )?(?:percent\w*|%) of", target.statement.text)
    )


def levels(facts: FactSet, target: Target, say: re.Pattern[str] | None = None, *, operand: bool = False) -> list[Fit]:
    """Return the facts that could be the target's level, best first."""
    usable = [
        fact
        for fact in facts.facts
        if (fact.figure.role is not Role.CHANGE or target.forecast or (say and DIRECTION.search(target.statement.text)))
        and has_type(fact, target, operand=operand)
        and (say is None or say.search(f"{fact.description} {'%' * (fact.quantity.unit == PERCENT)}"))
    ]
    fits = [replace(fit, score=fit.score + _bonus(fit.fact, target, operand)) for fit in facts.rank(target, usable)]
    fits.sort(key=lambda fit: -fit.score)
    return [checked(fit, target, facts) if is_close(fit) else fit for fit in fits if fit.score > _MIN_CONSIDERED]


def _bonus(fact: Fact, target: Target, operand: bool) -> float:
    """Break ties. "Sales" finds "revenue", but where a table has both, the question's word decides, then the total."""
    is_percent, wants_percent = fact.quantity.unit == PERCENT, wants_percentage(target, operand=operand)
    own = _plain_words(row_label_of(fact)) - {"total", "net"} if fact.in_table else frozenset()
    # Of "Other assets" and "Total other assets", a question without "total" asks for the first.
    names_own_row = OTHER in fact.figure.label and WHOLE not in target.label
    signals = {
        "same_words": len(own & _plain_words(target.statement.text)) / len(own) if own else 0.6 * fact.in_table,
        "total": fact.in_table and WHOLE in fact.figure.label and (-1 if names_own_row else 1),
        "is_positive": fact.quantity.value > 0,
        "has_unit": fact.in_table and fact.quantity.unit is not None,
        "headline": is_labelled(fact) and not fact.in_table,
        "unwanted_percent": is_percent and not wants_percent,
        "missing_percent": wants_percent and not is_percent,
    }
    return sum(_BONUSES[name] * signal for name, signal in signals.items())


@lru_cache(maxsize=1024)
def _plain_words(text: str) -> frozenset[str]:
    """Return the words as they are written, without synonyms, and with small ones such as "other" and "ending"."""
    return frozenset(word[:_STEM].removesuffix("s") for word in re.findall(r"[a-z]{3,}", text.casefold()))


def best_level(
    facts: FactSet, target: Target, say: re.Pattern[str] | None = None, *, operand: bool = False
) -> Fit | None:
    """Return the fact that was asked for. Ties go to the latest whole year, then to the value most often given."""
    fitting = [fit for fit in levels(facts, target, say, operand=operand) if not fit.mismatch]
    close = [fit for fit in fitting if fit.score >= fitting[0].score - thresholds.TIE and is_close(fit)]
    mentions: defaultdict[Decimal, int] = defaultdict(int)
    for fit in close:
        mentions[fit.fact.quantity.value] += 1
    best = max(
        close,
        key=lambda fit: (
            (False, 0) if target.periods else ((_length(fit.fact) or 12) == 12, end_of(fit.fact)),
            fit.score + 0.01 * min(3, mentions[fit.fact.quantity.value]),
        ),
        default=None,
    )
    return None if best and any(_is_rival(best, other) for other in close) else best


def _is_rival(best: Fit, other: Fit) -> bool:
    """Return whether another cell of the same table and period fits just as well, so that either might be meant."""
    one, two = best.fact, other.fact
    is_sibling = in_same_table(one, two) and one.figure.period == two.figure.period
    return is_sibling and other.score > best.score - 0.002 and abs(one.quantity.value) != abs(two.quantity.value)


def end_of(fact: Fact) -> int:
    """Return the month in which the fact's period ends, as a number to sort by."""
    period = fact.figure.period
    return (period and end_month(period, fact.quote.context.profile)) or 0


def series(facts: FactSet, target: Target, periods: Sequence[ReportingPeriod]) -> list[Fit | None]:
    """Return the target's level in each period, from one row or column where it can."""
    own = [best_level(facts, target.at(period), operand=True) for period in periods]
    options = [
        [
            _in_series(facts, anchor, period) or (fit if fit and _is_alike(fit.fact, anchor.fact) else None)
            for period, fit in zip(periods, own, strict=True)
        ]
        for anchor in reversed(own)
        if anchor
    ]
    return max(options, key=lambda fits: sum(fit.score for fit in fits if fit), default=own)


def _is_alike(one: Fact, other: Fact) -> bool:
    """A cell and a sentence's figure, or cells with different labels, are seldom one series."""
    if one.in_table and other.in_table:
        names = [strong_terms(fact.figure.label) for fact in (one, other)]
        return names[0] == names[1] and _has_same_unit(one, other)
    return one.in_table == other.in_table and _has_same_unit(one, other)


def _has_same_unit(one: Fact, other: Fact) -> bool:
    mine, theirs = one.quantity.unit, other.quantity.unit
    return mine.fits(theirs) if mine and theirs else PERCENT not in (mine, theirs)


def _in_series(facts: FactSet, anchor: Fit, period: ReportingPeriod) -> Fit | None:
    for fact in (anchor.fact, *same_series(facts, anchor.fact)):
        if (
            fact.figure.period
            and _is_alike(fact, anchor.fact)
            and not is_of_other_period(fact, period)
            and compare_periods(period, fact.figure.period, fact.quote.context.profile) is PeriodMatch.SAME
        ):
            return replace(anchor, fact=fact, score=anchor.score + 0.03)
    return None


def latest_series(facts: FactSet, target: Target, count: int) -> list[Fit]:
    """Return the target's levels in up to `count` periods of one length, earliest first, from its longest series."""
    target = target if target.own_period else replace(target, periods=())
    fitting = [fit for fit in levels(facts, target, operand=True) if is_close(fit)]
    options = []
    for anchor in (
        fit for fit in fitting[:12] if fit.score >= fitting[0].score - 3 * thresholds.TIE and fit.fact.figure.period
    ):
        alike = (
            fact
            for fact in (anchor.fact, *same_series(facts, anchor.fact))
            if _length(fact) == _length(anchor.fact) and end_of(fact)
        )
        by_end = {end_of(fact): replace(anchor, fact=fact) for fact in reversed(list(alike))}
        options.append([by_end[end] for end in sorted(by_end)][-count:])
    return max(options, key=lambda fits: fits[-1].score + 0.05 * min(len(fits), 3) if fits else 0, default=[])


def _length(fact: Fact) -> int | None:
    return (length_of(fact.figure.period) or None) if fact.figure.period else None
