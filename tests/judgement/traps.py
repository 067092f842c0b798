"""Reads the model-written, model-labelled trap cases.

`>` starts a line of the passages (`||` parts two), `+` a sentence that they support, `- kind:` one that they do not.
A `?` before either marks a case that the rules alone get wrong.
"""

from pathlib import Path
from typing import NamedTuple

from citeproof_contracts.documents import Document
from citeproof_text import quotes_in

FOLDER = Path(__file__).parent / "batches"


class Trap(NamedTuple):
    sentence: str
    passages: tuple[str, ...]
    kind: str
    beyond_rules: bool

    @property
    def supported(self):
        return self.kind == "true"


def quotes_of(*passages, title=""):
    documents = [Document(id=str(n), sha256="", text=text, title=title) for n, text in enumerate(passages)]
    return [quote for document in documents for quote in quotes_in(document)]


def traps_in(path):
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        passages = tuple("\n".join(line[2:] for line in lines if line[0] == ">").split(" || "))
        for marked in lines:
            line = marked.removeprefix("?")
            if line[0] == "+":
                yield Trap(line[2:], passages, "true", line != marked)
            elif line[0] == "-":
                kind, sentence = line[2:].split(": ", 1)
                yield Trap(sentence, passages, kind, line != marked)
