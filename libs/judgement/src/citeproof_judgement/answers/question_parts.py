"""The periods and the items that a question names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from citeproof_judgement.answers import question_words as words
from citeproof_judgement.answers.label_words import literal_words
from citeproof_judgement.answers.names import names_in
from citeproof_judgement.answers.question_facts import QuestionTarget
from citeproof_judgement.answers.questions import (
    period_phrases,
    wants_forecast,
)
from citeproof_judgement.facts.derivations import item_target
from citeproof_judgement.facts.statements import Statement, Target
from citeproof_judgement.facts.terms import NAME_WEIGHT, names_among
from citeproof_text.layout import Span
from citeproof_text.quantities.reporting_periods import ReportingPeriod

MAX_YEARS = 12
_MAX_ITEMS = 6
_WEAK_WEIGHT = 0.2


class Item(NamedTuple):
    """One thing that is asked about, in the question's words."""

    name: str
    target: Target


@dataclass(frozen=True)
class QuestionParts:
    """Methods that take `ignored` leave out those matches, which are the words that name the operation."""

    statement: Statement

    @property
    def text(self) -> str:
        return self.statement.text

    def find(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        return self.statement.sentence.find(pattern, 0, len(self.text))

    @cached_property
    def periods(self) -> tuple[ReportingPeriod, ...]:
        """The periods that it names, earliest first. "2017 to 2019" includes 2018."""
        found = self.statement.sentence.periods
        # "2012-13" is one year.
        first_years = {each.start: each.year for each in reversed(found)}
        named = [f for f in found if (f.year or f.month or f.quarter) and f.year == first_years[f.start]]
        # In "July 27 and April 27 in 2019", the year only completes the dates.
        if len(named) > 1 and not (named[-1].month or named[-1].quarter) and not any(f.year for f in named[:-1]):
            named = [replace(each, year=named[-1].year) for each in named[:-1]] if named[-2].day else named
        lengths = [each for each in found if each.months and not (each.year or each.month or each.back)]
        named = [each.completed_by(lengths[0]) if lengths else each for each in self._with_years(named)] or lengths[:1]
        return tuple(dict.fromkeys(sorted(self._with_years_between(named), key=_in_time)))

    def _with_years(self, named: list[ReportingPeriod]) -> list[ReportingPeriod]:
        """Give the last year that is named to the periods that have none, as in "March and December 2023"."""
        if not (last := next((each for each in reversed(named) if each.year), None)):
            return named
        first = named[0]
        if len(named) == 2 and not (first.year or last.month) and " and " not in self.text[first.end : last.start]:
            return [first.completed_by(last)]
        return [each if each.year else replace(each, year=last.year) for each in named]

    def _with_years_between(self, named: list[ReportingPeriod]) -> list[ReportingPeriod]:
        years = sorted(each.year for each in named if each.year)
        if not len(named) == len(years) == 2 or not years[0] < years[1] <= years[0] + MAX_YEARS:
            return named
        if not words.SPAN_OF_YEARS.fullmatch(self.text, named[0].end, named[1].start):
            return named
        model = max(named, key=lambda each: bool(each.quarter or each.month))
        return [replace(model, year=year, day=None) for year in range(years[0], years[1] + 1)]

    def terms(self, span: Span, *ignored: re.Match[str] | None) -> dict[str, float]:
        spans = [match.span() for match in (*ignored, words.SPEAKER.search(self.text)) if match]
        dropped = words.REQUEST_TERMS | (words.FORECAST_TERMS if wants_forecast(self.text) else set())
        terms: dict[str, float] = {}
        for word in self.statement.sentence.words:
            is_ignored = word.term in dropped or any(start <= word.start < end for start, end in spans)
            if span[0] <= word.start < span[1] and not is_ignored:
                weight = min(word.weight, _WEAK_WEIGHT) if word.term in words.CLASSIFIER_TERMS else word.weight
                terms[word.term] = max(weight, terms.get(word.term, 0))
        return {**terms, "revenu": 1.0} if words.SOLD.search(self.text, *span) else terms

    def target(self, span: Span, *ignored: re.Match[str] | None) -> Target:
        """Return what the words in a span name, in the question's last period."""
        text = self.text
        for match in filter(None, ignored):
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
        target = QuestionTarget(
            self.statement,
            self.terms(span, *ignored),
            forecast=wants_forecast(self.text),
            words=literal_words(words.OPERATION.sub("", text[slice(*span)])),
        )
        return target.at(self.periods[-1] if self.periods else None)

    def name(self, span: Span) -> str:
        name = self.text[slice(*span)]
        for phrase in period_phrases(name):
            name = name.replace(phrase, "")
        name = words.RECENT.sub("", name)
        return re.sub(r"'s?$", "", words.FILLER.sub("", " ".join(name.split())))

    def whole(self, *ignored: re.Match[str] | None) -> tuple[Item]:
        everything = (0, len(self.text))
        return (Item(self.name(everything), self.target(everything, *ignored)),)

    def items(self, spans: Sequence[Span], *ignored: re.Match[str] | None, common: Span = (0, 0)) -> tuple[Item, ...]:
        """Return an item for each span. Each may leave out what the others, or the `common` span, say of them all."""
        spans, tail = self._without_common_tail(spans)
        found = [(span, each) for span in spans if (each := self.target(span, *ignored)).label or _is_numbered(each)]
        if not 1 < len(found) <= _MAX_ITEMS:
            return ()
        shared, labels = self.terms(common, *ignored) | self.terms(tail, *ignored), [each.label for _, each in found]
        items = []
        for span, own in found:
            modifiers = {term for other, _ in found if other != span for term in self._name_modifiers(other)}
            others = [{term: weight for term, weight in each.items() if term not in modifiers} for each in labels]
            target = item_target(own, own.label, others)
            target = replace(target, label={**shared, **target.label})
            periods = [each for each in self.periods if span[0] <= each.start < span[1]]
            names = self._names(span) if all(map(names_among, labels)) else ""
            dated = target.at(periods[-1]) if len(periods) == 1 < len(self.periods) else target
            items.append(Item(names or self.name(span), dated))
        return tuple(items)

    def _without_common_tail(self, spans: Sequence[Span]) -> tuple[Sequence[Span], Span]:
        """In "A beat B in accuracy on C", what follows the last item's name is said of every item."""
        start, end = spans[-1]
        first_word = next((word.end for word in self.statement.sentence.words if word.start >= start), end)
        tail = words.PREPOSITION.search(self.text, first_word, end)
        if not tail or len(self.periods) > 1 or f"{tail[0]} " in self.name(spans[0]):
            return spans, (end, end)
        return [*spans[:-1], (start, tail.start())], (tail.start(), end)

    def _name_modifiers(self, span: Span) -> set[str]:
        """Return the terms that describe a name and no other item, as in "the tuned Model B"."""
        modifiers: set[str] = set()
        name_start = None
        for word in reversed([each for each in self.statement.sentence.words if span[0] <= each.start < span[1]]):
            if word.weight >= NAME_WEIGHT:
                name_start = word.start
            elif name_start == word.end + 1:
                modifiers.add(word.term)
                name_start = word.start
        return modifiers

    def _names(self, span: Span) -> str:
        """Return an item's names as they are written, with any prefix such as "Non-"."""
        text = self.name(span)
        found = (re.search(rf"(?:\w+-|Other )?{re.escape(name)}", text) for name in names_in(f"and {text}"))
        return " ".join(each[0] for each in found if each)

    def lists(self, *ignored: re.Match[str] | None, start: int = 0) -> Iterator[tuple[Item, ...]]:
        """Yield the question's list of items, cut at every comma and "and", or at only one of them."""
        cuts = [each.start() for each in self.find(words.LIST_BREAK) if each.start() > start]
        for chosen in dict.fromkeys((tuple(cuts), *((cut,) for cut in cuts[:_MAX_ITEMS]))):
            if items := self.items(list(pairwise((0, *chosen, len(self.text)))), *ignored):
                yield items


def _is_numbered(target: Target) -> bool:
    """An item such as "1-90" is named only by its numbers."""
    return isinstance(target, QuestionTarget) and any(word[0] == "#" for word in target.words)


def _in_time(period: ReportingPeriod) -> tuple[int, int, int]:
    return period.year or 0, period.month or (period.quarter or 4) * 3, period.day or 0
