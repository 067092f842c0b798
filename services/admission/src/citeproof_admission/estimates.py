"""What a run may cost, erring high."""

from decimal import Decimal

from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Depth, ModelSetup


def estimate(request: Input, depth: Depth, setup: ModelSetup) -> Decimal:
    return Decimal(0)
