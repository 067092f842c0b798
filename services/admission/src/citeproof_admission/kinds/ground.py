"""`ground`: one sentence is judged."""

from citeproof_admission.work import Work
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.runs import Depth


def work(request: GroundInput, depth: Depth) -> Work:
    return Work(statements=1)
