"""Whether a figure is a level, an earlier level or a change, and which way it moved."""

import re
from dataclasses import replace

from citeproof_judgement.facts.directions import CHANGE_NOUN, DIRECTION, direction_of, sign_of
from citeproof_judgement.facts.sentence import OF, Figure, Role, Sentence
from citeproof_text.quantities import Quantity
from citeproof_text.quantities.units import PERCENT
from citeproof_text.verbs import is_verb

_FROM = re.compile(r"\bfrom (?:an? )?(?:(?:[a-z]+ ){1,3}of )?$", re.IGNORECASE)
# "From 90 countries to three cities" counts two things, and is no change.
_TO_FOLLOWS = re.compile(r"(?! ([a-z]+s) to \S+ (?!\1)[a-z]{3,}s\b)(?: [a-z]+){0,2} to ")
_TO_AMOUNT = re.compile(r",? to (?:[$€£¥₹]|[A-Z]{3} ?\d)")
_COMPARED = re.compile(
    r"\b(?:compar\w+ (?:to|with)|versus|vs\.?|against|rather than)(?: (?:an?|the))?(?: (?:[a-z]+ ){1,4}of)? $"
    r"|, (?:following|after) an? (?:[a-z]+ ){0,2}(?:loss|profit|surplus|deficit|outflow|inflow) of $"
    r"|, after (?:making|earning|losing|generating) $",
    re.IGNORECASE,
)
AFTER_VERB = re.compile(r"\b(?:after (?:having )?|having )[a-z]+(?: (?:through|up|in|out))? $")
"""It leads to the earlier level in "made $5 million, after using $2 million in 2022"."""
_TO = re.compile(r"\b(?:to|at|reach(?:ed|ing)?)(?: an?)?(?: (?:[a-z]+ ){1,3}of| record)? $", re.IGNORECASE)
_BY = re.compile(
    rf"(?:\bby|{DIRECTION.pattern}(?: of)?)(?: an?| a further| another| just| only)?(?: [a-z]+ly)? $", re.IGNORECASE
)
_OUTDOES = re.compile(r"\b(?:beat|exceed|(?:out|under)perform|trail|lead|led|lag)")
_CHANGE_NOUN_AFTER = re.compile(rf" {CHANGE_NOUN.pattern}")
_IS_GAIN = re.compile(r"(?: [a-z-]+)? gains?\b(?! in\b)")
_CROSSES = re.compile(r"(?:below|above) ")
_CHANGE_AFTER = re.compile(
    rf"\)?(?: (?!of |in |to |from |and |was |is )[a-z-]+){{0,2}}? {DIRECTION.pattern}"
    r"(?! than \W?\d| of \W?\d| by | to | \W?\d)",
    re.IGNORECASE,
)
_IS = re.compile(r"\b(?:is|was|were|are|of|amounts? to|amounted to|equals?|totals?) (?:a |precisely |exactly )?-?$")
_RESTATED = re.compile(r",? (?:or|and|which is|equal to) |,? ?\(|, ")
_BRACKETS = re.compile(r"\(\s?[$€£]?\s?[\d.,]+\s?\)")
_BETTER = re.compile(r"(improv|better)|worse|deteriorat", re.IGNORECASE)
_INCOME = frozenset(("profit", "margin", "revenu"))


def role_of(sentence: Sentence, quantity: Quantity, opens: int, previous: Figure | None) -> Role:
    """`opens` is where the figure's clause starts, and `previous` is the figure before it."""
    text = sentence.text
    lead = re.sub(" +", " ", text[max(0, quantity.start - 90) : quantity.start]).rstrip("($+−-–")
    moves = bool(sentence.find(DIRECTION))
    follows_level = previous and _TO.search(text, 0, previous.quantity.start)
    if (
        _FROM.search(lead)
        and not quantity.in_range
        and (moves or follows_level or _TO_FOLLOWS.match(text, quantity.end))
    ):
        return Role.EARLIER
    is_money = bool(quantity.unit and quantity.unit.is_money)
    if (is_money and _IS_GAIN.match(text, quantity.end)) or _CROSSES.match(text, quantity.start):
        return Role.LEVEL
    if text[quantity.start - 1 : quantity.start] == "+" or _CHANGE_NOUN_AFTER.match(text, quantity.end):
        return Role.CHANGE
    if _COMPARED.search(lead):
        compares_changes = previous and previous.role is Role.CHANGE and previous.quantity.unit == quantity.unit
        return Role.CHANGE if compares_changes else Role.EARLIER
    if previous and AFTER_VERB.search(lead) and _is_only_dated(sentence, previous, quantity):
        return Role.EARLIER
    if _TO.search(lead) and not (previous and quantity.in_range):
        return Role.LEVEL
    if previous and moves and _is_rate_of_move(text, previous.quantity, quantity):
        return Role.CHANGE
    if previous and previous.role is Role.EARLIER and text[previous.quantity.end : quantity.start] == ", or ":
        return Role.EARLIER
    if previous and _restates(text, previous.quantity, quantity):
        return previous.role
    return Role.CHANGE if _is_change(sentence, quantity, opens, lead, moves=moves) else Role.LEVEL


def _is_only_dated(sentence: Sentence, previous: Figure, quantity: Quantity) -> bool:
    """Return whether a figure is like the level before it, and has a period but no words of its own."""
    periods = sentence.periods_within(quantity.end, len(sentence.text))
    is_alike = previous.role is Role.LEVEL and previous.quantity.unit == quantity.unit
    return is_alike and bool(periods) and not sentence.terms(quantity.end, periods[0].start)


def _is_rate_of_move(text: str, previous: Quantity, quantity: Quantity) -> bool:
    """Return whether this is the 20% of "rose from $5 million to $6 million, or 20%"."""
    is_restated = text[previous.end : quantity.start] in (", or ", " or ") and quantity.unit == PERCENT != previous.unit
    return is_restated and " from " in text[: previous.end] and not OF.match(text, quantity.end)


def _restates(text: str, previous: Quantity, quantity: Quantity) -> bool:
    """Return whether a figure says the one before it another way, as the 10% of "rose $5 million, or 10%" does."""
    joined = (previous.in_range and quantity.in_range) or _RESTATED.fullmatch(text, previous.end, quantity.start)
    return bool(joined) and not (OF.match(text, quantity.end) or _CHANGE_AFTER.match(text, quantity.end))


def _is_change(sentence: Sentence, quantity: Quantity, opens: int, lead: str, *, moves: bool) -> bool:
    text = sentence.text
    by = _BY.search(lead)
    is_gain = quantity.unit and quantity.unit.is_money and re.search(r"\bgains? of $", lead)
    if by and not is_gain and (moves or not by[0].lower().startswith("by") or _OUTDOES.search(text)):
        return True
    if moves and quantity.unit == PERCENT and _TO_AMOUNT.match(text, quantity.end):
        # "Grew sales 16% to $7 billion."
        return True
    if (after := _CHANGE_AFTER.match(text, quantity.end)) and not any(map(is_verb, _possible_verbs(after[0]))):
        return True
    # "The increase in sales was 5%."
    nouns = [noun for noun in sentence.find(CHANGE_NOUN, opens, quantity.start) if noun[0][:4].lower() != "gain"]
    return bool(nouns and _IS.search(lead)) and not OF.match(text, quantity.end)


def _possible_verbs(words: str) -> list[str]:
    """Return the words that could be verbs. Among several, one that ends in "s" is taken for a plural noun."""
    return [word for word in words.split() if not word.endswith("s")] if len(words.split()) > 1 else words.split()


def direction_at(sentence: Sentence, quantity: Quantity, opens: int, role: Role) -> int | None:
    """Return which way the figure's own clause says that it moved: 1, -1, or 0 if unclear. None if it does not say."""
    after = _CHANGE_AFTER.match(sentence.text, quantity.end) if role is Role.CHANGE else None
    before = sentence.find(DIRECTION, opens, quantity.start)
    if after and not (before and quantity.start - before[-1].end() < 6):
        return direction_of(after)
    if role is Role.LEVEL and not _TO.search(sentence.text, 0, quantity.start):
        # "Higher" before a level describes something else, as in "higher prices added $5 million".
        before = [word for word in before if not sentence.terms(word.end(), quantity.start)]
    if before and (better := _BETTER.match(before[-1][0])):
        # An improvement is a rise in income, and a fall in a cost or a loss.
        terms = sentence.terms(opens, quantity.start)
        is_cost = sign_of(sentence.text[opens : quantity.start]) < 0 or "expens" in terms
        return (1 if better[1] else -1) * (-1 if is_cost else not _INCOME.isdisjoint(terms))
    return direction_of(before[-1]) if before else None


def signed(text: str, quantity: Quantity, sign: int) -> Quantity:
    """Return the quantity as negative if `sign` is, or if it stands in an accountant's brackets."""
    brackets = _BRACKETS.search(text, max(0, quantity.start - 2), quantity.end + 2)
    # "(12)" alone may be an aside. Accounts put the currency or the percent sign outside the brackets.
    in_accounts = brackets and quantity.unit and (brackets.start() > quantity.start or brackets.end() < quantity.end)
    return replace(quantity, value=-abs(quantity.value)) if sign < 0 or in_accounts else quantity
