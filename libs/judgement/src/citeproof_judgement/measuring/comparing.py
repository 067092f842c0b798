"""What a signal's comparisons mean for the store, and how far it can be trusted."""

from decimal import Decimal

from citeproof_contracts.claims import Confidence
from citeproof_contracts.signals import STORE, Better, Comparator, Signal
from citeproof_judgement.measuring.measures import PERCENT, STARS
from citeproof_judgement.thresholds import BAND_Z, FAIR_SAMPLE, MATERIAL, MATERIAL_POINTS, MATERIAL_STARS, SMALL_SAMPLE


def gap(value: Decimal, other: Decimal) -> Decimal:
    """Relative to `other`. From nothing to something counts as doubling."""
    return abs(value - other) / abs(other) if other else Decimal(bool(value))


def material(value: Decimal, other: Decimal, unit: str) -> bool:
    if unit == STARS:
        return abs(value - other) >= MATERIAL_STARS
    return gap(value, other) >= MATERIAL and (unit != PERCENT or abs(value - other) >= MATERIAL_POINTS)


def _within_chance(signal: Signal, previous: Decimal) -> bool:
    """Whether two shares of so few rows would often differ by as much."""
    mean = (signal.value + previous) / 2
    if signal.unit != PERCENT or not signal.sample or not 0 < mean < 100:
        return False
    return abs(signal.value - previous) < Decimal(BAND_Z) * (2 * mean * (100 - mean) / signal.sample).sqrt()


def favours_store(signal: Signal, comparator: Comparator) -> bool | None:
    """None if the signal lacks this comparator, or the difference is too small to count."""
    if (other := signal.comparisons.get(comparator)) is None:
        return None
    if comparator is Comparator.EXPOSURE:
        good = False
    elif comparator is Comparator.HISTORY and _within_chance(signal, other):
        return None
    elif material(signal.value, other, signal.unit):
        good = (signal.value > other) == (signal.better is Better.HIGHER)
    else:
        return None
    return good == (signal.subject == STORE)


def ceiling_of(signal: Signal) -> Confidence:
    if signal.sample is None or signal.sample >= FAIR_SAMPLE:
        return Confidence.HIGH
    return Confidence.MEDIUM if signal.sample >= SMALL_SAMPLE else Confidence.LOW
