"""Equations in RTF, which writes each element of Office's equation markup as a group."""

import re

from lxml import etree
from lxml.etree import _Element as Element
from striprtf.striprtf import PATTERN, rtf_to_text

from citeproof_contracts.values import without_controls
from citeproof_documents.equations import equation_text

_START = re.compile(r"\{\\\*\\moMath")
_UNNAMED = "group"


def with_equations_as_text(source: str) -> str:
    pieces: list[str] = []
    end = 0
    while found := _START.search(source, end):
        equation, after = _parse(source, found.start())
        pieces += (source[end : found.start()], "{", re.sub(r"([\\{}])", r"\\\1", equation_text(equation)), "}")
        end = after
    # The library skips the group around an equation.
    return re.sub(r"\\mmath(?![A-Za-z]) ?", "", "".join([*pieces, source[end:]]))


def _parse(source: str, start: int) -> tuple[Element, int]:
    """Return the group that opens at `start` as an element, and the offset at which it ends."""
    root = etree.Element(_UNNAMED)
    open_groups: list[tuple[Element, list[str]]] = [(root, [])]
    for token in PATTERN.finditer(source, start):
        word, brace = token[1], token[5]
        element, text = open_groups[-1]
        if brace == "{":
            open_groups.append((etree.SubElement(element, _UNNAMED), []))
        elif brace == "}":
            open_groups.pop()
            element.text = "" if len(element) else without_controls(rtf_to_text("".join(text), errors="replace"))
            element.set("val", element.text)
            if len(open_groups) == 1:
                # Groups that only change the font are no part of the structure.
                etree.strip_tags(root, _UNNAMED)
                return root, token.end()
        elif not word or word in ("u", "uc"):
            text.append(token[0])
        elif word.startswith("m") and element.tag == _UNNAMED:
            element.tag = word[1:]
    return root, len(source)
