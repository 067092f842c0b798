"""Find the text that a provider cited in the stored document."""

import html
import re

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_text.quotes import quote_at, quotes_in

_EQUIVALENT_MARKS = {mark: f"[{marks}]" for marks in ("'‘’", '"“”„', "-‐‑–—") for mark in marks}
_ELLIPSES = ("...", "…")


def locate_quote(document: Document, cited_text: str) -> Quote | None:
    """Return the first occurrence of the cited text, ignoring spacing, HTML entities and the style of quotation marks.

    Text cut short with an ellipsis is extended to whole sentences, because the missing part may hold a condition.
    """
    for cited in dict.fromkeys((cited_text.strip(), html.unescape(cited_text).strip())):
        words = cited.strip(".… ") if cited.endswith(_ELLIPSES) or cited.startswith(_ELLIPSES) else cited
        if not any(map(str.isalnum, words)):
            continue
        characters = (
            _EQUIVALENT_MARKS.get(character) or re.escape(character) for character in words if not character.isspace()
        )
        start = document.text.find(words)
        span = (start, start + len(words)) if start >= 0 else None
        if span is None and (found := re.search(r"[\s\xad]*+".join(characters), document.text)):
            span = found.span()
        if span:
            whole = quotes_in(document, *span) if words != cited else []
            return quote_at(document, whole[0].start, whole[-1].end) if whole else quote_at(document, *span)
    return None
