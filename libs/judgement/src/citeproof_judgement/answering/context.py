"""The context that a reader needs in order to know what a quote is about."""

import re

from citeproof_contracts.evidence import Quote
from citeproof_judgement.text import readable, sentences_of

_POINTS_BACK = re.compile(
    r"(?:\S+\s+){0,6}?\W*(?:[Ii]ts?|[Tt]hey|[Tt]heir|[Hh]e|[Hh]is|[Ss]he|[Hh]er|[Tt]his|[Tt]hese"
    r"|the (?:former|latter))\b|(?:That|Those|Such|Both)\b"
)
_EMPTY_IT = re.compile(
    r"it (?:is|was|has been|seems|appears|(?:can|should|may) be) "
    r"(?:(?:\w+ ){0,2}(?:that|whether)|(?:\w+ )?(?:\w*(?:ble|ant|ary|al|ful)|hard|easy|difficult|safe|best|time) to)\b",
    re.IGNORECASE,
)
_LONGEST_LEAD = 300
_LONGEST_TITLE = 120


def points_back(quote: Quote) -> bool:
    """Return whether the sentence's subject is probably named in the previous sentence."""
    return not quote.context.table and _POINTS_BACK.match(quote.quote) is not None


def opens_with_empty_it(text: str) -> bool:
    """Return whether the text opens with an "it" that refers to nothing.

    That is true of "It is hard to say", but not of "It was opened to traffic".
    """
    return _EMPTY_IT.match(text) is not None


def sentence_before(quote: Quote) -> str:
    """Return the previous sentence of the same paragraph, on one line."""
    paragraph = re.split(r"\n\s*\n", quote.context.before)[-1]
    return " ".join("".join(sentences_of(paragraph)[-1:]).split())


def topic_of(quote: Quote) -> str:
    names = (name[:_LONGEST_TITLE] for name in (quote.context.title, quote.context.heading) if name != quote.quote)
    return ", ".join(dict.fromkeys(filter(None, names)))


def in_context(quote: Quote) -> str:
    """Return the quote for a model to read, after its title, its heading and any sentence that it refers back to."""
    topic = topic_of(quote)
    lead = sentence_before(quote)[:_LONGEST_LEAD] if points_back(quote) else ""
    return " ".join(filter(None, (topic and f"{topic}:", lead, readable(quote))))
