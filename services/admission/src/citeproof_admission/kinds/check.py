"""`check`: each part of the claim or draft is researched and judged."""

from citeproof_admission.work import Work
from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.runs import Depth

# Shorter than most clauses, so that the count errs high.
_CHARACTERS_PER_PART = 60


def work(request: CheckInput, depth: Depth) -> Work:
    parts = 1 + len(request.claim or request.draft or "") // _CHARACTERS_PER_PART
    return Work(questions=0 if request.cited else parts, statements=parts)
