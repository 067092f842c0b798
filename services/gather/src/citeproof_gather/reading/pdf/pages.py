"""One page's spans, from its text layer or by OCR, or the reason why it has none."""

from typing import Any, NamedTuple

from citeproof_gather.reading.file import Reason
from citeproof_gather.reading.pdf import ocr
from citeproof_gather.reading.pdf.drawings import drawings_of
from citeproof_gather.reading.pdf.geometry import Rules, Span, turned
from citeproof_gather.reading.pdf.glyphs import Glyphs
from citeproof_gather.reading.pdf.spans import spans_of

# A scan may carry a stamp, a page number or the scanner's name as text.
STAMP_CHARACTERS = 100
_SCANNED_SHARE = 0.7
_OUTLINED_PATHS = 200


class Sheet(NamedTuple):
    """A page's text and lines. `aside` has a list of spans for each direction other than the body's."""

    spans: list[Span]
    top: float = 0
    bottom: float = 0
    rules: Rules = Rules()
    aside: tuple[list[Span], ...] = ()
    fault: Reason | None = None


def sheet_of(page: Any) -> Sheet:
    glyphs = Glyphs(page)
    if glyphs.is_garbled:
        return _recognised(page) or Sheet([], fault=Reason.BROKEN_TEXT_LAYER)
    directions = glyphs.words()
    quarters = max(directions, key=lambda turn: len(directions[turn]), default=0)
    drawings = drawings_of(page, quarters)
    left, low, right, high = page.get_bbox()
    top, bottom = sorted(turned(x, y, quarters)[1] for x, y in ((left, low), (right, high)))
    spans = spans_of(list(glyphs.unstruck(directions.pop(quarters, []), quarters, drawings.rules)), drawings.rules)
    layout = Sheet(spans, top, bottom, drawings.rules, tuple(spans_of(words, Rules()) for words in directions.values()))
    characters = sum(len(span.text) for span in spans)
    stamped = characters < STAMP_CHARACTERS and drawings.pictured_share > _SCANNED_SHARE
    if stamped or (not spans and (drawings.pictured_share > 0.02 or drawings.paths > _OUTLINED_PATHS)):
        seen = _recognised(page)
        if seen and sum(len(span.text) for span in seen.spans) > 2 * characters:
            return seen
        return layout if spans and ocr.is_installed() else layout._replace(fault=Reason.NO_TEXT_LAYER)
    return layout


def _recognised(page: Any) -> Sheet | None:
    spans = ocr.recognised(page) if ocr.is_installed() else []
    return Sheet(spans, 0, page.get_height()) if spans else None
