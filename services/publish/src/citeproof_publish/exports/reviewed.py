"""A checked draft as a Word file, with a comment on each sentence that needs attention and each change tracked."""

from collections.abc import Iterator
from datetime import UTC, datetime

from citeproof_contracts.drafts import Edit, edited
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_publish.exports import word
from citeproof_publish.exports.blocks import Block, Span, paragraph
from citeproof_publish.exports.draft_blocks import draft_blocks
from citeproof_publish.exports.findings import findings_of, verdict_span
from citeproof_publish.exports.word_markup import Comment, WordMarkup, open_word_file
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.differences import Alignment
from citeproof_publish.presentation.draft_layout import lay_out
from citeproof_publish.presentation.view import ReportView, ShownSentence

_QUOTES_PER_CLAIM = 3
# A file that shares less than this with the draft is another file. A draft also has the text of the file's charts.
_LEAST_SHARED = 0.5
_CONTEXT_CHARACTERS = 60


def reviewed(view: ReportView, original: bytes | None) -> bytes:
    """Mark up the user's own file or, with none, a new one made from the draft.

    The tracked changes are the report's corrections, and whatever was edited since the draft was read from its file.
    """
    if not view.draft_text:
        raise CiteproofError(Code.INVALID_INPUT, "only the published check of a draft can be made a reviewed Word file")
    as_read = (view.draft_file and view.draft_file.text) or view.draft_text
    document = (
        open_word_file(original) if original else word.document_of(view.title, draft_blocks(lay_out(as_read, ())))
    )
    markup = WordMarkup(document, view.report.created_at or datetime.now(UTC))
    in_file = Alignment(as_read, markup.text)
    if original and in_file.shared_share < _LEAST_SHARED:
        raise CiteproofError(Code.INVALID_INPUT, "the file: is not the one that this run checked")

    edits = Alignment(as_read, edited(view.draft_text, view.corrections)).edits()
    placed = {edit: _in_file(edit, as_read, markup.text, in_file) for edit in edits}
    markup.track(list(filter(None, placed.values())))
    untracked = [edit for edit, place in placed.items() if place is None]
    markup.comment([*_comments(view, markup.text), *_untracked_comments(untracked, as_read, markup.text)])
    return word.saved(document)


def _in_file(edit: Edit, draft: str, text: str, alignment: Alignment) -> Edit | None:
    """Return the edit with offsets into the file's text, or None unless the file has exactly the words to replace."""
    words = alignment.span(edit.start, edit.end) or (None, None)
    start, end = (alignment.place(offset) for offset in (edit.start, edit.end))
    start, end = words[0] if start is None else start, words[1] if end is None else end
    if start is None or end is None or "\ufffc" in text[start:end]:
        return None
    same = [*filter(str.isalnum, text[start:end])] == [*filter(str.isalnum, draft[edit.start : edit.end])]
    return Edit(start=start, end=end, text=wording.visible(edit.text)) if same and start <= end else None


def _comments(view: ReportView, text: str) -> Iterator[Comment]:
    notes = [*view.notices, *(f"Not checked: {what} ({why})" for what, why in view.unchecked)]
    if notes:
        yield Comment(None, [paragraph(Span(text=note)) for note in notes])
    alignment = Alignment(view.draft_text, text)
    for start, end, line in view.placed:
        if line.needs_attention:
            yield Comment(alignment.span(start, end), list(_comment_on(line)))


def _comment_on(line: ShownSentence) -> Iterator[Block]:
    for shown in line.open_claims:
        yield paragraph(verdict_span(shown.claim.verdict, "{}:"), Span(text=f" {shown.statement}"))
        yield from findings_of(shown, _QUOTES_PER_CLAIM)


def _untracked_comments(edits: list[Edit], draft: str, text: str) -> Iterator[Comment]:
    if not edits:
        return
    alignment = Alignment(draft, text)
    for edit in edits:
        old, new = wording.one_line(draft[edit.start : edit.end]), wording.one_line(edit.text)
        change = f"replace “{old}” with “{new}”" if old and new else f"delete “{old}”" if old else f"add “{new}”"
        near = alignment.span(edit.start - _CONTEXT_CHARACTERS, edit.end + _CONTEXT_CHARACTERS)
        yield Comment(near, [paragraph(Span(text=f"This change could not be tracked. Please {change}."))])
