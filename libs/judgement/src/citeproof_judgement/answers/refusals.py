"""Refuse a question whose period, part or company the sources lack, however near their figures come."""

import re
from collections.abc import Sequence

from citeproof_contracts.answers import ProposedAnswer
from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.cited_findings import Cite
from citeproof_judgement.answers.context import text_with_context
from citeproof_judgement.answers.figure_lookup import has_type, levels
from citeproof_judgement.answers.figure_questions import Reading, Wanted
from citeproof_judgement.answers.figure_text import scope_of
from citeproof_judgement.answers.names import has_name_loosely, names_in
from citeproof_judgement.answers.phrases import Phrase
from citeproof_judgement.answers.questions import period_phrases, wants_forecast, years_in
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import Role
from citeproof_judgement.facts.operands import POINTS
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.scopes import FactSet, Fit, Mismatch
from citeproof_judgement.facts.statements import Target
from citeproof_text import text_for_model
from citeproof_text.quantities import quantities_in
from citeproof_text.quantities.units import PERCENT

_LACKING = {
    Mismatch.PERIOD: "that period",
    Mismatch.ENTITY: "that company",
    Mismatch.PART: "the whole",
    Mismatch.NAME: "exactly what the question names",
}
_OPENS_WITH_PREPOSITION = re.compile(r"(?:in|for|during|at|on|as|from|between|over|since) ")
_MAY_BE_WORDS = (Wanted.LEVEL, Wanted.TABLE, Wanted.BREAKDOWN)
_MIN_FOUND = 0.35
_MIN_NAMED = 0.8
_NEAREST = 3


def refusal_by_scope(readings: Sequence[Reading], facts: FactSet, cite: Cite) -> ProposedAnswer | None:
    """Return a refusal if the sources give the measure, but only for another scope. It says for which."""
    for item in (item for reading in readings[-1:] for item in reading.items):
        near = [fit for fit in levels(facts, item.target) if fit.found >= _MIN_FOUND and fit.named >= _MIN_NAMED]
        if near and near[0].mismatch in _LACKING:
            return _refusal(item.target.statement.text, near[0].mismatch, near, cite)
    return None


def refusal_of_forecast(question: str, findings: Sequence[Quote]) -> ProposedAnswer | None:
    """Return a refusal if a forecast is asked for a year that the forecasts found do not name."""
    asked = years_in(question)
    given = years_in(" ".join(f"{each.context.heading} {text_for_model(each)}" for each in findings))
    if not (wants_forecast(question) and asked and given) or asked & given:
        return None
    have = f"The passages on forecasts mention {', '.join(sorted(given))}."
    return ProposedAnswer(refusal=f"No forecast was found for {', '.join(sorted(asked))}. {have}")


def _refusal(question: str, mismatch: Mismatch, near: Sequence[Fit], cite: Cite) -> ProposedAnswer:
    nearest = list({_what_it_is(fit.fact): fit.fact for fit in near if fit.fact.in_table or fit is near[0]}.items())
    nearest, around = nearest[:_NEAREST], f"{scope_of(near[0].fact)} {text_with_context(near[0].fact.quote)}"
    missing = " or ".join(name for name in names_in(question) if not has_name_loosely(around, name))
    period = mismatch is Mismatch.PERIOD and " ".join(period_phrases(question)[-1:])
    named = mismatch in (Mismatch.NAME, Mismatch.ENTITY) and missing
    lacking = (
        period if period and _OPENS_WITH_PREPOSITION.match(period) else f"for {period or named or _LACKING[mismatch]}"
    )
    have = "; ".join(scope for scope, _ in nearest if scope)
    return ProposedAnswer(
        refusal=f"No figure was found {lacking}." + (f" The sources have: {have}." if have else ""),
        points=tuple(dict.fromkeys(cite(fact.quote) for _, fact in nearest)),
        # A part may go by another name in the sources, which a hosted writer could see.
        doubtful=mismatch in (Mismatch.PART, Mismatch.NAME),
    )


def _what_it_is(fact: Fact) -> str:
    """A sentence's figure has no labels, so without an entity its document's title says whose it is."""
    title = "" if fact.in_table or fact.quote.context.profile.entity else fact.quote.context.title
    return ", ".join(filter(None, (title, scope_of(fact))))


def is_other_figure(phrase: Phrase, readings: Sequence[Reading], facts: FactSet) -> bool:
    """Return whether the reader picked a figure of another scope, or one that is not the result that was asked for."""
    if not readings:
        return False
    wanted = {reading.wanted for reading in readings}
    if not (targets := [item.target for reading in readings for item in reading.items]):
        return True
    if Wanted.CHOICE in wanted:
        options = [item.name.casefold() for item in readings[0].items]
        named = [name for name in options if name in phrase.text.casefold() or phrase.text.casefold() in name]
        return bool(phrase.quote.context.table) or (len(options) > 1 and len(named) != 1)
    if not (picked := _facts_under(phrase)):
        in_cell = phrase.quote.context.table and (any(map(str.isdigit, phrase.text)) or targets[0].own_period)
        return bool(wanted.isdisjoint(_MAY_BE_WORDS) or in_cell or Wanted.SHARE in wanted)
    if not any(_can_be(reading, fact) for reading in readings for fact in picked):
        return True
    return all(_is_of_other_scope(fit, target, wanted) for target in targets for fit in facts.rank(target, picked))


def _is_of_other_scope(fit: Fit, target: Target, wanted: set[Wanted]) -> bool:
    """The reader cannot read a table, and a sentence that states no period of its own may be about any."""
    fact = fit.fact
    if fact.in_table:
        return True
    if fact.quote.context.profile.entity and wanted == {Wanted.LEVEL} and not has_type(fact, target):
        return True
    return fit.mismatch in (Mismatch.ENTITY, Mismatch.PART) or (
        fit.mismatch is Mismatch.PERIOD and target.own_period and not fact.assumed_period
    )


def is_same_figure(phrase: Phrase, fact: Fact) -> bool:
    return fact.quote.start == phrase.quote.start and any(each.start == fact.start for each in _facts_under(phrase))


def _facts_under(phrase: Phrase) -> list[Fact]:
    sizes = {abs(quantity.value) / quantity.scale for quantity in quantities_in(phrase.text)}
    return [fact for fact in facts_in(phrase.quote) if abs(fact.quantity.value) / fact.quantity.scale in sizes]


def _can_be(reading: Reading, fact: Fact) -> bool:
    """Return whether a sentence's figure is of the kind that the reading wants: a level, a change or a share."""
    wanted = reading.wanted
    if wanted in (Wanted.CHANGE, Wanted.GAP, Wanted.GROWTH):
        return fact.figure.role is Role.CHANGE and (wanted is not Wanted.GROWTH or fact.quantity.unit == PERCENT)
    if wanted in (Wanted.SHARE, Wanted.COMPOUND_GROWTH):
        return fact.quantity.unit == PERCENT
    is_reported_change = fact.figure.role is Role.CHANGE and fact.quote.context.profile.entity
    is_gap = fact.quantity.unit == POINTS and reading.say is not None
    return wanted is Wanted.LEVEL and not is_gap and not (is_reported_change and reading.say is None)
