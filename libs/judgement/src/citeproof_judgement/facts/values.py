"""Whether a stated figure is the one that a fact or a derivation gives."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from citeproof_judgement.facts.sentence import Figure, Role
from citeproof_text.quantities import Bound, Quantity, comparable, compatible, matches_quoted, same_number
from citeproof_text.quantities.comparison import last_significant_place
from citeproof_text.quantities.units import PERCENT, unit_named
from citeproof_text.thresholds import COARSEST_ROUNDING

# "Three quarters" needs no hedge for a share within this many points of it.
_FRACTION_ROUNDING = Decimal(1)
_TIMES = unit_named("times")
_FARTHEST_ERROR = Decimal(4)
# A hedged figure of one or two digits is called wrong only if it is further than this from the exact one.
_LOOSE_HEDGE = Decimal("0.08")
# No hedge excuses a mistyping that is this far from an exact figure, or from a bound.
_SLIP_OF_EXACT, _SLIP_OF_BOUND = Decimal("0.025"), Decimal("0.1")


def aligned(stated: Figure, found: Quantity, *, unit_unsaid: bool) -> Quantity | None:
    """Return `found` in the stated figure's unit and sign convention, or None if the two are not of one type.

    `unit_unsaid` is for a table's cell, whose unit may go without saying on either side.
    """
    said = stated.quantity
    is_price = said.step < 1 and not stated.counted
    is_share = said.unit is not None and said.unit.name in ("percent", "points")
    if unit_unsaid and found.unit is None and (not is_share or (found.scale == 1 and abs(found.value) < 1000)):
        found = replace(found, unit=said.unit)
    elif (
        said.unit is None
        and found.unit
        and (found.unit in map(unit_named, stated.counted) or (unit_unsaid and (is_price or not found.unit.is_money)))
    ):
        found = replace(found, unit=None)
    is_multiple = said.unit == _TIMES and found.unit is None and found.step >= 1
    if is_multiple or not comparable(said, found):
        return None
    if said.unit and found.unit and said.unit.factor != found.unit.factor:
        factor = found.unit.factor / said.unit.factor
        found = replace(found, value=found.value * factor, step=found.step * factor, unit=said.unit)
    # Accounts put costs and payments in brackets. A change that says no direction is only a size.
    is_cost = (
        stated.role is not Role.CHANGE and not stated.sign and (said.unit is None or said.unit.is_money) and unit_unsaid
    )
    if said.value > 0 > found.value and (is_cost or (stated.role is Role.CHANGE and not stated.direction)):
        return replace(found, value=-found.value)
    return found


def nearest_scale(said: Quantity, found: Quantity, factors: Sequence[Decimal]) -> Quantity:
    """Return `found` at whichever of its possible scales is nearest to the stated figure."""
    if not (factors and said.value and found.value):
        return found
    factor = min((Decimal(1), *factors), key=lambda factor: abs(math.log(abs(found.value * factor / said.value))))
    return replace(found, value=found.value * factor, step=found.step * factor, scale=found.scale * factor)


def has_other_unit(said: Quantity, found: Quantity) -> bool:
    """Return whether the two have the same number in different units, as 260 miles and 260 km do."""
    if (
        not (said.unit and found.unit)
        or (said.unit.fits(found.unit) and said.unit.factor == found.unit.factor)
        or said.unit.is_money != found.unit.is_money
    ):
        return False
    in_shares = {said.unit.name, found.unit.name} & {"percent", "points", "times"}
    return not in_shares and same_number(replace(said, unit=None), replace(found, unit=None))


def agrees(stated: Figure, found: Quantity) -> bool:
    said = stated.quantity
    if said.fraction and said.bound is Bound.EXACT and abs(said.value - found.value) <= _FRACTION_ROUNDING:
        said = replace(said, bound=Bound.ABOUT)
    return matches_quoted(said, found)


def differs(stated: Figure, found: Quantity, uncertainty: Decimal = Decimal(0)) -> bool:
    """Return whether both cannot be true. A figure that was cut short and not rounded is neither right nor wrong."""
    said = stated.quantity
    if has_other_unit(said, found):
        return True
    # A source that says "more than 12,500" means little more.
    margin = _SLIP_OF_EXACT if found.bound is Bound.EXACT else _SLIP_OF_BOUND
    is_far = said.bound in (Bound.EXACT, Bound.ABOUT) and abs(said.value - found.value) > abs(found.value) * margin
    if (said.bound is found.bound or (is_far and not found.in_range)) and not said.in_range and is_slip(said, found):
        # "Over 40 million" for "over 40,000" could be true, but it is not what the source says.
        said, found = replace(said, bound=Bound.EXACT), replace(found, bound=Bound.EXACT)
    gap = abs(found.value - said.value)
    is_truncated = (
        said.value * found.value > 0
        and 0 < abs(found.value) - abs(said.value) < said.step
        and gap * 20 < abs(said.value)
        and (said.unit != PERCENT or significant_digits(said) < 4 or said.bound is Bound.ABOUT)
    )
    is_loose = (
        (said.bound is not Bound.EXACT or said.fraction or (said.spelled and said.unit == PERCENT))
        and significant_digits(said) <= 2
        and gap <= abs(said.value) * _LOOSE_HEDGE
    )
    rounding = min(said.step / 2, abs(said.value) * COARSEST_ROUNDING)
    if said.in_range and found.in_range and said.bound is found.bound:
        said, found = replace(said, bound=Bound.ABOUT), replace(found, bound=Bound.EXACT)
    return not (compatible(said, found) or is_truncated or is_loose or gap <= uncertainty + rounding)


def significant_digits(quantity: Quantity) -> int:
    return 1 if quantity.fraction else len(quantity.value.normalize().as_tuple().digits)


def is_plausible_error(said: Quantity, found: Quantity) -> bool:
    """Return whether a writer could give one for the other. Values far apart are usually of different things."""
    if not said.value or not found.value:
        return not said.value
    return 1 / _FARTHEST_ERROR <= abs(found.value / said.value) <= _FARTHEST_ERROR or is_slip(said, found)


def is_slip(said: Quantity, found: Quantity, *, derived: bool = False) -> bool:
    """Return whether one figure looks like a mistyping of the other: its scale, its sign, or a digit or two of many."""
    if not said.value or not found.value:
        return False
    if said.value == -found.value:
        return True
    if derived and significant_digits(said) >= 3 and abs(found.value - said.value) * 20 < abs(said.value):
        return True
    # The zeros of "about 650,000" only give its size.
    step = last_significant_place(said) if said.bound is Bound.ABOUT and significant_digits(said) > 1 else said.step
    one = (abs(said.value) / step).quantize(Decimal(1)) if abs(said.value) / step < 10**20 else Decimal(0)
    for power in (0, 3, -3, 6, -6, 1, -1, 2, -2):
        other = abs(found.value).scaleb(power) / step
        if other >= 10**20:
            continue
        digits, others = str(one), str(other.quantize(Decimal(1)))
        if digits == others and (
            len(digits.rstrip("0")) >= 2 or said.unit != found.unit or abs(power) > 2 or len(digits) > 3
        ):
            return True
        if power == 0 and len(digits) == 2 and digits[::-1] == others and abs(int(digits) - int(others)) > 9:
            return True
        if power == 0 and len(digits) == len(others) >= 3:
            wrong = [pair for pair in zip(digits, others, strict=True) if pair[0] != pair[1]]
            if (len(wrong) == 1 and len(digits.rstrip("0")) >= 3) or (len(wrong) == 2 and wrong[0] == wrong[1][::-1]):
                return True
    return False
