"""`ground`: would the guard keep this sentence, given these passages?"""

from typing import Annotated, Self

from pydantic import Field

from citeproof_contracts import limits
from citeproof_contracts.documents import CorpusRow
from citeproof_contracts.kinds.scope import Input, Statement
from citeproof_contracts.runs import Stage
from citeproof_contracts.values import STORABLE

PassageText = Annotated[str, Field(max_length=limits.DRAFT_CHARACTERS), STORABLE]


class GroundInput(Input):
    kind = "ground"
    stages = (Stage.GATHER, Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH)
    own_text = "passages"

    sentence: Statement
    passages: tuple[PassageText, ...] = Field(default=(), max_length=100)

    @property
    def title(self) -> str:
        return self.sentence

    def detach_documents(self) -> tuple[Self, tuple[CorpusRow, ...]]:
        rows = tuple(
            CorpusRow(id=f"passage {number}", text=text)
            for number, text in enumerate(self.passages, 1)
            if any(character.isalnum() for character in text)
        )
        return self.replace(documents=None, passages=()), (*rows, *(self.documents or ()))
