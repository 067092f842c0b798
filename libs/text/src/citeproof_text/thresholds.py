"""The thresholds for splitting text and comparing figures."""

from decimal import Decimal

# Text, in code points.
LONGEST_SENTENCE = 900
CONTEXT_BEFORE = 600
CONTEXT_AFTER = 300

# Figures: how far the exact one may be from "about N", and beyond "more than N", as shares of N.
HEDGED_ROUNDING = Decimal("0.12")
# Without a hedge, no rounding moves a figure further than this: 1.5 litres are not "2 litres".
COARSEST_ROUNDING = Decimal("0.15")
LOOSEST_BOUND = Decimal("0.25")
# A round figure this close to the exact one is neither supported nor contradicted by it.
UNHEDGED_ROUNDING = Decimal("0.025")
