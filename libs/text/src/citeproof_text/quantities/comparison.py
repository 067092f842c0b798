"""Compare a quantity in a statement with a quantity in a quote."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from citeproof_text.quantities.bounds import LOWER_BOUNDS, UPPER_BOUNDS, Bound
from citeproof_text.quantities.parser import Quantity, quantities_in
from citeproof_text.thresholds import COARSEST_ROUNDING, HEDGED_ROUNDING, LOOSEST_BOUND, UNHEDGED_ROUNDING

_FRACTION_STEP = Decimal(100) / 12


def comparable(one: Quantity, other: Quantity) -> bool:
    """Return whether both are of one type: the same unit or currency, percent or points, or plain counts."""
    if one.ordinal != other.ordinal:
        return False
    if one.unit and other.unit:
        return one.unit.fits(other.unit)
    unit = one.unit or other.unit
    return unit is None or "count" in unit.kinds


def matches_quoted(stated: Quantity, quoted: Quantity) -> bool:
    """Return whether `stated` is the quoted quantity, or a fair rounding of it, and keeps any bound."""
    same_sign = stated.value * quoted.value >= 0
    # A bare "$" reads as the US dollar, so it cannot stand for "A$".
    if stated.unit and quoted.unit and stated.unit.name == "USD" != quoted.unit.name and quoted.unit.is_money:
        return False
    return comparable(stated, quoted) and same_sign and same_number(stated, quoted) and keeps_bound(stated, quoted)


def compatible(one: Quantity, other: Quantity) -> bool:
    """Return whether both can be true of one thing: either is the other rounded, or lies within the other's bound."""
    for loose, exact in ((one, other), (other, one)):
        factor = exact.unit.factor / loose.unit.factor if loose.unit and exact.unit else Decimal(1)
        gap = exact.value * factor - loose.value
        within = (loose.bound in LOWER_BOUNDS and gap >= 0) or (loose.bound in UPPER_BOUNDS and gap <= 0)
        close = loose.bound is not Bound.EXACT or abs(gap) <= max(
            abs(loose.value) * UNHEDGED_ROUNDING, _unhedged_tolerance(loose)
        )
        rounded = close and loose.value * exact.value >= 0 and same_number(replace(loose, bound=Bound.ABOUT), exact)
        if within or rounded:
            return True
    return False


def may_be_within_range(stated: Quantity, quoted: Quantity, text: str) -> bool:
    """Return whether `quoted` may be one end of a range in `text` that has the stated value.

    The words "by 63% to 86%" may give a change and its result, or a range.
    """
    return any(
        text[low.end : high.start] == " to "
        and low.unit == high.unit
        and low.value < abs(stated.value) < high.value
        and abs(quoted.value) in (low.value, high.value)
        and not text.endswith("from ", 0, low.start)
        for low, high in pairwise(quantities_in(text))
    )


def same_number(stated: Quantity, quoted: Quantity) -> bool:
    """Return whether the stated number equals the quoted one or is a fair rounding of it, ignoring signs.

    Rounding to trailing zeros is accepted only with a hedge such as "about".
    """
    converts = stated.unit and quoted.unit and stated.unit.fits(quoted.unit)
    factor = quoted.unit.factor / stated.unit.factor if converts and stated.unit and quoted.unit else Decimal(1)
    stated_value, exact = abs(stated.value), abs(quoted.value) * factor
    gap = exact - stated_value
    if abs(gap) <= stated_value.scaleb(-20):
        return True
    if stated.fraction and quoted.fraction:
        return False
    # Across units, rounding may move a figure by 1% at most: "two minutes" is not a fair rounding of 90 seconds.
    within_step = abs(gap) <= stated.step / 2 and (factor == 1 or abs(gap) <= stated_value / 100)
    rounds = within_step and abs(gap) <= _unhedged_tolerance(stated)
    near = within_step or abs(gap) <= _hedged_tolerance(stated)
    max_gap = max(stated_value * LOOSEST_BOUND, min(last_significant_place(stated), stated_value))
    if stated.in_range or stated.bound in (Bound.EXACT, Bound.AT_MOST):
        return rounds
    return {
        Bound.ABOUT: near,
        Bound.NEARLY: near and gap < 0,
        Bound.UNDER: -min(max_gap, stated_value / 2) <= gap < 0,
    }.get(stated.bound, 0 < gap < max_gap)


def keeps_bound(stated: Quantity, quoted: Quantity) -> bool:
    """Return whether `stated` keeps the quote's bound, such as "up to", and adds none that the quote rules out."""
    for side, opposite in ((UPPER_BOUNDS, LOWER_BOUNDS), (LOWER_BOUNDS, UPPER_BOUNDS)):
        if quoted.bound in side:
            return stated.bound in side or (quoted.bound is Bound.UNDER and stated.bound is Bound.NEARLY)
        if stated.bound in side and quoted.bound in opposite:
            return False
    if abs(stated.value) != abs(quoted.value):
        return True
    # Exactly 140 is not "more than 140", and "nearly 140" is neither.
    if quoted.bound is Bound.NEARLY:
        return stated.bound not in LOWER_BOUNDS
    return stated.bound not in (Bound.OVER, Bound.UNDER)


def _unhedged_tolerance(quantity: Quantity) -> Decimal:
    """Return how far the exact figure may be from this one, if this one has no hedge."""
    return min(quantity.step / 2, abs(quantity.value) * COARSEST_ROUNDING)


def last_significant_place(quantity: Quantity) -> Decimal:
    """Return the place value of the last non-zero digit."""
    if quantity.fraction:
        return Decimal(5)
    return max(quantity.step, Decimal(1).scaleb(int(quantity.value.normalize().as_tuple().exponent)))


def _hedged_tolerance(stated: Quantity) -> Decimal:
    """Return how far the exact figure may be from one with a hedge such as "about"."""
    if stated.fraction:
        # The usual fractions are a twelfth apart or more: 63% is "nearly two thirds".
        return min(_FRACTION_STEP / 2, abs(stated.value) * HEDGED_ROUNDING)
    place = last_significant_place(stated)
    # People round to fives as well as to tens: "about 250".
    place *= 5 if stated.value / place % 5 == 0 and stated.value / place > 5 else 1
    return min(place / 2, abs(stated.value) * HEDGED_ROUNDING)
