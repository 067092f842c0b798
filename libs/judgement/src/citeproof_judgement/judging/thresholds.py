"""Every threshold of the local judge. They were chosen on the tuning rows, with the rules in place."""

# The relevance gate, in the reranker's logits. Irrelevant text often reads as a contradiction, so it is never judged.
RELEVANT = -3.0
BEHIND_BEST = 6.0
QUOTE_BEHIND_BEST = 4.0
# Shares of a claim's words that let one passage through the gate, or several be read together.
SHARED_WORDS = 0.75
SHARED_WORDS_TOGETHER = 0.6

QUOTES_A_PASSAGE = 3
PASSAGE_REACH = 2_500

# Fitted log odds.
GROUNDED = 0.3
FAVOURS = 1.3
OPPOSES = -0.8
TAKES_A_SIDE = -2.0

# The entailment model's own log odds. Below these it has a veto, however many words are shared.
LEAST_GROUNDED = -4.0
LEAST_ENTAILED = -3.5
LEAST_CONTRADICTED = 1.0
