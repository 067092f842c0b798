"""A statement or a question, read with what it takes from the text around it."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from citeproof_contracts.claims import Scope
from citeproof_judgement.facts.figure_periods import periods_of_change
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.glossary import BASES, WHOLE
from citeproof_judgement.facts.sentence import Figure, Role, Sentence
from citeproof_judgement.facts.setting import FORECAST, label_terms
from citeproof_judgement.facts.terms import Terms, abbreviations_in, names_among
from citeproof_text.quantities.reporting_periods import ReportingPeriod
from citeproof_text.verbs import first_verb

_NO_SCOPE = Scope()
# Months whose numbers differ by this much are nearer each other across a new year.
_MONTHS_ACROSS_NEW_YEAR = 10
_PRESENT = re.compile(r"\b(?:now|today|currently|already (?:has|have))\b", re.IGNORECASE)
_UNNAMED_PART = re.compile(r"The(?:y|ir)\b|Th(?:e|is|at) (?:division|segment|unit|region|category|brand)\b")


@dataclass(frozen=True, eq=False)
class Statement:
    sentence: Sentence
    scope: Scope

    @property
    def text(self) -> str:
        return self.sentence.text

    @cached_property
    def terms(self) -> Terms:
        return self.sentence.terms()

    @cached_property
    def topic(self) -> Terms:
        """The terms of its nearest heading."""
        return label_terms(self.scope.topic.rpartition("\n")[2])

    @cached_property
    def surrounding_terms(self) -> frozenset[str]:
        texts = (self.scope.topic, self.scope.previous, *self.scope.names)
        return frozenset(term for text in texts for term in label_terms(text))

    @cached_property
    def abbreviations(self) -> dict[str, frozenset[str]]:
        return {**abbreviations_in(self.scope.topic), **abbreviations_in(self.text)}

    @cached_property
    def unnamed_part(self) -> frozenset[str]:
        """For a sentence about "the division" or "they", the terms of its heading and of the last subject."""
        if not _UNNAMED_PART.match(self.text):
            return frozenset()
        words = self.scope.previous.split()
        return frozenset(
            {*self.topic, *label_terms(" ".join(words[: first_verb(words) or 0]))} - self.terms.keys() - {WHOLE}
        )

    @cached_property
    def has_dated_heading(self) -> bool:
        return bool(read_sentence(self.scope.topic).periods)

    @cached_property
    def inherited_periods(self) -> tuple[ReportingPeriod, ...]:
        """The periods that it may be about if it names none, the likeliest first."""
        periods: list[ReportingPeriod] = []
        for text in reversed(self.scope.periods):
            sentence = read_sentence(text)
            if period := periods_of_change(sentence, sentence.periods)[0]:
                period = period if period.year or not periods else period.completed_by(periods[0])
                # "Fiscal 2023" under "third quarter of fiscal 2023" widens it, but a title over that heading does not.
                periods = [period, *periods[:1]] if period not in periods[:1] else periods
        return tuple(periods)

    @cached_property
    def previous_level(self) -> Figure | None:
        """The first figure of the sentence before that is no change or, failing that, its first figure."""
        return min(
            read_sentence(self.scope.previous).figures, key=lambda each: each.role is not Role.LEVEL, default=None
        )

    def antecedent(self, figure: Figure) -> Figure | None:
        """For a figure with no words of its own, as in "That is 12% more", return that of the sentence before."""
        return None if figure.label.keys() - {WHOLE} or figure.shared else self.previous_level

    def target(self, figure: Figure) -> "Target":
        """Return what one of its figures is a figure of."""
        period = figure.period
        if figure.role is Role.EARLIER and period and not period.year:
            latest = next((each.period for each in self.sentence.figures if each.role is not Role.EARLIER), None)
            period = period.completed_by(latest)
        lead = self.text[figure.subject[0] : figure.clause[1]]
        label = {**before.label, **figure.label} if (before := self.antecedent(figure)) else figure.label
        if 0 < (heaviest := max(label.values(), default=0)) < 1:
            label = {term: weight / heaviest if term != WHOLE else weight for term, weight in label.items()}
        others = {
            term for each in self.sentence.figures for term in names_among(each.label) | (BASES & each.label.keys())
        }
        excluded = frozenset(
            others
            - label.keys()
            - figure.shared.keys()
            - self.sentence.terms(0, self.sentence.figures[0].quantity.start if self.sentence.figures else 0).keys()
        )
        is_forecast = FORECAST.search(lead) is not None
        return Target(self, label, figure.shared, excluded=excluded, forecast=is_forecast).at(period)


@dataclass(frozen=True)
class Target:
    """The scope that a fact must have.

    `label` holds the terms that name the measure and the part, and `shared` those that may belong to it too. `periods`
    are alternatives, and `own_period` says that the statement itself gives the year.
    """

    statement: Statement
    label: Terms
    shared: Terms = field(default_factory=dict)
    periods: tuple[ReportingPeriod, ...] = ()
    own_period: bool = False
    forecast: bool = False
    excluded: frozenset[str] = frozenset()
    """Terms of the statement that belong to another operand."""

    @property
    def said(self) -> set[str]:
        """The statement's terms that may describe this target."""
        return (self.statement.terms.keys() - self.excluded) | self.label.keys()

    def at(self, period: ReportingPeriod | None) -> "Target":
        """Return this target for a period. What that leaves unsaid is taken from the statement's surroundings."""
        inherited = self.statement.inherited_periods
        if period is None and _PRESENT.search(self.statement.text):
            inherited = ()
        if period is None:
            return replace(self, periods=inherited, own_period=False)
        if period.year:
            return replace(self, periods=(period,), own_period=True)
        completed = (each for outer in inherited for each in _completions(period, outer))
        return replace(self, periods=tuple(completed) or (period,), own_period=False)


def _completions(period: ReportingPeriod, outer: ReportingPeriod) -> list[ReportingPeriod]:
    """Return what a period with no year may be, the likeliest first.

    "In January" under "December 2023 quarter" is the month after, and a July of "fiscal 2024" may be that of 2023.
    """
    same_year = period.completed_by(outer)
    if not (period.month and outer.year) or period.back:
        return [same_year]
    if outer.month and abs(apart := period.month - outer.month) >= _MONTHS_ACROSS_NEW_YEAR:
        nearer = replace(same_year, year=outer.year + (1 if apart < 0 else -1))
        # A year that ends in December has a January of its own.
        return [same_year, nearer] if apart < 0 and outer.months not in (3, 6) else [nearer, same_year]
    return [same_year, replace(same_year, year=outer.year - 1)] if outer.fiscal and not outer.month else [same_year]


@lru_cache(maxsize=1024)
def read_statement(text: str, scope: Scope = _NO_SCOPE) -> Statement:
    return Statement(read_sentence(text), scope)
