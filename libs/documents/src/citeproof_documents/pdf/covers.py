"""Text that is painted over, as by a white patch under a corrected figure or by a black bar."""

import ctypes
from bisect import bisect_left, insort
from typing import Any

import pypdfium2.raw as pdfium

from citeproof_documents.pdf.annotations import Area, area_of
from citeproof_documents.pdf.geometry import TextSpan

# A taller fill is a background, which may be clipped to less than its bounds.
_TALLEST_COVER = 60
_MOST_CORRECTIONS = 200
_RECTANGLE_SEGMENTS = (4, 5)

# Bottom, top, left and right, in the page's own coordinates.
_Bounds = tuple[float, float, float, float]


def covers_of(page: Any, quarters: int) -> dict[bytes, list[Area]]:
    """Return, by the handle of a text object, the opaque rectangles that are painted over it later."""
    later: list[_Bounds] = []
    covers: dict[bytes, list[Area]] = {}
    for at in reversed(range(pdfium.FPDFPage_CountObjects(page.raw))):
        drawn = pdfium.FPDFPage_GetObject(page.raw, at)
        kind = pdfium.FPDFPageObj_GetType(drawn)
        if kind == pdfium.FPDF_PAGEOBJ_PATH and _is_opaque_rectangle(drawn):
            insort(later, _bounds(drawn))
        elif kind == pdfium.FPDF_PAGEOBJ_TEXT and later:
            low, high, start, end = _bounds(drawn)
            slack = (high - low) / 4
            near = later[bisect_left(later, (high - _TALLEST_COVER,)) : bisect_left(later, (low + slack,))]
            if over := [
                area_of([(left, bottom), (right, top)], quarters)
                for bottom, top, left, right in near
                if high - slack < top < bottom + _TALLEST_COVER and left < end and start < right
            ]:
                covers[bytes(drawn)] = over
    return covers


def with_corrections_in_place(words: list[TextSpan]) -> list[TextSpan]:
    """Move each word that was typed over a blanked one to that word's place in the reading order."""
    blanks = [word for word in words if word.text.isspace()]
    places = {
        word: blank
        for blank in blanks[:_MOST_CORRECTIONS]
        for word in words
        if abs(word.y - blank.y) < blank.size / 3 and blank.left < word.centre < blank.right
        if word.order > blank.order and word.text.strip()
    }
    if not places:
        return words
    typed: dict[TextSpan, list[TextSpan]] = {}
    for word, blank in places.items():
        typed.setdefault(blank, []).append(word._replace(y=blank.y))
    return [each for word in words if word not in places for each in typed.get(word, [word])]


def _is_opaque_rectangle(path: Any) -> bool:
    if pdfium.FPDFPath_CountSegments(path) not in _RECTANGLE_SEGMENTS:
        return False
    fill, stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, fill, stroked)
    if not fill or pdfium.FPDFPageObj_HasTransparency(path):
        return False
    # Other colours shade cells and draw the bars of charts.
    colour = [ctypes.c_uint() for _ in range(4)]
    pdfium.FPDFPageObj_GetFillColor(path, *colour)
    return {channel.value for channel in colour[:3]} in ({0}, {255})


def _bounds(drawn: Any) -> _Bounds:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
    return bottom.value, top.value, left.value, right.value
