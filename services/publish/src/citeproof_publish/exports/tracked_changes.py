"""Make edits in a Word document as tracked changes, and change nothing else."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count
from typing import Any

from docx.oxml.ns import qn

from citeproof_contracts.drafts import Edit
from citeproof_publish.exports.word import element
from citeproof_publish.exports.word_text import AUTHOR, ID, PARAGRAPH, RUN_PROPERTIES, TEXT, WordText, is_blank

_TABLE, _ROW = qn("w:tbl"), qn("w:tr")
_INSERTED = (qn("w:ins"), qn("w:moveTo"))
_PARAGRAPH_BREAK = re.compile(r"\s*[\r\n]\s*")
# What a copy of some formatting must not repeat: earlier tracked changes, and the end of a section.
_NOT_COPIED = (*_INSERTED, *map(qn, ("w:del", "w:moveFrom", "w:rPrChange", "w:pPrChange", "w:sectPr")))


def track_changes(word_text: WordText, edits: Sequence[Edit], when: datetime) -> None:
    """Make the edits, whose offsets are into `word_text.text`. An insertion must be next to some text."""
    revisions = _Revisions(word_text.roots, when)
    word_text.split_at(offset for edit in edits for offset in (edit.start, edit.end))
    all_deleted, spanned = [], []
    for edit in reversed(edits):
        deleted = word_text.runs_in(edit.start, edit.end)
        before = word_text.runs_in(edit.start - 1, edit.start)
        neighbour = (deleted[-1:] or before or word_text.runs_in(edit.start, edit.start + 1))[0]
        if edit.text:
            revisions.insert(edit.text, deleted[0] if deleted else neighbour, neighbour, after=bool(deleted or before))
        for run in deleted:
            revisions.delete_run(run)
        all_deleted += deleted
        if deleted and not _PARAGRAPH_BREAK.search(edit.text):
            spanned.append((deleted[0], deleted[-1]))
    for row in _emptied(_ROW, all_deleted):
        revisions.delete_row(row)
    for paragraph in filter(_can_be_deleted, (*_emptied(PARAGRAPH, all_deleted), *_joined(spanned))):
        revisions.mark_paragraph(paragraph, "w:del")
    word_text.reindex()


def _emptied(tag: str, deleted_runs: Iterable[Any]) -> list[Any]:
    """Return the paragraphs or rows in which the deletion of these runs leaves nothing."""
    containers = dict.fromkeys(next(run.iterancestors(tag), None) for run in deleted_runs)
    return [each for each in containers if each is not None and is_blank(each)]


def _joined(spanned: Iterable[tuple[Any, Any]]) -> Iterator[Any]:
    """Given the first and last run of each deletion, yield the paragraphs that now go on in a later one like them."""
    for runs in spanned:
        first, last = (next(run.iterancestors(PARAGRAPH)) for run in runs)
        alike = first is not last and first.getparent() is last.getparent() and first.style == last.style
        if alike and not (is_blank(first) or is_blank(last)):
            yield first


def _can_be_deleted(paragraph: Any) -> bool:
    """Word needs the paragraph that ends a cell, a note or a section, and the one that parts two tables."""
    previous, following = (next(paragraph.itersiblings(PARAGRAPH, _TABLE, preceding=p), None) for p in (True, False))
    if following is None or paragraph.find(f".//{qn('w:sectPr')}") is not None:
        return False
    return previous is None or PARAGRAPH in (previous.tag, following.tag)


class _Revisions:
    """Writes the elements of tracked changes, with ids that the document does not use yet."""

    def __init__(self, roots: Sequence[Any], when: datetime) -> None:
        used = (node.get(ID, "") for root in roots for node in root.iter("{*}*"))
        self._ids = count(1 + max((int(each) for each in used if each.isdecimal()), default=0))
        self._date = when.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def delete_run(self, run: Any) -> None:
        run.addprevious(deletion := self._new("w:del"))
        deletion.append(run)
        for text in run.findall(TEXT):
            text.tag = qn("w:delText")
            text.set(qn("xml:space"), "preserve")

    def delete_row(self, row: Any) -> None:
        row.get_or_add_trPr().insert_element_before(self._new("w:del"), "w:trPrChange")

    def mark_paragraph(self, paragraph: Any, tag: str) -> None:
        """Track a paragraph's end as inserted or deleted."""
        properties = paragraph.get_or_add_pPr()
        if (mark := properties.find(RUN_PROPERTIES)) is None:
            mark = properties.insert_element_before(element("w:rPr"), "w:sectPr", "w:pPrChange")
        if mark.find(qn(tag)) is None:
            mark.insert(len(mark.findall(qn("w:ins"))), self._new(tag))

    def insert(self, text: str, styled_like: Any, neighbour: Any, *, after: bool) -> None:
        """Insert text beside a run. A line break starts a new paragraph, except inside a link or a control."""
        (neighbour.addnext if after else neighbour.addprevious)(insertion := self._new("w:ins"))
        self._lift_out_of_other_insertion(insertion)
        *ended, last = _PARAGRAPH_BREAK.split(text) if insertion.getparent().tag == PARAGRAPH else [text]
        for line in ended:
            if line:
                insertion.addprevious(earlier := self._new("w:ins"))
                earlier.append(_run(line, styled_like))
            self._end_paragraph_before(insertion)
        if last:
            insertion.append(_run(last, styled_like))
        else:
            insertion.getparent().remove(insertion)

    def _lift_out_of_other_insertion(self, insertion: Any) -> None:
        """Insertions do not nest, so split another author's around this one."""
        if (outer := insertion.getparent()).tag in _INSERTED:
            rest = outer.makeelement(outer.tag, {**outer.attrib, ID: str(next(self._ids))})
            rest.extend(list(insertion.itersiblings()))
            outer.addnext(insertion)
            if len(rest):
                insertion.addnext(rest)

    def _end_paragraph_before(self, node: Any) -> None:
        """Move what precedes the node in its paragraph into a new one before it, as pressing Enter does."""
        paragraph = node.getparent()
        paragraph.addprevious(new := element("w:p"))
        for child in paragraph[: paragraph.index(node)]:
            new.append(_formatting(child) if child.tag == qn("w:pPr") else child)
        self.mark_paragraph(new, "w:ins")

    def _new(self, tag: str) -> Any:
        return element(tag, w_id=next(self._ids), w_author=AUTHOR, w_date=self._date)


def _run(text: str, styled_like: Any) -> Any:
    run = element("w:r")
    run.extend(map(_formatting, styled_like.findall(RUN_PROPERTIES)))
    run.text = text
    return run


def _formatting(properties: Any) -> Any:
    copy = deepcopy(properties)
    for node in list(copy.iter(*_NOT_COPIED)):
        node.getparent().remove(node)
    return copy
