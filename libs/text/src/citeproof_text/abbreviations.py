"""The abbreviations that a document defines, as in "light vehicle production (LVP)"."""

import re

from citeproof_contracts.documents import Document
from citeproof_text.caching import cached_per_document

_SHORT = r"[A-Z][A-Za-z&]{0,5}[A-Z]"
_DEFINITION = re.compile(rf" [(\[][“\"]?({_SHORT})s?[”\"]?[)\];,]")
_USE = re.compile(rf"\b({_SHORT})s?\b")
_WORD = re.compile(r"[^\W\d_]+")
_END_OF_CLAUSE = re.compile(r"[.;:()\[\]\n\t|]")
_LOOKBACK = 90


def abbreviations_used(document: Document, text: str) -> tuple[tuple[str, str], ...]:
    """Return each abbreviation in the text that the document defines elsewhere, with what it stands for."""
    defined = _definitions(document)
    used = dict.fromkeys(_USE.findall(text)) if defined else {}
    return tuple((short, defined[short]) for short in used if short in defined and defined[short] not in text)


@cached_per_document
def _definitions(document: Document) -> dict[str, str]:
    defined: dict[str, str] = {}
    for found in _DEFINITION.finditer(document.text):
        if found[1] not in defined:
            before = _END_OF_CLAUSE.split(document.text[max(0, found.start() - _LOOKBACK) : found.start()])[-1]
            if words := _long_form(found[1], before):
                defined[found[1]] = words
    return defined


def _long_form(short: str, before: str) -> str | None:
    """Return the fewest last words that begin with the abbreviation's first letter and hold the others in order."""
    letters = re.compile(".*".join(short.replace("&", "")), re.IGNORECASE)
    words = list(_WORD.finditer(before))[-len(short) - 2 :]
    last = words[-len(short) :]
    are_initials = "".join(word[0][0] for word in last).upper() == short
    starts = (word.start() for word in (last if are_initials else reversed(words)))
    return next((before[start:] for start in starts if letters.match(before, start)), None)
