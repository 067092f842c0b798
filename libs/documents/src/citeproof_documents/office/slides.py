"""The reader for PPTX. Each slide is a page."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import join_blocks, join_pages, one_line, to_superscript, with_block_break
from citeproof_documents.file import File, check_page_count
from citeproof_documents.office.number_formats import format_cell
from citeproof_documents.tables import repeated_label, table_blocks

_SKIPPED_PLACEHOLDERS = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"


def read_slides(file: File) -> Content:
    slides = list(Presentation(io.BytesIO(file.data)).slides)
    check_page_count(len(slides))
    hidden = [number for number, slide in enumerate(slides, 1) if slide.element.get("show") in ("0", "false")]
    content = join_pages(
        (f"slide {number}", "" if number in hidden else _slide(slide)) for number, slide in enumerate(slides, 1)
    )
    heading = slides[0].shapes.title if slides and 1 not in hidden else None
    return content.replace(
        title="".join(_paragraphs(heading.element)[:1]) if heading is not None else "",
        left_out=tuple(f"slide {number}: hidden: unhide it to have it read" for number in hidden),
    )


def _slide(slide: Any) -> str:
    heading = slide.shapes.title
    blocks = list(_shapes(sorted(slide.shapes, key=lambda shape: shape != heading)))
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
        blocks += _paragraphs(notes.element)
    return with_block_break(join_blocks(blocks))


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    """Yield the shapes' text in the author's order, which is the one that screen readers follow."""
    for shape in shapes:
        hidden = shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']")
        if hidden or (shape.is_placeholder and shape.placeholder_format.type in _SKIPPED_PLACEHOLDERS):
            continue
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield from table_blocks(_grid(shape.element))
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart.element)
        elif (diagram := shape.element.find(".//{*}relIds")) is not None:
            yield from _paragraphs(parse_xml(shape.part.related_part(diagram.get(_DIAGRAM_DATA)).blob))
        else:
            yield from _paragraphs(shape.element)


def _paragraphs(element: Any) -> list[str]:
    lines = (one_line("".join(map(_run, paragraph))) for paragraph in element.iter("{*}p"))
    return [line for line in lines if line]


def _run(run: Any) -> str:
    if run.tag.endswith("}br"):
        return " "
    text: str = run.findtext("{*}t") or ""
    style = run.find("{*}rPr")
    if style is not None and style.get("strike", "noStrike") != "noStrike":
        return ""
    return to_superscript(text) if style is not None and style.get("baseline", "0")[0] not in "0-" else text


def _grid(table: Any) -> list[list[str]]:
    grid: list[list[str]] = []
    for row in table.iter("{*}tr"):
        above = dict(enumerate(grid[-1])) if grid else {}
        grid.append(
            [
                repeated_label(above.get(column, "")) if cell.vMerge else " ".join(_paragraphs(cell))
                for column, cell in enumerate(row.iterfind("{*}tc"))
            ]
        )
    return grid


def _chart(chart: Any) -> list[str]:
    """A chart's titles, and the figures behind it as a table with a column for each series."""
    series = list(chart.iter("{*}ser"))
    if not series:
        return []
    columns = [_points(series[0], "cat", "xVal"), *(_points(one, "val", "yVal") for one in series)]
    header = ["", *(one_line(one.findtext("{*}tx//{*}v") or "") for one in series)]
    rows = [[column.get(index, "") for column in columns] for index in sorted(set().union(*columns))]
    titles = [line for title in chart.iter("{*}title") for line in _paragraphs(title)]
    named = [header] if len(series) > 1 else [[header[1]]]
    return table_blocks([*([title] for title in titles), *named, *rows])


def _points(series: Any, *names: str) -> dict[int, str]:
    from openpyxl.styles.numbers import is_date_format
    from openpyxl.utils.datetime import from_excel

    points: dict[int, str] = {}
    for values in (found for name in names for found in series.iterfind(f"{{*}}{name}")):
        numeric = values.find(".//{*}numCache") is not None
        number_format = values.findtext(".//{*}formatCode") or "General"
        for point in values.iter("{*}pt"):
            value = point.findtext("{*}v") or ""
            if numeric and value[-1:].isdigit():
                value = from_excel(float(value)) if is_date_format(number_format) else float(value)
            points.setdefault(int(point.get("idx")), one_line(format_cell(value, number_format)))
    return points
