"""The checks on one sentence of a report. Which of them apply depends on its author."""

import re
from collections.abc import Mapping, Sequence

from citeproof_contracts.claims import Claim, Flag, Support
from citeproof_contracts.evidence import Evidence, Stance
from citeproof_contracts.report import Author, Sentence
from citeproof_judgement.agreement import disagreement
from citeproof_judgement.reasons import Reason
from citeproof_text import text_for_display

_WORD = re.compile(r"\w+")
_LINK = re.compile(r"\b(?:[a-z]{3,10}://|www\.|mailto:)[^\s<>\"')\]]+|\]\([^\s)]{1,2000}\)", re.IGNORECASE)


def removal_reason(sentence: Sentence, claims: Mapping[str, Claim], *, agreement: bool = True) -> Reason | None:
    """Return why the sentence must be removed, whatever a judge says, or None. `claims` is keyed by ref.

    Without `agreement`, a model's sentence is not compared with its quotes.
    """
    if any(ref not in claims for ref in sentence.claim_refs):
        return Reason.UNKNOWN_CLAIM
    text, cited = sentence.text, [claims[ref] for ref in sentence.claim_refs]
    if sentence.author is Author.MODEL:
        # A computed figure is in no quote. Its claim is checked against the derivation instead.
        is_derived = len(cited) == 1 and bool(cited[0].derivations) and cited[0].statement == text
        return _check_model_sentence(text, cited) or (
            disagreement(text, supporting_quotes(cited)) if agreement and not is_derived else None
        )
    # The requester's sentence is shown with its verdict, not as a fact, and code only restates the run's own records.
    return _check_quotation(text, cited) if sentence.author is Author.SOURCE else None


def supporting_quotes(claims: Sequence[Claim]) -> list[Evidence]:
    return [item for claim in claims for item in claim.evidence if item.stance is Stance.SUPPORTS]


def same_words(one: str, other: str) -> bool:
    return one.split() == other.split()


def _check_citations(cited: Sequence[Claim]) -> Reason | None:
    if not cited:
        return Reason.NO_CITATION
    if any(claim.support is Support.UNSUPPORTED for claim in cited):
        voids = (item.void for claim in cited for item in claim.voided if item.stance is Stance.SUPPORTS)
        return next((Reason(void) for void in voids if void in set(Reason)), Reason.UNSUPPORTED_CLAIM)
    return Reason.VALUE_UNVERIFIED if any(Flag.VALUE_UNVERIFIED in claim.flags for claim in cited) else None


def _check_model_sentence(text: str, cited: Sequence[Claim]) -> Reason | None:
    if reason := _check_citations(cited):
        return reason
    quotes = supporting_quotes(cited)
    if any(all(link.rstrip(".,;") not in item.quote for item in quotes) for link in _LINK.findall(text)):
        return Reason.MODEL_URL
    return None


def _check_quotation(text: str, cited: Sequence[Claim]) -> Reason | None:
    verbatim = any(_is_quotation(text, item) for item in supporting_quotes(cited))
    return _check_citations(cited) or (None if verbatim else Reason.NOT_VERBATIM)


def _is_quotation(text: str, quote: Evidence) -> bool:
    if same_words(text, quote.quote) or same_words(text, text_for_display(quote)):
        return True
    # A table row was shown with its columns' names, which went with its context.
    return quote.context.removed and set(_WORD.findall(quote.quote)) <= set(_WORD.findall(text))
