"""Split a document's text into sentences, table rows and exact quotes."""

from citeproof_text.display import text_for_display
from citeproof_text.quote_lookup import locate_quote
from citeproof_text.quotes import quote_at, quotes_in
from citeproof_text.sentences import sentence_spans, sentences_of
from citeproof_text.tables import text_for_model

__all__ = [
    "locate_quote",
    "quote_at",
    "quotes_in",
    "sentence_spans",
    "sentences_of",
    "text_for_display",
    "text_for_model",
]
