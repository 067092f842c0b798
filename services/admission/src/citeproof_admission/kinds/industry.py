"""`industry`: each planned question is researched, and claims are drawn from its findings."""

from citeproof_admission.work import Work
from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.runs import Depth

_QUESTIONS, _CLAIMS_PER_QUESTION = 8, 4


def work(request: IndustryInput, depth: Depth) -> Work:
    return Work(questions=_QUESTIONS, statements=_QUESTIONS * _CLAIMS_PER_QUESTION, extractions=_QUESTIONS)
