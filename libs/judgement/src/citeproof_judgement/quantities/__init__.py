"""Parse quantities (numbers with units and bounds) and periods from text, and compare them."""

from citeproof_judgement.quantities.bounds import Bound
from citeproof_judgement.quantities.comparing import comparable, compatible, holds, same_number
from citeproof_judgement.quantities.parsing import Quantity, quantities_in
from citeproof_judgement.quantities.periods import Period, periods_in
from citeproof_judgement.quantities.units import Unit

__all__ = [
    "Bound",
    "Period",
    "Quantity",
    "Unit",
    "comparable",
    "compatible",
    "holds",
    "periods_in",
    "quantities_in",
    "same_number",
]
