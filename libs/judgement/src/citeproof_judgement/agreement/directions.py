"""Direction agrees: what rose in the quotes did not fall in the statement."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from citeproof_judgement.agreement.antonyms import AXES
from citeproof_judgement.agreement.figures import figures_of, stated_figures, supports
from citeproof_judgement.agreement.mentions import Mention
from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, any_word, terms_in
from citeproof_judgement.agreement.passages import StatementWithQuotes
from citeproof_judgement.agreement.polarity import NEGATION
from citeproof_judgement.reasons import Reason

# "Lacking X raises Y" and "X lowers Y" say the same.
_INVERTS = any_word(r"""
    lack\w*|loss of|absence|deficien\w+|deplet\w+|delet\w+|knock\w*|inhibit\w*|block\w*|silenc\w+|suppress\w*|ablat\w+
    without|remov\w+|mutant|low|stopping|quitting
""")
# "Adults with raised cholesterol" says who they were, not what happened.
_DESCRIBES_PEOPLE = re.compile(r"\b(?:adults|patients|people|children|women|men|those|participants) with $")
_LOSES_TO = re.compile(r"\blos(?:t|es) (?:\S+ ){0,3}(?:to|against) (?:the )?[A-Z]")
_COMPARED_WITH = re.compile(r"\b(?:than|compared (?:with|to)|relative to|versus|before|after)\b")


class DirectionWord(NamedTuple):
    """A word at one end of an axis, with the terms of its clause and those that it is compared with."""

    axis: int
    pole: int
    about: frozenset[str]
    against: frozenset[str]
    negated: bool
    lesser: bool


@lru_cache(maxsize=8192)
def direction_words_in(sentence: ParsedSentence) -> tuple[DirectionWord, ...]:
    found = []
    figures = [(quantity.start, quantity.end) for quantity in sentence.quantities]
    for axis, poles in enumerate(AXES):
        for pole, pattern in enumerate(poles):
            for word in pattern.finditer(sentence.text):
                own = terms_in(sentence.between(*word.span()))
                if any(start <= word.start() < end for start, end in figures) or own & sentence.name_terms:
                    continue
                if _DESCRIBES_PEOPLE.search(sentence.text[max(0, word.start() - 20) : word.start()]):
                    continue
                start, end = sentence.clause_at(word.start())
                about = terms_in(sentence.between(start, end)) - own
                values = {str(q.value.normalize()) for q in sentence.quantities if start <= q.start < end}
                values |= {str(period.stated) for period in sentence.periods if start <= period.start < end}
                compared = _COMPARED_WITH.search(sentence.text, word.start(), min(len(sentence.text), end + 20))
                against = terms_in(sentence.between(compared.end(), compared.end() + 40)) if compared else frozenset()
                negated = bool(NEGATION.search(sentence.text, start, word.start()))
                found.append(
                    DirectionWord(
                        axis,
                        pole,
                        (about | values) or sentence.terms - own,
                        against,
                        negated,
                        " less than" in sentence.text[word.end() : end] and bool(against),
                    )
                )
    return tuple(found)


def direction_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    # Between two named parties one's win is the other's loss.
    contest = len(case.stated.names) > 1 and _LOSES_TO.search(case.stated.text)
    stated = [] if contest else [lean for lean in direction_words_in(case.stated) if not lean.negated]
    if any(_opposed(case, lean) for lean in stated) or _against_the_figures(case, stated):
        yield Reason.DIRECTION_DIFFERS


def _opposed(case: StatementWithQuotes, lean: DirectionWord) -> bool:
    """Whether the quotes speak of the same thing more closely with the opposite word than with this one."""
    agreeing = opposing = 0
    inverted = bool(_INVERTS.search(case.stated.text))
    # A row named "profit" holds a loss in brackets.
    signed = {s for p in case.passages if p.row and any(map(_is_negative, figures_of(p)[0])) for s in p.sentences}
    for sentence in set(case.quoted) - signed:
        for other in direction_words_in(sentence):
            if other.axis != lean.axis or other.negated:
                continue
            shared = len(lean.about & other.about)
            turned = _compared_the_other_way(lean, other) != (
                bool(lean.against and other.against) and lean.lesser != other.lesser
            )
            if (other.pole == lean.pole) != turned:
                agreeing = max(agreeing, shared)
            elif sentence in case.closest and inverted == bool(_INVERTS.search(sentence.text)):
                # Two things can be said of one place, one rising and one falling.
                measures = [each.about - case.stated.name_terms for each in (lean, other)]
                apart = all(measures) and measures[0].isdisjoint(measures[1])
                enough = not apart and shared >= min(len(lean.about), len(other.about)) / 2
                opposing = max(opposing, shared * enough)
    return opposing > agreeing


def _is_negative(cell: Mention) -> bool:
    return cell.bracketed or cell.quantity.value < 0


def _compared_the_other_way(one: DirectionWord, other: DirectionWord) -> bool:
    crossed = one.against & (other.about - other.against) and other.against & (one.about - one.against)
    return bool(crossed) and len(one.against & other.against) < min(len(one.against), len(other.against))


def _against_the_figures(case: StatementWithQuotes, leans: list[DirectionWord]) -> bool:
    """A table has no verbs, so code compares the stated figure with that of the year before."""
    poles = {lean.pole for lean in leans if lean.axis == 0 and not lean.against}
    if len(poles) != 1:
        return False
    moves = {
        match.quantity.value < earlier.quantity.value
        for passage in case.passages
        for stated in stated_figures(case.stated)
        for match in figures_of(passage)[0]
        if stated.role not in ("start", "change")
        and match.role != "change"
        and supports(stated, match)
        and not _is_negative(match)
        for earlier in (*figures_of(passage)[0], *figures_of(passage)[1])
        if _just_before(earlier, match)
    }
    return bool(moves) and bool(poles.pop()) not in moves


def _just_before(earlier: Mention, later: Mention) -> bool:
    same_thing = earlier.own == later.own or (later.row_label is None and earlier.own <= later.terms)
    if not same_thing or earlier.quantity.unit != later.quantity.unit:
        return False
    steps = [
        (new.year or 0) * 4 + (new.quarter or 0) - (old.year or 0) * 4 - (old.quarter or 0)
        for old in earlier.periods
        for new in later.periods
    ]
    return any(step in (1, 4) for step in steps)
