"""Answer "What does X stand for?" from the place where a document defines X."""

import re
from collections.abc import Sequence

from citeproof_contracts.answers import ShortAnswer
from citeproof_contracts.documents import Document
from citeproof_judgement.answers.cited_findings import Cite
from citeproof_text import quotes_in, text_for_display

_ASKED = re.compile(
    r"(?i:what (?:does|do|is) (?:the (?:abbreviation|acronym) )?)\W?(?P<short>[A-Z][A-Za-z&]{0,6}[A-Z])\W? "
    r"(?:stand for|short for|mean)\b"
)
_BETWEEN_WORDS = r",?[ -](?:(?:of|and|for|the|in|on|to|&) ){0,2}"


def spelled_out(question: str, documents: Sequence[Document], cite: Cite) -> ShortAnswer | None:
    """Return the words before "(X)" whose initials are X, if the question asks what X stands for."""
    if not (asked := _ASKED.match(question)):
        return None
    short = re.escape(asked["short"])
    words = _BETWEEN_WORDS.join(rf"{letter}[\w’']*" for letter in asked["short"] if letter.isupper())
    definition = re.compile(rf"\b((?i:{words})) \(\W?{short}s?\W?\)")
    for document in documents:
        for found in re.finditer(rf"\(\W?{short}s?\W?\)", document.text):
            for quote in quotes_in(document, found.start(), found.end()):
                if defined := definition.search(text_for_display(quote)):
                    return ShortAnswer(text=defined[1], claim_refs=(cite(quote),))
    return None
