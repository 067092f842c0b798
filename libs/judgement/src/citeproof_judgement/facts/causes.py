"""A statement's main cause, beside the one that its source gives for the same effect."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.sentence import CAUSE

_MINOR = re.compile(r"\b(?:part|offset|helped|resulting in|reflect)", re.IGNORECASE)
_LEADS_TO_CAUSE = re.compile(r"(?: (?:to|of|by|from|with))*,? ")
_END_OF_CAUSE = re.compile(
    r",? (?:and |which (?:was|were) )?(?:partial|part)?(?:ly )?offset\b|, (?:while|but)\b|;|\.?$"
)


class RivalCause(NamedTuple):
    """`pair` is the source's cause and the stated one, as a premise and a hypothesis."""

    quote: Quote
    pair: tuple[str, str]


def rival_cause(statement: str, quotes: Sequence[Quote]) -> RivalCause | None:
    """Return the first of the quotes that names a main cause, if the statement names one too."""
    if stated := _main_cause(statement):
        for quote in quotes:
            if given := _main_cause(" ".join(quote.quote.split())):
                return RivalCause(quote, (f"The main reason was {given}.", f"The main reason was {stated}."))
    return None


def _main_cause(sentence: str) -> str:
    causes = [each for each in CAUSE.finditer(sentence) if not _MINOR.search(each[0])]
    if len(causes) != 1 or not (lead := _LEADS_TO_CAUSE.match(sentence, causes[0].end())):
        return ""
    end = _END_OF_CAUSE.search(sentence, lead.end())
    return sentence[lead.end() : end.start() if end else None]
