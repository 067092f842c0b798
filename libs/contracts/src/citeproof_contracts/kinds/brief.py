"""`brief`: a cited answer to a question."""

from citeproof_contracts.kinds.scope import Input, Statement
from citeproof_contracts.runs import Stage


class BriefInput(Input):
    kind = "brief"
    stages = (Stage.PLAN, Stage.GATHER, Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH)

    question: Statement

    @property
    def title(self) -> str:
        return self.question
