"""Detect the language of a text."""

import re
from functools import cache
from typing import TYPE_CHECKING

import stopwordsiso

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

ENGLISH = "en"

# Short texts are easily mistaken, so another language must be this many times as likely as English.
_MIN_ODDS_OVER_ENGLISH = 15
_SAMPLE = 2_000
# Words that only English has. They let most runs skip loading the language identifier, which takes 100 MB.
_ENGLISH_WORD = re.compile(r"\b(?:the|with|that|this|which|what|when|where|who|why|how|does|were|from|they)\b", re.I)
_MIN_ENGLISH_WORD_SHARE = 0.06
_COMMON_WORD = re.compile(r"\b[a-z]{2,}\b|[^\W\d_a-zA-Z]")


def language_of(text: str) -> str:
    """Return an ISO 639-1 code: English unless there is clear evidence of another language."""
    sample = text[:_SAMPLE]
    if sample.isascii() and len(_ENGLISH_WORD.findall(sample)) >= _MIN_ENGLISH_WORD_SHARE * len(sample.split()):
        return ENGLISH
    if not _COMMON_WORD.search(sample):
        # Names, acronyms and figures belong to no language.
        return ENGLISH
    # Skip dialects and small languages: short texts in a related big language are mistaken for them, and they have no
    # stop word lists.
    odds = {code: chance for code, chance in _identifier().rank(sample) if stopwordsiso.has_lang(code)}
    likeliest: str = max(odds, key=odds.__getitem__)
    return likeliest if odds[likeliest] > _MIN_ODDS_OVER_ENGLISH * odds[ENGLISH] else ENGLISH


def is_english(text: str) -> bool:
    return language_of(text) == ENGLISH


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
