"""How many paid calls and searches a run may make. Admission estimates by these, and the meter enforces them."""

from typing import NamedTuple

from citeproof_contracts.runs import Depth


class Allowance(NamedTuple):
    calls: int
    searches: int


ALLOWANCES = {
    Depth.QUICK: Allowance(calls=200, searches=16),
    Depth.STANDARD: Allowance(calls=800, searches=48),
    Depth.DEEP: Allowance(calls=3_200, searches=160),
}
