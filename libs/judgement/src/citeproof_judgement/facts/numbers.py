"""Telling a sentence's figures from its other numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from citeproof_judgement.facts.directions import DIRECTION
from citeproof_text.quantities import Quantity, quantities_in
from citeproof_text.quantities.reporting_periods import ReportingPeriod
from citeproof_text.quantities.units import PERCENT
from citeproof_text.verbs import is_verb
from citeproof_text.vocabulary import is_stop_word

_LABEL_NOUN = re.compile(
    r"\b(?:version|phase|type|stage|grade|level|tier|section|article|chapter|note|item|no\.|number|top|rule|form"
    r"|(?-i:Flight|Model|Route))[ -]$",
    re.IGNORECASE,
)
_POINT_IN_TIME = re.compile(r"\b(?:at|after|before|by|from|to|until|through|in|on) (?:year|month|week|day) $")
_WORD_BEFORE = re.compile(r"([^\W\d][\w.]*)([ -])$")
_WORD_AFTER = re.compile(r"['’]s\b| ([a-z]+)")
# "The 632 enrolled patients" are counted, and "the 747" is not.
_COUNTS_LATER = re.compile(
    r"(?: (?![A-Z]{2})[\w-]+){0,3}? (?:\w{2,}[^su\W]s|people|men|women|children|staff|who)\b| (?:of|in|at|for)\b|[-–%]"
)
_LIST_NUMBER = re.compile(r"^(\d\d?(?:\.\d\d?)?)\.? [A-Z]|\((\d)\)")
_CENTS_OF_EACH_DOLLAR = re.compile(r"cents of (?:each|every) (?:\w+ ){0,2}dollar")
_DETERMINER = re.compile(r"(?:\b(?:the|other|these|those|its|their)|['’]s) $", re.IGNORECASE)
_OVER_THE_YEARS = re.compile(r"over (?:the|those|these) \w+ (?:year|month|quarter|week)s", re.IGNORECASE)
_TIME_WINDOW = re.compile(
    r" ?(?:last|past|next|trailing|rolling|previous|prior) \w+[ -](?:fiscal )?(?:year|month|quarter)",
    re.IGNORECASE,
)


def figure_quantities(text: str, periods: Sequence[ReportingPeriod]) -> list[Quantity]:
    """Return the quantities that measure something: not those of a period, a name, a list or a turn of speech."""
    return [
        replace(quantity, unit=PERCENT) if _CENTS_OF_EACH_DOLLAR.match(text, quantity.end - len("cents")) else quantity
        for quantity in quantities_in(text)
        if not any(period.start < quantity.end and quantity.start < period.end for period in periods)
        and not (is_part_of_name(text, quantity) or _is_list_number(text, quantity) or _only_points(text, quantity))
    ]


def is_part_of_name(text: str, quantity: Quantity) -> bool:
    """Return whether the number only names something, as in "Store 12", "level 2" and "top-5"."""
    if quantity.unit or quantity.scale > 1 or not re.fullmatch(r"\d+(?:\.\d)?", text[quantity.start : quantity.end]):
        return False
    lead = text[max(0, quantity.start - 24) : quantity.start]
    if not (before := _WORD_BEFORE.search(lead)):
        return False
    word, after = before[1].lower(), _WORD_AFTER.match(text, quantity.end)
    if _LABEL_NOUN.search(lead) or _POINT_IN_TIME.search(lead) or (before[2] == "-" and not is_stop_word(word)):
        return True
    if word == "the" and quantity.value >= 100 and quantity.step == 1:
        return not _COUNTS_LATER.match(text, quantity.end)
    if is_stop_word(word) or is_verb(word) or word.endswith("ing") or DIRECTION.fullmatch(word):
        return False
    is_subject = bool(after and (not after[1] or is_verb(after[1])))
    counts = bool(after and after[1] and after[1].endswith("s") and not is_subject)
    return (before[1][0].isupper() and not counts) or (is_subject and not word.endswith("s"))


def _is_list_number(text: str, quantity: Quantity) -> bool:
    """Return whether the number only marks a section, an item or a footnote."""
    found = _LIST_NUMBER.search(text, max(0, quantity.start - 1), quantity.end + 3)
    return bool(found and not quantity.unit and found.span(found.lastindex or 0) == (quantity.start, quantity.end))


def _only_points(text: str, quantity: Quantity) -> bool:
    """Return whether the number only says which are meant: "one of them", "the other two", "the last three years"."""
    if _TIME_WINDOW.match(text, max(0, text.rfind(" ", 0, max(0, quantity.start - 1)))):
        return True
    is_bare_word = quantity.spelled and quantity.unit is None
    follows_determiner = _DETERMINER.search(text, max(0, quantity.start - 12), quantity.start) is not None
    if _OVER_THE_YEARS.fullmatch(text, quantity.start, quantity.end):
        return True
    return is_bare_word and (quantity.value == 1 or follows_determiner)
