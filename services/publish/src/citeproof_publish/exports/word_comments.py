"""Add comments to a Word document, and change nothing else."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from citeproof_publish.exports.blocks import Block, Span
from citeproof_publish.exports.word import element
from citeproof_publish.exports.word_text import AUTHOR, ID, NOTE_REFERENCES, PARAGRAPH, RUN, WordText

_AROUND = {"quotation": ("“", "”"), "bullet": ("• ", "")}


class Comment(NamedTuple):
    """`span` is in the document's text. With none, the comment stands at the start of the document."""

    span: tuple[int, int] | None
    blocks: Sequence[Block]

    @property
    def paragraphs(self) -> list[list[Span]]:
        return [
            [span.replace(text=span.text.join(_AROUND.get(block.shape, ("", "")))) for span in block.spans]
            for block in self.blocks
        ]

    @property
    def text(self) -> str:
        return "\n".join("".join(span.text for span in spans) for spans in self.paragraphs)


def add_comments(word_text: WordText, comments: Iterable[Comment], when: datetime) -> None:
    """Add the comments, except those that the document has from an earlier review."""
    if not (comments := list(comments)):
        return
    earlier = {each.text for each in word_text.document.comments if each.author == AUTHOR}
    new = [comment for comment in comments if comment.text not in earlier]
    word_text.split_at(offset for comment in new for offset in comment.span or ())
    body = word_text.roots[0]
    note_marks = {(node.tag, node.get(ID)): node.getparent() for node in body.iter(*NOTE_REFERENCES.values())}
    for comment in new:
        runs = word_text.runs_in(*comment.span) if comment.span else []
        anchors = [anchor for run in runs if (anchor := _anchor(run, body, note_marks)) is not None]
        first, last = (anchors[0], anchors[-1]) if anchors else [_first_run(body)] * 2
        _mark_range(first, last, _write(word_text, comment, when))


def _anchor(run: Any, body: Any, note_marks: dict[tuple[str, str], Any]) -> Any:
    """Return what stands for a run in a body paragraph: itself, its link or text box, or its note's mark."""
    if (note := next(run.iterancestors(*NOTE_REFERENCES), None)) is not None:
        run = note_marks.get((NOTE_REFERENCES[note.tag], note.get(ID)))
    if run is None or run.getroottree().getroot() is not body:
        return None
    return [node for node in (run, *run.iterancestors()) if _is_in_paragraph(node)][-1]


def _is_in_paragraph(node: Any) -> bool:
    return node.getparent() is not None and node.getparent().tag == PARAGRAPH


def _first_run(body: Any) -> Any:
    opening = next(body.iter(PARAGRAPH))
    return opening.add_r() if (run := opening.find(RUN)) is None else run


def _write(word_text: WordText, comment: Comment, when: datetime) -> int:
    """Put the comment's text into the document's list of comments, and return its id."""
    written = word_text.document.comments.add_comment(author=AUTHOR, initials="cp")
    written._comment_elm.date = when.astimezone(UTC)
    for number, spans in enumerate(comment.paragraphs):
        paragraph = written.add_paragraph() if number else written.paragraphs[0]
        for span in spans:
            paragraph.add_run(span.text).bold = span.strong or None
    return written.comment_id


def _mark_range(first: Any, last: Any, comment_id: int) -> None:
    reference = element("w:r")
    reference.append(element("w:commentReference", w_id=comment_id))
    first.addprevious(element("w:commentRangeStart", w_id=comment_id))
    last.addnext(reference)
    last.addnext(element("w:commentRangeEnd", w_id=comment_id))
