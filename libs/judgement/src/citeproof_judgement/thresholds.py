"""The thresholds that the rules use."""

from decimal import Decimal

# Verdicts and flags.
BAND_Z = 1.2815515655446004  # the 80% interval
CONTESTED_RATIO = Decimal("1.25")
STALE_MONTHS = 24

# Origins: the share of one passage's word trigrams that another must repeat to be its copy.
NEAR_COPY = 0.4
# This many shared trigrams also make a copy, whatever the share: about one long sentence.
COPIED_TRIGRAMS = 18

# Briefs. Scores are on the scale of the reranker's logits.
ANSWER_SENTENCES = 3
ANSWER_CHARACTERS = 900
MIN_ANSWER_RELEVANCE = -1.8
CONFIDENT_ANSWER_RELEVANCE = 1.0
BEHIND_BEST_ANSWER = 4.0
BEHIND_BEST_EVIDENCE = 5.0
