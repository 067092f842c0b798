"""Add tracked changes and comments to a Word document, by offsets into its text, and change nothing else."""

import io
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count
from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import PartFactory, XmlPart
from docx.oxml.ns import qn

from citeproof_contracts.drafts import Edit
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_publish.exports.blocks import Block
from citeproof_publish.exports.word import element

AUTHOR = "citeproof"
_MAX_UNPACKED_BYTES = 500_000_000
_P, _R, _T, _RUN_PROPERTIES, _ID = map(qn, ("w:p", "w:r", "w:t", "w:rPr", "w:id"))
_INSERTED = (qn("w:ins"), qn("w:moveTo"))
# Deleted and moved-away text, and the second copy of a drawing.
_NOT_READ = (qn("w:del"), qn("w:moveFrom"), "{*}Fallback")
_NOTES = {qn("w:footnote"): qn("w:footnoteReference"), qn("w:endnote"): qn("w:endnoteReference")}
# What is not text gets a character that no draft has, so that no change can span it.
_CHARACTERS = {
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:br"): " ",
    qn("w:cr"): " ",
    qn("w:noBreakHyphen"): "-",
    **dict.fromkeys((*_NOTES.values(), *map(qn, ("w:sym", "w:drawing", "w:pict", "w:object", "w:fldChar"))), "\ufffc"),
}
_STORIES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES, RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)

# python-docx would otherwise keep these parts as bytes.
PartFactory.part_type_for.update({CONTENT_TYPE.WML_FOOTNOTES: XmlPart, CONTENT_TYPE.WML_ENDNOTES: XmlPart})


class Comment(NamedTuple):
    """With no `span`, a comment stands at the start of the document."""

    span: tuple[int, int] | None
    blocks: Sequence[Block]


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


class WordMarkup:
    """`text` is the document as it reads with every change accepted: body, notes, headers and footers."""

    def __init__(self, document: Document, when: datetime) -> None:
        self._document, self._when = document, when.astimezone(UTC)
        related = [each for story in _STORIES for each in document.part.rels.values() if each.reltype == story]
        parts = dict.fromkeys((document.part, *(each.target_part for each in related)))
        self._roots: list[Any] = [part.element for part in parts if isinstance(part, XmlPart)]
        used = (node.get(_ID, "") for root in self._roots for node in root.iter("{*}*"))
        self._revision_ids = count(1 + max((int(each) for each in used if each.isdecimal()), default=0))
        self._index()

    def track(self, edits: Sequence[Edit]) -> None:
        """Make the edits as tracked changes. An insertion must be next to some text."""
        self._split_at(offset for edit in edits for offset in (edit.start, edit.end))
        for edit in reversed(edits):
            deleted = self._runs_in(edit.start, edit.end)
            before = self._runs_in(edit.start - 1, edit.start)
            neighbour = (deleted[-1:] or before or self._runs_in(edit.start, edit.start + 1))[0]
            if edit.text:
                self._insert(edit.text, deleted[0] if deleted else neighbour, neighbour, after=bool(deleted or before))
            for run in deleted:
                self._delete(run)
        self._index()

    def comment(self, comments: Sequence[Comment]) -> None:
        self._split_at(offset for comment in comments for offset in comment.span or ())
        body = self._roots[0]
        references = {(node.tag, node.get(_ID)): node.getparent() for node in body.iter(*_NOTES.values())}
        for span, blocks in comments:
            runs = self._runs_in(*span) if span else []
            anchors = [anchor for run in runs if (anchor := self._anchor(run, references)) is not None]
            if not anchors:
                opening = next(body.iter(_P))
                anchors = [opening.find(_R) if opening.find(_R) is not None else opening.add_r()]
            self._mark(anchors[0], anchors[-1], self._add_comment(blocks))

    def _index(self) -> None:
        self._runs: list[Any] = []
        self._starts: list[int] = []
        texts, length = [], 0
        for paragraph in (paragraph for root in self._roots for paragraph in root.iter(_P)):
            for run in _runs_of(paragraph):
                if text := "".join(map(_text_of, run)):
                    self._runs.append(run)
                    self._starts.append(length)
                    texts.append(text)
                    length += len(text)
            texts.append("\n")
            length += 1
        self.text = "".join(texts)

    def _runs_in(self, start: int, end: int) -> list[Any]:
        """Return the runs that hold any of these characters."""
        first = max(0, bisect_right(self._starts, start) - 1)
        within = range(first, bisect_left(self._starts, end)) if start < end else ()
        return [self._runs[i] for i in within if self._starts[i] + sum(map(len, map(_text_of, self._runs[i]))) > start]

    def _split_at(self, offsets: Iterable[int]) -> None:
        for offset in sorted(set(offsets), reverse=True):
            if (index := bisect_left(self._starts, offset) - 1) >= 0:
                _split(self._runs[index], offset - self._starts[index])
        self._index()

    def _revision(self, tag: str) -> Any:
        date = self._when.strftime("%Y-%m-%dT%H:%M:%SZ")
        return element(tag, w_id=next(self._revision_ids), w_author=AUTHOR, w_date=date)

    def _delete(self, run: Any) -> None:
        run.addprevious(deletion := self._revision("w:del"))
        deletion.append(run)
        for text in run.findall(_T):
            text.tag = qn("w:delText")
            text.set(qn("xml:space"), "preserve")

    def _insert(self, text: str, styled_like: Any, neighbour: Any, *, after: bool) -> None:
        run = element("w:r")
        run.extend(map(deepcopy, styled_like.findall(_RUN_PROPERTIES)))
        for earlier_change in run.findall(f"{_RUN_PROPERTIES}/{qn('w:rPrChange')}"):
            earlier_change.getparent().remove(earlier_change)
        run.text = text
        insertion = self._revision("w:ins")
        insertion.append(run)
        (neighbour.addnext if after else neighbour.addprevious)(insertion)
        # Insertions do not nest, so another author's is split around this one.
        if (outer := insertion.getparent()).tag in _INSERTED:
            rest = outer.makeelement(outer.tag, {**outer.attrib, _ID: str(next(self._revision_ids))})
            rest.extend(list(insertion.itersiblings()))
            outer.addnext(insertion)
            if len(rest):
                insertion.addnext(rest)

    def _anchor(self, run: Any, references: dict[tuple[str, str], Any]) -> Any:
        """Return what stands for a run in a body paragraph: itself, its link or text box, or its note's mark."""
        if (note := next(run.iterancestors(*_NOTES), None)) is not None:
            run = references.get((_NOTES[note.tag], note.get(_ID)))
        if run is None or run.getroottree().getroot() is not self._roots[0]:
            return None
        return [node for node in (run, *run.iterancestors()) if _is_in_paragraph(node)][-1]

    def _add_comment(self, blocks: Sequence[Block]) -> int:
        comment = self._document.comments.add_comment(author=AUTHOR, initials="cp")
        comment._comment_elm.date = self._when
        for number, block in enumerate(blocks):
            paragraph = comment.add_paragraph() if number else comment.paragraphs[0]
            opening, closing = {"quotation": "“”", "bullet": ("• ", "")}.get(block.shape, ("", ""))
            for span in block.spans:
                paragraph.add_run(f"{opening}{span.text}{closing}").bold = span.strong or None
        return comment.comment_id

    def _mark(self, first: Any, last: Any, comment_id: int) -> None:
        reference = element("w:r")
        reference.append(element("w:commentReference", w_id=comment_id))
        first.addprevious(element("w:commentRangeStart", w_id=comment_id))
        last.addnext(reference)
        last.addnext(element("w:commentRangeEnd", w_id=comment_id))


def _is_in_paragraph(node: Any) -> bool:
    return node.getparent() is not None and node.getparent().tag == _P


def _runs_of(paragraph: Any) -> Iterator[Any]:
    """Yield a paragraph's own runs that are read, without those of its text boxes."""
    for run in paragraph.iter(_R):
        if next(run.iterancestors(_P)) is paragraph and next(run.iterancestors(*_NOT_READ), None) is None:
            yield run


def _text_of(child: Any) -> str:
    return (child.text or "") if child.tag == _T else _CHARACTERS.get(child.tag, "")


def _split(run: Any, at: int) -> None:
    """Move a run's characters from `at` on into a new run after it, with the same formatting."""
    if at >= sum(map(len, map(_text_of, run))):
        return
    rest = run.makeelement(_R, run.attrib)
    rest.extend(map(deepcopy, run.findall(_RUN_PROPERTIES)))
    for child in [child for child in run if child.tag != _RUN_PROPERTIES]:
        text = _text_of(child)
        if at <= 0:
            rest.append(child)
        elif at < len(text):
            child.set(qn("xml:space"), "preserve")
            rest.append(tail := deepcopy(child))
            child.text, tail.text = text[:at], text[at:]
        at -= len(text)
    run.addnext(rest)
