"""Decide which quotes make sense alone, and find the antecedents of the others.

An antecedent is an earlier sentence that a quote needs: the one that its pronoun refers to, or a list's introduction.
"""

import re

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.context import starts_with_dummy_it, text_with_context, title_and_heading
from citeproof_text import quotes_in, sentences_of, text_for_model
from citeproof_text.quantities import quantities_in
from citeproof_text.tables import group_label, row_of

_PRONOUNS = (
    r"it|its|they|their|he|his|she|her"
    r"|this(?! (?:year|month|week|quarter|report|document|agreement|policy|study|paper))"
    r"|these|such(?! as)|the (?:former|latter)|both(?= (?:are|were|have|had|of (?:these|them)))"
    r"|that(?= (?:is|was|means|would|has|same|year|day)\b)|those(?! (?:who|of|with|in|that))"
    r"|er|dies|diese[mnrs]?|seine[mnrs]?|él|ella|ell[oa]s|est[aeo]s?|sus?|ils|elles?|cette|ces"
    r"|он[аио]?|это|этот|эта|эти|его|её|их"
)
_OPENER = r"(?:(?:however|but|yet|and|so|also|thus|therefore|then|later|instead|(?:in|on|by|at) [\w ]{1,20}?\d{4}),? )?"
_STARTS_WITH_PRONOUN = re.compile(
    rf"\W*{_OPENER}(?:(?:because of|despite|after|for|in|during) )?(?:{_PRONOUNS})\b|[他她它这该]", re.I
)
_ITEM = r"[ \t]*(?:[-*+–•◦▪●]|\d{1,2}[.)])[ \t]*"
_LEAD_IN = re.compile(rf"(?<=[:：])(?:\s*\n{_ITEM}[^\n]*+)*\s*\n{_ITEM}\Z")
_IS_ITEM = re.compile(rf"(?:^|\n){_ITEM}\Z")
_IS_HEADING = re.compile(r"(?:^|\n)#{1,6}[ \t]+\Z")
_ENDING = re.compile(r"[.!。！।;:：][\W\d]{0,6}$")
_QUESTION_MARK = re.compile(r"[?？؟]$")
MAX_ANTECEDENTS = 2
_MIN_WORDS = 8
_MAX_LEAD_IN_LENGTH = 150


def is_fragment(quote: Quote) -> bool:
    """Return whether the quote is a heading, question, page number or stray cell, and so tells a reader nothing."""
    text = quote.quote.strip()
    if row := row_of(quote):
        return len(row.cells) < 2 or ("\n" not in text and group_label(text) is not None)
    if _IS_HEADING.search(quote.context.before[-12:]) or _QUESTION_MARK.search(text) or sum(map(str.isalpha, text)) < 3:
        return True
    if _IS_ITEM.search(quote.context.before[-12:]) or re.search(r"\w: +\w|\t", text):
        return False
    words = len(text.split()) if text.isascii() else max(len(text.split()), len(text.encode()) // 9)
    return words < 2 if _ENDING.search(text) else words < _MIN_WORDS and not re.search(r" (?:is|are|was|has) ", text)


def introduces_list(quote: Quote) -> bool:
    """Return whether the quote introduces a list or a table."""
    return quote.quote.rstrip().endswith((":", "："))


def only_introduces_list(quote: Quote) -> bool:
    """An introduction may have a figure of its own, as in "We employed 211,800 people, as follows:"."""
    return introduces_list(quote) and not any(each.unit or each.value >= 100 for each in quantities_in(quote.quote))


def antecedent_end(quote: Quote) -> int | None:
    """Return the offset at which the quote's antecedent ends, or None if it needs none."""
    before = quote.context.before
    if quote.context.table or not before.strip():
        return None
    if listed := _LEAD_IN.search(before):
        return quote.start - len(listed[0])
    if _STARTS_WITH_PRONOUN.match(quote.quote) and not starts_with_dummy_it(quote.quote):
        return quote.start - len(before) + len(_IS_ITEM.sub("", before).rstrip())
    return None


def antecedents_of(document: Document, quote: Quote) -> list[Quote]:
    """Return the quote's antecedent, then that sentence's antecedent, up to `MAX_ANTECEDENTS`."""
    antecedents: list[Quote] = []
    while len(antecedents) < MAX_ANTECEDENTS and (end := antecedent_end(antecedents[-1] if antecedents else quote)):
        antecedent = next((each for each in quotes_in(document, end - 1, end) if each.end == end), None)
        if antecedent is None or (is_fragment(antecedent) and not introduces_list(antecedent)):
            break
        antecedents.append(antecedent)
    return antecedents


def text_for_reranker(quote: Quote) -> str:
    """Return the quote for the reranker, after the question, unmarked heading or list introduction that it follows."""
    before = quote.context.before
    above = (_LEAD_IN.sub("", before) if _IS_ITEM.search(before[-12:]) else before).rstrip().rpartition("\n")[2]
    if quote.context.table or above.startswith("#") or _ENDING.search(above.rstrip(":：")) or above[-1:] in "|,":
        return text_with_context(quote)
    lead_in = "".join(sentences_of(above)[-1:])
    if len(lead_in) > _MAX_LEAD_IN_LENGTH or not any(map(str.isalpha, lead_in)):
        return text_with_context(quote)
    return " ".join(
        filter(None, (title_and_heading(quote) and f"{title_and_heading(quote)}:", lead_in, text_for_model(quote)))
    )
