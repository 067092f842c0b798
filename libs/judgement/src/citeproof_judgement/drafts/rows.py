"""A row of a draft's table, as one sentence for each of its figures."""

from dataclasses import replace

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.descriptions import fact_sentence, period_text
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.quotes import facts_in
from citeproof_text import text_for_model
from citeproof_text.quantities.notes import scale_in, unit_in


def row_as_sentences(row: Quote) -> str:
    """Spell out each figure with its labels, its scale and its period. A row with none is given with its header."""
    facts = [fact for fact in facts_in(row) if fact.in_table and fact.quantity.value]
    return " ".join(map(_sentence, facts)) or text_for_model(row)


def _sentence(fact: Fact) -> str:
    period = None if fact.assumed_period else fact.figure.period
    when = f" {'on' if period.day and not period.months else 'in'} {period_text(period)}" if period else ""
    labels = (label for label in fact.description.split(", ") if not _is_unit(label))
    sentence = fact_sentence(replace(fact, description=", ".join(labels) or fact.description)).removesuffix(".")
    return f"{sentence[0].upper()}{sentence[1:]}{when}."


def _is_unit(label: str) -> bool:
    """Return whether a column's name is only a unit and a scale, such as "CHF million"."""
    return all(unit_in(word) or scale_in(word) for word in label.strip("()").removeprefix("in ").split())
