"""The figures of a sentence, each with the words that belong to it.

One parser reads both a source's sentences and the statement that is being checked.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from citeproof_judgement.facts.directions import CHANGE_NOUN, DIRECTION, sign_of
from citeproof_judgement.facts.figure_periods import periods_of_change, with_periods
from citeproof_judgement.facts.figure_roles import AFTER_VERB, direction_at, role_of, signed
from citeproof_judgement.facts.glossary import STATISTIC
from citeproof_judgement.facts.numbers import figure_quantities
from citeproof_judgement.facts.respectively import in_listed_order
from citeproof_judgement.facts.sentence import CAUSE, OF, Figure, Role, Sentence, has_noun
from citeproof_judgement.facts.terms import Terms, names_among, terms_of, words_in
from citeproof_text.layout import Span
from citeproof_text.quantities import Quantity
from citeproof_text.quantities.intervals import rates_in
from citeproof_text.quantities.reporting_periods import reporting_periods_in
from citeproof_text.verbs import is_verb

__all__ = ["Figure", "Role", "Sentence", "periods_of_change", "read_sentence"]

_CLAUSE_BREAK = re.compile(
    r";|\b(?:while|whilst|whereas|but|although|though|despite|which|yet|since(?! \d)|where(?! it was))\b"
    rf"|{CAUSE.pattern}",
    re.IGNORECASE,
)
_LIST_BREAK = re.compile(r"\b(?:and|or|including|compared|versus|vs|against|after|with|plus)\b", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[,:(](?!\d)|\s[-–—]{1,2}\s|—")
_PREPOSITION = re.compile(r"\b(?:from|to|by|than|for|at)\b")
_END_OF_LABEL = re.compile(rf"{_PUNCTUATION.pattern}|\bcompared\b")
_END_OF_NOUN = re.compile(r"\b(?:from|to|by|than|for|at|in|on|and|or|per|an?)\b|[,;.]")
_OWN_SUBJECT = re.compile(rf" {CHANGE_NOUN.pattern} in\b")
_WORD = re.compile(r"[a-z]+")
_ASIDE = re.compile(r"\((?!\s?[$€£]?\s?[\d.,]+\s?\))(?:[^()]|\([^()]*\))*\)")
_REMARK = re.compile(r", (?:which|who|whose) [^,;]+,(?= (?P<next>[a-z]+))")
_ASIDE_LEAD = re.compile(r"[;:)]|, (?:and|but) |\b(?:but|while|whereas|than|vs)\b")
_STATISTIC = re.compile(r"\b(?:CI|confidence interval|SD|SE|IQR|range)\b|\b[Pp] ?[<=>]")
_INTERVAL = re.compile(r" (?:CI|confidence|credible)\b")
_NOUN_RANGE = 14
_HOST_RANGE = 24
_SIGN_RANGE = 24


@lru_cache(maxsize=8192)
def read_sentence(text: str, day_first: bool | None = None) -> Sentence:
    """Parse a sentence. Offsets are those of `text`."""
    periods = reporting_periods_in(text, day_first)
    quantities = figure_quantities(text, periods)
    skipped = [(each.start, each.end) for each in periods] + [(each.start, each.end) for each in quantities]
    sentence = Sentence(text, words_in(text, tuple(skipped)), periods)
    brackets = (found.span() for found in _ASIDE.finditer(text))
    asides = {span: inside for span in brackets if (inside := [q for q in quantities if span[0] < q.start < span[1]])}
    outside = [quantity for quantity in quantities if not any(quantity in inside for inside in asides.values())]
    remarks = [found.span() for found in _REMARK.finditer(text) if _is_remark(found, quantities)]
    figures = _figures(sentence.without([*asides, *remarks]), outside)
    for span, inside in asides.items():
        figures += list(_figures_of_aside(sentence, span, inside, figures))
    return replace(sentence, figures=tuple(sorted(figures, key=lambda figure: figure.quantity.start)))


def _is_remark(clause: re.Match[str], quantities: Sequence[Quantity]) -> bool:
    """In "fees, which banks pay, rose 5%", the clause only stands between the subject and its verb."""
    verb = clause["next"]
    return (is_verb(verb) or bool(DIRECTION.fullmatch(verb))) and all(each.start > clause.end() for each in quantities)


def _figures(sentence: Sentence, quantities: Sequence[Quantity]) -> list[Figure]:
    if not quantities:
        return []
    borders = [0, *(_border(sentence, one, other) for one, other in pairwise(quantities)), len(sentence.text)]
    figures: list[Figure] = []
    for quantity, span in zip(quantities, pairwise(borders), strict=True):
        figures.append(_figure(sentence, quantity, span, figures[-1] if figures else None))
    figures[1:] = map(_with_currency_of, figures[1:], figures)
    return in_listed_order(sentence, with_periods(sentence, _with_trailing_words(sentence, figures), borders))


def _with_currency_of(figure: Figure, previous: Figure) -> Figure:
    """In "£27 billion, half a billion less", the second figure is in pounds too."""
    unit, quantity = previous.quantity.unit, figure.quantity
    if quantity.unit or quantity.scale == 1 or figure.counted or not (unit and unit.is_money):
        return figure
    return replace(figure, quantity=replace(quantity, unit=unit))


def _border(sentence: Sentence, one: Quantity, other: Quantity) -> int:
    """Return where the words of one figure end and those of the next begin."""
    clauses, joints, commas, prepositions = (
        sentence.find(pattern, one.end, other.start)
        for pattern in (_CLAUSE_BREAK, _LIST_BREAK, _PUNCTUATION, _PREPOSITION)
    )
    # In "$5m of cash and bonds, and loans and leases of $2m", the comma shows which "and" parts the figures.
    after_comma = [joint for joint in joints if sentence.text[joint.start() - 2] == ","]
    if joints and commas and not after_comma and sentence.terms(joints[-1].end(), other.start):
        joints = commas[-1:] if commas[-1].start() > joints[-1].start() else commas[:1]
    # In "to 21% of sales, in 2023 from 18%", the year is the first figure's.
    if (
        prepositions
        and prepositions[-1][0] == "from"
        and not (clauses or joints)
        and commas
        and sentence.periods_within(commas[-1].start(), prepositions[-1].start())
    ):
        commas = []
    if breaks := clauses or after_comma or joints or commas or prepositions:
        return breaks[-1].start()
    if OF.match(sentence.text, one.end):
        return other.start
    words = list(_WORD.finditer(sentence.text, one.end, other.start))
    # In "632 notices covering 53,454 workers", the first word is what the first figure counts.
    after_noun = words[1].start() if one.unit is None and len(words) > 1 else one.end
    return next((word.start() for word in words if is_verb(word[0])), after_noun)


def _figure(sentence: Sentence, quantity: Quantity, span: Span, previous: Figure | None) -> Figure:
    text = sentence.text
    breaks = sentence.find(_CLAUSE_BREAK, span[0], quantity.start)
    opens = breaks[-1].end() if breaks else span[0]
    closes = next((each.start() for each in sentence.find(_CLAUSE_BREAK, quantity.end, span[1])), span[1])
    label_end = next((each.start() for each in sentence.find(_END_OF_LABEL, quantity.end, closes)), closes)
    before, after = sentence.terms(opens, quantity.start), sentence.terms(quantity.end, label_end)
    if breaks and breaks[-1][0] == "where":
        # In "abroad, where revenue grew", the figure is that place's.
        before = terms_of([word for word in sentence.words if span[0] <= word.start < opens][-1:]) | before
    role = role_of(sentence, quantity, opens, previous)
    # With no noun before it, a figure goes on about the subject of the one before.
    is_cause = bool(breaks and CAUSE.fullmatch(breaks[-1][0]))
    has_own_verb = role is Role.EARLIER and AFTER_VERB.search(text, opens, quantity.start) is not None
    before = {} if has_own_verb else before
    # In "a loss of $4 a share, after a profit of $7", the earlier level only repeats some of the words.
    repeats = previous and role is Role.EARLIER and before.keys() <= previous.label.keys()
    continues = bool(repeats) or not (has_noun(before) or is_cause or _OWN_SUBJECT.match(text, quantity.end))
    subject = (previous.subject if previous else (0, quantity.start)) if continues else (opens, quantity.start)
    figure = Figure(
        quantity,
        {**before, **after},
        role=role,
        counted=_counted(sentence, quantity),
        clause=(opens, closes),
        subject=subject,
    )
    figure = _with_inherited_terms(sentence, figure, after, previous, continues=continues)
    direction = direction_at(sentence, quantity, opens, role)
    # In "lowered A by 20% and B by 26%", the second change has the first one's verb.
    shares_verb = previous and role is previous.role is Role.CHANGE and not breaks
    direction = (
        (previous.direction if previous and (continues or shares_verb) else 0) if direction is None else direction
    )
    own_words = f"{text[opens : quantity.start]} {text[quantity.end : label_end]}"
    sign = 0 if role is Role.CHANGE else sign_of(own_words) or sign_of(text[slice(*subject)]) * (not has_own_verb)
    beside = text[max(opens, quantity.start - _SIGN_RANGE) : quantity.end + _SIGN_RANGE // 2]
    can_be_negative = bool(quantity.unit and quantity.unit.is_money) or (
        sign_of(beside) < 0 and (quantity.unit is None or "negative" in beside)
    )
    return replace(
        figure,
        quantity=signed(text, quantity, direction if role is Role.CHANGE else sign * can_be_negative),
        direction=direction,
        sign=sign,
        rates=rates_in(text[opens:label_end]) or rates_in(text[quantity.end : quantity.end + len(" a century")]),
    )


def _counted(sentence: Sentence, quantity: Quantity) -> frozenset[str]:
    stop = _END_OF_NOUN.search(sentence.text, quantity.end, quantity.end + _NOUN_RANGE + 4)
    return frozenset(
        sentence.terms(quantity.end, min(stop.start() if stop else len(sentence.text), quantity.end + _NOUN_RANGE))
    )


def _with_inherited_terms(
    sentence: Sentence, figure: Figure, after: Terms, previous: Figure | None, *, continues: bool
) -> Figure:
    """Add the terms that a figure has from the words before its clause. `after` are the terms that follow it."""
    label, counted = dict(figure.label), figure.counted
    shared = sentence.terms(0, figure.clause[0]) if previous is None else {**previous.shared, **previous.label}
    if continues:
        # "$5 million, or 10%" and "to $5 million from $4 million" measure one thing. "587 in Canada" measures another.
        restates = previous and (
            not after or Role.CHANGE in (previous.role, figure.role) or figure.role is Role.EARLIER
        )
        label = {
            **sentence.terms(*figure.subject),
            **(previous.label if previous and restates and not names_among(after) else {}),
            **label,
        }
        if previous and not (figure.quantity.unit or counted):
            counted = previous.counted
            label = dict.fromkeys(counted, 1.0) | label
    elif previous:
        lead = sentence.terms(0, previous.quantity.start)
        shared = {term: weight for term, weight in shared.items() if term in lead}
    others = names_among(previous.label) if previous and names_among(figure.label) else set()
    return replace(
        figure,
        label=label,
        counted=counted,
        shared={term: shared[term] for term in shared if term not in label and term not in others},
    )


def _with_trailing_words(sentence: Sentence, figures: list[Figure]) -> list[Figure]:
    """In "from 44% to 56% on level 4", the words after the last figure are said of both."""
    for index in reversed(range(len(figures) - 1)):
        one, other = figures[index : index + 2]
        gap = sentence.text[one.quantity.end : other.quantity.start].strip()
        is_share = OF.match(sentence.text, other.quantity.end)
        if gap in ("to", "and") or (
            gap.strip(" ,") in ("to", "-", "–", "and", "or") and gap != ", or" and not is_share
        ):
            figures[index] = replace(one, label={**other.label, **one.label}, counted=one.counted or other.counted)
        elif gap in ("of", "of the", "of its", "out of"):
            # In "12 of the 80 bridges needed repair", what follows is said of the 12.
            figures[index] = replace(one, label={**other.label, **one.label}, counted=other.counted)
            figures[index + 1] = replace(other, label=dict.fromkeys(other.counted, 1), shared=other.label)
    return figures


def _figures_of_aside(
    sentence: Sentence, span: Span, quantities: Sequence[Quantity], outer: Sequence[Figure]
) -> Iterator[Figure]:
    """A figure in brackets is about what stands before them."""
    start, end = span
    host = _host(sentence, start, outer)
    for figure in _figures(sentence.without([(0, start + 1), (end - 1, len(sentence.text))]), quantities):
        is_interval = figure.quantity.in_range and not quantities[0].in_range
        if (
            is_interval
            or _STATISTIC.search(sentence.text, start, figure.quantity.end)
            or _INTERVAL.match(sentence.text, figure.quantity.end)
        ):
            label = {**host.label, STATISTIC: 1.0}
            yield replace(figure, label=label, shared={}, clause=(host.clause[0], end), subject=host.subject)
            continue
        restates_change = (
            host.role is Role.CHANGE and figure.role is Role.LEVEL and not OF.match(sentence.text, figure.quantity.end)
        )
        is_signed_change = host.direction and sentence.text[figure.quantity.start - 1] in "+−-–"
        yield replace(
            figure,
            quantity=signed(sentence.text, figure.quantity, host.direction * restates_change),
            label={**host.label, **figure.label},
            shared=host.shared,
            role=Role.CHANGE if restates_change or is_signed_change else figure.role,
            direction=host.direction if restates_change else figure.direction,
            period=figure.period if figure.period and figure.period.year else host.period,
            clause=(host.clause[0], end),
            subject=host.subject,
        )


def _host(sentence: Sentence, bracket: int, outer: Sequence[Figure]) -> Figure:
    """Return the figure that an opening bracket follows or, failing that, the words that it follows as a figure."""
    for figure in reversed(outer):
        if figure.clause[0] <= bracket <= figure.clause[1] and 0 <= bracket - figure.quantity.end < _HOST_RANGE:
            # In "5 of 19 (26%)", the share is that of the 5.
            parts = (each for each in outer if sentence.text[each.quantity.end : figure.quantity.start] == " of ")
            return next(parts, figure)
    opens = max((cut.end() for cut in sentence.find(_ASIDE_LEAD, 0, bracket)), default=0)
    return Figure(
        Quantity(Decimal(0), Decimal(1)),
        sentence.terms(opens, bracket),
        period=periods_of_change(sentence, sentence.periods_within(0, bracket))[0],
        direction=bool(sentence.find(DIRECTION, opens, bracket)),
        clause=(opens, bracket),
        subject=(opens, bracket),
    )
