"""A proposal as a judge reads it. Code has settled its figures and periods, so both sides spell them alike."""

import re

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts.assertions import Kind
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.descriptions import derivation_sentence, fact_sentence, measure_of
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.outcomes import Comparison, Outcome
from citeproof_judgement.facts.proposals import Proposal
from citeproof_judgement.facts.sentence import CAUSE, Role
from citeproof_judgement.facts.setting import label_terms
from citeproof_text import sentences_of, text_for_model
from citeproof_text.quantities.units import PERCENT

_MAX_LEAD = 300


def pair_of(proposal: Proposal) -> tuple[str, str]:
    """Return the facts as prose, and the statement with any wrong figure put right."""
    sentences: dict[object, str] = {}
    for comparison in proposal.comparisons:
        if candidate := comparison.candidate:
            is_prose = not (candidate.operation or candidate.facts[0].in_table)
            key = candidate.facts[0].quote if is_prose else comparison
            sentences.setdefault(key, _sentence(proposal, comparison, candidate))
    hypothesis = _without_cause(proposal)
    supplements = () if hypothesis else map(text_for_model, proposal.supplements)
    used = (pair for fact in proposal.all_facts for pair in fact.quote.context.abbreviations)
    glossary = [
        f"{short} is {words}."
        for short, words in used
        if short not in proposal.statement.text and any(short in sentence for sentence in sentences.values())
        if not label_terms(words).keys().isdisjoint(proposal.statement.terms)
    ]
    premise = " ".join(
        dict.fromkeys([*glossary, f"{_opening(proposal)}:".lstrip(":"), *sentences.values(), *supplements])
    )
    return premise.strip(), hypothesis or proposal.corrected


def _opening(proposal: Proposal) -> str:
    """Return whose facts they are, their heading and their period."""
    context, statement = proposal.all_facts[0].quote.context, proposal.statement
    top = context.table.partition("\n")[0]
    caption = top[:200].rstrip(":") if proposal.unexplained and "\t" not in top else ""
    periods = (statement.text[period.start : period.end] for period in statement.sentence.periods if not period.back)
    names = (context.profile.entity or context.title[:120], *context.outline[-1:], caption, *periods)
    return ", ".join(dict.fromkeys(filter(None, names)))


def _sentence(proposal: Proposal, comparison: Comparison, candidate: Candidate) -> str:
    assertion, fact = comparison.assertion, candidate.facts[0]
    written = proposal.statement.text[assertion.figure.quantity.start : assertion.figure.quantity.end]
    if change := proposal.replacements.get(comparison):
        written = written.replace(change.written, change.replacement)
    if assertion.level and candidate.operation is Operation.SHARE:
        return f"It {written}."
    if assertion.kind in (Kind.STEADY, Kind.RANK) and comparison.outcome is Outcome.AGREES:
        return f"{measure_of(fact)} was {f'the {written} of all' if assertion.kind is Kind.RANK else written}."
    # A cell with no unit that code can read must not be given the statement's.
    unit = assertion.figure.quantity.unit
    lends_unit = not (candidate.operation or fact.quantity.unit) and unit and not (unit.is_money or unit == PERCENT)
    figure = written if assertion.kind is Kind.FIGURE and not lends_unit else None
    if candidate.operation:
        return derivation_sentence(candidate, figure or "")
    if fact.in_table:
        return f"{'In the earlier period: ' * (assertion.figure.role is Role.EARLIER)}{fact_sentence(fact, figure)}"
    # The statement may give a negative value's sign in words, which its spelling of the figure would lose.
    own = fact_sentence(fact, figure if fact.quantity.value >= 0 or fact.figure.direction else None)
    needs_lead = proposal.unexplained or len(fact.figure.label) < 3
    lead = sentences_of(re.split(r"\n\s*\n", fact.quote.context.before)[-1])[-1:] if needs_lead else []
    return " ".join([*(each for each in lead if len(each) < _MAX_LEAD), own])


def _without_cause(proposal: Proposal) -> str | None:
    """A wrong figure is wrong whatever its cause, so a contradicted statement is read without a closing cause."""
    text = proposal.corrected
    causes = [] if proposal.supports else read_sentence(text).find(CAUSE, 0, len(text))
    last_figure = max(each.assertion.figure.quantity.end for each in proposal.comparisons)
    # A corrected figure may be a little longer or shorter.
    return text[: causes[0].start()].rstrip(" ,") + "." if causes and last_figure < causes[0].start() + 4 else None
