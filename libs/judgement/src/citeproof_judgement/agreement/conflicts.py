"""Another figure for the same thing, which code can tell without a model. When unsure, it says no."""

import re

from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement.figures import (
    figure_faults,
    figures_of,
    other_measure,
    other_period,
    part_for_whole,
    same_kind,
    stated_figures,
    supports,
)
from citeproof_judgement.agreement.mentions import Mention, distinctive_terms
from citeproof_judgement.agreement.names import unknown_names
from citeproof_judgement.agreement.opposition import why_cannot_contradict
from citeproof_judgement.agreement.parsed_sentence import parse_sentence, terms_in
from citeproof_judgement.agreement.passages import StatementWithQuotes, statement_with_quotes
from citeproof_judgement.agreement.polarity import NEGATION
from citeproof_text.quantities import compatible
from citeproof_text.vocabulary import term_set

_PARTS = term_set("""
    net gross operating adjusted underlying core online domestic overseas export import division segment unit branch
    depot subsidiary region regional median additional extra new remaining male female youth first
""")
_LOOSE = term_set("people end year total pay make average rate exactly final")
# "Repairs to the bridge" and "€12m from cheese" are not the bridge, nor all revenue.
_OTHER_HEAD = re.compile(r"^\W*(?:[\w-]+ ){0,2}?(\w+) (?:for|to|of|at|near|on) ")
_OF_A_PART = re.compile(r"[\w ]{0,20}? (?:from|for|on) ((?:the |its |an? )?\w+)")


def conflicts(statement: str, quote: Quote) -> bool:
    """Whether the quote gives another figure for the same subject, metric and period."""
    case = statement_with_quotes(statement, [quote])
    figures = stated_figures(case.stated)
    if not figures or not any(figure_faults(case)) or unknown_names(case) or why_cannot_contradict(statement, quote):
        return False
    return any(_is_contradicted(case, stated) for stated in figures)


def _is_contradicted(case: StatementWithQuotes, stated: Mention) -> bool:
    wanted = stated.terms - case.stated.name_terms - _LOOSE
    fitting = [
        (len(wanted & other.own), other)
        for other in figures_of(case.passages[0])[0]
        if same_kind(stated, other) and _same_measure(case, stated, other) and _same_thing(case, wanted, other)
    ]
    most = max((fit for fit, _ in fitting), default=0)
    best = [other for fit, other in fitting if fit == most]
    return bool(best) and not any(supports(stated, m) or compatible(stated.quantity, m.quantity) for m in best)


def _same_measure(case: StatementWithQuotes, stated: Mention, other: Mention) -> bool:
    same_role = all((stated.role == role) == (other.role == role) for role in ("change", "start"))
    same_time = not other_period(stated.periods, other.periods) and not part_for_whole(case.stated, stated, other)
    return same_role and same_time and stated.rates == other.rates and not other_measure(stated, other)


def _same_thing(case: StatementWithQuotes, wanted: frozenset[str], other: Mention) -> bool:
    """A figure for a part, such as one depot or one product, says nothing against the whole."""
    said = case.stated.terms
    if not wanted & other.terms or (other.own & _PARTS) != (wanted & _PARTS) or NEGATION.search(other.text):
        return False
    if other.row_label is not None:
        known = len(wanted - case.known_terms) * 2 <= len(wanted)
        return known and other.row_label <= said and bool(wanted & other.own)
    strangers = (other.names & other.own | distinctive_terms(_defining(other))) - said - _LOOSE
    return not strangers and len(wanted - other.terms) * 3 <= len(wanted) and wanted <= case.known_terms


def _defining(mention: Mention) -> frozenset[str]:
    """The terms that say what a figure is of: the head of its subject, the word before it, and what it comes from."""
    clause = parse_sentence(mention.text.rpartition(" that ")[2])
    own = [quantity for quantity in clause.quantities if quantity.value == mention.quantity.value]
    if not own:
        return frozenset()
    before = [word for word in clause.between(0, own[0].start) if word.term][-1:]
    phrases = (_OTHER_HEAD.match(clause.text, 0, own[0].start), _OF_A_PART.match(clause.text, own[0].end))
    return terms_in([*before, *(word for phrase in phrases if phrase for word in clause.between(*phrase.span(1)))])
