"""One page's spans, from its text layer or by OCR, or the reason why it has none."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from citeproof_documents.file import UnreadableReason
from citeproof_documents.pdf import ocr
from citeproof_documents.pdf.annotations import annotations_of, with_field_values
from citeproof_documents.pdf.covers import with_corrections_in_place
from citeproof_documents.pdf.drawings import drawings_of
from citeproof_documents.pdf.drawn_boxes import with_drawn_boxes
from citeproof_documents.pdf.fractions import with_fractions
from citeproof_documents.pdf.geometry import RuledLines, TextSpan, rotate_point
from citeproof_documents.pdf.glyphs import Glyphs
from citeproof_documents.pdf.line_numbers import without_line_numbers
from citeproof_documents.pdf.spans import spans_of
from citeproof_documents.pdf.word_places import PlacedWords, place_words

# A scan may carry a stamp, a page number or the scanner's name as text.
STAMP_CHARACTERS = 100
_SCANNED_SHARE = 0.7
_OUTLINED_PATHS = 200


class PageLayout(NamedTuple):
    """A page's text and lines. `aside` has a list of spans for each direction other than the body's."""

    spans: list[TextSpan]
    top: float = 0
    bottom: float = 0
    rules: RuledLines = RuledLines()
    aside: tuple[list[TextSpan], ...] = ()
    fault: UnreadableReason | None = None
    has_text_boxes: bool = False
    placed: Mapping[TextSpan, PlacedWords] = {}


def read_page_layout(page: Any) -> PageLayout:
    glyphs = Glyphs(page)
    if glyphs.is_garbled:
        return _layout_from_ocr(page) or PageLayout([], fault=UnreadableReason.BROKEN_TEXT_LAYER)
    directions = glyphs.words()
    quarters = max(directions, key=lambda turn: len(directions[turn]), default=0)
    drawings = drawings_of(page, quarters)
    left, low, right, high = page.get_bbox()
    top, bottom = sorted(rotate_point(x, y, quarters)[1] for x, y in ((left, low), (right, high)))
    annotations = annotations_of(page, quarters)
    words = list(glyphs.without_struck_text(directions.pop(quarters, []), quarters, drawings.rules, annotations.struck))
    words, fields = with_corrections_in_place(words), annotations.fields
    if not fields and not quarters:
        words, fields = with_drawn_boxes(page, words, drawings.rules)
    words = with_field_values(without_line_numbers(with_fractions(words, drawings.rules)), fields)
    spans = spans_of(words, drawings.rules)
    placed = place_words(page, quarters, spans, words)
    aside = tuple(spans_of(others, RuledLines()) for others in directions.values())
    for (turn, others), turned_spans in zip(directions.items(), aside, strict=True):
        placed |= place_words(page, turn, turned_spans, others)
    layout = PageLayout(spans, top, bottom, drawings.rules, aside, None, annotations.has_text_boxes, placed)
    characters = sum(len(span.text) for span in spans)
    stamped = characters < STAMP_CHARACTERS and drawings.image_share > _SCANNED_SHARE
    if stamped or (not spans and (drawings.image_share > 0.02 or drawings.paths > _OUTLINED_PATHS)):
        seen = _layout_from_ocr(page)
        if seen and sum(len(span.text) for span in seen.spans) > 2 * characters:
            return seen
        return layout if spans and ocr.is_installed() else layout._replace(fault=UnreadableReason.NO_TEXT_LAYER)
    return layout


def _layout_from_ocr(page: Any) -> PageLayout | None:
    placed = ocr.recognise_page(page) if ocr.is_installed() else {}
    return PageLayout(list(placed), 0, page.get_height(), placed=placed) if placed else None
