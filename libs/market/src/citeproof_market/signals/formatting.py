"""Formats a signal as the sentence that is stored, quoted and shown."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from citeproof_contracts.signals import STORE, Period, Signal
from citeproof_market.signals.comparisons import relative_difference
from citeproof_market.signals.measures import PERCENT, STARS, rounded

_LONGEST_NAME = 70
_NAMED = 3


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def join_with_and(words: Sequence[str]) -> str:
    """Join words as "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def quote_names(names: Sequence[str]) -> str:
    """Join names from outside sources, each in quotation marks and cut to a maximum length."""
    return join_with_and([f"“{name[:_LONGEST_NAME]}{'…' * (len(name) > _LONGEST_NAME)}”" for name in names])


def describe_names(names: Sequence[str]) -> str:
    """Return a clause that names the first few of `names`, such as "they are “A” and “B”". Empty if there are none."""
    if len(names) > _NAMED:
        return f"the main ones are {quote_names(names[:_NAMED])}"
    return f"{'they are' if len(names) > 1 else 'that is'} {quote_names(names)}" if names else ""


def format_day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def format_amount(value: Decimal, unit: str) -> str:
    """Format a value with its unit, such as "EUR 1,200" or "4.5%"."""
    if len(unit) == 3 and unit.isupper():
        return f"{unit} {value:,f}"
    if unit == PERCENT:
        return f"{value:,f}%"
    return f"{value:,f} {unit.removesuffix('s') if value == 1 else unit}".rstrip()


def _format_period(period: Period) -> str:
    start, end = period.start, period.end
    last = format_day(end)
    year = f" {start.year}" * (start.year != end.year)
    return f"on {last}" if start == end else f"from {start.day} {start:%B}{year} to {last}"


def _format_relative_change(signal: Signal, other: Decimal) -> str:
    """Format the percentage change from `other`, unless it would mislead, as for a percentage or a loss."""
    if signal.unit in (PERCENT, STARS) or other <= 0 or signal.value < 0:
        return ""
    change = rounded(relative_difference(signal.value, other) * 100, 1)
    return f"{change:,f}% " if change else ""


def describe_signal(signal: Signal) -> str:
    """Return one sentence with the signal's value and its comparisons."""
    where = "" if signal.subject == STORE else f"at {signal.subject}, "
    verb = f"{'was' if signal.period else 'is'}{' estimated at' * signal.estimated}"
    text = f"{where}{signal.metric} {verb} {format_amount(signal.value, signal.unit)}"
    if signal.period:
        text += f" {_format_period(signal.period)}"
    if signal.period and (previous := signal.previous) is not None:
        way = "unchanged" if signal.value == previous else "up" if signal.value > previous else "down"
        before = f"{signal.period.days} days" if signal.period.days > 1 else "day"
        text += f", {way} {_format_relative_change(signal, previous)}"
        text += f"from {format_amount(previous, signal.unit)} in the {before} before"
    if (rival := signal.competitor) is not None:
        side = "level with" if signal.value == rival else "above" if signal.value > rival else "below"
        joint = ", and" if signal.previous is not None else ","
        text += f"{joint} {_format_relative_change(signal, rival)}{side} "
        text += f"the {format_amount(rival, signal.unit)} at {signal.competitor_name}"
    if signal.exposure is not None:
        text += f", with {format_amount(signal.exposure, signal.exposure_unit)} at stake"
    return upper_first(f"{text}; {signal.detail.rstrip('.')}." if signal.detail else f"{text}.")
