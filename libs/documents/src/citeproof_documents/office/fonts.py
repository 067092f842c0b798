"""What the font of a run or a cell does to its text."""

from typing import NamedTuple

from citeproof_documents.blocks import to_subscript, to_superscript
from citeproof_documents.symbols import as_drawn


class Font(NamedTuple):
    name: str | None = None
    struck: bool = False
    raised: bool = False
    lowered: bool = False

    def show(self, text: str) -> str:
        shifted = to_superscript(text) if self.raised else to_subscript(text) if self.lowered else text
        return "" if self.struck else as_drawn(shifted, self.name)
