"""`industry`: a market report on a topic, in a region."""

from pydantic import Field

from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Stage
from citeproof_contracts.signals import ShortText


class IndustryInput(Input):
    kind = "industry"
    stages = (Stage.PLAN, Stage.GATHER, Stage.EXTRACT, Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH)

    topic: ShortText
    region: ShortText | None = Field(default=None, description="Default: wherever the sources look.")

    @property
    def title(self) -> str:
        return f"{self.topic} in {self.region}" if self.region else self.topic
