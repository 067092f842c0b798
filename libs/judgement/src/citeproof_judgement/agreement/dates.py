"""Dates are in the quotes or their context. Which event a date belongs to is left to the judge."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from citeproof_judgement.agreement.mentions import rates_in
from citeproof_judgement.agreement.passages import StatementWithQuotes
from citeproof_judgement.reasons import Reason
from citeproof_text.quantities import Period, Quantity, same_number
from citeproof_text.quantities.bounds import bound_around
from citeproof_text.quantities.intervals import intervals_in


def date_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    quoted = [period for sentence in case.closest for period in sentence.periods]
    known = [period for sentence in case.known for period in sentence.periods]
    for period in case.stated.periods:
        if not _is_known(period, known) and not _is_a_count(case, period):
            yield Reason.OTHER_PERIOD if any(period.clashes(other) for other in quoted) else Reason.DATE_NOT_IN_QUOTE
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
