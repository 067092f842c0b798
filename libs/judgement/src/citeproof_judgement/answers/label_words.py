"""The words by which a question tells one table label from another, though they measure nothing.

Checking a claim can ignore "other", "opening" or "carrying amount", because the claim's value shows which cell is
meant. A question has no value.
"""

import re
from functools import lru_cache

from citeproof_judgement.facts.setting import label_terms
from citeproof_judgement.facts.terms import Terms
from citeproof_text.quantities.reporting_periods import reporting_periods_in
from citeproof_text.vocabulary import is_stop_word, normalize_word, term_of

OPENING, CLOSING, OTHER, ABOVE, BELOW = "opening", "closing", "other", "above", "below"
CONTRASTS = {
    OPENING: re.compile(r"\b(?:beginning|opening balance|start)\b", re.IGNORECASE),
    CLOSING: re.compile(r"\b(?:end of|ending balance|closing balance)\b", re.IGNORECASE),
    OTHER: re.compile(r"\bother\b", re.IGNORECASE),
    ABOVE: re.compile(r"\b(?:(?:more|greater|later) than|over|after) (?:\d|one|three|five)|> ?\d", re.IGNORECASE),
    BELOW: re.compile(r"\b(?:less than|under|within|up to) (?:\d|one|three|five)|< ?\d", re.IGNORECASE),
}
"""Terms that set a row apart from its neighbours, with the words that stand for them."""

_WORD = re.compile(r"(?<!\w)(?:[^\W\d_]{2,}\w*|\d+(?:\.\d+)?)")
_FOOTNOTE = re.compile(
    r"(?<=[a-z]{4})\d(?:,\d)*(?!\w)\)?|(?<=[a-z]) \d\)$|(?<=[a-z\d]) ?\(\d\)| ?\[\d{1,3}\]"
    r"| ?\([A-Z][^()]*(?:et al\.,?|[a-z],) \d{4}[a-z]?\)"
)
_BRACKETED = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_DETAIL = re.compile(r"^(?:\S+ ){2,}?(?<!net )(?=(?:from|for|of|on|in|under|including|related to) (?:\S+ ){2})")
_BRACKETED_WEIGHT, _DETAIL_WEIGHT = 0.15, 0.5


@lru_cache(maxsize=8192)
def literal_words(text: str) -> frozenset[str]:
    """Return the terms of every word outside a date, including those that `label_terms` leaves out."""
    for period in reporting_periods_in(text):
        if period.year or period.month:
            text = text[: period.start] + " " * (period.end - period.start) + text[period.end :]
    words = map(normalize_word, _WORD.findall(without_footnotes(text)))
    return frozenset(
        f"#{word.lstrip('0') or 0}" if word[0].isdigit() else term_of(word)
        for word in words
        if word in ("before", "after") or not is_stop_word(word)
    ) | {term for term, pattern in CONTRASTS.items() if pattern.search(text)}


def without_footnotes(label: str) -> str:
    """Return a label without its footnote marks and citations."""
    return _FOOTNOTE.sub(lambda mark: mark[0] if _closes_bracket(mark) else "", label)


def _closes_bracket(mark: re.Match[str]) -> bool:
    """The "1)" of "(Scope 1)" is no footnote."""
    return "(" not in mark[0] and mark.string.count("(", 0, mark.start()) > mark.string.count(")", 0, mark.start())


def without_details(label: str, terms: Terms) -> dict[str, float]:
    """Return a label's terms, with less weight on what a question may leave out.

    That is what stands in brackets or ends a long label, and what a row such as "Total" takes from its table.
    """
    outside = _BRACKETED.sub("", label)
    head = found[0] if (found := _DETAIL.match(outside)) else outside
    own, in_head, in_outside = map(label_terms, (label, head, outside))
    weights = dict.fromkeys(own, _BRACKETED_WEIGHT) | dict.fromkeys(in_outside, _DETAIL_WEIGHT)
    weights |= dict.fromkeys(in_head, 1.0)
    return {term: weight * weights.get(term, _BRACKETED_WEIGHT) for term, weight in terms.items()}
