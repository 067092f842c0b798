"""The thresholds of briefs. Relevance is on the scale of the reranker's logits."""

ANSWER_SENTENCES = 3
ANSWER_CHARACTERS = 900
MIN_ANSWER_RELEVANCE = -1.8
CONFIDENT_ANSWER_RELEVANCE = 1.0
BEHIND_BEST_ANSWER = 4.0
BEHIND_BEST_EVIDENCE = 5.0

# The extractive reader reads this many passages, around quotes at most this far behind the best one.
READER_PASSAGES = 3
BEHIND_BEST_PASSAGE = 6.0
# A phrase with less confidence is not shown. See `phrases.py`.
MIN_PHRASE_CONFIDENCE = 3.0
