"""The thresholds for comparing facts. A score says how well a fact's scope fits a statement's: about 1 is a good fit."""

# A value that agrees needs this score, by how many significant digits agree. With none, only a direction does.
MIN_MATCH_SCORE = (0.8, 0.62, 0.45, 0.27, 0.15)
# A derivation has more ways to agree by chance than a single fact.
DERIVATION_MARGIN = 0.08
# It is refused if another value fits better by this much, again by digits; less if they share a row or a sentence.
RIVAL_MARGIN = (-0.001, 0.12, 0.12, 0.2, 0.2)
SIBLING_MARGIN = 0.06

# What another value needs to contradict: as a likely mistyping, as the neighbour of the stated value, or by itself.
PLAUSIBLE_SCORE = 0.55
MISPLACED_SCORE = 0.72
CONTRADICTING_SCORE = 0.9
# Below this, the judge must confirm the sentence with the figure put right.
SURE_SCORE = 0.85
# From this score on, a value that contradicts nothing is still put to the judge.
SUSPECT_SCORE = 0.45

GOOD_SCORE = 0.8
MIN_SOURCE_SCORE = 0.4
MOST_TERMS = 0.75
ANCHOR_BONUS = 0.15
# Scores this close are a tie, and a score this far ahead leads.
TIE = 0.1
LEAD = 0.04
