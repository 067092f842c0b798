"""When a quote can contradict a statement, and when its figure does."""

from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement.figures import (
    bears_out,
    figure_faults,
    figures_of,
    other_measure,
    other_period,
    same_kind,
    stated_figures,
)
from citeproof_judgement.agreement.mentions import Mention
from citeproof_judgement.agreement.names import Roll, coinages, unknown_names
from citeproof_judgement.agreement.passages import Case, case_of
from citeproof_judgement.agreement.polarity import NEGATION
from citeproof_judgement.agreement.standing import assertion_faults, standing_faults
from citeproof_judgement.agreement.vocabulary import is_common, terms
from citeproof_judgement.quantities import compatible
from citeproof_judgement.reasons import Reason

# These happen once, and to one party: another date or another name for them is a contradiction.
_ONCE = terms("""
    born die found establish open reopen close build finish launch sign invent discover write release publish begin end
    buy merge elect win capital direct compose paint design incorporate enact introduce
""")
_PARTS = terms("""
    net gross operating adjusted underlying core online domestic overseas export import division segment unit branch depot
    subsidiary region regional average median additional extra new remaining male female youth women men first
""")
_LOOSE = terms("people end year total pay make")


def beside_the_point(statement: str, quote: Quote) -> Reason | None:
    """Why the quote cannot contradict the statement."""
    case = case_of(statement, [quote])
    if fault := next(assertion_faults(case), None):
        return fault
    if _of_another_subject(case):
        return Reason.OTHER_SUBJECT
    if _of_another_period(case):
        return Reason.OTHER_PERIOD
    if stated_figures(case.stated) and Reason.FORECAST_AS_FACT in standing_faults(case):
        return Reason.FORECAST_AS_FACT
    return None


def _of_another_subject(case: Case) -> bool:
    passage, stated = case.passages[0], case.stated
    if passage.row:
        labels = [cell.row_label for cell in figures_of(passage)[0] if cell.row_label]
        if labels and all(label.isdisjoint(stated.terms) for label in labels):
            return True
    subjects = sorted([*stated.names, *((word,) for word in coinages(stated))], key=lambda name: name[0].start)
    if not subjects:
        return False
    subject, *others = subjects
    own, said = Roll(passage.sentences), Roll([stated])
    if own.knows(subject):
        return False
    if stated.terms & case.quoted_terms & _ONCE and any(map(own.knows, others)) and not _denies(case):
        return False
    strangers = [name for s in passage.sentences for name in s.names[:1] if name[0].start < 5 and not said.knows(name)]
    if Roll((*passage.headings, *passage.before)).knows(subject):
        return any(len(name) == len(subject) and not is_common(name[0].plain) for name in strangers) and not passage.row
    return len(stated.between(0, subject[0].start)) < 6 or not any(map(own.knows, others))


def _denies(case: Case) -> bool:
    return any(NEGATION.search(sentence.text) for sentence in case.quoted)


def _of_another_period(case: Case) -> bool:
    passage, stated = case.passages[0], case.stated
    own = [period for sentence in passage.sentences for period in sentence.periods]
    framing = [period for sentence in (*passage.headings, *passage.before[-1:]) for period in sentence.periods]
    figures = stated_figures(stated)
    if not figures and own and stated.terms & case.quoted_terms & _ONCE and not _denies(case):
        return False
    dated = [period for period in own if period.year] or (own + framing)
    if other_period([p for p in stated.periods if p.year] or stated.periods, [p for p in dated if p.year] or dated):
        return True
    alike = [(one, other) for one in figures for other in figures_of(passage)[0] if same_kind(one, other)]
    return bool(alike) and all(other_period(one.periods, other.periods) for one, other in alike)


def conflicts(statement: str, quote: Quote) -> bool:
    """Whether the quote gives another figure for the same subject, metric and period."""
    case = case_of(statement, [quote])
    figures = stated_figures(case.stated)
    if not figures or not any(figure_faults(case)) or unknown_names(case) or beside_the_point(statement, quote):
        return False
    return any(_is_gainsaid(case, stated) for stated in figures)


def _is_gainsaid(case: Case, stated: Mention) -> bool:
    wanted = stated.terms - case.stated.name_terms
    fitting = [
        (len(wanted & other.own), other)
        for other in figures_of(case.passages[0])[0]
        if same_kind(stated, other) and _same_measure(stated, other) and _same_thing(case, wanted, other)
    ]
    most = max((fit for fit, _ in fitting), default=0)
    best = [other for fit, other in fitting if fit == most]
    return bool(best) and not any(bears_out(stated, m) or compatible(stated.quantity, m.quantity) for m in best)


def _same_thing(case: Case, wanted: frozenset[str], other: Mention) -> bool:
    """A figure for a part, such as one depot or one product, says nothing against the whole."""
    said = case.stated.terms
    if not wanted & other.terms or (other.own & _PARTS) != (wanted & _PARTS) or NEGATION.search(other.text):
        return False
    if other.row_label is not None:
        return (
            other.row_label <= said and len(wanted - case.known_terms) * 2 <= len(wanted) and bool(wanted & other.own)
        )
    strangers = (other.names & other.own) - said
    return not strangers and len(wanted - other.terms) * 3 <= len(wanted) and wanted <= case.known_terms | _LOOSE


def _same_measure(stated: Mention, other: Mention) -> bool:
    same_role = (stated.role == "change") == (other.role == "change") and (stated.role == "start") == (
        other.role == "start"
    )
    return (
        same_role
        and not other_measure(stated, other)
        and stated.rates == other.rates
        and not other_period(stated.periods, other.periods)
    )
