"""Text that is painted over, as by a white patch under a corrected figure or by a black bar."""

import ctypes
from bisect import bisect_left, insort
from collections import deque
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from citeproof_documents.pdf.annotations import Area, area_of
from citeproof_documents.pdf.geometry import TextSpan

# A taller fill is a background.
_TALLEST_COVER = 60
_MOST_CORRECTIONS = 200
_RECTANGLE_SEGMENTS = (4, 5)
_SKEW = 0.1
# PDFium leaves out a text object that repeats one of this many before it.
_REPEAT_REACH = 5
_EMPTY_TEXT_BYTES = 2

# Bottom, top, left and right, in the page's own coordinates.
_Bounds = tuple[float, float, float, float]


def covers_of(page: Any, text_page: Any, quarters: int) -> dict[bytes, list[Area]]:
    """Return, by the handle of a text object, the opaque rectangles that are painted over it later."""
    later: list[_Bounds] = []
    next_texts: deque[Any] = deque(maxlen=_REPEAT_REACH)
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
            over = [
                area_of([(left, bottom), (right, top)], quarters)
                for bottom, top, left, right in near
                if high - slack < top < bottom + _TALLEST_COVER and left < end and start < right
            ]
            if over and not any(_draws_again(text, drawn, text_page) for text in next_texts):
                covers[bytes(drawn)] = over
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            next_texts.append(drawn)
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


def _draws_again(text: Any, covered: Any, text_page: Any) -> bool:
    """Return whether a text object repeats a covered one in its place, so that only the covered one is extracted."""
    low, high, start, end = _bounds(covered)
    bottom, top, left, right = _bounds(text)
    is_in_place = bottom < (low + high) / 2 < top and left < (start + end) / 2 < right
    return is_in_place and pdfium.FPDFTextObj_GetText(text, text_page, None, 0) <= _EMPTY_TEXT_BYTES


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
    return {channel.value for channel in colour[:3]} in ({0}, {255}) and _fills_its_bounds(path)


def _fills_its_bounds(path: Any) -> bool:
    """Return whether a path is unclipped, with only level and upright sides. PDFium drops a clip that cuts nothing."""
    if pdfium.FPDFClipPath_CountPaths(pdfium.FPDFPageObj_GetClipPath(path)) > 0:
        return False
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPageObj_GetMatrix(path, matrix)
    corners = []
    for at in range(pdfium.FPDFPath_CountSegments(path)):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        if at and pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            return False
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        corners.append(PdfMatrix.from_raw(matrix).on_point(x.value, y.value))
    sides = pairwise([*corners, corners[0]])
    return all(min(abs(one[0] - other[0]), abs(one[1] - other[1])) < _SKEW for one, other in sides)


def _bounds(drawn: Any) -> _Bounds:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
    return bottom.value, top.value, left.value, right.value
