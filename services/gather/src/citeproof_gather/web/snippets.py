"""A search result as a document, for when its page cannot be read."""

import re
from datetime import date

from citeproof_contracts.documents import Content, Form
from citeproof_contracts.values import storable, without_controls
from citeproof_text import sentence_spans

_DATE_LABEL = re.compile(r"^[\w ,.]{0,20}\d[\w ,.]{0,20} · ")
_EXCERPT_BREAK = re.compile(r"^\.\.\.$", re.MULTILINE)
_ELLIPSIS = re.compile(r"\.\.\.(?!\.)|…")
_FINISHED = re.compile(r"[.!?。！？][\"”’)]?$")


def snippet(url: str, title: str | None, text: str | None, published: date | None) -> Content:
    excerpts = _EXCERPT_BREAK.split(_DATE_LABEL.sub("", clean(text)))
    whole = "\n\n".join(piece for excerpt in excerpts for piece in _whole_sentences(excerpt) if piece)
    return Content(text=whole, external_id=url, url=url, title=clean(title), published=published, form=Form.SNIPPET)


def clean(text: str | None) -> str:
    return storable(without_controls(text or "")).strip()


def _whole_sentences(excerpt: str) -> list[str]:
    """Drop truncated sentences, which may have lost a "not", a condition or the end of a figure."""
    pieces = [piece.strip() for piece in _ELLIPSIS.split(excerpt)]
    kept = []
    for index, piece in enumerate(pieces):
        spans = sentence_spans(piece)
        if index and not piece[:1].isupper():
            spans = spans[1:]
        if index < len(pieces) - 1 and not _FINISHED.search(piece):
            spans = spans[:-1]
        kept.append(piece[spans[0][0] : spans[-1][1]] if spans else "")
    return kept
