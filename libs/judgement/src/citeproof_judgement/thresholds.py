"""Every threshold of the rules."""

from decimal import Decimal

# Text, in code points.
LONGEST_SENTENCE = 900
CONTEXT_BEFORE = 600
CONTEXT_AFTER = 300

# Verdicts and flags.
BAND_Z = 1.2815515655446004  # the 80% interval
CONTESTED_RATIO = Decimal("1.25")
STALE_MONTHS = 24

# Origins: the share of one passage's word triples that another must repeat to be its copy.
NEAR_COPY = 0.5

# Figures: how far the exact one may be from "about N", and beyond "more than N", as shares of N.
HEDGED_ROUNDING = Decimal("0.12")
LOOSEST_BOUND = Decimal("0.25")
