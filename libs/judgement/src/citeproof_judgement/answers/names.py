"""Find the names in a text, and check whether another text mentions them."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

import regex

from citeproof_text import sentences_of
from citeproof_text.language import ENGLISH
from citeproof_text.terms import function_words

_TOKEN = regex.compile(r"[\p{Latin}\d]+(?:&\p{Latin}+)*(?:\.\p{Lu}\b)*|['’]s\b|&|\S")
_WORD = re.compile(r"[^\W_]+")
_CODE = re.compile(r"(?:FY|CY|[QH])?\d+(?:[QH]\d+|[KQF]|s|st|nd|rd|th)?|FY|\w", re.IGNORECASE)
_CAPITALISED_NOUNS = "de"
_GERMAN_NAME = regex.compile(r"\b(?:von|bei|Firma|Unternehmen) (\p{Lu}[\w&-]+)")
_NOT_NAMES = frozenset(
    """
    january february march april may june july august september october november december monday tuesday wednesday
    thursday friday saturday sunday usd eur gbp ceo cfo coo cto agm gaap non ifrs eps ebit ebitda cogs capex opex
    fcf roa roe roi dpo dso dio ccc ar ap ppe ppne fx yoy ytd cagr kpi sg&a r&d d&a pp&e p&l m&a
    """.split()
)
_GENERIC_POSSESSORS = frozenset(
    """
    company firm business group corporation organization organisation management year quarter world let
    """.split()
)
_PREFIX = 4
_MIN_SIMILARITY = 0.8


def words_of(text: str) -> list[str]:
    """Return the text's words in lower case, without accents."""
    plain = text if text.isascii() else regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", text))
    return _WORD.findall(plain.casefold())


def names_in(text: str, language: str = ENGLISH) -> list[str]:
    """Return the runs of capitalised words. Text in upper case or title case gives none: its capitals mean nothing."""
    if language == _CAPITALISED_NOUNS:
        return _GERMAN_NAME.findall(text)
    if text.isupper() or (text.istitle() and len(text.split()) > 3):
        return []
    ignored = function_words(language) | _NOT_NAMES
    return list(dict.fromkeys(name for sentence in sentences_of(text) for name in _capitalised_runs(sentence, ignored)))


def _capitalised_runs(sentence: str, ignored: frozenset[str]) -> list[str]:
    tokens = list(_TOKEN.finditer(sentence))
    named = [
        not t[0].islower() and t[0].lower() != t[0] and t[0].casefold() not in ignored and not _CODE.fullmatch(t[0])
        for t in tokens
    ]
    if len(tokens) > 1 and tokens[0][0].istitle() and tokens[1][0] not in ("'s", "’s"):
        named[0] = False
    spans: list[tuple[int, int]] = []
    for token in (token for token, is_name in zip(tokens, named, strict=True) if is_name):
        joined = spans and sentence[spans[-1][1] : token.start()] in (" ", " & ", "-")
        spans.append((spans.pop()[0] if joined else token.start(), token.end()))
    return [sentence[start:end] for start, end in spans]


def possessors_in(question: str) -> list[str]:
    """Return the words before "'s", which say whose things the question asks about."""
    found = re.findall(r"([\w&]+)['’]s\b", question)
    return [word for word in found if word.casefold() not in _GENERIC_POSSESSORS | function_words(ENGLISH)]


def has_name(text: str, name: str) -> bool:
    """Return whether the text has every word of the name."""
    return " ".join(words_of(name)) in _vocabulary(text)[1] or _vocabulary(text)[0].issuperset(words_of(name))


def has_name_loosely(text: str, name: str) -> bool:
    """Return whether the text has any word of the name, even inflected, misspelt or abbreviated."""
    known, _ = _vocabulary(text)
    words = words_of(name)
    if not known.isdisjoint([*words, "".join(words), "".join(word[0] for word in words)] if words[1:] else words):
        return True
    if name.isupper() and re.search(r"\b" + r"[\w.]*\W+(?:[a-z]{2,3} )?".join(re.sub(r"\W", "", name)), text):
        return True
    alike = {word: [other for other in known if other[0] == word[0]] for word in words if len(word) >= _PREFIX}
    return any(
        any(other.startswith(word[: max(_PREFIX, len(word) - 3)]) for other in others)
        or get_close_matches(word, others, 1, _MIN_SIMILARITY)
        for word, others in alike.items()
    )


@lru_cache(maxsize=64)
def _vocabulary(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the text's words, and each pair of adjacent words joined together."""
    words = words_of(text)
    return frozenset(words), frozenset(map(str.__add__, words, words[1:]))
