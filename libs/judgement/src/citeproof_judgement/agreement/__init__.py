"""Whether a statement says what its quotes say, as far as code can tell."""

from collections.abc import Iterator, Sequence
from itertools import chain

from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement.assertions import assertion_faults
from citeproof_judgement.agreement.conflicts import conflicts
from citeproof_judgement.agreement.dates import date_faults
from citeproof_judgement.agreement.figures import figure_faults
from citeproof_judgement.agreement.modality import modality_faults
from citeproof_judgement.agreement.names import lookalike_faults
from citeproof_judgement.agreement.opposition import why_cannot_contradict
from citeproof_judgement.agreement.other_languages import has_every_number, is_all_english
from citeproof_judgement.agreement.passages import StatementWithQuotes, statement_with_quotes
from citeproof_judgement.reasons import Reason

__all__ = ["conflicts", "disagreement", "disagreements", "doubt", "why_cannot_contradict"]

# These compare figures, dates and identity. No judge overrules them.
_TYPED_RULES = (figure_faults, date_faults, lookalike_faults)
# These are read from English words and capitals. In other languages they are left to the judge.
_BY_ENGLISH_WORDS = (Reason.FIGURE_OF_OTHER_SUBJECT, Reason.NAME_NOT_IN_QUOTE)
_MISSING_FIGURE = (Reason.FIGURE_NOT_IN_QUOTE, Reason.UNIT_DIFFERS)


def disagreement(statement: str, quotes: Sequence[Quote]) -> Reason | None:
    """Return why the quotes cannot support the statement, whatever a judge says."""
    return next(_faults(statement_with_quotes(statement, quotes)), None)


def doubt(statement: str, quotes: Sequence[Quote]) -> Reason | None:
    """Return why the statement seems to drop a forecast, a hedge or a speaker."""
    return next(_doubts(statement_with_quotes(statement, quotes)), None)


def disagreements(statement: str, quotes: Sequence[Quote]) -> list[Reason]:
    """Return every rule of either kind that the statement breaks, given these quotes together."""
    case = statement_with_quotes(statement, quotes)
    return list(dict.fromkeys(chain(_faults(case), _doubts(case))))


def _faults(case: StatementWithQuotes) -> Iterator[Reason]:
    yield from assertion_faults(case)
    for rule in () if case.is_verbatim else _TYPED_RULES:
        yield from (reason for reason in rule(case) if _holds_in_this_language(reason, case))


def _holds_in_this_language(reason: Reason, case: StatementWithQuotes) -> bool:
    if reason in _BY_ENGLISH_WORDS:
        return is_all_english(case)
    return reason not in _MISSING_FIGURE or is_all_english(case) or not has_every_number(case)


def _doubts(case: StatementWithQuotes) -> Iterator[Reason]:
    """The rules for wording look for English words, so they only raise a doubt, which a confident judge overrules."""
    if not case.is_verbatim:
        yield from modality_faults(case)
