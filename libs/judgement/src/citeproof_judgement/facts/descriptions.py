"""Facts and derivations as sentences, which is how a judge is given them."""

import calendar
import re
from decimal import Decimal

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.formulas import format_quantity
from citeproof_judgement.facts.sentence import Role
from citeproof_text.quantities.reporting_periods import ReportingPeriod, reporting_periods_in

_CHANGE_WORDS = re.compile(
    r",? ?(?:[$%] ?)?(?:percent(?:age)? )?(?:change|variance|increase ?/? ?\(?decrease\)?)(?: ?[$%])?", re.I
)
_SIGN_ALTERNATIVE = re.compile(r" ?/? ?\((?:loss(?:es)?|income|deficit|used (?:in|for)|\d)\)", re.IGNORECASE)
_LEFT_OF_PERIOD = re.compile(r"(?:(?:for|the|at|as|of|in|ended|ending|fiscal|periods?)\b ?)+", re.IGNORECASE)
_MOVEMENTS = (Operation.DIFFERENCE, Operation.GROWTH, Operation.COMPOUND_GROWTH, Operation.COMPARISON, Operation.RATIO)
_BELOW_ZERO = {"profit": "a loss of ", "flow": "an outflow of "}
_ORDINALS = ("first", "second", "third", "fourth")
_LENGTHS = {3: "the quarter", 6: "the six months", 9: "the nine months", 12: "the year"}


def period_text(period: ReportingPeriod) -> str:
    """Return a period in words, such as "the fourth quarter of 2024"."""
    year = f"{'fiscal ' * period.fiscal}{period.year}" if period.year else ""
    if period.month:
        end = " ".join(str(part) for part in (period.day, calendar.month_name[period.month], period.year) if part)
        return f"{_LENGTHS[period.months]} ended {end}" if period.months in _LENGTHS else end
    if period.quarter and period.months in (None, 3):
        return f"the {_ORDINALS[period.quarter - 1]} quarter{f' of {year}' * bool(year)}"
    if period.quarter and period.months == 6:
        return f"the {_ORDINALS[period.quarter > 2]} half{f' of {year}' * bool(year)}"
    if period.months == 9 and year:
        return f"the first nine months of {year}"
    if period.months in (3, 6, 9):
        return f"{_LENGTHS[period.months].replace('the quarter', 'a quarter')}{f' of {year}' * bool(year)}"
    return year or ("an earlier period" if period.back else "another period")


def measure_of(fact: Fact) -> str:
    """Return what a cell measures in its table's words, without the period."""
    words = fact.description
    for period in reversed(reporting_periods_in(words)):
        words = words[: period.start] + words[period.end :]
    words = _SIGN_ALTERNATIVE.sub("", _CHANGE_WORDS.sub("", words) if fact.figure.role is Role.CHANGE else words)
    parts = [
        part
        for part in (re.sub(r"^(?:[ ,:$]|%(?! of))+|[ ,:$%]+$", "", piece).strip() for piece in words.split(","))
        if len(part) > 1 and not _LEFT_OF_PERIOD.fullmatch(part)
    ]
    return ", ".join(dict.fromkeys(part.capitalize() if part.isupper() and len(part) > 5 else part for part in parts))


def fact_sentence(fact: Fact, figure: str | None = None) -> str:
    """Return a fact as a sentence. `figure` spells its value another way."""
    if not fact.in_table:
        text, start = fact.quote.quote, fact.quote.start
        if figure and fact.figure.implied:
            change = {1: " higher", -1: " lower", 0: ""}[fact.figure.direction]
            figure = f"{text[fact.start - start : fact.end - start]}, which is {figure}{change},"
        if figure and text[: fact.start - start].lower().endswith("the "):
            figure = re.sub(r"^[a-z ]+(?=\W?\d)", "", figure)
        spelled = text if figure is None else text[: fact.start - start] + figure + text[fact.end - start :]
        return " ".join(spelled.split())
    figure = figure or format_quantity(fact.quantity)
    if fact.figure.role is Role.CHANGE:
        return f"{measure_of(fact)} {_moved(fact.quantity.value)} by {figure.lstrip('−-')}."
    is_unsigned = fact.quantity.value < 0 and figure[0] not in "−-"
    sign = next((words for term, words in _BELOW_ZERO.items() if is_unsigned and term in fact.figure.label), "")
    return f"{measure_of(fact)} was {sign}{figure}."


def derivation_sentence(candidate: Candidate, figure: str) -> str:
    """Return a derivation as a sentence. `figure` spells its result."""
    facts = candidate.facts
    first, second = (measure_of(fact) if fact.in_table else fact.description for fact in facts[:2])
    quoted = " ".join(dict.fromkeys(fact_sentence(fact) for fact in facts if not fact.in_table))
    over_time = first == second or facts[0].figure.period != facts[1].figure.period
    if not facts[0].in_table:
        first, second = (
            ("It", "")
            if candidate.operation in _MOVEMENTS and over_time
            else (format_quantity(fact.quantity) for fact in facts[:2])
        )
    elif facts[0].quantity.value < 0 and "profit" in facts[0].figure.label:
        first = f"The loss ({first})"
    result = candidate.result.value
    listed = " and ".join(dict.fromkeys(measure_of(fact) for fact in facts if fact.in_table)) or "These figures"
    higher = "higher" if result > 0 else "lower"
    by = f" by {figure.lstrip('−-')}" if figure else ""
    sentences = {
        Operation.SHARE: f"{first} was {figure} of {second}.",
        Operation.RATIO: f"{first} was {figure} {'what it was before' if over_time else second}.",
        Operation.SUM: f"{listed} together were {figure}.",
        Operation.MEAN: f"The average of {listed} was {figure}.",
        Operation.RANK: f"{first} was the largest of all." if result > 0 else f"{second} was the largest of all.",
    }
    moved = f"{first} {_moved(result)}{by}." if over_time else f"{first} was {higher} than {second}{by}."
    return f"{quoted} {sentences.get(candidate.operation or Operation.SUM, moved)}".strip()


def _moved(change: Decimal) -> str:
    return "increased" if change > 0 else "decreased"
