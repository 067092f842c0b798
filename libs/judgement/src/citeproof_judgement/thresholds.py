"""The thresholds that the rules use."""

from decimal import Decimal

# Selecting passages, in the reranker's logits: the least relevance, that of the best passage, and how far the others
# may be behind the best. The reranker rates a paraphrase low even when it ranks it first.
MIN_RELEVANCE = -3.0
MIN_BEST_RELEVANCE = -6.0
MAX_BEHIND_BEST = 4.5
# This share of a statement's words lets a passage be read whatever its relevance, or several be read together.
SHARED_WORDS = 0.7
# The probability of support that the guard needs, and that which overrules a doubt about wording.
GUARD_SUPPORT = 0.5
CONFIDENT_LABEL = 0.9
# No rule about wording backs the judge up in other languages, so there support must be more likely than not.
OTHER_LANGUAGE_SUPPORT = 0.5

# Verdicts and flags.
BAND_Z = 1.2815515655446004  # the 80% interval
CONTESTED_RATIO = Decimal("1.25")
STALE_MONTHS = 24

# Origins: the share of one passage's word trigrams that another must repeat to be its copy.
NEAR_COPY = 0.4
# This many shared trigrams also make a copy, whatever the share: about one long sentence.
COPIED_TRIGRAMS = 18
