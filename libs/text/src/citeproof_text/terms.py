"""Reduce text in any language to its terms (stemmed content words), and measure the overlap with a question."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

import regex
import Stemmer
import stopwordsiso

from citeproof_text.language import ENGLISH

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
# Digits are split from letters, so that "FY2022" matches "2022".
_WORD = regex.compile(rf"({_UNSPACED}+)|\d+(?:[.,]\d+)*|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+", regex.V1)
_LONG_WORD = regex.compile(r"\p{Latin}{13,}")
_STEM_LETTERS = 6

# The published English list holds words such as "invention" and "problem", which matter in questions.
_ENGLISH_FUNCTION_WORDS = """
a about after all also am an and any are as at be been before being between both but by can could did do does during
each for from had has have he her hers him his how i if in into is it its many may me might much must my no nor not of
on one or other our s shall she should so some such t than that the their them then there these they this those to under
until up upon us was we were what when where whether which while who whom whose why will with would you your
"""


@cache
def function_words(language: str) -> frozenset[str]:
    """Return the language's stop words."""
    return frozenset(_ENGLISH_FUNCTION_WORDS.split() if language == ENGLISH else stopwordsiso.stopwords(language))


def terms_of(text: str, language: str = ENGLISH) -> set[str]:
    """Return the text's word stems, or pairs of characters for scripts that have no spaces between words."""
    words, pairs = [], []
    for match in _WORD.finditer(unicodedata.normalize("NFKC", text).casefold()):
        if run := match[1]:
            pairs += [run[index : index + 2] for index in range(max(1, len(run) - 1))]
        else:
            words.append(match[0])
    stop_words = function_words(language)
    return {*_stems([word for word in words if word not in stop_words], language), *pairs} - stop_words


def _stems(words: list[str], language: str) -> list[str]:
    try:
        # A stemmer may not be shared between threads, and is cheap to make.
        return list(Stemmer.Stemmer(language, 0).stemWords(words))
    except KeyError:
        return [word[:_STEM_LETTERS] if word.isalpha() else word for word in words]


def share_in(text: str, statement: str) -> float:
    """Return the share of the statement's terms that the text has."""
    wanted = terms_of(statement)
    return len(wanted & terms_of(text)) / max(1, len(wanted))


def term_coverage(question: str, texts: Sequence[str], language: str = ENGLISH) -> list[float]:
    """Return the share of the question's terms in each text. A term that few of the texts have counts for more."""
    asked = terms_of(question, language)
    shared = [(asked & terms_of(text, language)) | _terms_in_compounds(asked, text) for text in texts]
    texts_with_term = Counter(term for terms in shared for term in terms)
    weights = {term: math.log(1 + len(texts) / max(1, texts_with_term[term])) for term in asked}
    whole = math.fsum(weights.values()) or 1
    return [math.fsum(weights[term] for term in terms) / whole for terms in shared]


def _terms_in_compounds(terms: set[str], text: str) -> set[str]:
    """Return the terms that occur inside very long words.

    Some PDFs lose their spaces ("Totalcurrentassets"), and some languages write compounds as one word.
    """
    long_words = " ".join(_LONG_WORD.findall(text)).casefold()
    return {term for term in terms if len(term) > 3 and term in long_words} if long_words else set()
