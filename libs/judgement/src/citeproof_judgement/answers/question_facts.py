"""The facts that may answer a question, ranked by the question's own words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.cell_labels import facts_as_asked
from citeproof_judgement.answers.label_words import CONTRASTS, OPENING, literal_words
from citeproof_judgement.answers.names import possessors_in
from citeproof_judgement.facts.directions import sign_of
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.glossary import WHOLE
from citeproof_judgement.facts.scopes import FactSet, Fit, Mismatch
from citeproof_judgement.facts.setting import FORECAST, entity_terms, label_terms
from citeproof_judgement.facts.statements import Target
from citeproof_judgement.facts.terms import NAME_WEIGHT, strong_terms
from citeproof_text.quantities.reporting_periods import ReportingPeriod
from citeproof_text.quantities.units import PERCENT
from citeproof_text.vocabulary import term_of

_TRACE_WEIGHT = 0.02
# What a cell gains if its labels have all the words of the item that is asked about, and again for the question's.
_LITERAL_BONUS = 0.08
_SYNONYM_SHARE = 0.75
_NAMESAKE_PENALTY = 0.08
_NEW_YEAR_DAYS = 7
_SIDES = frozenset(label_terms("revenue expense"))
_NET_OF_BOTH = re.compile(r"\(loss\)|\bEPS\b", re.IGNORECASE)
_TOTAL = term_of("total")


@dataclass(frozen=True)
class QuestionTarget(Target):
    """`words` are the `literal_words` with which the question names this item."""

    words: frozenset[str] = frozenset()


class QuestionFacts(FactSet):
    def __init__(self, quotes: Iterable[Quote], question: str, subjects: Sequence[str] = ()) -> None:
        """`subjects` are the ids of the documents that are about the question's subject, though they have no entity."""
        super().__init__(quotes := list(quotes))
        self._asked = literal_words(question)
        owners = label_terms(" ".join(possessors_in(question)))
        facts = [fact for quote in quotes for fact in facts_as_asked(quote, opening_by_column=OPENING in self._asked)]
        # Income that goes from −7 to −2 rises, though the loss falls.
        asks_for_income = sign_of(question) > 0 or _NET_OF_BOTH.search(question) is not None
        self.facts = [
            replace(
                fact,
                nearby={**owners, **fact.nearby} if fact.quote.source_ref in subjects else fact.nearby,
                keeps_sign=asks_for_income and "profit" in fact.figure.label and "expens" not in fact.figure.label,
            )
            for fact in _without_sole_parts(facts)
        ]

    @cached_property
    def _label_terms(self) -> set[str]:
        return {term for fact in self.facts if fact.in_table for labels in fact.labels for term in labels}

    def only(self, keep: Callable[[Fact], bool]) -> Self:
        narrowed = copy(self)
        narrowed.facts = list(filter(keep, self.facts))
        return narrowed

    def rank(self, target: Target, facts: Iterable[Fact] | None = None) -> list[Fit]:
        if not isinstance(target, QuestionTarget):
            return super().rank(target, facts)
        cells: list[Fact] = []
        others: list[Fact] = []
        for fact in self.facts if facts is None else facts:
            (cells if fact.in_table else others).append(fact)
        target = replace(target, forecast=target.forecast or FORECAST.search(target.statement.text) is not None)
        fits = (self._adjusted(fit, target) for fit in super().rank(self._for_cells(target), cells))
        return sorted([*fits, *super().rank(target, others)], key=lambda fit: (-fit.score, fit.fact.start))

    def _for_cells(self, target: QuestionTarget) -> Target:
        """Add the question's literal words that some cell is labelled with. If it has no others, they name the item."""
        label, words = dict(target.label), target.words & self._label_terms
        for term in words - label.keys():
            if term in CONTRASTS or term[0] == "#":
                label[term] = 1 if term in CONTRASTS else NAME_WEIGHT
        if max(label.values(), default=0) < 1:
            naming = (label.keys() | words) - {WHOLE, _TOTAL} or words
            label |= dict.fromkeys(naming, 1.0)
        unsaid = self._asked - label.keys() - target.excluded - target.statement.terms.keys()
        traces = dict.fromkeys(unsaid & self._label_terms, _TRACE_WEIGHT)
        return replace(target, label=label, shared={**traces, **target.shared})

    def _adjusted(self, fit: Fit, target: QuestionTarget) -> Fit:
        fact, entity = fit.fact, entity_terms(fit.fact.quote.context.profile)
        own = (fact.labels[0].keys() | fact.labels[1].keys()) - entity
        shares = [len(own & words) / max(1, len(words - entity)) for words in (target.words, self._asked)]
        if target.label.keys() - entity <= own:
            # It has every term, if only under another name.
            shares = [max(share, _SYNONYM_SHARE) for share in shares]
        # A brand or a segment may bear the company's name.
        is_namesake = any(strong and strong <= entity for strong in (strong_terms(each) for each in fact.labels))
        score = fit.score + _LITERAL_BONUS * (sum(shares) - 0.5) - _NAMESAKE_PENALTY * is_namesake
        if target.own_period and not fit.mismatch and is_of_other_period(fact, target.periods[0]):
            return replace(fit, score=score, mismatch=Mismatch.PERIOD)
        if not fit.mismatch and _is_opposite(fact, target):
            return replace(fit, score=score, mismatch=Mismatch.MEASURE)
        return replace(fit, score=score)


def _is_opposite(fact: Fact, target: Target) -> bool:
    """Return whether a cost would answer for revenue or the other way round, or "non-current" for "current"."""
    own, asked = (_SIDES.intersection(terms) for terms in ([*fact.figure.label, *fact.group], target.label))
    is_other_side = len(own) == len(asked) == 1 and own != asked and fact.quantity.unit != PERCENT
    return is_other_side or (fact.labels[0].get("non", 0) >= 1 and "non" not in target.said)


def is_of_other_period(fact: Fact, asked: ReportingPeriod) -> bool:
    """Return whether a figure is for another period, in the cases that checking a claim leaves open.

    A figure with no period of its own in an annual report is no quarter's. A year that ends in January 2020 is "2019"
    only if the document calls it so.
    """
    period, profile = fact.figure.period, fact.quote.context.profile
    if not period:
        return False
    if fact.assumed_period and period.months and asked.months:
        return period.months != asked.months
    is_named_earlier = profile.period_end and profile.fiscal_year and profile.fiscal_year < profile.period_end.year
    is_next_year = asked.year and period.year == asked.year + 1 and not (asked.month or asked.quarter)
    return bool(is_next_year and not is_named_earlier and OPENING not in fact.figure.label and not _is_new_year(period))


def _is_new_year(period: ReportingPeriod) -> bool:
    """A year of 52 weeks may end in the first days of January."""
    return period.month == 1 and (period.day or 31) <= _NEW_YEAR_DAYS


def _without_sole_parts(facts: Sequence[Fact]) -> Iterable[Fact]:
    """An excerpt whose tables are all about one segment is about that segment, so a question need not name it."""
    parts: defaultdict[str, set[frozenset[str]]] = defaultdict(set)
    for fact in facts:
        if fact.in_table:
            parts[fact.quote.source_ref].add(fact.part)
    for fact in facts:
        is_sole = fact.part and not fact.quote.context.profile.entity and parts[fact.quote.source_ref] == {fact.part}
        yield (
            replace(fact, part=frozenset(), nearby={**dict.fromkeys(fact.part, 1), **fact.nearby}) if is_sole else fact
        )
