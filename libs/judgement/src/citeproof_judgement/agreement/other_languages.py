"""Figures outside English, where the parser knows every numeral and scale but only some units and number words."""

import re
from dataclasses import replace

from citeproof_judgement.agreement.passages import StatementWithQuotes
from citeproof_text.language import is_english
from citeproof_text.quantities import Quantity, comparable, same_number
from citeproof_text.quantities.foreign_numbers import spelled_numbers_in

# Writers spell numbers up to this one in words.
_LARGEST_SPELLED = 12


def is_all_english(case: StatementWithQuotes) -> bool:
    return is_english(case.stated.text) and is_english(" ".join(sentence.text for sentence in case.quoted))


def has_every_number(case: StatementWithQuotes) -> bool:
    """Return whether the quotes have each stated number. Units are compared only where both sides' were understood."""
    quoted = [quantity for sentence in case.quoted for quantity in sentence.quantities]
    spelled = [quantity for sentence in case.quoted for quantity in spelled_numbers_in(sentence.text)]
    dates = " ".join(s.text[period.start : period.end] for s in case.known for period in s.periods)
    in_dates = set(map(int, re.findall(r"\d+", dates)))
    return all(
        any(_is_same(stated, other) for other in (*quoted, *spelled))
        or (not stated.unit and stated.value in in_dates)
        or _may_be_spelled(stated, quoted)
        for stated in case.stated.quantities
    )


def _is_same(stated: Quantity, quoted: Quantity) -> bool:
    if stated.unit and quoted.unit:
        return comparable(stated, quoted) and same_number(stated, quoted) and stated.value * quoted.value >= 0
    return same_number(replace(stated, unit=None), replace(quoted, unit=None))


def _may_be_spelled(stated: Quantity, quoted: list[Quantity]) -> bool:
    """A small count may be a word that the parser does not know, unless the quotes give small counts that it does."""
    return _is_small_count(stated) and not any(_is_small_count(other) and other.value > 1 for other in quoted)


def _is_small_count(quantity: Quantity) -> bool:
    return not quantity.unit and quantity.value in range(_LARGEST_SPELLED + 1)
