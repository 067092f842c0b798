"""Detects a text's language and tokenizes it for the keyword index."""

import re
import unicodedata
from functools import cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

ENGLISH = "english"
OTHER = "other"

# Latin-script languages are detected by their stop words, and the others by their script.
_LATIN = (
    *(ENGLISH, "german", "spanish", "french", "italian", "portuguese"),
    *("dutch", "swedish", "danish", "norwegian", "finnish", "hungarian"),
)
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_SCRIPTS = {
    "russian": re.compile("[\u0400-\u04ff]"),
    "arabic": re.compile("[\u0600-\u06ff]"),
    "greek": re.compile("[\u0370-\u03ff]"),
    "tamil": re.compile("[\u0b80-\u0bff]"),
    OTHER: re.compile(f"[\u0590-\u05ff\u0900-\u0b7f\u0c00-\u0dff{_UNSPACED}]"),
}
_HAS_STOP_WORDS = (*_LATIN, "russian")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# Soft hyphens, joiners, and Arabic's optional vowels and stretching.
_IGNORED_CHARACTERS = re.compile("[\u00ad\u200c\u200d\u0640\u064b-\u0652\u0670]")
# Letters are split from digits, so that FY2018 finds 2018 and IL6 finds IL-6.
_DIGITS = re.compile("([0-9]+)")
# Common in questions and rare in reports, so BM25 would overweight them. Tantivy's other stop lists have such words.
_QUESTION_WORDS = (
    *("what", "which", "who", "whom", "whose", "when", "where", "why", "how", "many", "much", "do", "does", "did"),
    *("has", "have", "had", "been", "were", "being", "can", "could", "would", "should", "from", "its", "about"),
    *("than", "those", "also", "we", "you", "he", "she", "his", "her", "our"),
)
_SAMPLE_CHARACTERS = 600
_LONGEST_TERM = 80


def language_of(text: str) -> str:
    """Detect the language from the middle of the text, as front matter is often in another language or none."""
    middle = max(0, (len(text) - _SAMPLE_CHARACTERS) // 2)
    sample = text[middle : middle + _SAMPLE_CHARACTERS]
    if not sample.isascii():
        written, language = max((len(script.findall(sample)), name) for name, script in _SCRIPTS.items())
        if written > sum(map(str.isalpha, sample)) / 4:
            return language
    words = len(_splitter(None).analyze(sample))
    stop_words = {ENGLISH: words - len(_splitter(ENGLISH).analyze(sample))}
    if stop_words[ENGLISH] < words / 6:
        stop_words |= {name: words - len(_splitter(name).analyze(sample)) for name in _LATIN[1:]}
    likeliest = max(stop_words, key=stop_words.__getitem__)
    return likeliest if stop_words[likeliest] > max(words / 6, 1) else ENGLISH


def terms(text: str, language: str) -> list[str]:
    """Return stems, without stop words. Scripts without spaces between words give character unigrams and bigrams."""
    if not text.isascii():
        text = _UNSPACED_RUN.sub(_grams, _IGNORED_CHARACTERS.sub("", unicodedata.normalize("NFKC", text)))
    return _analyzer(language).analyze(" ".join(_DIGITS.split(text)))


def _grams(run: re.Match[str]) -> str:
    letters = run[0]
    return f" {' '.join(letters)} {' '.join(map(str.__add__, letters, letters[1:]))} "


def _with_stop_words(builder: TextAnalyzerBuilder, language: str | None) -> TextAnalyzerBuilder:
    if language == ENGLISH:
        # Before the case is folded, so that "WHO" is kept.
        builder = builder.filter(Filter.custom_stopword([*_QUESTION_WORDS, *map(str.capitalize, _QUESTION_WORDS)]))
    builder = builder.filter(Filter.lowercase())
    return builder.filter(Filter.stopword(language)) if language and language in _HAS_STOP_WORDS else builder


@cache
def _splitter(language: str | None) -> TextAnalyzer:
    return _with_stop_words(TextAnalyzerBuilder(Tokenizer.simple()), language).build()


@cache
def _analyzer(language: str) -> TextAnalyzer:
    # English stop words are removed in every language, or a query's "the" would be a rare word that finds German pages.
    builder = _with_stop_words(
        TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_TERM)), ENGLISH
    )
    if language != ENGLISH:
        builder = _with_stop_words(builder, language)
    # Latin words within another script are mostly English.
    return (
        builder.filter(Filter.stemmer(ENGLISH if language == OTHER else language)).filter(Filter.ascii_fold()).build()
    )
