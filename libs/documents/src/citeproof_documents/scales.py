"""Recognition of a note that figures are in thousands, millions or billions."""

import re

_SCALE = re.compile(
    r"(?i)\b(?:thousands?|millions?|billions?|tsd|mio|mrd|tausend|millionen|milliers|mn|bn|[tkm](?:eur|usd|chf|gbp))\b"
    r"|(?<![\d,.])000s?\b|(?:[$€£]|eur|usd|gbp|chf) ?(?:k|m|mm|b)\b|\b[tkm][€$]|\((?:k|m|mm)\)"
)
_AMOUNT = re.compile(r"(?i)(?<![\d.,])(?!(?:19|20)\d\d\b)\d[\d.,]* (?:thousand|[mb]illion(?:en)?|mio|mrd|[mb]n)\b")


def states_scale(text: str) -> bool:
    """Return whether the text names a scale for other figures, as "in millions" does and "$3 million" does not."""
    return bool(_SCALE.search(text) and _SCALE.search(_AMOUNT.sub("", text)))
