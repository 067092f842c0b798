"""The search for a claim's opposite."""

import re

from citeproof_text.verbs import AUXILIARIES, first_verb, is_past

_PAIRS = """
increase:decrease increases:decreases increased:decreased increasing:decreasing rise:fall rises:falls rose:fell
risen:fallen rising:falling raise:lower raises:lowers raised:cut grew:shrank grows:shrinks growing:shrinking
higher:lower highest:lowest more:less larger:smaller largest:smallest faster:slower better:worse improves:worsens
improved:worsened reduces:increases reduced:increased promotes:inhibits causes:prevents opened:closed won:lost
gain:loss profit:loss approved:rejected allowed:banned safe:harmful effective:ineffective warming:cooling above:below
before:after positive:negative supports:opposes
"""
_ONE_WAY = dict(pair.split(":") for pair in _PAIRS.split())
_OPPOSITES = {other: word for word, other in _ONE_WAY.items()} | _ONE_WAY
_NEGATION = re.compile(r"\s(?:not|never|no longer)\b|(?<=\b(?:is|do))n['’]t|(?<=\b(?:are|was|did|has|had))n['’]t")


def opposite_of(claim: str) -> str:
    """A query in the words that a source which disagrees would use. It is searched for, never shown or judged."""
    affirmed, negations = _NEGATION.subn("", claim, count=1)
    if negations:
        return affirmed
    words = claim.split()
    if (turned := next((index for index, word in enumerate(words) if word in _OPPOSITES), None)) is not None:
        words[turned] = _OPPOSITES[words[turned]]
    elif (verb := first_verb(words)) is None:
        words.append("false")
    elif words[verb] in AUXILIARIES:
        words.insert(verb + 1, "not")
    else:
        words.insert(verb, "never" if is_past(words[verb]) else "no longer")
    return " ".join(words)
