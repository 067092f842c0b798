"""When a quote cannot contradict a statement: it is about something else, or says the same."""

import re
from collections.abc import Sequence

from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement.assertions import assertion_faults
from citeproof_judgement.agreement.figures import (
    figure_faults,
    figures_of,
    other_measure,
    other_period,
    part_for_whole,
    same_kind,
    stated_figures,
)
from citeproof_judgement.agreement.mentions import Mention, distinctive_terms
from citeproof_judgement.agreement.modality import modality_faults
from citeproof_judgement.agreement.names import NameIndex, coinages, may_be_no_name
from citeproof_judgement.agreement.parsed_sentence import Name, ParsedSentence, terms_in
from citeproof_judgement.agreement.passages import StatementWithQuotes, statement_with_quotes
from citeproof_judgement.agreement.polarity import NEGATION
from citeproof_judgement.reasons import Reason
from citeproof_text.language import is_english
from citeproof_text.quantities import Period, compatible
from citeproof_text.quantities.comparison import may_be_within_range
from citeproof_text.vocabulary import is_dictionary_word, term_set

# Only one party did these, so another name contradicts; and they happen once, so another date does too.
_BY_ONE = term_set("founded invent discover write compose paint design direct capital win")
_ONCE = _BY_ONE | term_set("""
    born die establish open reopen close build finish launch sign release publish begin end buy merge elect incorporate
    enact introduce resign abolish repeal retire dissolve demolish inaugurate
""")
_ONE_OF_MANY = re.compile(r"\b(?:opened|closed|built|launched|signed|released|published|bought|won|wrote) (?:an?|new) ")
_SINCE = re.compile(r"\b(?:since|from|between|after)(?: at least)? $", re.IGNORECASE)
_UNTIL = re.compile(r"\b(?:until|before|through|to|and|by) $|\d[-–]$", re.IGNORECASE)
_SUBJECT_WITHIN = 6


def why_cannot_contradict(statement: str, quote: Quote) -> Reason | None:
    """Why the quote cannot contradict the statement."""
    case = statement_with_quotes(statement, [quote])
    if fault := next(assertion_faults(case), None):
        return fault
    figures = stated_figures(case.stated)
    alike = [(one, other) for one in figures for other in figures_of(case.passages[0])[0] if same_kind(one, other)]
    # Subjects and measures are compared by their words, which only works within English.
    english = is_english(statement) and is_english(quote.quote)
    if english and (_of_another_subject(case) or (alike and all(other_measure(*pair) for pair in alike))):
        return Reason.OTHER_SUBJECT
    if _of_another_period(case, alike):
        return Reason.OTHER_PERIOD
    if figures and Reason.FORECAST_AS_FACT in modality_faults(case):
        return Reason.FORECAST_AS_FACT
    in_range = any(may_be_within_range(one.quantity, other.quantity, quote.quote) for one, other in alike)
    is_same = (in_range and len(figures) == 1 and not _denies(case)) or (figures and _says_the_same(case, alike))
    return Reason.SAME_FIGURE if is_same else None


def _says_the_same(case: StatementWithQuotes, alike: list[tuple[Mention, Mention]]) -> bool:
    """It gives a figure for the same thing that the stated one rounds. With the very same figure, the judge decides."""
    if _denies(case) or NEGATION.search(case.stated.text) or not any(figure_faults(case)):
        return False
    wanted = distinctive_terms(case.stated.terms)
    close = (compatible(a.quantity, b.quantity) and (a.role, a.rates) == (b.role, b.rates) for a, b in alike)
    return bool(alike) and all(close) and wanted <= case.quoted_terms and len(stated_figures(case.stated)) == 1


def _of_another_row(case: StatementWithQuotes) -> bool:
    """A total's label names nothing, so it is beside the point when the statement is about one of its parts."""
    stated = case.stated
    labels, beside = ([cell.row_label for cell in cells if cell.row_label] for cells in figures_of(case.passages[0]))
    if labels:
        return all(label.isdisjoint(stated.terms) for label in labels)
    return any(label <= stated.terms for label in beside) or _opens_with_a_stranger(case)


def _opens_with_a_stranger(case: StatementWithQuotes) -> bool:
    """A subject need not be a name: "Containers had revenue of…"."""
    opening = terms_in(case.stated.words[:1])
    near = (*case.quoted, *case.passages[0].headings, *case.passages[0].before[-1:])
    return bool(opening and stated_figures(case.stated)) and not any(opening & sentence.terms for sentence in near)


def _of_another_subject(case: StatementWithQuotes) -> bool:
    passage, stated = case.passages[0], case.stated
    if passage.row and _of_another_row(case):
        return True
    names = [name for name in stated.names if name[0].start == 0 or not may_be_no_name(stated, name)]
    subjects = sorted([*names, *((word,) for word in coinages(stated))], key=lambda name: name[0].start)
    if not subjects:
        return _opens_with_a_stranger(case) and len(stated.terms & case.quoted_terms) < 2
    subject, *others = subjects
    own, said = NameIndex(passage.sentences), NameIndex([stated])
    shares_a_name = any(map(own.knows, others))
    if own.knows(subject) or (shares_a_name and stated.terms & case.quoted_terms & _BY_ONE and _is_the_one(case)):
        return False
    if _is_a_term_of_art(case, subject):
        return False
    if NameIndex((*passage.headings, *passage.before)).knows(subject):
        opening = [
            name for s in passage.sentences for name in s.names[:1] if name[0].start < 5 and not said.knows(name)
        ]
        rivals = [name for name in opening if len(name) == len(subject) > 1 or not is_dictionary_word(name[0].plain)]
        owners = (name[-1].written.endswith(("'s", "’s")) and len(name) > 1 for name in opening)
        return (any(len(name) == len(subject) for name in rivals) or any(owners)) and not passage.row
    return len(stated.between(0, subject[0].start)) < _SUBJECT_WITHIN or not shares_a_name


def _is_a_term_of_art(case: StatementWithQuotes, subject: Name) -> bool:
    """A paper may spell out an abbreviation or use a synonym, so such a subject is another only if one replaces it."""
    if any(word.written.istitle() and word.written.isalpha() for word in subject):
        return False
    said = NameIndex([case.stated])
    rivals = [
        word for s in case.quoted for word in (*coinages(s), *(name[0] for name in s.names)) if not said.has(word)
    ]
    return len(case.stated.terms & case.quoted_terms) > 2 and all(word.start > subject[0].start + 20 for word in rivals)


def _is_the_one(case: StatementWithQuotes) -> bool:
    return not _denies(case) and not _ONE_OF_MANY.search(case.stated.text)


def _denies(case: StatementWithQuotes) -> bool:
    return any(NEGATION.search(sentence.text) for sentence in case.quoted)


def happens_once(case: StatementWithQuotes) -> bool:
    """Return whether both tell of something that has only one date, such as a founding."""
    are_events = case.stated.terms & _ONCE and case.quoted_terms & _ONCE
    return bool(are_events) and not stated_figures(case.stated) and _is_the_one(case)


def _of_another_period(case: StatementWithQuotes, alike: list[tuple[Mention, Mention]]) -> bool:
    passage, stated = case.passages[0], case.stated
    own = [period for sentence in passage.sentences for period in sentence.periods]
    if own and happens_once(case):
        return False
    if any(_spans(sentence, stated) or _spans(stated, sentence) for sentence in passage.sentences) and not alike:
        return False
    framing = [period for sentence in (*passage.headings, *passage.before[-1:]) for period in sentence.periods]
    if other_period(_with_years(stated.periods), _with_years(own, framing)):
        return True
    apart = (other_period(one.periods, other.periods) or part_for_whole(stated, one, other) for one, other in alike)
    return bool(alike) and all(apart)


def _with_years(own: Sequence[Period], framing: Sequence[Period] = ()) -> Sequence[Period]:
    """A date with no year clashes with few others, so it must not stand in for one that has a year."""
    return [period for period in own if period.year] or [period for period in framing if period.year] or own


def _spans(sentence: ParsedSentence, other: ParsedSentence) -> bool:
    """Whether the sentence speaks of a stretch of years, as "since 2021" does, that holds a year of the other."""
    dated = [
        (period.year, sentence.text[max(0, period.start - 20) : period.start])
        for period in sentence.periods
        if period.year
    ]
    first = [year for year, lead in dated if _SINCE.search(lead)]
    last = [year for year, lead in dated if _UNTIL.search(lead)]
    years = [period.year for period in other.periods if period.year]
    return bool(first or last) and any(min(first, default=year) <= year <= max(last, default=year) for year in years)
