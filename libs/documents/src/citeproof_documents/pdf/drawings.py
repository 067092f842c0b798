"""What a page draws besides text: the ruled lines of tables, and pictures."""

import ctypes
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from citeproof_documents.pdf.geometry import RuledLine, RuledLines, rotate_point

# Past these, a page is a map or a chart.
_MAX_DRAWINGS = 6_000
_MAX_SEGMENTS = 600
_MAX_FORM_DEPTH = 5
_THIN = 2.5
_SHORTEST_RULE = 4
_SHORTEST_FRACTION_BAR = 3

Point = tuple[float, float]


class Drawings(NamedTuple):
    rules: RuledLines
    image_share: float
    paths: int


def drawings_of(page: Any, quarters: int) -> Drawings:
    across: list[RuledLine] = []
    down: list[RuledLine] = []
    pictured, paths = 0.0, 0
    top_level = (pdfium.FPDFPage_GetObject(page.raw, at) for at in range(pdfium.FPDFPage_CountObjects(page.raw)))
    for kind, drawn, matrix in islice(_walk_objects(top_level, PdfMatrix(), 0), _MAX_DRAWINGS):
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictured += abs(matrix.a * matrix.d - matrix.b * matrix.c)
            continue
        paths += 1
        for edge in _edges(drawn, matrix):
            (x, y), (other_x, other_y) = (rotate_point(*point, quarters) for point in edge)
            if abs(y - other_y) < 1 and abs(x - other_x) > _SHORTEST_FRACTION_BAR:
                across.append(RuledLine(y, min(x, other_x), max(x, other_x)))
            elif abs(x - other_x) < 1 and abs(y - other_y) > _SHORTEST_RULE:
                down.append(RuledLine(x, min(y, other_y), max(y, other_y)))
    width, height = page.get_size()
    return Drawings(
        RuledLines(_merge_segments(across), _merge_segments(down)), pictured / max(width * height, 1), paths
    )


def _walk_objects(objects: Iterator[Any], outer: Any, depth: int) -> Iterator[tuple[int, Any, Any]]:
    for drawn in objects:
        kind = pdfium.FPDFPageObj_GetType(drawn)
        own = pdfium.FS_MATRIX()
        if kind == pdfium.FPDF_PAGEOBJ_TEXT or not pdfium.FPDFPageObj_GetMatrix(drawn, own):
            continue
        matrix = PdfMatrix.from_raw(own).multiply(outer)
        if kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield kind, drawn, matrix
        elif depth < _MAX_FORM_DEPTH:
            inner = [pdfium.FPDFFormObj_GetObject(drawn, at) for at in range(pdfium.FPDFFormObj_CountObjects(drawn))]
            yield from _walk_objects(iter(inner), matrix, depth + 1)


def _edges(path: Any, matrix: Any) -> Iterator[tuple[Point, Point]]:
    """Yield the straight edges of a path that is stroked, or filled and thin. A wide fill is only shading."""
    count = pdfium.FPDFPath_CountSegments(path)
    fill, stroked = ctypes.c_int(), ctypes.c_int()
    x, y = ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPath_GetDrawMode(path, fill, stroked)
    shapes: list[list[Point]] = [[]]
    for at in range(count if count <= _MAX_SEGMENTS else 0):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for points in shapes:
        if len(points) > 1 and (stroked or any(max(axis) - min(axis) < _THIN for axis in zip(*points, strict=True))):
            yield from pairwise(points)


def _merge_segments(rules: list[RuledLine]) -> tuple[RuledLine, ...]:
    """Join segments that continue one another, since tables are often ruled cell by cell."""
    whole: list[RuledLine] = []
    for rule in sorted(RuledLine(round(at), start, end) for at, start, end in rules):
        if whole and whole[-1].at == rule.at and rule.start <= whole[-1].end + _THIN:
            whole[-1] = whole[-1]._replace(end=max(whole[-1].end, rule.end))
        else:
            whole.append(rule)
    return tuple(whole)
