"""What a page's annotations change: text that is struck out, and the values of form fields."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from citeproof_documents.check_boxes import box
from citeproof_documents.pdf.geometry import TextSpan, rotate_point

_FIELD_SIZE = 10.0
_HIDDEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_WITHDRAWING = (pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_REDACT)
# How far, in points, a line that is drawn by hand may be from level, and from the middle of the text that it strikes.
_WOBBLE, _REACH = 5, 1.5
_PASSWORD_FIELD = 1 << 13


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Annotations(NamedTuple):
    struck: list[Area]
    fields: list[tuple[Area, str]]
    has_text_boxes: bool


def annotations_of(page: Any, quarters: int) -> Annotations:
    struck: list[Area] = []
    fields: list[tuple[Area, str]] = []
    has_text_boxes = False
    for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, at)
        kind = None if pdfium.FPDFAnnot_GetFlags(annotation) & _HIDDEN else pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind in _WITHDRAWING:
            struck += list(_marked_areas(annotation, quarters)) or [_bounds(annotation, quarters)]
        elif kind in (pdfium.FPDF_ANNOT_LINE, pdfium.FPDF_ANNOT_INK):
            struck += _level_strokes(annotation, quarters)
        elif kind == pdfium.FPDF_ANNOT_WIDGET and (value := _field_value(page, annotation)):
            fields.append((_bounds(annotation, quarters), value))
        has_text_boxes |= kind == pdfium.FPDF_ANNOT_FREETEXT
        pdfium.FPDFPage_CloseAnnot(annotation)
    return Annotations(struck, fields, has_text_boxes)


def with_field_values(words: list[TextSpan], fields: list[tuple[Area, str]]) -> list[TextSpan]:
    """Return the words with each field's value among them, on the line that it fills in."""
    for area, value in fields:
        # A form may print a rule of underscores, or a box of its own, under the field.
        words = [word for word in words if not (_is_blank(word) and _is_beside(word, area) and _overlaps(word, area))]
        line = [at for at, word in enumerate(words) if _is_beside(word, area)]
        nearest = min(line, key=lambda at: max(area.left - words[at].right, words[at].left - area.right), default=None)
        if nearest is None:
            above = [at for at, word in enumerate(words) if word.y < area.top + 1 and _overlaps(word, area)]
            place = max(above, key=lambda at: (words[at].y, at), default=len(words) - 1) + 1
            words.insert(place, TextSpan(value, area.left, area.right, area.top + _FIELD_SIZE, _FIELD_SIZE, -1))
            continue
        word = words[nearest]
        is_before = word.centre > (area.left + area.right) / 2
        # The value is moved up to a label that is near, so that the two read as one line.
        left, right = area.left, area.right
        if max(left - word.right, word.left - right) < 3 * word.size:
            left, right = (left, word.left - 0.3 * word.size) if is_before else (word.right + 0.3 * word.size, right)
        words.insert(nearest + (not is_before), TextSpan(value, left, right, word.y, word.size, -1))
    return words


def _is_blank(word: TextSpan) -> bool:
    return not word.text.strip("_.☐□")


def _is_beside(word: TextSpan, area: Area) -> bool:
    return area.top < word.y - 0.3 * word.size < min(area.bottom, area.top + 2.5 * word.size)


def _overlaps(word: TextSpan, area: Area) -> bool:
    return word.left < area.right and area.left < word.right


def _field_value(page: Any, annotation: Any) -> str:
    form = page.pdf.formenv
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation) if form else None
    if kind in _BOXES:
        return box(ticked=bool(pdfium.FPDFAnnot_IsChecked(form, annotation)))
    if kind in _TYPED and not pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FIELD:
        return _string(lambda *buffer: pdfium.FPDFAnnot_GetFormFieldValue(form, annotation, *buffer))
    # A field that the form does not list still holds its own value.
    if kind in (None, -1) and (state := _entry(annotation, b"AS")):
        return box(ticked=state != "Off")
    return _entry(annotation, b"V") if kind in (None, -1) else ""


def _entry(annotation: Any, key: bytes) -> str:
    return _string(lambda *buffer: pdfium.FPDFAnnot_GetStringValue(annotation, key, *buffer))


def _string(fill: Callable[..., int]) -> str:
    buffer = ctypes.create_string_buffer(fill(None, 0))
    fill(ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\0").split())


def _marked_areas(annotation: Any, quarters: int) -> Iterator[Area]:
    quad = pdfium.FS_QUADPOINTSF()
    for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, at, quad)
        yield area_of([(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)], quarters)


def _level_strokes(annotation: Any, quarters: int) -> Iterator[Area]:
    """Yield the band that each level line of a line or ink annotation passes through."""
    ends = pdfium.FS_POINTF(), pdfium.FS_POINTF()
    strokes: list[Any] = [ends] if pdfium.FPDFAnnot_GetLine(annotation, *ends) else []
    for at in range(pdfium.FPDFAnnot_GetInkListCount(annotation)):
        points = (pdfium.FS_POINTF * pdfium.FPDFAnnot_GetInkListPath(annotation, at, None, 0))()
        pdfium.FPDFAnnot_GetInkListPath(annotation, at, points, len(points))
        strokes.append(points)
    for stroke in filter(len, strokes):
        area = area_of([(point.x, point.y) for point in stroke], quarters)
        if area.bottom - area.top < _WOBBLE:
            middle = (area.top + area.bottom) / 2
            yield area._replace(top=middle - _REACH, bottom=middle + _REACH)


def _bounds(annotation: Any, quarters: int) -> Area:
    rect = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, rect)
    return area_of([(rect.left, rect.top), (rect.right, rect.bottom)], quarters)


def area_of(points: list[tuple[float, float]], quarters: int) -> Area:
    xs, ys = zip(*(rotate_point(x, y, quarters) for x, y in points), strict=True)
    return Area(min(xs), min(ys), max(xs), max(ys))
