"""Open a Word document, and find its runs by offsets into its text."""

import io
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import PartFactory, XmlPart
from docx.oxml.ns import qn

from citeproof_contracts.errors import CiteproofError, Code

AUTHOR = "citeproof"
PARAGRAPH, RUN, TEXT, RUN_PROPERTIES, ID = map(qn, ("w:p", "w:r", "w:t", "w:rPr", "w:id"))
NOTE_REFERENCES = {qn("w:footnote"): qn("w:footnoteReference"), qn("w:endnote"): qn("w:endnoteReference")}
# Stands for a note's mark, a picture, a symbol or the edge of a field.
NOT_TEXT = "\ufffc"

_MAX_UNPACKED_BYTES = 500_000_000
# Deleted and moved-away text, and the second copy of a drawing.
_NOT_READ = (qn("w:del"), qn("w:moveFrom"), "{*}Fallback")
_OBJECTS = (*NOTE_REFERENCES.values(), *map(qn, ("w:sym", "w:drawing", "w:pict", "w:object", "w:fldChar")))
_CHARACTERS = {
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:br"): " ",
    qn("w:cr"): " ",
    qn("w:noBreakHyphen"): "-",
    **dict.fromkeys(_OBJECTS, NOT_TEXT),
}
_STORIES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES, RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)

# python-docx would otherwise keep these parts as bytes.
PartFactory.part_type_for.update({CONTENT_TYPE.WML_FOOTNOTES: XmlPart, CONTENT_TYPE.WML_ENDNOTES: XmlPart})


def open_word_file(content: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            if sum(entry.file_size for entry in package.infolist()) <= _MAX_UNPACKED_BYTES:
                return docx.Document(io.BytesIO(content))
    except Exception:
        # A damaged package fails in zipfile, zlib, lxml or python-docx, each with errors of its own.
        message = "the file: cannot be opened; save it from Word as a “Word Document (.docx)” with no password"
        raise CiteproofError(Code.INVALID_INPUT, message) from None
    raise CiteproofError(Code.INPUT_TOO_LARGE, f"the file: unpacks to over {_MAX_UNPACKED_BYTES // 10**6} MB")


class WordText:
    """`text` is the document as it reads with every change accepted: body, notes, headers and footers.

    `roots` are the XML elements of those parts, the body's first. Call `reindex` after changing them.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        related = [each for story in _STORIES for each in document.part.rels.values() if each.reltype == story]
        parts = dict.fromkeys((document.part, *(each.target_part for each in related)))
        self.roots: list[Any] = [part.element for part in parts if isinstance(part, XmlPart)]
        self.reindex()

    def reindex(self) -> None:
        self._runs: list[Any] = []
        self._starts: list[int] = []
        texts, length = [], 0
        for paragraph in (paragraph for root in self.roots for paragraph in root.iter(PARAGRAPH)):
            for run in _runs_of(paragraph):
                if text := _run_text(run):
                    self._runs.append(run)
                    self._starts.append(length)
                    texts.append(text)
                    length += len(text)
            texts.append("\n")
            length += 1
        self.text = "".join(texts)

    def runs_in(self, start: int, end: int) -> list[Any]:
        """Return the runs that hold any of these characters."""
        first = max(0, bisect_right(self._starts, start) - 1)
        within = range(first, bisect_left(self._starts, end)) if start < end else ()
        return [self._runs[i] for i in within if self._starts[i] + len(_run_text(self._runs[i])) > start]

    def split_at(self, offsets: Iterable[int]) -> None:
        """Split runs so that each offset falls between two."""
        for offset in sorted(set(offsets), reverse=True):
            if (index := bisect_left(self._starts, offset) - 1) >= 0:
                _split(self._runs[index], offset - self._starts[index])
        self.reindex()


def is_blank(container: Any) -> bool:
    """Return whether a paragraph or a table's row holds only white space once its changes are accepted."""
    runs = (run for paragraph in container.iter(PARAGRAPH) for run in _runs_of(paragraph))
    return container.find(".//{*}oMath") is None and not any(_run_text(run).strip() for run in runs)


def _runs_of(paragraph: Any) -> Iterator[Any]:
    """Yield a paragraph's own runs that are read, without those of its text boxes."""
    for run in paragraph.iter(RUN):
        if next(run.iterancestors(PARAGRAPH)) is paragraph and next(run.iterancestors(*_NOT_READ), None) is None:
            yield run


def _run_text(run: Any) -> str:
    return "".join(map(_text_of, run))


def _text_of(child: Any) -> str:
    return (child.text or "") if child.tag == TEXT else _CHARACTERS.get(child.tag, "")


def _split(run: Any, at: int) -> None:
    """Move a run's characters from `at` on into a new run after it, with the same formatting."""
    if at >= len(_run_text(run)):
        return
    rest = run.makeelement(RUN, run.attrib)
    rest.extend(map(deepcopy, run.findall(RUN_PROPERTIES)))
    for child in [child for child in run if child.tag != RUN_PROPERTIES]:
        text = _text_of(child)
        if at <= 0:
            rest.append(child)
        elif at < len(text):
            child.set(qn("xml:space"), "preserve")
            rest.append(tail := deepcopy(child))
            child.text, tail.text = text[:at], text[at:]
        at -= len(text)
    run.addnext(rest)
