"""Fractions that are typeset in a line of text, with one figure over the other."""

from citeproof_documents.equations import fraction
from citeproof_documents.pdf.geometry import RuledLines, TextSpan


def with_fractions(words: list[TextSpan], rules: RuledLines) -> list[TextSpan]:
    """Join each numerator and denominator into one word, on the baseline of the words beside them."""
    joined: list[TextSpan] = []
    for at, lower in enumerate(words):
        if joined and _are_stacked(upper := joined[-1], lower):
            # The figures of a table are stacked too, but each is level with its own row.
            beside = (word for word in (*joined[-2:-1], *words[at + 1 : at + 2]) if _is_between(word, upper, lower))
            if (line := next(beside, None)) and _has_bar(upper, lower, rules):
                left, right = min(upper.left, lower.left), max(upper.right, lower.right)
                joined[-1] = TextSpan(fraction(upper.text, lower.text), left, right, line.y, line.size, upper.order)
                continue
        joined.append(lower)
    return joined


def _are_stacked(upper: TextSpan, lower: TextSpan) -> bool:
    is_centred = abs(upper.centre - lower.centre) < 0.2 * upper.size
    return is_centred and 0.6 < (lower.y - upper.y) / upper.size < 2 and (upper.text + lower.text).isdecimal()


def _is_between(word: TextSpan, upper: TextSpan, lower: TextSpan) -> bool:
    is_near = max(upper.left - word.right, word.left - upper.right) < 2 * word.size
    return is_near and upper.y + 0.2 * upper.size < word.y < lower.y - 0.2 * upper.size


def _has_bar(upper: TextSpan, lower: TextSpan, rules: RuledLines) -> bool:
    longest = max(upper.right - upper.left, lower.right - lower.left) + upper.size
    return any(
        upper.y < at < lower.y and start < upper.centre < end and end - start < longest
        for at, start, end in rules.across
    )
