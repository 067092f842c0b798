"""Whether a quote is about a statement's entity, part and period at all, so that a judge may read it."""

from collections.abc import Sequence

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.assertions import Kind, assertions_of
from citeproof_judgement.facts.figure_periods import periods_of_change
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.scopes import FactSet, Mismatch, is_of_other_entity, is_of_other_part
from citeproof_judgement.facts.sentence import Sentence
from citeproof_judgement.facts.setting import entity_terms, setting_of
from citeproof_judgement.facts.statements import Statement, Target
from citeproof_judgement.facts.terms import numbers_clash, strong_terms
from citeproof_text.quantities import same_number
from citeproof_text.quantities.reporting_periods import PeriodMatch, compare_periods, length_of

_DECISIVE = (Mismatch.ENTITY, Mismatch.PART, Mismatch.PERIOD)


def mismatches(statement: Statement, quotes: Sequence[Quote], *, among: Sequence[Quote]) -> list[Mismatch | None]:
    """Return for each quote why it is about something else, or None if it may be about the same thing.

    `among` are all the quotes that were found, which show whose documents there are.
    """
    sentence, facts = statement.sentence, FactSet(among)
    whole = Target(statement, statement.terms).at(periods_of_change(sentence, sentence.periods)[0])
    return [_mismatch(whole, quote, facts) for quote in quotes]


def is_irrelevant(statement: Statement, quote: Quote) -> bool:
    """Return whether a report's sentence has none of a statement's words, or is only about years before its draft's."""
    sentence, profile = read_sentence(quote.quote), quote.context.profile
    own = strong_terms(statement.terms) - entity_terms(profile)
    if own and own.isdisjoint([*sentence.terms(), *setting_of(quote.context).heading]):
        return True
    years = [period.year for period in sentence.periods if period.year]
    meant = [period.year for period in statement.inherited_periods if period.year]
    is_undated = not any(period.year or period.back for period in statement.sentence.periods)
    return is_undated and bool(years and meant) and max(years) < min(meant)


def _mismatch(whole: Target, quote: Quote, facts: FactSet) -> Mismatch | None:
    statement, setting = whole.statement, setting_of(quote.context)
    sentence = read_sentence(quote.quote)
    terms = sentence.terms()
    if is_of_other_entity(quote.context.profile, terms, facts.entities_meant(whole)):
        return Mismatch.ENTITY
    if numbers_clash(
        statement.terms, [*terms, *(setting.outline if not any("#" in term[1:] for term in terms) else ())]
    ):
        return Mismatch.NAME
    assertions = assertions_of(statement)
    if not assertions:
        return None
    if is_of_other_part(setting.part, whole, quote.context.profile):
        return Mismatch.PART
    for assertion in assertions:
        figure = assertion.figure
        alike = [
            fact
            for fact in facts_in(quote)
            if assertion.kind is Kind.FIGURE and same_number(figure.quantity, fact.quantity)
        ]
        found = [fit.mismatch for fit in facts.rank(statement.target(figure), alike)]
        if found and all(each in _DECISIVE for each in found):
            return found[0]
    return Mismatch.PERIOD if _is_of_other_length(whole, sentence, quote) else None


def _is_of_other_length(whole: Target, sentence: Sentence, quote: Quote) -> bool:
    """A quarter's results say nothing of the year's."""
    profile, setting = quote.context.profile, setting_of(quote.context)
    own = [period for period in sentence.periods if period.months]
    if not (own or quote.context.table) and setting.period:
        own = [setting.period]
    stated = [period for period in whole.periods if length_of(period)]
    pairs = [(one, other) for one in stated for other in own if other.months]
    return bool(pairs) and all(
        compare_periods(one, other, profile) is PeriodMatch.DIFFERENT and length_of(one) != other.months
        for one, other in pairs
    )
