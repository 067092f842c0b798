"""The thresholds for comparing facts.

A score says how well a fact's scope fits a statement's: about 1 is a good fit.
"""

# A value that agrees needs this score, by how many significant digits agree. With none, only a direction does.
MIN_MATCH_SCORE = (0.8, 0.62, 0.45, 0.27, 0.15)
# A derivation has more ways to agree by chance than a single fact.
DERIVATION_MARGIN = 0.08
# It is refused if another value fits better by this much, again by digits; less if they share a row or a sentence.
RIVAL_MARGIN = (-0.001, 0.12, 0.12, 0.2, 0.2)
SIBLING_MARGIN = 0.06
# By this margin, not even the judge may take it for the stated figure.
BEATEN_MARGIN = 0.25

# What another value needs to contradict: as a likely mistyping, as the neighbour of the stated value, or by itself.
PLAUSIBLE_SCORE = 0.55
MISPLACED_SCORE = 0.72
CONTRADICTING_SCORE = 0.9
# Below this, the judge must confirm the sentence with the figure put right.
SURE_SCORE = 0.85
# From this score on, a value that contradicts nothing is still put to the judge.
SUSPECT_SCORE = 0.45
# From this score on, so is a value that agrees.
POSSIBLE_SCORE = 0.15

GOOD_SCORE = 0.8
MIN_SOURCE_SCORE = 0.4
FEW_TERMS = 0.45
MOST_TERMS = 0.75
ALL_TERMS = 0.95
ANCHOR_BONUS = 0.15
# Scores this close are a tie, and a score this far ahead leads.
TIE = 0.1
LEAD = 0.04
# So does a figure of whose own words the statement has this much more.
NAMED_LEAD = 0.2
# How much worse than another source's a supporting fact may fit, and a contradicting one, and both still count.
SUPPORT_MARGIN = 0.15
DISPUTE_MARGIN = 0.01

# In percent: a figure that moves this little is flat, and one that moves this much is not.
STEADY = 2
NOT_STEADY = 5

# What the judge may say of a proposal that still stands. A judge is unsure of most table rows, so it may be this sure
# that a fact is silent on a statement: one whose terms all fit, one whose terms mostly do, one in a sentence,
# and one that was corrected.
MAX_NEUTRAL_IF_SURE = 0.97
MAX_NEUTRAL = 0.9
MAX_NEUTRAL_IN_PROSE = 0.75
MAX_NEUTRAL_IF_CORRECTED = 0.7
MAX_UNEXPLAINED_TERMS = 2
# The probability of support that a guessed correction needs, and of contradiction that a company's report does.
MIN_CORRECTED_SUPPORT = 0.6
SURE_CORRECTED_SUPPORT = 0.75
MIN_CONTRADICTION_IN_REPORT = 0.72
# That which it needs to contradict the other words around a figure that agrees.
MIN_CONTRADICTION_OF_WORDS = 0.5
# That which the judge needs to contradict a figure by itself, in other prose.
MIN_CONTRADICTION_OF_FIGURE = 0.95
# The probability of support that a figure needs if its words do not fit, and that another name or date does.
MIN_POSSIBLE_SUPPORT = 0.5
MIN_DOUBTFUL_SUPPORT = 0.8
MIN_SUBSTITUTED_SUPPORT = 0.6
# Below this, a stated cause is compared with the source's by itself.
MIN_SUPPORT_OF_CAUSE = 0.75
# That which a passage needs if it gives a cause of its own.
MIN_SUPPORT_OF_CAUSE_IN_PASSAGE = 0.6
# That which a table's row needs for a statement with no figure.
MIN_SUPPORT_BY_ROW = 0.65
# Support below this is tested against other names and dates, and loses to one that is this much likelier.
WEAK_SUPPORT = 0.55
SUBSTITUTION_LEAD = 0.25
