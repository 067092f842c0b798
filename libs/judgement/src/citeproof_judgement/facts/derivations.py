"""The derivations that a statement's own words ask for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.defined_measures import defined_measures
from citeproof_judgement.facts.directions import CHANGE_NOUN
from citeproof_judgement.facts.figure_periods import periods_of_change
from citeproof_judgement.facts.glossary import QUALIFIERS, WHOLE
from citeproof_judgement.facts.operands import (
    POINTS,
    aggregates,
    changes,
    gaps_in_sentences,
    pairs,
    shares_of_counts,
    sums_in_sentences,
)
from citeproof_judgement.facts.scopes import FactSet
from citeproof_judgement.facts.sentence import Figure, Role, has_noun
from citeproof_judgement.facts.statements import Statement, Target
from citeproof_judgement.facts.terms import Terms, names_among
from citeproof_text.quantities.reporting_periods import ReportingPeriod
from citeproof_text.quantities.units import PERCENT
from citeproof_text.verbs import is_verb

_COMPOUND = re.compile(r"\bCAGR\b|\bcompound(?:ed)?\b|\bannuali[sz]ed\b|% (?:a|per) year", re.IGNORECASE)
_AGAINST = re.compile(
    r"\b(?:than|(?:ahead|short) of|differ(?:s|ed) from|behind|above|below|beats?|exceed(?:s|ed)?"
    r"|(?:out|under)perform(?:s|ed)?|trail(?:s|ed)?|lag(?:s|ged)?"
    r"|lead over|surpass(?:es|ed)?|outnumber(?:s|ed)?|outstrip(?:s|ped)?)\b",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"\b(?:difference|gap) between (.+?) (and) ", re.IGNORECASE)
_AS_SHARE_OF = re.compile(
    r"\b(?:as an? (?:percentage|percent|%|share|proportion) of|relative to|out of)\b", re.IGNORECASE
)
_SHARE_OF = re.compile(
    r"\b(?:percentage|proportion|share|ratio) of (?:.+?) (to|in|within|represented by|attributable to|from) ", re.I
)
_RATIO_OF = re.compile(r"\bratio of .+? (to) |\w(-to-)\w", re.IGNORECASE)
_OF = re.compile(r"\)?,? of\b")
_OF_CHANGE = re.compile(rf" of (?:\w+ ){{0,3}}{CHANGE_NOUN.pattern}")
_OF_THAT = re.compile(r" of (?:that|this|it)(?: (?:total|amount|figure|sum))?[.,;]")
_OF_FIGURE = re.compile(r" of (?:the |its |their )?")
_IS_SHARE = re.compile(
    r"\b(?:account(?:s|ed|ing)? for|ma[dk](?:e|es|ing) up|represent\w*|contribut\w+|compris\w+|constitut\w+|share)\b",
    re.I,
)
_SUM = re.compile(
    r"\b(?:combined|together|sum|cumulative|total\w*|aggregate|add(?:s|ed)? up|in all|between them|plus|both)\b", re.I
)
_LESS = re.compile(r"(?<=[a-z] )(?:less|minus|net of)(?= (?!than)[a-z])")
_MEAN = re.compile(r"\b(?:averag\w+|(?<!would )(?<!will )(?<!could )mean)\b", re.IGNORECASE)
_AND = re.compile(r",? \b(?:and|plus)\b|,(?! ?\d)")
_COUNTS_BOTH = re.compile(r" ([a-z]+) and ([a-z]+)\b")
_SPAN_OF_YEARS = re.compile(r" ?(?:through|to|[-–]) ?")
_WORD = re.compile(r"[a-z]+")
_REVENUE: Terms = {"revenu": 1.0}


def derivations_for(statement: Statement, figure: Figure, facts: FactSet) -> Iterator[Candidate]:
    """Yield each result of the operations that the words around a figure name, on the operands that they name."""
    target, unit = statement.target(figure), figure.quantity.unit
    if figure.role is Role.LEVEL:
        yield from defined_measures(target, figure, facts)
    if figure.role is Role.CHANGE:
        yield from _changes(target, figure, facts)
    elif unit == PERCENT:
        yield from _shares(target, figure, facts)
    elif unit is None or unit.name == "times":
        if sides := _ratio_sides(target, figure):
            yield from pairs(facts, *sides, [Operation.RATIO])
        elif (unit and len(statement.sentence.figures) < 2) or _RATIO_OF.search(statement.text):
            later, base = periods_of_change(statement.sentence, statement.sentence.periods)
            yield from changes(facts, target.at(later), base, [Operation.RATIO])
    if figure.role is Role.LEVEL and (less := statement.sentence.find(_LESS, figure.subject[0], figure.quantity.start)):
        cut, terms = less[0].start(), statement.sentence.terms
        yield from pairs(
            facts, *_sides(target, terms(figure.subject[0], cut), terms(cut, figure.clause[1])), [Operation.DIFFERENCE]
        )
    if figure.role is not Role.CHANGE and unit != POINTS:
        yield from _aggregates(target, figure, facts)


def _changes(target: Target, figure: Figure, facts: FactSet) -> Iterator[Candidate]:
    """Yield the change over time, or the gap between the two things that the statement compares."""
    operations = [Operation.DIFFERENCE]
    if figure.quantity.unit == PERCENT:
        is_compound = _COMPOUND.search(target.statement.text)
        operations = [Operation.COMPOUND_GROWTH] if is_compound else [Operation.GROWTH, Operation.DIFFERENCE]
    if sides := compared_sides(target, figure.subject[0], figure.clause[1]):
        yield from pairs(facts, *sides, operations)
        yield from gaps_in_sentences(facts, target, operations)
    else:
        yield from changes(facts, target, figure.base, operations)


def asks_for_arithmetic(statement: Statement, figure: Figure) -> bool:
    """Return whether the figure's words add up or subtract several things, so that no one of them can contradict it."""
    span = (figure.subject[0], figure.quantity.start)
    find = statement.sentence.find
    return bool(
        find(_LESS, *span)
        or _both_counted(statement, figure)
        or _OF_CHANGE.match(statement.text, figure.quantity.end)
        or (_SUM.search(statement.text, *span) and (find(_AND, *span) or "ogether" in statement.text))
    )


def _both_counted(statement: Statement, figure: Figure) -> list[Terms]:
    """Return the terms of the two things that a figure adds up, as "468,000 men and women" does."""
    found = _COUNTS_BOTH.match(statement.text, figure.quantity.end) if figure.quantity.unit is None else None
    items = [statement.sentence.terms(*found.span(group)) for group in (1, 2)] if found else []
    return list(items) if all(map(has_noun, items)) else []


def _sides(target: Target, first: Terms, second: Terms) -> tuple[Target, Target]:
    """Each side of a comparison may leave out what the other says, as in "Canada's sales exceed Mexico's"."""

    def side(own: Terms, other: Terms) -> Target:
        distinct = (
            names_among(other)
            | (set(list(other)[:1]) if names_among(own) and len(other) > 1 and not names_among(other) else set())
        ) - own.keys()
        is_only_a_name = not has_noun({term: own[term] for term in own.keys() - names_among(own)})
        borrowed = {term: weight for term, weight in other.items() if term not in distinct and term not in own}
        if is_only_a_name and own.keys() & names_among(own):
            return replace(target, label={**borrowed, **own}, shared={}, excluded=frozenset(distinct))
        return replace(
            target,
            label=own,
            shared={term: weight / 2 for term, weight in borrowed.items() if term not in QUALIFIERS},
            excluded=frozenset(other.keys() - own.keys()) & (distinct | QUALIFIERS),
        )

    return side(first, second), side(second, first)


def compared_sides(target: Target, start: int, end: int) -> tuple[Target, Target] | None:
    """Return the two things that a span of the statement compares, unless it compares two periods."""
    sentence = target.statement.sentence
    marks = [
        each
        for each in sentence.find(_AGAINST, start, end)
        if not any(figure.quantity.start <= each.start() < figure.quantity.end for figure in sentence.figures)
    ]
    between = _BETWEEN.search(sentence.text, start, end)
    cut = marks[0].start() if marks else between.start(2) if between else None
    if cut is None:
        return None
    first, second = sentence.terms(start, cut), sentence.terms(cut, end)
    if max(second.values(), default=0) < 1 or second.keys() <= first.keys():
        return None
    return _sides(target, first, second)


def _shares(target: Target, figure: Figure, facts: FactSet) -> Iterator[Candidate]:
    yield from shares_of_counts(facts, target)
    if sides := _share_sides(target, figure):
        yield from pairs(facts, *sides, [Operation.SHARE])


def _share_sides(target: Target, figure: Figure) -> tuple[Target, Target] | None:
    sentence, (start, end) = target.statement.sentence, figure.clause
    start = min(start, figure.subject[0])
    if _OF.match(sentence.text, figure.quantity.end):
        # In "two thirds of its 1,054 staff are abroad", the words go on after the next figure.
        end = next(
            (
                each.clause[1]
                for each in sentence.figures
                if _OF_FIGURE.fullmatch(sentence.text, figure.quantity.end, each.quantity.start)
            ),
            end,
        )
        if sentence.find(CHANGE_NOUN, figure.quantity.end, min(end, figure.quantity.end + 40)):
            return None
        whole = sentence.terms(
            figure.quantity.end,
            next((each.start() for each in sentence.find(re.compile(r"[,;]"), figure.quantity.end + 2, end)), end),
        )
        part = {
            term: weight
            for term, weight in figure.label.items()
            if term not in whole or term in sentence.terms(start, figure.quantity.start)
        }
        if _OF_THAT.match(sentence.text, figure.quantity.end):
            whole = dict(target.statement.previous_level.label) if target.statement.previous_level else whole
        verbs = [word for word in _WORD.finditer(sentence.text, figure.quantity.end, end) if is_verb(word[0])]
        if verbs and not has_noun(sentence.terms(start, figure.quantity.start)):
            # In "two thirds of the staff are in Canada", the part comes after the verb.
            whole, part = sentence.terms(figure.quantity.end, verbs[0].start()), sentence.terms(verbs[0].end(), end)
    elif marks := sentence.find(_AS_SHARE_OF, start, end):
        part, whole = sentence.terms(start, marks[0].start()), sentence.terms(marks[0].end(), end)
    elif (
        found := _RATIO_OF.search(sentence.text, start, end) or _SHARE_OF.search(sentence.text, start, end)
    ) and found.lastindex:
        part, whole = (
            sentence.terms(start, found.start(found.lastindex)),
            sentence.terms(found.start(found.lastindex), end),
        )
        if found[found.lastindex].startswith(("rep", "att", "from")):
            part, whole = whole, part
    elif "margin" in figure.label:
        part = {term: weight for term, weight in figure.label.items() if term != "margin"}
        part |= {} if "ebitda" in part else {"profit": 1.0}
        whole = {
            term: weight
            for term, weight in part.items()
            if term in names_among(part) and term not in QUALIFIERS | {"ebitda"}
        } | dict(_REVENUE)
        return replace(target, label=part), replace(
            target, label=whole, shared={}, excluded=frozenset(part.keys() - whole.keys())
        )
    elif _IS_SHARE.search(sentence.text, start, end):
        part, whole = dict(figure.label), {}
    else:
        return None
    numerator = replace(
        target,
        label=part,
        shared={term: weight for term, weight in whole.items() if term not in part and term != WHOLE},
    )
    return numerator, replace(
        target, label=whole, shared={}, excluded=frozenset(part.keys() - whole.keys()), own_period=False
    )


def _ratio_sides(target: Target, figure: Figure) -> tuple[Target, Target] | None:
    sentence, (start, end) = target.statement.sentence, figure.clause
    if (found := _RATIO_OF.search(sentence.text, start, end)) and found.lastindex:
        cut = found.start(found.lastindex)
    elif figure.quantity.unit:
        cut = figure.quantity.end
    else:
        return None
    first, second = sentence.terms(start, cut), sentence.terms(cut, end)
    return (
        _sides(target, first, second)
        if max(second.values(), default=0) >= 1 and not second.keys() <= first.keys()
        else None
    )


def _aggregates(target: Target, figure: Figure, facts: FactSet) -> Iterator[Candidate]:
    sentence = target.statement.sentence
    start, end = figure.subject[0], figure.clause[1]
    operations = [
        operation
        for operation, words in ((Operation.SUM, _SUM), (Operation.MEAN, _MEAN))
        if words.search(sentence.text, start, end)
    ]
    if both := _both_counted(target.statement, figure):
        shared = {term: weight for term, weight in target.label.items() if not any(term in each for each in both)}
        yield from aggregates(facts, [replace(target, label=each, shared=shared) for each in both], Operation.SUM)
    if Operation.MEAN not in operations:
        yield from sums_in_sentences(facts, target)
    if not operations:
        return
    label = {term: weight for term, weight in target.label.items() if term not in (WHOLE, "averag")}
    periods = _listed_periods(sentence.text, sentence.periods_within(start, end))
    items = [
        terms
        for left, right in pairwise([start, *(each.start() for each in sentence.find(_AND, start, end)), end])
        if max((terms := sentence.terms(left, right)).values(), default=0) >= 1
    ]
    if len(periods) > 1:
        targets = [replace(target, label=label, forecast=True).at(period) for period in periods]
    elif 1 < len(items) <= 6:
        items = [
            {term: weight for term, weight in item.items() if term in label or term not in (WHOLE, "averag")}
            for item in items
        ]
        targets = [item_target(target, item, items) for item in items]
    else:
        return
    for operation in operations[-1:]:
        yield from aggregates(facts, targets, operation)


def item_target(target: Target, item: Terms, items: Sequence[Terms]) -> Target:
    others = {term: weight for other in items for term, weight in other.items() if term not in item}
    names = names_among(others)
    common = {
        term: weight for term, weight in others.items() if term not in names and (term in items[0] or term in items[-1])
    }
    if names and names_among(item):
        return replace(target, label={**common, **item}, shared={}, excluded=frozenset(names))
    return replace(
        target, label=item, shared={term: weight / 2 for term, weight in common.items()}, excluded=frozenset(names)
    )


def _listed_periods(text: str, periods: Sequence[ReportingPeriod]) -> list[ReportingPeriod]:
    dated = [period for period in periods if period.year or period.month]
    if (
        len(dated) == 2
        and dated[0].year
        and dated[1].year
        and _SPAN_OF_YEARS.fullmatch(text, dated[0].end, dated[1].start)
    ):
        return [
            replace(dated[0], year=year) for year in range(dated[0].year, min(dated[1].year, dated[0].year + 12) + 1)
        ]
    return list(dict.fromkeys(dated))
