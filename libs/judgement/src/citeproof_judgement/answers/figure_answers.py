"""Turn the figures that were found for a question into its short answer, table and derivation."""

import re
from dataclasses import replace
from decimal import Decimal

from citeproof_contracts.answers import AnswerRow, AnswerTable, ProposedAnswer, ShortAnswer
from citeproof_contracts.claims import Derivation, Operation
from citeproof_judgement.answers.cited_findings import Cite
from citeproof_judgement.answers.claims import DERIVED
from citeproof_judgement.answers.figure_questions import Reading, Wanted
from citeproof_judgement.answers.figure_results import Result
from citeproof_judgement.answers.figure_text import derived_scope, derived_statement, label_of, scope_of, subject_of
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.formulas import derivation_of, format_quantity, unit_name
from citeproof_judgement.facts.quotes import facts_in
from citeproof_text.quantities import Bound, Quantity

_EXACT = (Operation.DIFFERENCE, Operation.SUM, Operation.COMPARISON, Operation.RANK)
_LOSS = re.compile(r"(?<![(/])\b(?:loss(?:es)?|deficit|spen[dt]|pay|paid|capex|expenditures?)\b(?!\))", re.IGNORECASE)
_HUNDREDTH = Decimal("0.01")


def proposed_answer(result: Result, cite: Cite) -> ProposedAnswer:
    points = tuple(dict.fromkeys(cite(fit.fact.quote) for fit in result.fits))
    answer = ProposedAnswer(points=points, table=_table(result, cite))
    if result.compared:
        return _with_comparison(answer, result)
    if result.figure is None:
        return answer
    figure = _rounded(result.figure)
    if (derivation := derivation_of(figure)) is None:
        return answer.replace(short_answer=_stated(figure.facts[0], cite, result.reading))
    short = ShortAnswer(
        text=result.chosen, claim_refs=(DERIVED,), scope=derived_scope(figure), formula=derivation.formula
    )
    if not result.chosen:
        short = _with_figure(short, figure.result, result.reading)
    return answer.replace(short_answer=short, derivations=(derivation,), statement=_statement(figure, derivation))


def _statement(figure: Candidate, derivation: Derivation) -> str:
    return f"{derived_statement(figure).removesuffix('.')}: {derivation.formula}."


def _with_comparison(answer: ProposedAnswer, result: Result) -> ProposedAnswer:
    """Name the item whose computed figure leads, with the working for each item."""
    figures = list(map(_rounded, result.compared))
    derivations = tuple(filter(None, map(derivation_of, figures)))
    short = ShortAnswer(
        text=result.chosen,
        claim_refs=(DERIVED,),
        scope="; ".join(map(derived_scope, figures)),
        formula="; ".join(each.formula for each in derivations),
    )
    statement = " ".join(map(_statement, figures, derivations))
    return answer.replace(short_answer=short, derivations=derivations, statement=statement)


def _rounded(figure: Candidate) -> Candidate:
    """Show a quotient to two decimal places of its scale, or to two digits if it is smaller than that."""
    if figure.operation is None or figure.operation in _EXACT:
        return figure
    result = figure.result
    step = min(
        _HUNDREDTH * result.scale, Decimal(1).scaleb(result.value.adjusted() - 1) if result.value else result.step
    )
    shown = round(result.value / step) * step
    # Trailing zeros would only suggest a precision that the operands do not have.
    step = max(step, min(result.scale, Decimal(1).scaleb(int(shown.normalize().as_tuple().exponent))))
    return replace(figure, computed=replace(result, step=step))


def _with_figure(answer: ShortAnswer, quantity: Quantity, reading: Reading | None) -> ShortAnswer:
    value = round(quantity.value / quantity.step) * quantity.step if answer.formula else quantity.value
    shown = replace(quantity, value=abs(value) if reading and _sign_is_said(reading) else value)
    return answer.replace(text=format_quantity(shown), value=shown.value, unit=unit_name(shown))


def _sign_is_said(reading: Reading) -> bool:
    """Return whether the question already says the minus: it asks for a fall, a loss or just a difference."""
    if reading.wanted is Wanted.GAP:
        return reading.direction <= 0
    if reading.wanted in (Wanted.CHANGE, Wanted.GROWTH):
        return reading.direction < 0
    return reading.wanted is Wanted.LEVEL and _LOSS.search(reading.items[0].target.statement.text) is not None


def _stated(fact: Fact, cite: Cite, reading: Reading | None = None) -> ShortAnswer:
    """Return a source's own figure. A range or a bound, such as "more than 300", keeps the source's words."""
    answer = ShortAnswer(text="", claim_refs=(cite(fact.quote),), scope=scope_of(fact))
    ends = [each for each in facts_in(fact.quote) if each.quantity.in_range]
    for low, high in zip(ends[::2], ends[1::2], strict=False):
        if fact.start in (low.start, high.start):
            return answer.replace(text=_words_between(low, high))
    answer = _with_figure(answer, fact.quantity, reading)
    if fact.in_table:
        return answer if fact.quantity.bound is Bound.EXACT else answer.replace(text=_words_between(fact, fact))
    return answer.replace(text=_words_between(fact, fact)) if (answer.value or 0) >= 0 else answer


def _words_between(first: Fact, last: Fact) -> str:
    quote = first.quote
    return " ".join(quote.quote[first.start - quote.start : last.end - quote.start].split())


def _table(result: Result, cite: Cite) -> AnswerTable | None:
    if not result.rows:
        return None
    rows = []
    for name, fits in result.rows:
        cells = tuple(_stated(fit.fact, cite) if fit else None for fit in fits)
        subjects = (subject_of(fit.fact) for fit in fits if fit and fit.fact.in_table and len(result.rows) == 1)
        rows.append(AnswerRow(label=next(subjects, name), cells=cells))
    facts = [fit.fact for fit in result.fits]
    shared = [
        part
        for part in label_of(facts[0]).split(", ")
        if all(part.casefold() in label_of(each).casefold() for each in facts)
    ]
    title = ", ".join(shared) if len(rows) > 1 and len(facts) > 1 else ""
    return AnswerTable(title=title, columns=tuple(result.columns), rows=tuple(rows))
