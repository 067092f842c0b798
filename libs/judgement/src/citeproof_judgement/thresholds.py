"""The thresholds that the rules use."""

from decimal import Decimal

# Text, in code points.
LONGEST_SENTENCE = 900
CONTEXT_BEFORE = 600
CONTEXT_AFTER = 300

# Verdicts and flags.
BAND_Z = 1.2815515655446004  # the 80% interval
CONTESTED_RATIO = Decimal("1.25")
STALE_MONTHS = 24

# Origins: the share of one passage's word trigrams that another must repeat to be its copy.
NEAR_COPY = 0.4
# This many shared trigrams also make a copy, whatever the share: about one long sentence.
COPIED_TRIPLES = 18

# Figures: how far the exact one may be from "about N", and beyond "more than N", as shares of N.
HEDGED_ROUNDING = Decimal("0.12")
# Without a hedge, no rounding moves a figure further than this: 1.5 litres are not "2 litres".
COARSEST_ROUNDING = Decimal("0.15")
LOOSEST_BOUND = Decimal("0.25")

# A store's signals.
WINDOW_DAYS = 90
OLD_EXPORT_DAYS = 45
FEWEST_ORDERS = 10
FEWEST_REVIEWS = 5
FEWEST_MATCHES = 3
FEWEST_PRODUCTS = 3
# Below this many rows a signal has low confidence, and below the next medium.
SMALL_SAMPLE = 20
FAIR_SAMPLE = 100
# The percentages from which money or stock counts as being at risk.
REFUNDS_AT_RISK = 5
DISCOUNTS_AT_RISK = 15
CONCENTRATION_AT_RISK = 35
SOLD_OUT_AT_RISK = 5
DEAD_STOCK_AT_RISK = 10
# The percentage of units sold that must be found in the catalogue before anything is said to be unsold.
ORDERS_MATCHED = 80
# The smallest difference that is worth an item or a rating: relative, and for percentages and stars absolute.
MATERIAL = Decimal("0.05")
MATERIAL_POINTS = Decimal("0.3")
MATERIAL_STARS = Decimal("0.2")
# How far a value may drift from the one that a user decided on.
WOBBLE = Decimal("0.02")

# Briefs. Scores are on the scale of the reranker's logits.
ANSWER_SENTENCES = 3
ANSWER_CHARACTERS = 900
ANSWERING = -1.8
SURE_ANSWER = 1.0
BEHIND_BEST_ANSWER = 4.0
BEHIND_BEST_EVIDENCE = 5.0
# Figures: a round one this close to the exact one is neither supported nor contradicted by it.
UNHEDGED_ROUNDING = Decimal("0.025")
