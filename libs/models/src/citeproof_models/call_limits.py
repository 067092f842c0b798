"""How many paid calls and searches a run may make. Admission estimates by these, and the meter enforces them."""

from typing import NamedTuple

from citeproof_contracts.runs import Depth


class CallLimits(NamedTuple):
    calls: int
    searches: int


CALL_LIMITS = {
    Depth.QUICK: CallLimits(calls=200, searches=16),
    Depth.STANDARD: CallLimits(calls=800, searches=48),
    Depth.DEEP: CallLimits(calls=3_200, searches=160),
}
