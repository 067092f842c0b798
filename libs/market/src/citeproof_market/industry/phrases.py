"""Finds the phrases that name a market, and decides whether they name the requested one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import MAXYEAR
from functools import lru_cache
from typing import NamedTuple

from citeproof_judgement.agreement.antonyms import FALLING, RISING
from citeproof_market.industry.places import WORLD, canonical_place, places_in, without_places
from citeproof_text.language import ENGLISH
from citeproof_text.terms import function_words, terms_of

_HEAD = re.compile(
    r"\b(?:market|industry|sector|sales|spending|turnover|revenues?)\b(?: size| value)?"
    r"(?! (?:leader|share|research|report|data|player|cap|analy|group|body|association|tax|team)\w*)",
    re.IGNORECASE,
)
_LINKS_TEXT = """
a about almost also amounted an and annual annually anticipated approximately are around at average be been between by
cagr came close compound could during estimated expected for forecast forecasted from generated had has have hit in is
it its last nearly now of on over per period poised predicted projected rate reach reached reaching registering
roughly set should size some stands stood than the through to total totaled totalled totals until value valued was
were which will with worth year years exhibiting representing further amount amounts generates hits reaches
today currently toward towards exhibit generate revenue become
"""
_LINKS = frozenset(_LINKS_TEXT.split())
_BEFORE_SUBJECT = frozenset(
    [
        "puts",
        "put",
        "values",
        "valued",
        "estimates",
        "estimated",
        "expects",
        "says",
        "said",
        "sizes",
        "found",
        "shows",
        "forecasts",
    ]
)
_GENERIC_TERMS = terms_of("total overall whole entire annual retail size value fast growing booming huge")
_OF_A_MARKET = ("market", "industry", "sector")
_NOT_THE_WHOLE = re.compile(
    r"(?:\b(?:our|its|their|mark to"
    r"|(?:increase|decrease|rise|drop|decline|loss|part|half) (?:in|of)(?: the)?)|s['’]) $",
    re.IGNORECASE,
)
# "Our share of the", "prices in the": the sentence is about that noun, unless it means the market's own size.
_OWNED = re.compile(
    r"\b(?!(?:size|value|worth|revenues?|sales|turnover|growth|spending|estimates?|forecasts?|projections?|rate)\b)"
    r"[a-z]+ (?:of|in|from|within) the $",
    re.IGNORECASE,
)
_FRONTED = re.compile(r"(?:In|Within|Among|For|Excluding|Outside)\b(?P<words>[^,]*), ")
_PREPOSITION = re.compile(r" (?:for|of|on|in|across)(?: the)?(?= [^\W\d])")
_CLAUSE_END = re.compile(
    r"[,;:(—–](?!\d)|\b(?:and|but|while|as|with|which|when|after|before|despite|amid|because|thanks|owing|due|driven"
    r"|following|according|compared|versus|against|year.on.year|year.over.year|yoy|CAGR|in (?:real|nominal) terms"
    r"|(?:this|next) year|today|alone|on the back of|for the first time)\b",
    re.IGNORECASE,
)
_PAIR = re.compile(r"(?=\b([\w-]+) (?:and|&|or|vs\.?) ([\w-]+))")
# A stem this long also counts inside a word: "biopharmaceuticals" are pharmaceuticals.
_SHORTEST_ROOT = 6
_WORD = re.compile(r"[^\W\d][\w'’.&-]*\w\.?|[^\W\d]|[,;:()]")


@lru_cache(maxsize=256)
def head_terms(topic: str) -> frozenset[str]:
    """Return the terms of what a topic is a kind of: "tea" for "loose tea for offices", both for "tea and coffee"."""
    things = re.split(r",|&|/|\b(?:and|or)\b", _PREPOSITION.split(without_places(topic))[0])
    generic = _GENERIC_TERMS | terms_of("market industry sector products goods business")
    words = ([terms for word in re.split(r"[\s-]", thing) if (terms := terms_of(word) - generic)] for thing in things)
    return frozenset({term for each in words if each for term in each[-1]} or terms_of(topic))


class MarketPhrase(NamedTuple):
    """The words that name a market, and their offsets in the sentence."""

    words: str
    start: int
    end: int


@dataclass(frozen=True)
class Market:
    """The market that a run researches. A figure for a year after `this_year` is a forecast, whatever its wording."""

    topic: str
    region: str | None = None
    this_year: int = MAXYEAR

    @property
    def subject(self) -> str:
        return f"{self.topic} in {canonical_place(self.region)}" if self.region else self.topic

    def is_about(self, text: str) -> bool:
        """Return whether `text` has the topic's head noun. "Specialty coffee" is not about "specialty tea"."""
        terms = terms_of(text)
        return any(
            head in terms or (len(head) >= _SHORTEST_ROOT and any(head in term for term in terms))
            for head in head_terms(self.topic)
        )

    def is_only_about(self, heading: str) -> bool:
        """Return whether a heading names this market, and not as one of several, as "Coffee and tea" does."""
        pairs = (pair.groups() for pair in _PAIR.finditer(heading))
        return self.is_about(heading) and not any(self.is_about(one) != self.is_about(other) for one, other in pairs)

    def is_segment(self, label: str) -> bool:
        """Return whether a company's segment is named after this market: by its head noun, or by half its words."""
        terms = terms_of(without_places(label))
        return self.is_about(label) or 0 < len(terms) <= 2 * len(terms & terms_of(self.topic))

    def names_another(self, text: str) -> bool:
        """Return whether `text` does not name this market, but does name a different one."""
        others = (each for each in market_phrases_in(text) if terms_of(without_places(each.words)) - _GENERIC_TERMS)
        named = (text[each.start : each.end].casefold() for each in others)
        return not self.is_about(text) and any(head in phrase for phrase in named for head in _OF_A_MARKET)

    def is_elsewhere(self, text: str) -> bool:
        """Return whether `text` names places, none of which is the market's region."""
        places = places_in(text)
        return bool(self.region and places) and canonical_place(self.region or "") not in places

    def subject_of(self, words: str, sentence: str, around: str) -> str:
        """Return the subject for a figure of the market that `words` name.

        Only this exact market gets `self.subject`. A part of it, a wider market and another place each get their own.
        """
        thing = " ".join(without_places(words).split())
        own = terms_of(thing) - _GENERIC_TERMS - terms_of(self.region or "")
        same = own == terms_of(without_places(self.topic)) - _GENERIC_TERMS - terms_of("market industry sector")
        name = (
            self.topic
            if same or (not own and any(map(self.is_only_about, around.split("\n"))))
            else thing.casefold() or "an unnamed market"
        )
        places = places_in(words) or places_in(sentence) or places_in(around)
        # With no region, "the market" and "the global market" are one market.
        places = [place for place in places if self.region or place != WORLD]
        place = " and ".join(places) or (self.region and canonical_place(self.region))
        return f"{name} in {place}" if place and place not in places_in(name) else name


def _is_link(word: str) -> bool:
    word = word.casefold().rstrip(".")
    return word in _LINKS or not word[:1].isalpha() or bool(RISING.fullmatch(word) or FALLING.fullmatch(word))


def _ends_phrase(word: str) -> bool:
    plain = word.casefold() in function_words(ENGLISH) or word in _BEFORE_SUBJECT or _is_link(word)
    return plain and not places_in(word) and word.casefold() not in ("total", "annual")


def market_phrases_in(text: str) -> Iterator[MarketPhrase]:
    """Yield the phrases in `text` that name a market.

    Bare "sales" and "our sales" are taken as a company's, unless they refer to a market that was just named.
    """
    previous = None
    for head, phrase in _candidate_phrases(text):
        if _NOT_THE_WHOLE.search(text, 0, phrase.start):
            continue
        if head.casefold().startswith(_OF_A_MARKET) or terms_of(without_places(phrase.words)) - _GENERIC_TERMS:
            yield (previous := phrase)
        elif previous and only_linking_words(text[previous.end : phrase.start]):
            yield previous._replace(end=phrase.end)


def _candidate_phrases(text: str) -> Iterator[tuple[str, MarketPhrase]]:
    """Yield each head noun, such as "market" or "sales", with the phrase around it."""
    for head in _HEAD.finditer(text):
        start, end = head.start(), head.end()
        for word in reversed(list(_WORD.finditer(text, 0, start))):
            if _ends_phrase(word[0]) or text[word.end() : start].strip():
                break
            start = word.start()
        after: list[str] = []
        while joint := _PREPOSITION.match(text, end):
            reached = joint.end()
            while (more := _WORD.match(text, reached + 1)) and text[reached] == " " and not _ends_phrase(more[0]):
                reached = more.end()
            if reached == joint.end():
                break
            after.append(text[joint.end() : reached])
            end = reached
        yield head[0], MarketPhrase(text[start : head.start()] + "".join(after), start, end)


def _is_filler(word: str) -> bool:
    return _is_link(word) or word.casefold() in function_words(ENGLISH)


def is_complete(text: str, phrase: MarketPhrase) -> bool:
    """Return whether the phrase is complete, and not the start of a longer one such as "the market deal"."""
    return all(map(_is_filler, _WORD.findall(text, phrase.end)[:1]))


def covers_whole_market(rest: str, words: str) -> bool:
    """Return whether the text after a figure leaves it about the whole market, unlike "online" or "at Tesco".

    `rest` is that text, and `words` name the market.
    """
    clause = without_places(_CLAUSE_END.split(rest, maxsplit=1)[0])
    known = terms_of(f"{words} market industry") | _GENERIC_TERMS
    return all(_is_filler(word) or terms_of(word) <= known for word in _WORD.findall(clause))


def is_narrowed(text: str, phrase: MarketPhrase) -> bool:
    """Return whether words before the phrase limit it, as "In the retail sector," and "Our share of the" do."""
    fronted = _FRONTED.match(text, 0, phrase.start)
    limited = fronted is not None and not covers_whole_market(fronted["words"], phrase.words)
    return limited or _OWNED.search(text, 0, phrase.start) is not None


def only_linking_words(text: str) -> bool:
    """Return whether `text` has only words that join a market to its figure, such as "was valued at"."""
    return all(map(_is_link, _WORD.findall(without_places(text))))
