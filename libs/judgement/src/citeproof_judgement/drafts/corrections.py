"""A checked sentence with its claims' replacements made."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from citeproof_contracts.claims import Claim, Replacement, Verdict
from citeproof_contracts.report import Correction

_CONTEXT = 30
_DIGITS = re.compile(r"\d(?:[\d,.]*\d)?")


def correction_of(sentence: str, claims: Sequence[Claim]) -> Correction | None:
    """Return the sentence put right, markup and all. None unless every one of its claims would then be supported."""
    wrong = [claim for claim in claims if claim.verdict is not Verdict.SUPPORTED]
    if not wrong or not all(claim.replacements for claim in wrong):
        return None
    edits: dict[tuple[int, int], str] = {}
    for claim in wrong:
        for each in claim.replacements:
            spans = ((_place_of(one, claim.statement, sentence), one) for one in (each, _digits_only(each)))
            if not (found := [(span, one.replacement) for span, one in spans if span][:1]):
                return None
            edits.update(found)
    for (start, end), replacement in sorted(edits.items(), reverse=True):
        sentence = sentence[:start] + replacement + sentence[end:]
    return Correction(text=sentence, claim_refs=tuple(claim.ref for claim in wrong))


def _digits_only(change: Replacement) -> Replacement:
    """A table's cell has its unit and scale in a header, so only its digits change."""
    written, right = _DIGITS.search(change.written), _DIGITS.search(change.replacement)
    if not (written and right) or _DIGITS.sub("", change.written) != _DIGITS.sub("", change.replacement):
        return change
    return Replacement(written=written[0], replacement=right[0], start=change.start + written.start())


def _place_of(change: Replacement, statement: str, sentence: str) -> tuple[int, int] | None:
    """Find words of a claim in its sentence. Where they occur twice, the words around them tell which."""
    written, start = change.written, change.start

    def around(text: str, left: int, right: int) -> str:
        return text[max(0, left - _CONTEXT) : right + _CONTEXT]

    wanted = around(statement, start, start + len(written))
    pattern = r"\s+".join(map(re.escape, written.split()))
    spans = [found.span() for found in re.finditer(rf"(?<![\w.,]){pattern}(?!\w|[.,]\d)", sentence, re.IGNORECASE)]
    return max(spans, key=lambda span: SequenceMatcher(None, wanted, around(sentence, *span)).ratio(), default=None)
