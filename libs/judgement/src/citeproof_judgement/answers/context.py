"""The context that a reader needs in order to know what a quote is about."""

import re

from citeproof_contracts.evidence import Quote
from citeproof_text import sentences_of, text_for_model

_REFERS_BACK = re.compile(
    r"(?:\S+\s+){0,6}?\W*(?:[Ii]ts?|[Tt]hey|[Tt]heir|[Hh]e|[Hh]is|[Ss]he|[Hh]er|[Tt]his|[Tt]hese"
    r"|the (?:former|latter))\b|(?:That|Those|Such|Both)\b"
)
_DUMMY_IT = re.compile(
    r"it (?:is|was|has been|seems|appears|(?:can|should|may) be) "
    r"(?:(?:\w+ ){0,2}(?:that|whether)|(?:\w+ )?(?:\w*(?:ble|ant|ary|al|ful)|hard|easy|difficult|safe|best|time) to)\b",
    re.IGNORECASE,
)
_MAX_ANTECEDENT_LENGTH = 300
_LONGEST_TITLE = 120


def refers_back(quote: Quote) -> bool:
    """Return whether the sentence's subject is probably named in the previous sentence."""
    return not quote.context.table and _REFERS_BACK.match(quote.quote) is not None


def starts_with_dummy_it(text: str) -> bool:
    """Return whether the text opens with an "it" that refers to nothing.

    That is true of "It is hard to say", but not of "It was opened to traffic".
    """
    return _DUMMY_IT.match(text) is not None


def sentence_before(quote: Quote) -> str:
    """Return the previous sentence of the same paragraph, on one line."""
    paragraph = re.split(r"\n\s*\n", quote.context.before)[-1]
    return " ".join("".join(sentences_of(paragraph)[-1:]).split())


def title_and_heading(quote: Quote) -> str:
    names = (name[:_LONGEST_TITLE] for name in (quote.context.title, quote.context.heading) if name != quote.quote)
    return ", ".join(dict.fromkeys(filter(None, names)))


def text_with_context(quote: Quote) -> str:
    """Return the quote for a model to read, after its title, its heading and any sentence that it refers back to."""
    topic = title_and_heading(quote)
    lead = sentence_before(quote)[:_MAX_ANTECEDENT_LENGTH] if refers_back(quote) else ""
    return " ".join(filter(None, (topic and f"{topic}:", lead, text_for_model(quote))))
