"""Decides whether a signal's comparisons favour the store, and how far the signal can be trusted."""

from decimal import Decimal

from citeproof_contracts.claims import Confidence
from citeproof_contracts.signals import STORE, Better, Comparator, Signal
from citeproof_judgement.thresholds import BAND_Z
from citeproof_market.signals.measures import PERCENT, STARS
from citeproof_market.thresholds import FAIR_SAMPLE, MATERIAL, MATERIAL_POINTS, MATERIAL_STARS, SMALL_SAMPLE


def relative_difference(value: Decimal, other: Decimal) -> Decimal:
    """Return the absolute difference as a fraction of `other`. A change from zero counts as 100%."""
    return abs(value - other) / abs(other) if other else Decimal(bool(value))


def is_material_difference(value: Decimal, other: Decimal, unit: str) -> bool:
    """Return whether two values differ by enough to report."""
    if unit == STARS:
        return abs(value - other) >= MATERIAL_STARS
    return relative_difference(value, other) >= MATERIAL and (unit != PERCENT or abs(value - other) >= MATERIAL_POINTS)


def _within_chance(signal: Signal, previous: Decimal) -> bool:
    """Return whether the change in a percentage could be sampling noise, given the number of rows."""
    mean = (signal.value + previous) / 2
    if signal.unit != PERCENT or not signal.sample or not 0 < mean < 100:
        return False
    return abs(signal.value - previous) < Decimal(BAND_Z) * (2 * mean * (100 - mean) / signal.sample).sqrt()


def favours_store(signal: Signal, comparator: Comparator) -> bool | None:
    """Return whether the comparison is good for the store.

    Return None if the signal lacks this comparator, or the difference is too small to count.
    """
    if (other := signal.comparisons.get(comparator)) is None:
        return None
    if comparator is Comparator.EXPOSURE:
        good = False
    elif comparator is Comparator.HISTORY and _within_chance(signal, other):
        return None
    elif is_material_difference(signal.value, other, signal.unit):
        good = (signal.value > other) == (signal.better is Better.HIGHER)
    else:
        return None
    return good == (signal.subject == STORE)


def confidence_ceiling(signal: Signal) -> Confidence:
    """Return the highest confidence that the signal's sample size allows."""
    if signal.sample is None or signal.sample >= FAIR_SAMPLE:
        return Confidence.HIGH
    return Confidence.MEDIUM if signal.sample >= SMALL_SAMPLE else Confidence.LOW
