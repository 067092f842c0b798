"""`brief`: a cited answer to a question."""

from pydantic import Field

from citeproof_contracts.kinds.scope import Id, Input, Statement
from citeproof_contracts.runs import Stage


class BriefInput(Input):
    kind = "brief"
    stages = (Stage.PLAN, Stage.GATHER, Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH)

    question: Statement
    follow: Id | None = Field(
        default=None,
        description="An earlier brief. The question is completed from its question, and reads its sources by default.",
    )
    asked: Statement | None = Field(
        default=None,
        description="Set by admission for a follow-up: the question as typed. `question` is as understood.",
    )

    @property
    def title(self) -> str:
        return self.question

    @property
    def earlier_runs(self) -> dict[str, str]:
        return super().earlier_runs | ({"follow": self.follow} if self.follow else {})
