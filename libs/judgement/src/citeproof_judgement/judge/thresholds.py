"""Every threshold of the local judge. They were chosen on the tuning rows, with the rules in place."""

from typing import NamedTuple

# The relevance gate, in the reranker's logits. Irrelevant text often reads as a contradiction, so it is never judged.
RELEVANT = -3.0
BEHIND_BEST = 6.0
QUOTE_BEHIND_BEST = 4.0
# The fitted log odds that a passage takes a side, before it is read.
WORTH_READING = -2.9
# Shares of a claim's words that let one passage through the gate, or several be read together.
SHARED_WORDS = 0.75
SHARED_WORDS_TOGETHER = 0.6

# The entailment model's probability for a passage, above which its quotes are not read one by one.
PLAINLY_NEUTRAL = 0.97

QUOTES_A_PASSAGE = 3
PASSAGE_REACH = 2_500

# Each pair is in log odds: the fitted ones, and the entailment model's own, which keeps its veto however many words
# are shared.
GROUNDED, LEAST_GROUNDED = 0.1, -4.0
FAVOURS = 1.3
# Support needs one of these two as well.
ON_TOPIC, PLAINLY_ENTAILED = -3.2, 4.0
# The entailment model is dependable on a few sentences of prose, so there no share of words makes up for its doubt.
SHORT_PREMISE, LEAST_GROUNDED_IN_SHORT = 300, -0.85
MOST_CONTRADICTED = 0.0


class StanceThresholds(NamedTuple):
    """What it takes for a passage to speak against a claim and, last, for it."""

    most_favourable: float
    takes_a_side: float
    least_contradicted: float
    least_entailed: float


TO_DECIDE = StanceThresholds(-0.8, -1.75, 1.0, -3.5)
# A wrong verdict of one side does the most harm, so less is needed to call a claim disputed.
TO_DISPUTE = StanceThresholds(0.25, -3.0, -1.0, -5.0)
