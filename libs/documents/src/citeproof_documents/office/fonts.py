"""What the font of a run or a cell does to its text."""

from typing import NamedTuple

from citeproof_documents.blocks import to_superscript
from citeproof_documents.symbols import as_drawn


class Font(NamedTuple):
    name: str | None = None
    struck: bool = False
    raised: bool = False

    def show(self, text: str) -> str:
        return "" if self.struck else as_drawn(to_superscript(text) if self.raised else text, self.name)
