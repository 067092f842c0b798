"""A checked draft as a Word file, with a comment on each sentence that needs attention and each change tracked."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from citeproof_contracts.drafts import Edit, apply_edits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_publish.exports import word
from citeproof_publish.exports.blocks import Block, Span, paragraph
from citeproof_publish.exports.draft_blocks import draft_blocks
from citeproof_publish.exports.findings import findings_of, verdict_span
from citeproof_publish.exports.tracked_changes import track_changes
from citeproof_publish.exports.word_comments import Comment, add_comments
from citeproof_publish.exports.word_text import NOT_TEXT, WordText, open_word_file
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.differences import Alignment
from citeproof_publish.presentation.draft_layout import lay_out
from citeproof_publish.presentation.view import ReportView, ShownSentence

_QUOTES_PER_CLAIM = 3
# A file that shares less than this with the draft is another file. A draft also has the text of the file's charts.
_LEAST_SHARED = 0.5
_CONTEXT_CHARACTERS = 60
# The marks of headings and list items. In Word they are formatting, and not text.
_LINE_MARKS = re.compile(r"^ *(?:(?:#{1,6}|[-*•]|\d{1,2}[.)]) +)+", re.MULTILINE)


def reviewed_file(view: ReportView, original: bytes | None) -> bytes:
    """Mark up the user's own file or, with none, a new one made from the draft.

    The tracked changes are the report's corrections, and whatever was edited since the draft was read from its file.
    """
    if not view.draft_text:
        raise CiteproofError(Code.INVALID_INPUT, "only the published check of a draft can be made a reviewed Word file")
    as_read = (view.draft_file and view.draft_file.text) or view.draft_text
    document = (
        open_word_file(original) if original else word.document_of(view.title, draft_blocks(lay_out(as_read, ())))
    )
    file = WordText(document)
    blanked = _blank_marks(as_read)
    in_file = Alignment(blanked, file.text)
    if original and in_file.shared_share < _LEAST_SHARED:
        raise CiteproofError(Code.INVALID_INPUT, "the file: is not the one that this run checked")

    edits = _edits_between(as_read, apply_edits(view.draft_text, view.corrections))
    placed = {edit: _in_file(_beside_its_neighbour(edit, as_read, blanked), in_file) for edit in edits}
    untracked = [edit for edit, place in placed.items() if place is None]
    when = view.report.created_at or datetime.now(UTC)
    track_changes(file, list(filter(None, placed.values())), when)
    add_comments(
        file, (*_comments(view, as_read, file.text), *_untracked_comments(untracked, as_read, file.text)), when
    )
    return word.saved(document)


def _blank_marks(draft: str) -> str:
    return _LINE_MARKS.sub(lambda marks: " " * len(marks[0]), draft)


def _edits_between(old: str, new: str) -> list[Edit]:
    return list(Alignment(_blank_marks(old), _blank_marks(new)).edits())


def _beside_its_neighbour(edit: Edit, draft: str, blanked: str) -> Edit:
    """Move an added paragraph next to the one whose style it is to have, and return any other edit unchanged.

    That is the paragraph before it or, after a heading or a table, the one that follows. `blanked` is the draft
    without its marks.
    """
    if not edit.text.rstrip(" ").endswith("\n"):
        return edit
    previous_end, next_start = len(blanked[: edit.start].rstrip()), len(draft) - len(blanked[edit.start :].lstrip())
    if next_start < edit.end or (previous_end and "\n" not in draft[previous_end : edit.start]):
        return edit
    previous = draft[:previous_end].rpartition("\n")[2]
    if previous and not previous.startswith("#") and "\t" not in previous:
        return Edit(start=previous_end, end=previous_end, text=f"\n{edit.text.rstrip().lstrip(' ')}")
    return Edit(start=next_start, end=next_start, text=edit.text.strip(" "))


def _in_file(edit: Edit, alignment: Alignment) -> Edit | None:
    """Return the edit with offsets into the file's text, or None if it cannot be made there as it was meant."""
    words = alignment.span(edit.start, edit.end) or (None, None)
    start, end = alignment.place(edit.start), alignment.place(edit.end)
    start, end = words[0] if start is None else start, words[1] if end is None else end
    if start is None or end is None or start > end or NOT_TEXT in (replaced := alignment.new[start:end]):
        return None
    same = [*filter(str.isalnum, replaced)] == [*filter(str.isalnum, alignment.old[edit.start : edit.end])]
    adds_cells = "\t" in edit.text
    return Edit(start=start, end=end, text=wording.visible(edit.text)) if same and not adds_cells else None


def _comments(view: ReportView, as_read: str, text: str) -> Iterator[Comment]:
    """Yield a comment on each sentence that needs attention, and the evidence for each that was edited."""
    notes = [*view.notices, *(f"Not checked: {what} ({why})" for what, why in view.unchecked)]
    if notes:
        yield Comment(None, [paragraph(Span(text=note)) for note in notes])
    alignment, edits = Alignment(view.draft_text, text), _edits_between(view.draft_text, as_read)
    for start, end, line in view.placed:
        if line.needs_attention:
            yield Comment(alignment.span(start, end), list(_comment_on(line, "{}:", _QUOTES_PER_CLAIM)))
        elif _overlaps(edits, start, end):
            yield Comment(alignment.span(start, end), list(_comment_on(line, "{} as changed:", 1)))


def _overlaps(edits: Sequence[Edit], start: int, end: int) -> bool:
    first = bisect_right(edits, start, key=lambda edit: edit.end)
    return first < len(edits) and edits[first].start < end


def _comment_on(line: ShownSentence, verdict_pattern: str, most_quotes: int) -> Iterator[Block]:
    for shown in line.open_claims:
        yield paragraph(verdict_span(shown.claim.verdict, verdict_pattern), Span(text=f" {shown.statement}"))
        yield from findings_of(shown, most_quotes)


def _untracked_comments(edits: list[Edit], draft: str, text: str) -> Iterator[Comment]:
    if not edits:
        return
    alignment = Alignment(draft, text)
    for edit in edits:
        old, new = wording.one_line(draft[edit.start : edit.end]), wording.one_line(edit.text)
        change = f"replace “{old}” with “{new}”" if old and new else f"delete “{old}”" if old else f"add “{new}”"
        near = alignment.span(edit.start - _CONTEXT_CHARACTERS, edit.end + _CONTEXT_CHARACTERS)
        yield Comment(near, [paragraph(Span(text=f"This change could not be tracked. Please {change}."))])
