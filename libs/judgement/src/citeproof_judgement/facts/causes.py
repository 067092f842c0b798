"""A statement's main cause, beside the one that its source gives for the same effect."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.sentence import CAUSE
from citeproof_text.terms import share_in

_MINOR = re.compile(r"\b(?:part|offset|helped|aided|resulting in|reflect|^on$|^as$)", re.IGNORECASE)
_LEADS_TO_CAUSE = re.compile(r"(?: (?:to|of|by|from|with))*,? ")
_END_OF_CAUSE = re.compile(
    r",? (?:and |which (?:was|were) )?(?:partial|part)?(?:ly )?offset\b|, (?:while|but|our|we|which)\b|;|\.?$"
)


class RivalCause(NamedTuple):
    """`pair` is the source's cause and the stated one, as a premise and a hypothesis."""

    quote: Quote
    pair: tuple[str, str]


def rival_cause(statement: str, quotes: Sequence[Quote]) -> RivalCause | None:
    """Return the first of the quotes that names a main cause, if the statement names one too."""
    # A cause with a figure of its own is checked as that figure is.
    if (stated := _main_cause(statement)) and not read_sentence(stated).figures:
        for quote in quotes:
            # A list may give the causes of several changes, one between each pair of semicolons.
            item = max(quote.quote.split(";"), key=lambda each: share_in(each, statement))
            if given := _main_cause(" ".join(item.split())):
                return RivalCause(quote, (f"The main reason was {given}.", f"The main reason was {stated}."))
    return None


def _main_cause(sentence: str) -> str:
    causes = [each for each in CAUSE.finditer(sentence) if not _MINOR.search(each[0])]
    # In "driven by lower prices as a result of competition", the second cause only explains the first.
    if (
        not causes
        or (len(causes) > 1 and "," in sentence[causes[0].end() : causes[-1].start()])
        or not (lead := _LEADS_TO_CAUSE.match(sentence, causes[0].end()))
    ):
        return ""
    end = _END_OF_CAUSE.search(sentence, lead.end())
    return sentence[lead.end() : end.start() if end else None]
