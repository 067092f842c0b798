"""A row of a draft's table, as one sentence for each of its figures."""

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.descriptions import fact_sentence, period_text
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.quotes import facts_in
from citeproof_text import text_for_model


def row_as_sentences(row: Quote) -> str:
    """Spell out each figure with its labels, its scale and its period. A row with none is given with its header."""
    facts = [fact for fact in facts_in(row) if fact.in_table and fact.quantity.value]
    return " ".join(map(_sentence, facts)) or text_for_model(row)


def _sentence(fact: Fact) -> str:
    period = None if fact.assumed_period else fact.figure.period
    when = f" {'on' if period.day and not period.months else 'in'} {period_text(period)}" if period else ""
    sentence = fact_sentence(fact).removesuffix(".")
    return f"{sentence[0].upper()}{sentence[1:]}{when}."
