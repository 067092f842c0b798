"""Whether a statement says what its quotes say, as far as code can tell."""

from collections.abc import Iterator, Sequence

from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement.additions import clause_faults, clause_shares, superlative_faults, sweep_faults
from citeproof_judgement.agreement.assertions import assertion_faults
from citeproof_judgement.agreement.causes import cause_faults
from citeproof_judgement.agreement.conflicts import conflicts
from citeproof_judgement.agreement.dates import date_faults
from citeproof_judgement.agreement.directions import direction_faults
from citeproof_judgement.agreement.figures import figure_faults, stated_figures
from citeproof_judgement.agreement.modality import modality_faults
from citeproof_judgement.agreement.names import name_faults, unknown_names
from citeproof_judgement.agreement.opposition import why_cannot_contradict
from citeproof_judgement.agreement.passages import StatementWithQuotes, statement_with_quotes
from citeproof_judgement.agreement.polarity import polarity_faults
from citeproof_judgement.agreement.roles import role_faults
from citeproof_judgement.reasons import Reason

__all__ = ["conflicts", "disagreement", "disagreements", "features", "why_cannot_contradict"]

_RULES = (
    figure_faults,
    date_faults,
    name_faults,
    polarity_faults,
    direction_faults,
    role_faults,
    modality_faults,
    cause_faults,
    superlative_faults,
    sweep_faults,
    clause_faults,
)


def _faults(case: StatementWithQuotes) -> Iterator[Reason]:
    yield from assertion_faults(case)
    if not case.is_verbatim:
        for rule in _RULES:
            yield from rule(case)


def disagreements(statement: str, quotes: Sequence[Quote]) -> list[Reason]:
    """Every rule that the statement breaks, given these quotes together."""
    return list(dict.fromkeys(_faults(statement_with_quotes(statement, quotes))))


def disagreement(statement: str, quotes: Sequence[Quote]) -> Reason | None:
    return next(_faults(statement_with_quotes(statement, quotes)), None)


def features(statement: str, quotes: Sequence[Quote]) -> dict[str, float]:
    """Graded measures from 0 to 1 for calibrating a judge."""
    case = statement_with_quotes(statement, quotes)
    stated = case.stated
    agrees = next(_faults(case), None) is None
    plain = stated.terms - stated.name_terms
    return {
        "agrees": float(agrees),
        "figures_held": float(agrees and bool(stated_figures(stated))),
        "dates_held": float(agrees and bool(stated.periods)),
        "names_known": 1 - len(unknown_names(case)) / max(1, len(stated.names)),
        "terms_quoted": len(stated.terms & case.quoted_terms) / max(1, len(stated.terms)),
        "plain_terms_known": len(plain & case.known_terms) / max(1, len(plain)),
        "weakest_clause": min((share for size, share in clause_shares(case) if size > 1), default=1.0),
    }
