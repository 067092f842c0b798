"""Parse quantities (numbers with units and bounds) and periods from text, and compare them."""

from citeproof_text.quantities.bounds import Bound
from citeproof_text.quantities.comparison import comparable, compatible, matches_quoted, same_number
from citeproof_text.quantities.parser import Quantity, quantities_in
from citeproof_text.quantities.periods import Period, periods_in
from citeproof_text.quantities.units import Unit

__all__ = [
    "Bound",
    "Period",
    "Quantity",
    "Unit",
    "comparable",
    "compatible",
    "matches_quoted",
    "periods_in",
    "quantities_in",
    "same_number",
]
