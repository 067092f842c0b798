"""The figures of a sentence, each with the words, period and role that belong to it.

One parser reads both a source's sentences and the statement that is being checked.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache
from itertools import pairwise

from citeproof_judgement.facts.directions import CHANGE_NOUN, DIRECTION, direction_of, sign_of
from citeproof_judgement.facts.terms import Terms, Word, names_among, terms_of, words_in
from citeproof_text.layout import Span
from citeproof_text.quantities import Quantity, quantities_in
from citeproof_text.quantities.reporting_periods import ReportingPeriod, reporting_periods_in
from citeproof_text.verbs import is_verb
from citeproof_text.vocabulary import is_stop_word

CAUSE = re.compile(
    r"\b(?:(?:primarily|mainly|largely|mostly|chiefly|principally|partly|partially|in part) (?:due|driven|because|as a"
    r"|attribut|relat|reflect|from|for|on|result|the result|owing|offset|caused)\w*|due to|driven by|as a result of"
    r"|because|owing to|thanks to|helped by|caused by|reflecting|resulting (?:from|in)|offset by|on account of)\b",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(rf";|\b(?:while|whilst|whereas|but|although|though|despite|which|yet|since(?! \d)|where(?! it was))\b|{CAUSE.pattern}", re.I)
_LIST_BREAK = re.compile(r"\b(?:and|or|including|compared|versus|vs|against|after|with|plus)\b", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[,:(](?!\d)|\s[-–—]{1,2}\s|—")
_PREPOSITION = re.compile(r"\b(?:from|to|by|than|for|at)\b")
_FROM = re.compile(r"\bfrom (?:an? )?(?:(?:[a-z]+ ){1,3}of )?$", re.IGNORECASE)
_COMPARED = re.compile(r"\b(?:compar\w+ (?:to|with)|versus|vs\.?|against)(?: (?:an?|the))?(?: (?:[a-z]+ ){1,4}of)? $", re.I)
_TO = re.compile(r"\b(?:to|at|reach(?:ed|ing)?)(?: an?)?(?: (?:[a-z]+ ){1,3}of| record)? $", re.IGNORECASE)
_BY = re.compile(rf"(?:\bby|{DIRECTION.pattern}(?: of)?)(?: an?| a further| another| just| only)?(?: [a-z]+ly)? $", re.I)
_CHANGE_AFTER = re.compile(rf"\)?(?: (?!of |in |to |from |and |was |is )[a-z-]+){{0,2}}? {DIRECTION.pattern}(?! than \W?\d| of \W?\d| by | to | \W?\d)", re.I)
_RESTATED = re.compile(r",? (?:or|and|which is|equal to)(?: by)? |,? ?\(|, ")
_OF = re.compile(r"\)?,? of\b")
_BRACKETS = re.compile(r"\(\s?[$€£]?\s?[\d.,]+\s?\)")
_BASE_LEAD = re.compile(r"\b(?:from|since|than|compar\w+ (?:to|with)|versus|vs\.?|v\.|against|over|relative to|above|below|of)(?: (?:that|those|in|for|at|the|its|where it was|level))* $", re.I)
_LABEL_NOUN = re.compile(r"\b(?:version|phase|type|stage|grade|level|tier|section|article|chapter|note|item|no\.|number|top|rule|form)[ -]$", re.I)
_WORD_BEFORE = re.compile(r"([^\W\d][\w.]*)([ -])$")
_WORD_AFTER = re.compile(r"['’]s\b| ([a-z]+)")
_LIST_NUMBER = re.compile(r"^(\d\d?(?:\.\d\d?)?)\.? [A-Z]|(?<![\w$€£])\((\d)\)|\((\d)\)")
_TIME_WINDOW = re.compile(r" ?(?:last|past|next|trailing|rolling|previous|prior) \w+[ -](?:fiscal )?(?:year|month|quarter)", re.I)
_BETTER = re.compile(r"(improv)|worsen|deteriorat", re.IGNORECASE)
_INCOME = frozenset(("profit", "margin", "revenu"))
_DETERMINER = re.compile(r"\b(?:the|other|these|those) $", re.IGNORECASE)
_RESPECTIVELY = re.compile(r"\brespectively\b")
_SPANS = "second|minute|hour|day|night|week|fortnight|month|quarter|year|decade|century"
_RATE = re.compile(
    rf"(?:\b(?:per|each|every|(?<!in )(?<!for )(?<!over )(?<!than )(?<!from )(?<!after )an?)[ -]|/)({_SPANS}|annum)\b"
    r"(?! (?:ago|earlier|before|later|after|of)\b|-)|\bfirst (day|week|weekend|month|year)\b|\b(hour|dai|night|week"
    r"|month|quarter|year|annual)ly\b|\b(annual)\b",
    re.IGNORECASE,
)
_SAME_SPAN = {"dai": "day", "night": "day", "annual": "year", "annum": "year"}
_YEAR_BEFORE = ReportingPeriod(back=12)


class Role(Enum):
    """In "rose 5% to $21 million from $20 million", the three figures are a CHANGE, a LEVEL and an EARLIER level."""

    LEVEL = "level"
    EARLIER = "earlier"
    CHANGE = "change"


@dataclass(frozen=True, slots=True)
class Figure:
    """A quantity, and what its sentence or table says of it.

    The quantity is signed: a loss, a fall and a figure in brackets are negative. `sign` is 1 or -1 if words such as
    "profit" or "loss" give the sign. `label` holds the terms that name what is measured, and `shared` those that the
    figure has from the rest of its sentence. `base` is the period that a change is measured from. `clause` is the span of
    its own words, and `subject` that of the words that it continues.
    """

    quantity: Quantity
    label: Terms
    shared: Terms = field(default_factory=dict)
    role: Role = Role.LEVEL
    period: ReportingPeriod | None = None
    base: ReportingPeriod | None = None
    direction: int = 0
    sign: int = 0
    rates: frozenset[str] = frozenset()
    counted: frozenset[str] = frozenset()
    clause: Span = (0, 0)
    subject: Span = (0, 0)


@dataclass(frozen=True)
class Sentence:
    """A sentence's words, periods and figures."""

    text: str
    words: tuple[Word, ...]
    periods: tuple[ReportingPeriod, ...]
    figures: tuple[Figure, ...] = ()

    def terms(self, start: int = 0, end: int | None = None) -> dict[str, float]:
        return terms_of(word for word in self.words if start <= word.start < (len(self.text) if end is None else end))

    def periods_within(self, start: int, end: int) -> list[ReportingPeriod]:
        return [period for period in self.periods if start <= period.start < end]

    def find(self, pattern: re.Pattern[str], start: int, end: int) -> list[re.Match[str]]:
        """Return the pattern's matches in a span, except those inside a period or a phrase of the glossary."""
        spans = [(each.start, each.end) for each in (*self.periods, *self.words)]
        found = pattern.finditer(self.text, start, end)
        return [match for match in found if not any(left < match.start() < right for left, right in spans)]


@lru_cache(maxsize=8192)
def read_sentence(text: str, day_first: bool | None = None) -> Sentence:
    """Parse a sentence. Offsets are those of `text`."""
    periods = reporting_periods_in(text, day_first)
    quantities = [
        quantity
        for quantity in quantities_in(text)
        if not any(period.start < quantity.end and quantity.start < period.end for period in periods)
        and not is_part_of_name(text, quantity)
        and not is_lone_one(quantity)
        and not (quantity.spelled and not quantity.unit and _DETERMINER.search(text, max(0, quantity.start - 12), quantity.start))
        and not _is_list_number(text, quantity)
        and not _TIME_WINDOW.match(text, max(0, text.rfind(" ", 0, max(0, quantity.start - 1))), min(len(text), quantity.end + 13 * (quantity.unit is None)))
    ]
    skipped = tuple((each.start, each.end) for each in (*periods, *quantities))
    sentence = Sentence(text, words_in(text, skipped), periods)
    return replace(sentence, figures=tuple(_figures(sentence, quantities))) if quantities else sentence


def is_lone_one(quantity: Quantity) -> bool:
    """ "One of them" counts nothing."""
    return quantity.spelled and quantity.value == 1 and quantity.unit is None


def _is_list_number(text: str, quantity: Quantity) -> bool:
    """Return whether the number only marks a section, an item or a footnote."""
    found = _LIST_NUMBER.search(text, max(0, quantity.start - 1), quantity.end + 3)
    return bool(found and not quantity.unit and found.span(found.lastindex or 0) == (quantity.start, quantity.end))


def is_part_of_name(text: str, quantity: Quantity) -> bool:
    """Return whether the number only names something, as in "Store 12", "level 2" and "top-5"."""
    written = text[quantity.start : quantity.end]
    if quantity.unit or quantity.scale > 1 or not re.fullmatch(r"\d+(?:\.\d)?", written):
        return False
    lead = text[max(0, quantity.start - 24) : quantity.start]
    if not (before := _WORD_BEFORE.search(lead)):
        return False
    word, after = before[1].lower(), _WORD_AFTER.match(text, quantity.end)
    if _LABEL_NOUN.search(lead) or (before[2] == "-" and not is_stop_word(word)):
        return True
    if is_stop_word(word) or is_verb(word) or word.endswith("ing") or DIRECTION.fullmatch(word):
        return False
    acts = bool(after and (not after[1] or is_verb(after[1])))
    counts = bool(after and after[1] and after[1].endswith("s") and not acts)
    return (before[1][0].isupper() and not counts) or (acts and not word.endswith("s"))


def rates_in(text: str) -> frozenset[str]:
    """Return the spans of time in phrases such as "per day" and "monthly"."""
    spans = (next(filter(None, groups)).lower() for groups in _RATE.findall(text))
    return frozenset(_SAME_SPAN.get(span, span) for span in spans)


def _figures(sentence: Sentence, quantities: Sequence[Quantity]) -> list[Figure]:
    borders = [0, *(_border(sentence, one, other) for one, other in pairwise(quantities)), len(sentence.text)]
    figures: list[Figure] = []
    for quantity, (start, end) in zip(quantities, pairwise(borders), strict=True):
        figures.append(_figure(sentence, quantity, start, end, figures[-1] if figures else None))
    figures = _with_periods(sentence, _with_trailing_words(sentence, figures), borders)
    return _in_order(sentence, figures) if _RESPECTIVELY.search(sentence.text) else figures


def _border(sentence: Sentence, one: Quantity, other: Quantity) -> int:
    """Return where the words of one figure end and those of the next begin."""
    for pattern in (_CLAUSE_BREAK, _LIST_BREAK, _PUNCTUATION, _PREPOSITION):
        breaks = sentence.find(pattern, one.end, other.start)
        if pattern is _LIST_BREAK and len(breaks) > 1:
            # In "$5m of cash and bonds, and loans and leases of $2m", the comma shows which "and" parts the figures.
            breaks = [each for each in breaks if sentence.text[each.start() - 2] == ","] or breaks[:1] + breaks[1:]
        if pattern is _LIST_BREAK and breaks and sentence.text[breaks[-1].start() - 2] != ",":
            commas = sentence.find(_PUNCTUATION, one.end, other.start)
            adjacent = not sentence.terms(breaks[-1].end(), other.start)
            breaks = breaks if adjacent or not commas else commas[-1:] if commas[-1].start() > breaks[-1].start() else commas[:1]
        if breaks:
            return breaks[-1].start()
    return other.start if sentence.terms(one.end, other.start) and _OF.match(sentence.text, one.end) else one.end


def _figure(sentence: Sentence, quantity: Quantity, start: int, end: int, previous: Figure | None) -> Figure:
    text = sentence.text
    breaks = sentence.find(_CLAUSE_BREAK, start, quantity.start)
    opens = breaks[-1].end() if breaks else start
    closes = next((each.start() for each in sentence.find(_CLAUSE_BREAK, quantity.end, end)), end)
    stops = [*sentence.find(_PUNCTUATION, quantity.end, closes), *sentence.find(re.compile(r"\bcompared\b"), quantity.end, closes)]
    own_end = min((stop.start() for stop in stops), default=closes)
    before, after = sentence.terms(opens, quantity.start), sentence.terms(quantity.end, own_end)
    role = _role(sentence, quantity, opens, previous)
    counted = frozenset(word.term for word in sentence.words if 0 <= word.start - quantity.end < 14 and not _PREPOSITION.search(text, quantity.end, word.start) and not re.search(r"\b(?:in|on|and|or|per|an?)\b|[,;.]", text[quantity.end : word.start]))
    names_own_subject = re.match(rf" {CHANGE_NOUN.pattern} in\b", text[quantity.end :]) is not None
    continues = max(before.values(), default=0) < 1 and not names_own_subject and not (breaks and CAUSE.fullmatch(breaks[-1][0]))
    subject, shared = (opens, quantity.start), sentence.terms(0, opens) if not previous else {}
    if previous:
        subject = previous.subject if continues else subject
        inherited = {**previous.shared, **previous.label}
        if continues:
            restates = not after or role is not Role.LEVEL or previous.role is Role.CHANGE
            before = {**sentence.terms(*subject), **before, **(previous.label if restates and not (after and names_among(after)) else {})}
            if not quantity.unit and not counted:
                counted = previous.counted
                before |= dict.fromkeys(counted, 1)
            shared = inherited
        else:
            shared = {term: weight for term, weight in inherited.items() if term in sentence.terms(0, previous.quantity.start)}
        if names_among(after | sentence.terms(opens, quantity.start)):
            shared = {term: weight for term, weight in shared.items() if term not in names_among(previous.label) or term in before}
    elif continues:
        before, subject = {**shared, **before}, (0, quantity.start)
    label = {**before, **after}
    direction = _direction(sentence, quantity, opens, role, previous if continues else None)
    own_words = f"{text[opens : quantity.start]} {text[quantity.end : own_end]}"
    sign = 0 if role is Role.CHANGE else sign_of(own_words) or (sign_of(text[slice(*subject)]) if continues else 0)
    return Figure(
        _signed(text, quantity, direction if role is Role.CHANGE else sign if _can_be_a_loss(quantity) or "negative" in own_words else 0),
        label,
        {term: weight for term, weight in shared.items() if term not in label},
        role,
        direction=direction,
        sign=sign,
        rates=rates_in(text[opens:own_end]) or rates_in(text[quantity.end : quantity.end + len(" a century")]),
        counted=counted,
        clause=(opens, closes),
        subject=subject,
    )


def _can_be_a_loss(quantity: Quantity) -> bool:
    return quantity.unit is None or quantity.unit.is_money


def _signed(text: str, quantity: Quantity, sign: int) -> Quantity:
    brackets = _BRACKETS.search(text, max(0, quantity.start - 2), quantity.end + 2)
    # "(12)" alone may be an aside. Accounts put the currency or the percent sign outside the brackets.
    in_accounts = brackets and quantity.unit and (brackets.start() > quantity.start or brackets.end() < quantity.end)
    return replace(quantity, value=-abs(quantity.value)) if sign < 0 or in_accounts else quantity


def _role(sentence: Sentence, quantity: Quantity, opens: int, previous: Figure | None) -> Role:
    text = sentence.text
    lead = text[max(0, quantity.start - 60) : quantity.start].rstrip("($") 
    moves = bool(sentence.find(DIRECTION, 0, len(text)))
    if _FROM.search(lead) and not quantity.in_range and (moves or re.match(r"(?: [a-z]+){0,2} to ", text[quantity.end :])):
        return Role.EARLIER
    if re.match(rf" {CHANGE_NOUN.pattern}", text[quantity.end :]):
        return Role.CHANGE
    if _TO.search(lead) and not _COMPARED.search(lead) and not (previous and quantity.in_range):
        return Role.LEVEL
    if previous and (quantity.in_range and previous.quantity.in_range or _RESTATED.fullmatch(text, previous.quantity.end, quantity.start)):
        if not _OF.match(text, quantity.end) and not _CHANGE_AFTER.match(text, quantity.end):
            return previous.role
    if _COMPARED.search(lead):
        return previous.role if previous and previous.role is Role.CHANGE and previous.quantity.unit == quantity.unit else Role.EARLIER
    by = _BY.search(lead)
    if by and (moves or not by[0].lower().startswith("by") or re.search(r"\b(?:beat|exceed|outperform|trail|lead|led|lag)", text)) and not re.search(r"\bgains? of $", lead if _can_be_a_loss(quantity) and quantity.unit else ""):
        return Role.CHANGE
    if (after := _CHANGE_AFTER.match(text, quantity.end)) and not is_verb(after[0].split()[-1]):
        return Role.CHANGE
    nouns = [noun for noun in sentence.find(CHANGE_NOUN, opens, quantity.start) if not noun[0].lower().startswith("gain")]
    is_subject = nouns and re.search(r"\b(?:is|was|were|are|of|amounts? to|amounted to|equals?|totals?) (?:a |precisely |exactly )?-?$", lead)
    return Role.CHANGE if is_subject and not _OF.match(text, quantity.end) else Role.LEVEL


def _direction(sentence: Sentence, quantity: Quantity, opens: int, role: Role, continued: Figure | None) -> int:
    after = _CHANGE_AFTER.match(sentence.text, quantity.end) if role is Role.CHANGE else None
    before = sentence.find(DIRECTION, opens, quantity.start)
    if after and not (before and quantity.start - before[-1].end() < 6):
        return direction_of(after)
    if role is not Role.CHANGE:
        # "Higher" before a level describes something else, as in "higher prices added $5 million".
        before = [word for word in before if not sentence.terms(word.end(), quantity.start) or _TO.search(sentence.text, 0, quantity.start) or role is Role.EARLIER]
    if before and (better := _BETTER.match(before[-1][0])):
        # An improvement is a rise, except in a cost or a loss.
        is_cost = sign_of(sentence.text[opens : quantity.start]) < 0 or "expens" in sentence.terms(opens, quantity.start)
        is_income = not _INCOME.isdisjoint(sentence.terms(opens, quantity.start))
        return (1 if better[1] else -1) * (-1 if is_cost else is_income)
    return direction_of(before[-1]) if before else continued.direction if continued else 0


def _with_trailing_words(sentence: Sentence, figures: list[Figure]) -> list[Figure]:
    """In "from 44% to 56% on level 4", the words after the last figure are said of both."""
    for index in reversed(range(len(figures) - 1)):
        one, other = figures[index : index + 2]
        gap = sentence.text[one.quantity.end : other.quantity.start]
        if gap.strip(" ,") in ("to", "-", "–", "and", "or") and not _OF.match(sentence.text, other.quantity.end) or gap.strip() in ("to", "and"):
            figures[index] = replace(one, label={**other.label, **one.label}, counted=one.counted or other.counted)
        elif gap in (" of ", " of the ", " of its ", " out of "):
            # In "12 of the 80 bridges needed repair", what follows is said of the 12.
            figures[index] = replace(one, label={**other.label, **one.label}, counted=other.counted)
            figures[index + 1] = replace(other, label=dict.fromkeys(other.counted, 1), shared=other.label)
    return figures


def periods_of_change(sentence: Sentence, periods: Sequence[ReportingPeriod]) -> tuple[ReportingPeriod | None, ReportingPeriod | None]:
    """Return the period that is reported on, and the earlier one that it is compared with."""
    periods = [period for period in periods if period.start != period.end]
    dated = [period for period in periods if period.year]
    if len({(period.year, period.month, period.quarter) for period in dated}) > 1:
        in_order = sorted(dated, key=lambda period: (period.year, period.month or (period.quarter or 4) * 3))
        later, earlier = in_order[-1], in_order[0]
        if later.months is None and not later.month:
            later = later.completed_by(earlier)
        base = earlier.completed_by(later) if not earlier.fiscal or later.months else earlier
        return later, replace(base, start=earlier.start, end=earlier.end)
    bases = [period for period in periods if period.back or _BASE_LEAD.search(sentence.text, max(0, period.start - 30), period.start) and not sentence.text.endswith("of ", 0, period.start)]
    main = _merged([period for period in periods if period not in bases])
    return main, replace(bases[0].completed_by(main), start=bases[0].start, end=bases[0].end) if bases else None


def _merged(periods: Sequence[ReportingPeriod]) -> ReportingPeriod | None:
    """Join the pieces of one period, as in "quarterly sales in 2023"."""
    merged = None
    if len({period.months for period in periods if period.start == periods[0].start}) > 1:
        # "The three and six months ended June 30" has no one length.
        return replace(periods[0], months=None)
    for period in sorted(periods, key=lambda period: not period.year):
        merged = period if merged is None else merged if period.year else period.completed_by(merged) if period.months or period.month else merged
    return merged


def _with_periods(sentence: Sentence, figures: list[Figure], borders: Sequence[int]) -> list[Figure]:
    """A figure has the period among its own words, else that of the figure before it or of the whole sentence."""
    own = [sentence.periods_within(start, end) for start, end in pairwise(borders)]
    current = [periods for figure, periods in zip(figures, own, strict=True) if periods and figure.role is not Role.EARLIER]
    main, base = periods_of_change(sentence, current[0]) if current else (None, None)
    for figure, periods in zip(figures, own, strict=True):
        if figure.role is Role.EARLIER and periods and base is None:
            base = periods[0].completed_by(main)
    dated = []
    for figure, periods in zip(figures, own, strict=True):
        period: ReportingPeriod | None
        if figure.role is Role.EARLIER:
            following = [each for each in periods if each.start > figure.quantity.start]
            earlier = following[0] if following else base
            compares_periods = earlier or not (names_among(sentence.terms(figure.quantity.end, figure.clause[1])) or max(sentence.terms(figure.quantity.end, figure.clause[1]).values(), default=0) >= 1 and not figure.counted)
            period = earlier.completed_by(main) if earlier else _YEAR_BEFORE if compares_periods else main
            dated.append(replace(figure, period=period, role=Role.EARLIER if compares_periods else Role.LEVEL))
            continue
        period, own_base = periods_of_change(sentence, periods)
        is_compared = bool(own_base and _BASE_LEAD.search(sentence.text, max(0, own_base.start - 30), own_base.start))
        if figure.role is Role.LEVEL and own_base and not period and not (figure.direction or is_compared):
            period = own_base
        elif figure.role is Role.LEVEL and own_base and not (figure.direction or is_compared):
            # Of two dates, a level has the one that follows it, or else the nearest before it.
            following = [each for each in periods if figure.quantity.end <= each.start < figure.clause[1]]
            period = following[0] if following else [each for each in periods if each.start < figure.quantity.start][-1:][0] if any(each.start < figure.quantity.start for each in periods) else period
        if period and main and period != main:
            period = period.completed_by(main) if not period.year or (not period.month and not period.fiscal and period.months is None) else period
        dated.append(replace(figure, period=period or main, base=own_base or base))
        if period and period.start < figure.quantity.start:
            main = period
    return dated


def _in_order(sentence: Sentence, figures: list[Figure]) -> list[Figure]:
    """In "5 and 6 in 2019 and 2020, respectively", order and not nearness pairs figures with periods or names."""
    periods = [period for period in sentence.periods if period.year]
    ends = [match.end() for match in _RESPECTIVELY.finditer(sentence.text)]
    ordered = []
    for start, end in pairwise([0, *ends, len(sentence.text) + 1]):
        group = [figure for figure in figures if start <= figure.quantity.start < end]
        own = [period for period in periods if start <= period.start < end] or periods
        if end > len(sentence.text) or len(group) < 2:
            ordered += group
            continue
        if own and len(group) % len(own) == 0 and len(own) > 1:
            label = {term: weight for figure in group for term, weight in figure.label.items()}
            ordered += [
                replace(figure, period=own[index % len(own)], label=label if len(group) == len(own) else figure.label)
                for index, figure in enumerate(group)
            ]
            continue
        items = _listed_items(sentence, start, end, group)
        common = {term: weight for term, weight in sentence.terms(start, end).items() if not any(term in item for item in items)}
        ordered += [replace(figure, label={**common, **(items[index] if items else {})}, shared={}) for index, figure in enumerate(group)]
    return ordered


def _listed_items(sentence: Sentence, start: int, end: int, group: Sequence[Figure]) -> list[Terms]:
    """Return the terms of each item of the list that stands before or after the figures, if it is as long as they are."""
    for left, right in ((start, group[0].quantity.start), (group[-1].quantity.end, end)):
        cuts = [match.start() for match in sentence.find(re.compile(r",? and\b|,"), left, right)]
        items = [terms for one, other in pairwise([left, *cuts, right]) if (terms := sentence.terms(one, other))]
        if len(items) >= len(group):
            items = items[-len(group) :]
            named = [{term: item[term] for term in names_among(item)} for item in items]
            return list(named if all(named) else items)
    return []
