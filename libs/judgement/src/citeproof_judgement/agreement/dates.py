"""Dates are in the quotes or their context, and are dates of the same event."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import takewhile

from citeproof_judgement.agreement.figures import stated_figures
from citeproof_judgement.agreement.mentions import distinctive_terms, rates_in
from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, terms_in
from citeproof_judgement.agreement.passages import StatementWithQuotes
from citeproof_judgement.reasons import Reason
from citeproof_text.quantities import Period, Quantity, same_number
from citeproof_text.quantities.bounds import bound_around
from citeproof_text.quantities.intervals import intervals_in
from citeproof_text.verbs import is_verb


def date_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    quoted = [period for sentence in case.closest for period in sentence.periods]
    known = [period for sentence in case.known for period in sentence.periods]
    for period in case.stated.periods:
        if not _is_known(period, known) and not _is_a_count(case, period):
            yield Reason.OTHER_PERIOD if any(period.clashes(other) for other in quoted) else Reason.DATE_NOT_IN_QUOTE
        elif _only_in_context(case, period, quoted) or _of_another_event(case, period):
            yield Reason.OTHER_PERIOD
    if _at_another_interval(case):
        yield Reason.OTHER_PERIOD


def _at_another_interval(case: StatementWithQuotes) -> bool:
    """What happens once every twelve months does not happen every quarter."""
    stated, quoted = case.stated.text, " ".join(sentence.text for sentence in case.quoted)
    said, given = intervals_in(stated), intervals_in(quoted)
    return bool(said and given) and said.isdisjoint(given) and rates_in(stated).isdisjoint(rates_in(quoted))


def _is_known(period: Period, known: Sequence[Period]) -> bool:
    """A day may take its year from another date nearby, as news does."""
    fitting = [other.implied for other in known if not period.clashes(other)]
    wanted = period.stated
    if "shift" in wanted:
        return bool(fitting) or not known
    year = wanted.pop("year", None)
    rest = not wanted or any(wanted.items() <= other.items() for other in fitting)
    if year is None:
        return rest
    whole = any(other.get("year") == year and wanted.items() <= other.items() for other in fitting)
    return whole or (rest and any(other.year == year for other in known))


def _is_a_count(case: StatementWithQuotes, period: Period) -> bool:
    """Four digits may be a year on one side and a count on the other, which may be rounded: "mehr als 1200"."""
    if period.year is None or period.stated.keys() != {"year"}:
        return False
    bound, _ = bound_around(case.stated.text, period.start, period.end)
    count = Quantity(Decimal(period.year), Decimal(1), bound=bound)
    quoted = (quantity for sentence in case.quoted for quantity in sentence.quantities)
    return any(other.value == count.value or (count.value % 50 == 0 and same_number(count, other)) for other in quoted)


def _only_in_context(case: StatementWithQuotes, period: Period, quoted: Sequence[Period]) -> bool:
    """The quote has a date of its own, which the statement replaces with one from a sentence nearby."""
    own = [other for sentence in case.quoted for other in sentence.periods]
    replaced = [other for other in quoted if all(said.clashes(other) for said in case.stated.periods)]
    return bool(replaced) and all(period.clashes(other) for other in own)


def _of_another_event(case: StatementWithQuotes, period: Period) -> bool:
    """Whether the statement's words stand beside another date in the quotes, and other words beside this one."""
    if stated_figures(case.stated):
        return False  # the rule for figures has tied each to its period
    said = _beside(case.stated, period)
    prose = [sentence for passage in case.passages if not passage.row for sentence in passage.sentences]
    dated = [(other, _beside(sentence, other)) for sentence in prose for other in sentence.periods]
    theirs = [words for other, words in dated if not period.clashes(other) and period.implied.keys() & other.stated]
    unused = [words for other, words in dated if all(mine.clashes(other) for mine in case.stated.periods)]
    # "It was built in 1871" has the subject of the sentence before.
    subject = terms_in(takewhile(lambda word: not is_verb(word.written), case.stated.words))
    subject = (
        subject if any(sentence.text.startswith(("It ", "They ", "He ", "She ")) for sentence in prose) else frozenset()
    )
    return bool(theirs) and any(
        all(
            said & rival - own and not said & own - rival - subject and own - rival - case.stated.terms
            for own in theirs
        )
        for rival in unused
        if len(said & rival) * 2 >= len(said)
    )


def _beside(sentence: ParsedSentence, period: Period) -> frozenset[str]:
    """The terms of the date's clause; or, where it stands alone as in "In 2020, …", those of its sentence."""
    clause = terms_in(sentence.between(*sentence.clause_at(period.start)))
    return distinctive_terms((clause if len(sentence.periods) > 1 else None) or sentence.terms) - sentence.name_terms
