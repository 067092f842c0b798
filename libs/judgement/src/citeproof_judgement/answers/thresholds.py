"""The thresholds of briefs. Relevance is on the scale of the reranker's logits."""

ANSWER_SENTENCES = 3
ANSWER_CHARACTERS = 900
MIN_ANSWER_RELEVANCE = -1.8
CONFIDENT_ANSWER_RELEVANCE = 1.0
BEHIND_BEST_ANSWER = 4.0
BEHIND_BEST_EVIDENCE = 5.0

# The extractive reader reads this many passages, around quotes at most this far behind the best one.
READER_PASSAGES = 4
BEHIND_BEST_PASSAGE = 6.0
MIN_READER_RELEVANCE = -5.0
# The confidence (see `phrases.py`) that a phrase needs: alone, and if it is the figure that the facts give too.
MIN_PHRASE_CONFIDENCE = 4.0
MIN_AGREED_CONFIDENCE = -5.0
# The judge weighs the phrases between these confidences that are not far behind the best.
MIN_JUDGED_CONFIDENCE, SURE_PHRASE_CONFIDENCE = -14.0, 14.0
BEHIND_BEST_PHRASE = 6.0
# "Why" and "how" may have no short answer, so they are refused only if the reader is this sure that there is none.
MIN_REASON_CONFIDENCE = -10.0

# A fact answers if it has this share of the question's terms, and the question this share of its own. See `Fit`.
MIN_FOUND_IN_LABELS = 0.65
MIN_FOUND_IN_PROSE = 0.7
MIN_NAMED = 0.5
MIN_NAMED_WITHOUT_READER = 0.65
MIN_FIT_SCORE = 0.74
CLOSE_FIT = 0.8
# A label's term that weighs less is only a literal word, which a question need not say.
MIN_NAMING_WEIGHT = 0.1
# Facts whose scores are this near count as equally good.
TIE = 0.04
