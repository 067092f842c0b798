"""`check`: a verdict on a claim, or on each factual sentence of a draft."""

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from citeproof_contracts import limits
from citeproof_contracts.kinds.scope import Id, Input, Statement
from citeproof_contracts.runs import Stage
from citeproof_contracts.values import HAS_WORDS, ONE_LINE, STORABLE, RequestModel, without_controls

# A draft is not tidied, since the report gives offsets into it.
Draft = Annotated[str, Field(max_length=limits.DRAFT_CHARACTERS), STORABLE, HAS_WORDS]

FRONT_MATTER = re.compile(r"\A\ufeff?---[ \t]*\r?\n\w+:.*?^(?:---|\.\.\.)[ \t\r]*$", re.MULTILINE | re.DOTALL)
_TITLE_MARKUP = re.compile(r"^[#>•*\-\s]+|\*+|`|\[\^?\d+\]|\[(?=[^\]]*\]\()|\]\([^)]*\)")
_TITLE_CHARACTERS = 120


def is_word_file(name: str) -> bool:
    return name.lower().endswith(".docx")


class DraftFile(RequestModel):
    """The file that a draft was read from."""

    name: Annotated[str, Field(max_length=2_000), ONE_LINE]
    document_id: Id
    text: Draft | None = Field(default=None, description="The draft as it was read, if it has been edited since.")
    left_out: tuple[Annotated[str, ONE_LINE], ...] = Field(default=(), description="Parts that could not be read.")

    @property
    def is_word(self) -> bool:
        return is_word_file(self.name)


class CheckInput(Input):
    kind = "check"
    stages = (Stage.PLAN, Stage.GATHER, Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH)

    claim: Statement | None = None
    draft: Draft | None = None
    file: DraftFile | None = Field(default=None, description="As `GET /v1/readings/{upload_id}/draft` gives it.")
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
        return self.claim or draft_title(self.draft or "")

    @property
    def draft_as_read(self) -> str:
        """The draft before any edit that was made since it was read from its file. Empty for a claim."""
        return (self.file and self.file.text) or self.draft or ""

    @property
    def needs_documents(self) -> bool:
        return super().needs_documents and not self.cited

    @property
    def reads_pages(self) -> bool:
        return super().reads_pages or self.cited


def draft_title(draft: str) -> str:
    """Return a draft's first line without its markup, shortened between words."""
    lines = without_controls(FRONT_MATTER.sub("", draft)).splitlines()
    first = next((line for line in lines if any(map(str.isalnum, line))), "")
    title = " ".join(_TITLE_MARKUP.sub("", first[: 10 * _TITLE_CHARACTERS]).split()) or "Untitled draft"
    if len(title) <= _TITLE_CHARACTERS:
        return title
    return re.sub(r"[\s,;:]+\S{0,30}$", "", title[:_TITLE_CHARACTERS]) + "…"
