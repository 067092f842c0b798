"""Split a document's text into sentences, table rows and exact quotes."""

from citeproof_judgement.text.locating import locate
from citeproof_judgement.text.quotes import quote_at, quotes_in
from citeproof_judgement.text.sentences import sentence_spans, sentences_of
from citeproof_judgement.text.showing import shown
from citeproof_judgement.text.tables import readable

__all__ = ["locate", "quote_at", "quotes_in", "readable", "sentence_spans", "sentences_of", "shown"]
