"""The words that say what a figure is a figure of."""

import calendar
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from citeproof_judgement.facts.directions import DIRECTION
from citeproof_judgement.facts.glossary import EMPTY, PHRASES, WEAK, WHOLE
from citeproof_text.layout import Span
from citeproof_text.verbs import is_past
from citeproof_text.vocabulary import is_stop_word, normalize_word, term_of

Terms = Mapping[str, float]
"""Each term with its weight: how much it tells one figure from another."""

NAME_WEIGHT = 1.5
WEAK_WEIGHT = 0.3
_TRACE_WEIGHT = 0.01

_READINGS, _PATTERNS = zip(*(line.split(": ", 1) for line in PHRASES.strip().splitlines()), strict=True)
_PHRASE = regex.compile(
    "(?:"
    + "|".join(f"({pattern})" for pattern in _PATTERNS)
    + r"|(?P<lettered>(?:class|series|type|phase|group|plan|site|arm) (?-i:[A-Z]|[IVX]{2,3})))(?![\w&])",
    regex.IGNORECASE,
)
_TOKEN = re.compile(
    r"(?<![\w&])(?:(?P<word>[^\W\d_][^\W_]*(?:&\w|['’][^\W\d_]{1,2}\b)?|\d+[^\W\d_]{2}\w*)|\d+(?:\.\d+)?)"
)
_FOOTNOTE = re.compile(r"(?<=[a-z)]) ?\((?:\d|[a-e])(?:, ?\d)*\)|[¹²³⁴⁵⁶⁷⁸⁹]+|(?<=[a-z%]) ?\d\)(?=$| )")
# A sentence's first word is a name if another follows it, or if it is formed from a place's, as "European" is.
_NAME_AT_START = re.compile(
    r"[A-Z][a-z]+(?<!ed)(?<!ing) (?:& [A-Z]|[A-Z][a-z])|[A-Z][a-z]{2,}(?:ean|ican|(?<!Med)(?<!c)ian|[nm]ese) [a-z]"
)
_NUMBERED_NOUN = re.compile(r"([^\W\d]{2,})[ -]$")
_CAMEL_PART = re.compile(r"[A-Z][a-z]+|[A-Z]{2,}(?![a-z])")
_SAME_TERM = {"loss": "profit", "lose": "profit", "deficit": "equiti", "accum": "accumul"}
_MONTH_NAMES = frozenset(map(str.lower, calendar.month_name))
_LONGEST_ACRONYM = 5


class Word(NamedTuple):
    term: str
    weight: float
    start: int
    end: int


@lru_cache(maxsize=16_384)
def words_in(text: str, skipped: tuple[Span, ...] = (), *, titled: bool = False) -> tuple[Word, ...]:
    """Return the words that carry meaning, outside the `skipped` spans.

    A capital marks a name, except in `titled` text such as a heading or a table's label.
    """
    for start, end in (*skipped, *(note.span() for note in _FOOTNOTE.finditer(text))):
        text = text[:start] + "·" * (end - start) + text[end:]
    words: list[Word] = []
    position = 0
    for token in _TOKEN.finditer(text):
        written, (start, end) = token[0], token.span()
        if start < position:
            continue
        if not token["word"]:
            words += _number_words(token)
        elif _may_start_phrase(written) and (phrase := _PHRASE.match(text, start)):
            words += _phrase_words(phrase)
            position = phrase.end()
        else:
            is_name = (
                not titled
                and written[0].isupper()
                and (not _opens_sentence(text, start) or _NAME_AT_START.match(text, start) is not None)
            )
            term, weight = _weigh(written, capital_is_name=is_name)
            words += [Word(term, weight, start, end)] if weight else []
    return tuple(words)


def _opens_sentence(text: str, start: int) -> bool:
    return not text[max(0, start - 3) : start].strip(' "“(*-') or text[start - 2 : start] in (". ", ": ")


@lru_cache(maxsize=65_536)
def _may_start_phrase(word: str) -> bool:
    """Trying every phrase at every word would take most of the time of indexing a document."""
    return _PHRASE.match(word, partial=True) is not None


def _number_words(token: re.Match[str]) -> Iterator[Word]:
    """A number that is no figure names something. A second term says what: "#12" and "store#12"."""
    number = token[0].lstrip("0") or "0"
    yield Word(f"#{number}", NAME_WEIGHT, *token.span())
    if noun := _NUMBERED_NOUN.search(token.string, max(0, token.start() - 16), token.start()):
        yield Word(f"{noun[1].lower()}#{number}", _TRACE_WEIGHT, *token.span())


def _phrase_words(phrase: regex.Match[str]) -> Iterator[Word]:
    if phrase["lettered"]:
        yield Word(phrase[0].lower(), NAME_WEIGHT, *phrase.span())
        return
    for word in _READINGS[(phrase.lastindex or 1) - 1].split():
        term = WHOLE if word == WHOLE else term_of(word)
        weight = WEAK_WEIGHT if term in WEAK or term == WHOLE else NAME_WEIGHT if word.startswith("united") else 1
        yield Word(term, weight, *phrase.span())


@lru_cache(maxsize=65_536)
def _weigh(written: str, *, capital_is_name: bool) -> tuple[str, float]:
    plain = normalize_word(written)
    term = term_of(plain)
    term = _SAME_TERM.get(term, term)
    is_acronym = 1 < len(written) <= _LONGEST_ACRONYM and written.isupper() and capital_is_name
    if not is_acronym and (
        len(plain) < 2
        or plain in _MONTH_NAMES
        or is_stop_word(plain)
        or term in EMPTY
        or (term != "profit" and DIRECTION.fullmatch(plain))
    ):
        return term, 0
    if term in WEAK or (written.islower() and (is_past(plain) or plain.endswith("ly"))):
        return term, WEAK_WEIGHT
    is_name = (capital_is_name and written[0].isupper()) or not (written.isalpha() or written[-2:-1] in ("'", "’"))
    return term, NAME_WEIGHT if is_name or (written[1:] != written[1:].lower() and not written.isupper()) else 1


def terms_of(words: Iterable[Word]) -> dict[str, float]:
    terms: dict[str, float] = {}
    for word in words:
        terms[word.term] = max(word.weight, terms.get(word.term, 0))
    return terms


def numbers_clash(terms: Iterable[str], others: Iterable[str]) -> bool:
    """Return whether the two number the same thing differently, as "Store 12" and "Store 14" do."""
    mine, theirs = ({term for term in each if "#" in term[1:]} for each in (terms, others))
    nouns = [{term.partition("#")[0] for term in each} for each in (mine, theirs, mine & theirs)]
    return bool(nouns[0] & nouns[1] - nouns[2])


def strong_terms(terms: Terms) -> set[str]:
    """Return the terms that name something by themselves, unlike weak ones such as "net"."""
    return {term for term, weight in terms.items() if weight >= 1}


def names_among(terms: Terms) -> set[str]:
    return {term for term, weight in terms.items() if weight >= NAME_WEIGHT}


@lru_cache(maxsize=8192)
def abbreviations_in(text: str) -> Mapping[str, frozenset[str]]:
    """Return each way in which some words of the text could be abbreviated, with those words' terms.

    "Natural Questions" gives "nq", and "CuratedTREC" gives "trec", "Europe" gives "eur" and "Latin America" "latam".
    """
    found: dict[str, frozenset[str]] = {}
    for run in re.findall(r"[A-Za-z][A-Za-z ,&-]+", text):
        words = [word for word in re.findall(r"[A-Za-z]+", run) if word not in ("and", "of", "the", "for")]
        for word in words:
            if len(parts := _CAMEL_PART.findall(word)) > 1:
                keys = ["".join(part[0] for part in parts), *(part for part in parts if part.isupper())]
                found |= dict.fromkeys(map(str.lower, keys), _term_set([word]))
        for one, other in pairwise([*words, ""]):
            if one.istitle() and len(one) > _LONGEST_ACRONYM:
                found.setdefault(one[:3].lower(), _term_set([one]))
            if one.istitle() and other.istitle():
                found.setdefault(f"{one[:3]}{other[:2]}".lower(), _term_set([one, other]))
        for start in range(len(words)):
            for size in range(2, min(_LONGEST_ACRONYM, len(words) - start) + 1):
                spelled = words[start : start + size]
                if size > 2 or all(word[0].isupper() for word in spelled):
                    found.setdefault("".join(word[0] for word in spelled).lower(), _term_set(spelled))
    return found


def _term_set(words: Sequence[str]) -> frozenset[str]:
    return frozenset(term_of(word.lower()) for word in words)
