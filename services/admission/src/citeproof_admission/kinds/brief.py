"""`brief`: one question and one written answer, whose sentences are judged."""

from citeproof_admission.work import Work
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.runs import Depth


def work(request: BriefInput, depth: Depth) -> Work:
    return Work(questions=1, statements=4, writings=1)
