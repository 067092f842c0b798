"""Every figure is in the quotes as the same typed quantity, and belongs to the same subject and period."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from heapq import nlargest

from citeproof_judgement.agreement.antonyms import CHANGE, FALLING, RISING
from citeproof_judgement.agreement.cells import cell_mentions
from citeproof_judgement.agreement.mentions import Mention, in_running_text, mentions_in, numbered, rates_in
from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, any_word
from citeproof_judgement.agreement.passages import ParsedQuote, StatementWithQuotes
from citeproof_judgement.reasons import Reason
from citeproof_text.quantities import Bound, Period, Quantity, comparable, matches_quoted, same_number
from citeproof_text.quantities.bounds import LOWER_BOUNDS, UPPER_BOUNDS
from citeproof_text.quantities.units import unit_named
from citeproof_text.vocabulary import term_set

_PEOPLE = term_set("people person employee resident patient customer student adult participant member")
_LABELLED = re.compile(r"(?:\b[A-Z][\w.]*|\b(?:version|phase|type|stage|grade|level|section|article|chapter))[ -]$")
_MULTIPLES = tuple(
    map(
        any_word,
        (
            r"once(?= (?:a|per|every|each|daily|weekly|monthly)\b)",
            r"twice|doubl(?:e|es|ed|ing)(?!-)|two-?fold",
            r"thrice|tripl(?:e|es|ed|ing)(?!-)|trebl(?:e|es|ed|ing)|three-?fold",
            r"quadrupl(?:e|es|ed|ing)|four-?fold",
            r"halv(?:ed|ing)",
        ),
    )
)
_IN_OTHER_WORDS = {
    Decimal(2): any_word("both|pair|couple|twice|twins?|duo|doubled?"),
    Decimal(3): any_word("trio|thrice|tripled?"),
}
_MEASURES = tuple(
    map(
        term_set,
        (
            "revenue profit debt dividend assets liabilities valuation expenses ebitda",
            "net gross operating",
            "average median",
            "die injure",
            "import export",
            "length width wide height depth deep",
            "inflation unemployment interest",
        ),
    )
)
_PART_OF_YEAR = any_word(r"quarter\w*|half|months?|early|late|end|start|period")
_CAPPED = any_word(r"""
    cap(?:s|ped)?|maximum|max|(?-i:limit(?:s|ed)?)|ceiling|at (?:most|best)|largest|biggest|highest|top|tops out
    (?:could|can|may|might) (?:reach|hit|run to|go to|rise to)|best[- ]case
""")
_FLOORED = any_word("minimum|floor|lowest|cheapest|start(?:s|ing)?|at the least")
_NAME = r"[A-Z][\w'’-]*(?: [A-Z][\w'’-]*)*(?: [a-z]+(?=,| and ))?"
_LIST_OF_NAMES = re.compile(rf"(?<=[a-z:] ){_NAME}(?:, {_NAME})*,? and {_NAME}")
_LIST_JOINT = re.compile(r",? and |, ")
_BEST_FEW = 12


@lru_cache(maxsize=2048)
def figures_of(passage: ParsedQuote) -> tuple[tuple[Mention, ...], tuple[Mention, ...]]:
    """The figures in the quote, and those around it."""
    if passage.row:
        around = "\n".join(line for line in passage.quote.context.before.split("\n") if "|" in line or "\t" in line)
        around += passage.quote.quote
        others = (mention for row in passage.other_rows for mention in cell_mentions(row, around))
        return cell_mentions(passage.row, around), tuple(others)
    running = list(in_running_text((*passage.headings[:1], *passage.before, *passage.sentences, *passage.after)))
    own = set(passage.sentences)
    return tuple(m for s, m in running if s in own), tuple(m for s, m in running if s not in own)


def stated_figures(stated: ParsedSentence) -> list[Mention]:
    """ "One of them" counts nothing, and the 7 of "Windows 7" is part of a name."""
    return [m for m in mentions_in(stated) if not _lone_one(m.quantity) and not _is_label(stated, m.quantity)]


def _lone_one(quantity: Quantity) -> bool:
    return quantity.spelled and quantity.value == 1 and quantity.unit is None


def _is_label(stated: ParsedSentence, quantity: Quantity) -> bool:
    lead = _LABELLED.search(stated.text[max(0, quantity.start - 24) : quantity.start])
    if (
        not lead
        or quantity.unit
        or quantity.spelled
        or quantity.scale > 1
        or "," in stated.text[quantity.start : quantity.end]
    ):
        return False
    word = stated.between(quantity.start - len(lead[0]), quantity.start)
    return bool(word and word[0].term) and (
        word[0].term in stated.name_terms or _LABELLED.match(f"{word[0].plain} ") is not None
    )


def figure_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    quoted = [mention for passage in case.passages for mention in figures_of(passage)[0]]
    for stated in stated_figures(case.stated):
        if fault := _fault(case, stated, quoted):
            yield fault
    for quantity in case.stated.quantities:
        if _is_label(case.stated, quantity) and not _label_known(case, quantity):
            yield Reason.FIGURE_NOT_IN_QUOTE
    if _other_multiple(case) or _one_for_many(case, quoted):
        yield Reason.FIGURE_NOT_IN_QUOTE


def _label_known(case: StatementWithQuotes, quantity: Quantity) -> bool:
    digits = re.escape(f"{quantity.value:f}".lstrip("-"))
    written = re.compile(rf"(?<!\d)(?<!\d[.,]){digits}(?![.,]?\d)")
    return any(written.search(s.text) or any(q.value == quantity.value for q in s.quantities) for s in case.known)


def _other_multiple(case: StatementWithQuotes) -> bool:
    said = {pattern for pattern in _MULTIPLES if pattern.search(case.stated.text)}
    quoted = {pattern for pattern in _MULTIPLES if any(pattern.search(sentence.text) for sentence in case.quoted)}
    return bool(said - quoted and quoted - said)


def _one_for_many(case: StatementWithQuotes, quoted: Sequence[Mention]) -> bool:
    for stated in mentions_in(case.stated):
        counts = [m.quantity.value for m in quoted if m.counted & stated.counted] if _lone_one(stated.quantity) else []
        if counts and 1 not in counts and stated.counted:
            return True
    return False


def _fault(case: StatementWithQuotes, stated: Mention, quoted: Sequence[Mention]) -> Reason | None:
    matches = [mention for mention in quoted if supports(stated, mention)]
    if not matches:
        return _absence(case, stated, quoted)
    best = nlargest(_BEST_FEW, matches, key=lambda match: _likeness(stated, match))
    nearby = dict.fromkeys(mention for passage in case.passages for mention in figures_of(passage)[1])
    rivals = [
        other
        for other in (*quoted, *nearby)
        if (same_kind(stated, other) or _elided(matches[0], other)) and not same_number(stated.quantity, other.quantity)
    ]
    best_rivals = nlargest(_BEST_FEW, rivals, key=lambda rival: _likeness(stated, rival))
    others = [other for other in stated_figures(case.stated) if other != stated]
    best_rivals = [rival for rival in best_rivals if not any(_accounts_for(other, rival, best[0]) for other in others)]
    faults = [
        _misplaced(case.stated, stated, match, best_rivals) or _of_a_stranger(case, stated, match) for match in best
    ]
    return faults[0] if all(faults) else None


def _accounts_for(other: Mention, rival: Mention, match: Mention) -> bool:
    """Whether the statement has the rival too, in its proper place."""
    in_place = other.own & rival.own - match.own and not other.own & match.own - rival.own
    return bool(in_place) and supports(other, rival) and not other_period(other.periods, rival.periods)


def _of_a_stranger(case: StatementWithQuotes, stated: Mention, match: Mention) -> Reason | None:
    """The figure's sentence is about someone else, and the stated name is only in another."""
    titled = (heading.terms for passage in case.passages for heading in passage.headings)
    strange = stated.subject and match.subject and case.stated.terms.isdisjoint(match.subject)
    return Reason.FIGURE_OF_OTHER_SUBJECT if strange and not any(stated.subject & terms for terms in titled) else None


def _likeness(stated: Mention, other: Mention) -> tuple[int, bool, str]:
    return affinity(stated, other), not other_period(stated.periods, other.periods), other.text


def supports(stated: Mention, quoted: Mention) -> bool:
    """A minus sign may be put into words, as a fall or a loss, and accounts put it in brackets."""
    said, found = stated.quantity, quoted.quantity
    if quoted.row_label is not None and not said.unit and (not stated.counted or stated.counted & quoted.terms):
        found = replace(found, unit=None)  # a table's unit may go without saying
    if not said.unit and found.unit and found.unit in map(unit_named, stated.counted):
        said = replace(said, unit=found.unit)  # "45 flying hours"
    said, found = _bound_in_words(stated, said, found)
    if quoted.bracketed and found.value > 0:
        found = replace(found, value=-found.value)
    if said.value * found.value < 0:
        worded = stated if said.value > 0 else quoted
        costs = quoted.bracketed and not RISING.search(stated.text)
        if FALLING.search(worded.text) or costs:
            found = replace(found, value=-found.value)
    return matches_quoted(said, found)


def _bound_in_words(stated: Mention, said: Quantity, found: Quantity) -> tuple[Quantity, Quantity]:
    """ "Caps refunds at about 50" keeps the bound of "up to 49.6". What is left to compare is the two numbers."""
    for side, words in ((UPPER_BOUNDS, _CAPPED), (LOWER_BOUNDS, _FLOORED)):
        if found.bound in side and not found.in_range:
            if said.bound in side and said.hedged:
                return replace(said, bound=Bound.ABOUT), replace(found, bound=Bound.EXACT)
            if said.bound in (Bound.EXACT, Bound.ABOUT, Bound.NEARLY) and words.search(stated.text):
                return said, replace(found, bound=Bound.EXACT)
    return said, found


def _absence(case: StatementWithQuotes, stated: Mention, quoted: Sequence[Mention]) -> Reason | None:
    said = stated.quantity
    words = _IN_OTHER_WORDS.get(said.value) if said.unit is None and not said.ordinal else None
    recounted = any(same_kind(stated, other) and other.counted & stated.counted for other in quoted)
    if words and not recounted and any(words.search(sentence.text) for sentence in case.quoted):
        return None
    is_count = said.spelled and not (said.unit or said.ordinal or recounted)
    # "Its two mills" only says which are meant.
    if is_count and (case.stated.text.endswith((" its ", " their "), 0, said.start) or _is_counted_by_list(case, said)):
        return None
    alike = [m.quantity for m in quoted if abs(m.quantity.value) == abs(said.value) or same_number(said, m.quantity)]
    if any(
        comparable(said, other) and other.bound is not said.bound and other.value * said.value > 0 for other in alike
    ):
        return Reason.BOUND_DROPPED
    return Reason.UNIT_DIFFERS if any(other.unit != said.unit for other in alike) else Reason.FIGURE_NOT_IN_QUOTE


def _is_counted_by_list(case: StatementWithQuotes, said: Quantity) -> bool:
    """Return whether a quote lists just that many names: "Oslo, Bergen and Bodø" are three cities."""
    lists = (found[0] for sentence in case.quoted for found in _LIST_OF_NAMES.finditer(sentence.text))
    return said.bound is Bound.EXACT and any(len(_LIST_JOINT.split(each)) == said.value for each in lists)


def same_kind(stated: Mention, other: Mention) -> bool:
    """Whether the other figure could stand in the stated one's place."""
    unsaid = other.row_label is not None and not stated.quantity.unit
    if not (unsaid or comparable(stated.quantity, other.quantity)) or _lone_one(other.quantity):
        return False
    if stated.quantity.unit or other.row_label is not None or not (stated.counted or other.counted):
        return True
    both_people = stated.counted & _PEOPLE and other.counted & _PEOPLE
    if stated.counted and other.counted:
        return bool(stated.counted & other.counted or both_people)
    return bool(stated.counted & other.terms or other.counted & stated.terms or stated.own & other.own & _PEOPLE)


def _elided(match: Mention, other: Mention) -> bool:
    """A second figure often leaves out what it counts: "310 million litres, and the other 95 million"."""
    bare = not other.quantity.unit and not other.counted and not other.quantity.ordinal
    return (
        bare and other.quantity.scale == match.quantity.scale and (other.quantity.scale > 1 or not match.quantity.unit)
    )


def affinity(stated: Mention, other: Mention) -> int:
    """How many of the stated figure's words the other has. A name, or a word right beside both, counts double."""
    common = stated.terms & other.terms
    return (
        len(common)
        + len(common & (stated.names | other.names))
        + len((stated.own & other.own) - stated.names - other.names)
    )


def other_period(stated: Sequence[Period], quoted: Sequence[Period]) -> bool:
    return bool(stated and quoted) and all(one.clashes(other) for one in stated for other in quoted)


def _misplaced(sentence: ParsedSentence, stated: Mention, match: Mention, rivals: Sequence[Mention]) -> Reason | None:
    rates = stated.rates or rates_in(sentence.text)
    if rates and match.rates and rates.isdisjoint(match.rates):
        return Reason.UNIT_DIFFERS
    if other_period(stated.periods, match.periods):
        taken = any(rival.periods and not other_period(stated.periods, rival.periods) for rival in rivals)
        if taken or match.row_label is not None or other_period(sentence.periods, match.periods):
            return Reason.OTHER_PERIOD
    if part_for_whole(sentence, stated, match):
        return Reason.OTHER_PERIOD
    other_row = match.row_label and match.row_label.isdisjoint(sentence.terms)
    if other_row or other_measure(stated, match) or _other_role(sentence, stated, match):
        return Reason.FIGURE_OF_OTHER_SUBJECT
    if match.row_label is not None:
        stated = replace(stated, own=stated.own | numbered([q for q in sentence.quantities if q != stated.quantity]))
    beaten = any(_fits_better(stated, match, rival) for rival in rivals)
    return Reason.FIGURE_OF_OTHER_SUBJECT if beaten else None


def part_for_whole(sentence: ParsedSentence, stated: Mention, match: Mention) -> bool:
    """A quarter's figure is not the year's."""
    years = stated.periods and all(period.stated.keys() == {"year"} for period in sentence.periods)
    parts = match.periods and all(period.quarter or period.half for period in match.periods)
    return bool(years and parts) and not _PART_OF_YEAR.search(sentence.text)


def other_measure(stated: Mention, other: Mention) -> bool:
    """Revenue is not profit, nor net profit gross, even where the quotes give only one of them."""
    return any(
        stated.own & kinds and other.own & kinds and not (stated.own & other.terms | stated.terms & other.own) & kinds
        for kinds in _MEASURES
    )


def _other_role(sentence: ParsedSentence, stated: Mention, match: Mention) -> bool:
    """Rising by 5 is not rising to 5, nor from it."""
    changes = CHANGE.search(sentence.text)
    if stated.role and match.role:
        return stated.role != match.role and bool(changes)
    return match.role == "change" and not changes and bool(RISING.search(match.text) or FALLING.search(match.text))


def _fits_better(stated: Mention, match: Mention, rival: Mention) -> bool:
    if other_period(stated.periods, rival.periods) or (stated.role and stated.role == match.role != rival.role):
        return False
    if match.row_label is not None and rival.row_label is not None:
        # A caption speaks of every cell, so only rows and columns tell cells apart.
        match, rival = replace(match, shared=frozenset()), replace(rival, shared=frozenset())
    for_rival = (stated.own | stated.names) & (rival.own | rival.names) - match.terms
    if (stated.counted & match.counted) - rival.counted or stated.quantity.in_range:
        for_rival &= rival.names
    # The match must be of something that the statement does not speak of, or it is merely terse.
    unsaid = (match.own | match.names) - stated.terms - rival.terms
    for_match = stated.terms & match.terms - rival.terms
    names = stated.names | match.names | rival.names
    if (
        bool(for_rival & names) != bool(for_match & names)
        and match.names - stated.terms - rival.names | rival.names - stated.terms - match.names
    ):
        return bool(for_rival & names and unsaid & names)
    return bool(unsaid) and len(for_rival) + len(for_rival & names) > len(for_match) + len(for_match & names)
