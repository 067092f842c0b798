"""Builders of search queries. A user's text is reduced to words, so that no service reads it as query syntax."""

import re
from textwrap import shorten

from citeproof_gather.filters import SourceFilter
from citeproof_text.language import ENGLISH
from citeproof_text.terms import function_words

_MOST_KEYWORDS = 20
_LONGEST_KEYWORD = 60
_LONGEST_QUERY = 400
_WORDS_PER_GROUP = 4
_NEGATIONS = frozenset({"not", "no", "never"})
_OPERATORS = frozenset({"and", "or", "not"})
# Matches words only. Query syntax never occurs inside a word, so it is dropped.
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~“”„«»‘’¿？，。]+(?:[.,'’-][^\W_]+)*")


def keywords(text: str) -> list[str]:
    """Return plain words that no engine reads as an operator, a field or a `!bang`."""
    words = [word[:_LONGEST_KEYWORD] for word in _WORD.findall(text.lower())]
    # Negations are kept: a search for a claim's opposite depends on them.
    stop_words = function_words(ENGLISH) - _NEGATIONS - {"us"}
    return list(dict.fromkeys([word for word in words if word not in stop_words] or words))[:_MOST_KEYWORDS]


def plain_query(text: str) -> str:
    """Build a query for a service that ranks by any of the words and has no operators."""
    return " ".join(keywords(text))


def boolean_query(text: str) -> str:
    """Build a query for a service that by default wants every word, which a paper refuting the claim seldom has.

    It asks for one word of each few, such as `(aspirin OR reduces OR stroke OR 25) AND (...)`. Figures and negations
    are never required, but raise the rank of a paper that has them.
    """
    words = keywords(text)
    optional = [word for word in words if word in _NEGATIONS or word[0].isdigit()]
    topic = [word for word in words if word not in optional]
    count = max(1, len(topic) // _WORDS_PER_GROUP)
    groups = [topic[index * len(topic) // count : (index + 1) * len(topic) // count] for index in range(count)]
    groups[-1] += optional
    return " AND ".join(f"({' OR '.join(map(_literal, group))})" for group in groups if group)


def _literal(word: str) -> str:
    return word if word.isalnum() and word not in _OPERATORS else f'"{word}"'


def engine_query(bounds: SourceFilter, text: str) -> str:
    """Build a query for a web search engine, with `site:` terms for the allowed domains if they fit."""
    sites = " OR ".join(f"site:{domain}" for domain in bounds.allowed)
    sites = f" {sites}" if 0 < len(sites) <= _LONGEST_QUERY // 2 else ""
    words = plain_query(text)
    return words and shorten(words, _LONGEST_QUERY - len(sites), placeholder="") + sites
