"""Finding the stored text behind what a provider says that it cited."""

import html
import re

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.text.quotes import quote_at, quotes_in

_ALIKE = {mark: f"[{marks}]" for marks in ("'‘’", '"“”„', "-‐‑–—") for mark in marks}
_CUT_SHORT = ("...", "…")


def locate(document: Document, cited_text: str) -> Quote | None:
    """The first place that has these words, whatever their spacing, entities and quotation marks.

    Text that was cut short with an ellipsis grows to the end of its sentence, where a condition may stand.
    """
    for cited in dict.fromkeys((cited_text.strip(), html.unescape(cited_text).strip())):
        words = cited.strip(".… ") if cited.endswith(_CUT_SHORT) or cited.startswith(_CUT_SHORT) else cited
        if not any(map(str.isalnum, words)):
            continue
        characters = (_ALIKE.get(character) or re.escape(character) for character in words if not character.isspace())
        start = document.text.find(words)
        span = (start, start + len(words)) if start >= 0 else None
        if span is None and (found := re.search(r"[\s\xad]*+".join(characters), document.text)):
            span = found.span()
        if span:
            whole = quotes_in(document, *span) if words != cited else []
            return quote_at(document, whole[0].start, whole[-1].end) if whole else quote_at(document, *span)
    return None
