"""Compute a claim's flags and confidence."""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from citeproof_contracts.claims import Claim, Confidence, Figure, Flag, Provenance, Support
from citeproof_contracts.evidence import Quote, Reliability, Source
from citeproof_judgement.agreement.cells import scale_in, unit_in
from citeproof_judgement.agreement.figures import figures_of
from citeproof_judgement.agreement.mentions import rates_in
from citeproof_judgement.agreement.parsed_sentence import parse_sentence
from citeproof_judgement.agreement.passages import parse_quote
from citeproof_judgement.facts.setting import FORECAST
from citeproof_judgement.thresholds import CONTESTED_RATIO, STALE_MONTHS
from citeproof_text.quantities import Period, Quantity, comparable, periods_in, same_number
from citeproof_text.quantities.numerals import SCALES

_LEVELS = (Confidence.LOW, Confidence.MEDIUM, Confidence.HIGH)
_WEAK = (Reliability.VENDOR, Reliability.USER_GENERATED)


def flags_of(
    claim: Claim, quotes: Sequence[Quote], sources: Sequence[Source], today: date, *, disputed: bool
) -> tuple[Flag, ...]:
    """Return a claim's flags. `quotes` and `sources` are the valid supporting quotes and their sources."""
    figure = claim.figure
    dated_by = (figure.period,) if figure and figure.period else (claim.statement, *claim.scope.periods)
    period = next(filter(None, map(_end_of_latest_period, dated_by)), None)
    published = max((source.published for source in sources if source.published), default=None)
    dates = [day for day in (period, published) if day]
    # What happened in a stated period stays true. A forecast ages, and so does a market figure, read as current.
    ages = figure is not None or FORECAST.search(claim.statement) is not None
    historical = period is not None and period.year <= (published or today).year and not ages
    raised = {
        Flag.CONTESTED: disputed,
        Flag.STALE: bool(quotes) and not historical and any(_is_stale(day, today) for day in dates),
        Flag.UNDATED: bool(quotes) and not dates,
        Flag.VALUE_UNVERIFIED: figure is not None and not _is_quoted(figure, quotes),
    }
    return tuple(flag for flag, applies in raised.items() if applies)


def _end_of_latest_period(text: str) -> date | None:
    return max(filter(None, map(_last_day, periods_in(text))), default=None)


def _last_day(period: Period) -> date | None:
    if period.year is None:
        return None
    month = period.month or 3 * (period.quarter or 0) or 6 * (period.half or 2)
    length = monthrange(period.year, month)[1]
    return date(period.year, month, min(period.day or length, length))


def _as_quantity(figure: Figure) -> Quantity:
    """Convert a figure to a quantity. The figure's unit may include a scale, as in "USD billion"."""
    plain = Quantity(figure.value, Decimal(1).scaleb(min(0, int(figure.value.normalize().as_tuple().exponent))))
    unit, scale = unit_in(figure.unit), scale_in(figure.unit)
    return replace(plain.scaled(scale) if scale else plain, unit=unit)


def _is_quoted(figure: Figure, quotes: Sequence[Quote]) -> bool:
    typed = _as_quantity(figure)
    found = (mention.quantity for quote in quotes for mention in figures_of(parse_quote(quote))[0])
    # The statement's text was already checked against the quotes. This checks the value that charts and tables show.
    return any(
        same_number(typed, quantity) and (not typed.unit or not quantity.unit or comparable(typed, quantity))
        for quantity in found
    )


def _is_stale(day: date, today: date) -> bool:
    return (day.year * 12 + day.month + STALE_MONTHS, day.day) < (today.year * 12 + today.month, today.day)


def confidence_of(
    support: Support, provenance: Provenance, sources: Sequence[Source], flags: Collection[Flag], ceiling: Confidence
) -> Confidence:
    if support is Support.UNSUPPORTED or Flag.VALUE_UNVERIFIED in flags:
        return Confidence.LOW
    kinds = {source.reliability for source in sources}
    if provenance is Provenance.MEASURED or Reliability.OFFICIAL in kinds:
        level = 2
    else:
        level = 1 + (support is Support.CORROBORATED) - kinds.issubset(_WEAK)
    level -= Flag.STALE in flags or provenance is Provenance.ESTIMATED
    return _LEVELS[max(0, min(level, _LEVELS.index(ceiling)))]


def contesting_claims(claims: Sequence[Claim]) -> dict[str, list[Claim]]:
    """Map the ref of each claim whose figure is contested to the claims that contest it."""
    alike: defaultdict[tuple[str, ...], list[tuple[Claim, Decimal]]] = defaultdict(list)
    for claim in claims:
        if claim.figure and claim.support is not Support.UNSUPPORTED and Flag.VALUE_UNVERIFIED not in claim.flags:
            alike[figure_key(claim.figure)].append((claim, _amount(claim.figure)))
    found = {
        claim.ref: [other for other, other_value in group if _far_apart(value, other_value)]
        for group in alike.values()
        for claim, value in group
    }
    return {ref: others for ref, others in found.items() if others}


def flag_contested(claims: Sequence[Claim]) -> list[Claim]:
    """Return the claims, with the contested flag on each whose figure another claim contests."""
    contested = contesting_claims(claims)
    return [
        claim.replace(flags=tuple(dict.fromkeys((Flag.CONTESTED, *claim.flags)))) if claim.ref in contested else claim
        for claim in claims
    ]


def figure_key(figure: Figure) -> tuple[str, ...]:
    """Return the figure's normalised metric, subject, unit and year. Figures with the same key are compared."""
    typed = _as_quantity(figure)
    year = max((period.year for period in periods_in(figure.period or "") if period.year), default="")
    metric, subject, counted = (_key(words) for words in (figure.metric, figure.subject, figure.unit))
    unit = f"{typed.unit.name} {' '.join(sorted(rates_in(figure.unit)))}".strip() if typed.unit else counted
    return metric, subject, unit, str(year)


def _key(words: str) -> str:
    wording = parse_sentence(words.casefold())
    figures = [str(quantity.value) for quantity in wording.quantities]
    return " ".join(sorted({*figures, *(word.term for word in wording.words if word.plain not in SCALES)})).strip()


def _amount(figure: Figure) -> Decimal:
    typed = _as_quantity(figure)
    return typed.value * (typed.unit.factor if typed.unit else 1)


def _far_apart(one: Decimal, other: Decimal) -> bool:
    smaller, larger = sorted((abs(one), abs(other)))
    return one * other < 0 or larger > smaller * CONTESTED_RATIO
