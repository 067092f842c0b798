"""`check`: a verdict on a claim, or on each factual sentence of a draft."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from citeproof_contracts import limits
from citeproof_contracts.kinds.scope import Input, Statement
from citeproof_contracts.runs import Stage
from citeproof_contracts.values import HAS_WORDS, STORABLE, without_controls

# A draft is not tidied, since the report gives offsets into it.
Draft = Annotated[str, Field(max_length=limits.DRAFT_CHARACTERS), STORABLE, HAS_WORDS]


class CheckInput(Input):
    kind = "check"
    stages = (Stage.PLAN, Stage.GATHER, Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH)

    claim: Statement | None = None
    draft: Draft | None = None
    cited: bool = Field(default=False, description="Check each sentence against the pages that the draft links.")

    @model_validator(mode="after")
    def _one_text(self) -> Self:
        if (self.claim is None) == (self.draft is None):
            raise ValueError("give either `claim` or `draft`")
        if self.cited and self.draft is None:
            raise ValueError("`cited` needs a `draft`")
        return self

    @property
    def title(self) -> str:
        return self.claim or without_controls(self.draft or "").strip("# \t\r\n").splitlines()[0][:120]

    @property
    def needs_documents(self) -> bool:
        return super().needs_documents and not self.cited
