"""Whether a statement says what its quotes say, as far as code can tell."""

from collections.abc import Iterator, Sequence
from itertools import chain

from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement.assertions import assertion_faults
from citeproof_judgement.agreement.causes import cause_faults
from citeproof_judgement.agreement.conflicts import conflicts
from citeproof_judgement.agreement.dates import date_faults
from citeproof_judgement.agreement.directions import direction_faults
from citeproof_judgement.agreement.figures import figure_faults
from citeproof_judgement.agreement.modality import modality_faults
from citeproof_judgement.agreement.opposition import why_cannot_contradict
from citeproof_judgement.agreement.passages import StatementWithQuotes, statement_with_quotes
from citeproof_judgement.agreement.polarity import polarity_faults
from citeproof_judgement.agreement.roles import role_faults
from citeproof_judgement.reasons import Reason

__all__ = ["conflicts", "disagreement", "disagreements", "doubt", "why_cannot_contradict"]

# These compare typed values, in any language. No judge overrules them.
_TYPED_RULES = (figure_faults, date_faults)
# These look for English words, so they only raise a doubt. docs/judgement.md shows how each earned its place.
_WORDING_RULES = (modality_faults, cause_faults, role_faults, direction_faults, polarity_faults)


def disagreement(statement: str, quotes: Sequence[Quote]) -> Reason | None:
    """Return why the quotes cannot support the statement, whatever a judge says."""
    return next(_faults(statement_with_quotes(statement, quotes)), None)


def doubt(statement: str, quotes: Sequence[Quote]) -> Reason | None:
    """Return why the statement's wording seems to go beyond that of the quotes."""
    return next(_doubts(statement_with_quotes(statement, quotes)), None)


def disagreements(statement: str, quotes: Sequence[Quote]) -> list[Reason]:
    """Return every rule of either kind that the statement breaks, given these quotes together."""
    case = statement_with_quotes(statement, quotes)
    return list(dict.fromkeys(chain(_faults(case), _doubts(case))))


def _faults(case: StatementWithQuotes) -> Iterator[Reason]:
    yield from assertion_faults(case)
    for rule in () if case.is_verbatim else _TYPED_RULES:
        yield from rule(case)


def _doubts(case: StatementWithQuotes) -> Iterator[Reason]:
    for rule in () if case.is_verbatim else _WORDING_RULES:
        yield from rule(case)
