"""Figures with what they are figures of: the words, period and rate that belong to each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, takewhile

from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, terms_in
from citeproof_text.quantities import Period, Quantity
from citeproof_text.vocabulary import term_set

_SPANS = "second|minute|hour|day|night|week|fortnight|month|quarter|year|decade|century"
_RATE = re.compile(
    rf"(?:\b(?:per|each|every|(?<!in )(?<!for )(?<!over )(?<!than )(?<!from )(?<!after )an?)[ -]|/)({_SPANS}|annum)\b"
    r"(?! (?:ago|earlier|before|later|after|of)\b|-)|\bfirst (day|week|weekend|month|year)\b|\b(hour|dai|night|week"
    r"|month|quarter|year|annual)ly\b|\b(annual)\b",
    re.IGNORECASE,
)
_SAME_SPAN = {"dai": "day", "night": "day", "annual": "year", "annum": "year"}
_ROLE = re.compile(
    r"\b(?:(?P<start>from)|(?P<end>to)|(?P<change>by|rose|fell|grew"
    r"|(?<!made )(?<!make )(?<!makes )(?<!set )(?<!took )(?<!take )(?<!ing )up|down|gained|dropped|climbed|jumped"
    r"|increased"
    r"|decreased|declined|risen|fallen|grown|(?:rise|fall|increase|decrease|drop|decline) of)) $",
    re.IGNORECASE,
)
_COMPARED = re.compile(
    r" (?P<change>(?:lower|higher|fewer|less|more) than|increase|decrease|rise|fall|drop|reduction)\b"
)
_YEAR_BEFORE = re.compile(
    r"\b(?:from|against|versus|vs\.?|with|to)\b.{1,40}\b(?:year (?:earlier|before|ago)|(?:previous|prior"
    r"|preceding) year)"
)
_SECOND_HALF = re.compile(r"\b(?:from|to|with|than|on|or)\b")
_POINTS_BACK = re.compile(r"(?:It|They|He|She|Their|His|Her|The (?:company|firm|group))\b(?! (?:rival|parent))")
_OWN_SUBJECT = re.compile(
    r"\W*(?:and|but|while|whereas|;) (?:[^\W\d]+ ){1,5}(?:was|were|is|are|has|have|had|rose|fell|grew)\b"
)
_PRONOUN = re.compile(r"\b(?:it|they|he|she|him|her|his|their|them|we|our|th(?:is|at|e) (?:company|firm|group))\b")
_WHOLE = "#whole"
_NEAR = 24
_RESPECTIVELY = re.compile(r"\brespectively\b")
# Verbs that go with any figure, and so tell none from another.
_EMPTY = term_set(
    "report total reach stand come record post book make amount figure number show see take get hit bring"
)


@dataclass(frozen=True, slots=True)
class Mention:
    """`own` are the terms beside the figure, `shared` those that it has from its sentence or table."""

    quantity: Quantity
    own: frozenset[str]
    shared: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    counted: frozenset[str] = frozenset()
    periods: tuple[Period, ...] = ()
    rates: frozenset[str] = frozenset()
    role: str | None = None
    text: str = ""
    subject: frozenset[str] = frozenset()
    row_label: frozenset[str] | None = None
    bracketed: bool = False

    @property
    def terms(self) -> frozenset[str]:
        return self.own | self.shared | self.names


def rates_in(text: str) -> frozenset[str]:
    spans = (next(filter(None, groups)).lower() for groups in _RATE.findall(text))
    return frozenset(_SAME_SPAN.get(span, span) for span in spans)


def distinctive_terms(found: frozenset[str]) -> frozenset[str]:
    return found - _EMPTY


@lru_cache(maxsize=8192)
def mentions_in(sentence: ParsedSentence) -> tuple[Mention, ...]:
    quantities = sentence.quantities
    if not quantities:
        return ()
    edges = [0, *(_border(sentence, one, other) for one, other in pairwise(quantities)), len(sentence.text)]
    found = [_mention(sentence, q, start, end) for q, (start, end) in zip(quantities, pairwise(edges), strict=True)]
    if _RESPECTIVELY.search(sentence.text):
        return tuple(_in_order(sentence, found))
    return tuple(_completed(sentence, _parts_of_wholes(sentence, found), edges))


def _border(sentence: ParsedSentence, one: Quantity, other: Quantity) -> int:
    """Where the words of one figure end and those of the next begin."""
    cuts = [cut for cut in sentence.cuts if one.end <= cut <= other.start]
    if cuts:
        firm = [cut for cut in cuts if sentence.text[cut].isalpha() or sentence.text[cut] == ";"]
        return (firm or [cut for cut in cuts if sentence.text[cut] == ","] or cuts)[-1]
    joints = list(_SECOND_HALF.finditer(sentence.text, max(one.end, other.start - _NEAR), other.start))
    return joints[-1].start() if joints else max(one.end, other.start)


def _mention(sentence: ParsedSentence, quantity: Quantity, start: int, end: int) -> Mention:
    text = sentence.text[start:end]
    own = distinctive_terms(terms_in(sentence.between(start, end)))
    opens, closes = sentence.clause_at(quantity.start)
    following = sentence.between(quantity.end, min(end, closes))
    periods = [period for period in sentence.periods if start <= period.start < end]
    role = _ROLE.search(sentence.text[max(0, quantity.start - 14) : quantity.start])
    role = role or _COMPARED.match(sentence.text, quantity.end)
    return Mention(
        quantity,
        own,
        names=own & sentence.name_terms,
        counted=terms_in(takewhile(lambda word: word.term, following[:3])),
        periods=tuple([period for period in periods if opens <= period.start < closes] or periods),
        rates=rates_in(text) or rates_in(sentence.text[quantity.end : quantity.end + len(" a century")]),
        role=role.lastgroup if role and not quantity.in_range else None,
        text=text,
        subject=_named_subject(sentence),
    )


@lru_cache(maxsize=1024)
def _named_subject(sentence: ParsedSentence) -> frozenset[str]:
    """All the sentence's names, if it opens with one and has no pronoun that could bring in somebody else."""
    opens = sentence.names and sentence.text[: sentence.names[0][0].start] in ("", "The ")
    return sentence.name_terms if opens and not _PRONOUN.search(sentence.text) else frozenset()


def _parts_of_wholes(sentence: ParsedSentence, found: list[Mention]) -> list[Mention]:
    """In "12 of the 80 bridges needed repair", what follows is said of the 12."""
    for index, (part, whole) in enumerate(pairwise(found[:])):
        if sentence.text[part.quantity.end : whole.quantity.start] in (" of ", " of the ", " of its ", " out of "):
            counted = terms_in(sentence.between(whole.quantity.end, len(sentence.text))[:1])
            found[index] = replace(part, own=part.own | whole.own, counted=whole.counted)
            found[index + 1] = replace(whole, own=counted | {_WHOLE}, counted=counted, names=part.names | whole.names)
    return found


def _completed(sentence: ParsedSentence, found: Sequence[Mention], edges: Sequence[int]) -> Iterator[Mention]:
    """What a figure leaves unsaid it has from the one before: "sales of 5 in 2020 and a profit of 2"."""
    lead = [word for word in sentence.between(0, found[0].quantity.start) if word.term]
    # The word just before the first figure says what that figure is; the rest is the subject of them all.
    subject = distinctive_terms(terms_in(lead[:-1]))
    dated = [mention.periods for mention in found if mention.periods]
    previous = None
    for mention, edge in zip(found, edges, strict=False):
        periods = mention.periods or _year_before(mention, previous) or (dated[0] if len(dated) == 1 else ())
        if previous and mention.periods and mention.periods[0].start >= sentence.clause_at(mention.quantity.start)[1]:
            periods += previous.periods
        if mention.role == "start" and not mention.periods and not _YEAR_BEFORE.search(mention.text):
            periods = ()
        shared = subject - found[0].names if mention.names else subject
        if previous and _OWN_SUBJECT.match(mention.text):
            shared = frozenset()
        if previous and not terms_in(sentence.between(edge, mention.quantity.start)):
            shared |= distinctive_terms(terms_in(lead)) - (found[0].names if mention.names else set())
        if previous and not mention.own - mention.counted:
            shared |= previous.terms - previous.counted
        names = mention.names or (previous.names if previous else frozenset())
        previous = replace(mention, shared=shared, names=names, periods=periods)
        yield previous


def _year_before(mention: Mention, previous: Mention | None) -> tuple[Period, ...]:
    if previous is None or not _YEAR_BEFORE.search(mention.text):
        return ()
    return tuple(replace(period, year=period.year - 1) for period in previous.periods if period.year)


def _in_order(sentence: ParsedSentence, found: Sequence[Mention]) -> Iterator[Mention]:
    """In "5 and 6 in 2019 and 2020, respectively" nearness says nothing, and order says all."""
    periods, names = sentence.periods, sentence.names
    for index, mention in enumerate(found):
        paired = (periods[index],) if len(periods) == len(found) else periods
        named = terms_in(names[index]) if len(names) == len(found) else sentence.name_terms
        own = distinctive_terms(sentence.terms - sentence.name_terms) | named
        yield replace(mention, own=own, names=named, periods=paired)


def in_running_text(sentences: Sequence[ParsedSentence]) -> Iterator[tuple[ParsedSentence, Mention]]:
    """A sentence that names nobody is about whoever was named last, and a bare figure counts what the last did."""
    named: frozenset[str] = frozenset()
    counted: frozenset[str] = frozenset()
    for sentence in sentences:
        for mention in mentions_in(sentence):
            points_back = _POINTS_BACK.match(sentence.text) or not any(
                n[0].start < mention.quantity.start for n in sentence.names
            )
            if not mention.quantity.unit:
                counted = mention.counted or counted
                mention = (
                    replace(mention, shared=mention.shared | counted) if _POINTS_BACK.match(sentence.text) else mention
                )
            yield sentence, replace(mention, names=mention.names | named) if points_back else mention
        if sentence.name_terms:
            named = sentence.name_terms | named if _POINTS_BACK.match(sentence.text) else sentence.name_terms


def numbered(quantities: Sequence[Quantity]) -> frozenset[str]:
    """Figures as terms, for rows and columns such as "16-24" and "Two bedrooms"."""
    return frozenset(f"#{quantity.value.normalize()}" for quantity in quantities)
