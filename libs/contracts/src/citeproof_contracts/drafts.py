"""Reading a draft from a file, editing it, and checking a run again."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, model_validator

from citeproof_contracts import limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.check import Draft, DraftFile
from citeproof_contracts.kinds.scope import StruckSources
from citeproof_contracts.values import STORABLE, RequestModel, Value

WORD_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


class ReadDraft(Value):
    """An uploaded file as a draft. `draft` and `file` are fields of a check's input."""

    draft: str
    file: DraftFile


class Edit(RequestModel):
    """Put `text` in place of `draft[start:end]`, in Unicode code points."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)
    text: Annotated[str, Field(max_length=limits.DRAFT_CHARACTERS), STORABLE] = ""


class RecheckRequest(RequestModel):
    """The body of `POST /v1/runs/{id}/recheck`: how the new run differs from the old one, if at all."""

    without: StruckSources = ()
    edits: tuple[Edit, ...] = Field(default=(), max_length=5_000, description="To the draft, or to the claim.")
    draft: Draft | None = Field(default=None, description="A whole new text for the draft.")

    @model_validator(mode="after")
    def _one_kind_of_change(self) -> Self:
        if self.edits and self.draft is not None:
            raise ValueError("give either `edits` or `draft`")
        return self


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return the text with the edits made. Their offsets are all into the text as given."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not done <= edit.start <= edit.end <= len(text):
            raise CiteproofError(Code.INVALID_INPUT, "edits: each must lie within the text, and none may overlap")
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join(pieces) + text[done:]
