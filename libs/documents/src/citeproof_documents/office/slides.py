"""The reader for PPTX. Each slide is a page."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import heading, join_blocks, join_pages, with_block_break
from citeproof_documents.file import File, check_page_count
from citeproof_documents.office.charts import chart_blocks
from citeproof_documents.office.drawing_text import drawing_paragraphs
from citeproof_documents.tables import SPANNED, repeated_label, table_blocks

_SKIPPED_PLACEHOLDERS = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
# Embedded workbooks, and the newer charts, such as a waterfall.
_UNREAD_OBJECT = ".//a:graphicData[substring(@uri, string-length(@uri) - 3) = '/ole' or contains(@uri, '/chartex')]"
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"


def read_slides(file: File) -> Content:
    slides = list(Presentation(io.BytesIO(file.data)).slides)
    check_page_count(len(slides))
    hidden = [number for number, slide in enumerate(slides, 1) if slide.element.get("show") in ("0", "false")]
    content = join_pages(
        (f"slide {number}", "" if number in hidden else _slide(slide)) for number, slide in enumerate(slides, 1)
    )
    title = slides[0].shapes.title if slides and 1 not in hidden else None
    return content.replace(
        title="".join(drawing_paragraphs(title.element)[:1]) if title is not None else "",
        left_out=tuple(_left_out(slides, hidden)),
    )


def _left_out(slides: list[Any], hidden: list[int]) -> Iterator[str]:
    for number, slide in enumerate(slides, 1):
        if number in hidden:
            yield f"slide {number}: hidden: unhide it to have it read"
        elif slide.element.xpath(_UNREAD_OBJECT):
            yield f"slide {number}: unsupported_format: an embedded object or chart; save the presentation as PDF"


def _slide(slide: Any) -> str:
    # A shape with an equation is stored beside a picture of it, and the library sees neither.
    for choice in slide.element.findall(".//{*}AlternateContent/{*}Choice/{*}sp"):
        choice.getparent().getparent().addprevious(choice)
    title = slide.shapes.title
    blocks = list(_shapes([title])) if title is not None else []
    blocks[:1] = [heading(first, 1) for first in blocks[:1]]
    blocks += _shapes(shape for shape in slide.shapes if shape != title)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
        blocks += drawing_paragraphs(notes.element)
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
            yield from chart_blocks(shape.chart.element)
        elif (diagram := shape.element.find(".//{*}relIds")) is not None:
            yield from drawing_paragraphs(parse_xml(shape.part.related_part(diagram.get(_DIAGRAM_DATA)).blob))
        else:
            yield from drawing_paragraphs(shape.element)


def _grid(table: Any) -> list[list[str]]:
    grid: list[list[str]] = []
    for row in table.iter("{*}tr"):
        above = dict(enumerate(grid[-1])) if grid else {}
        grid.append(
            [
                SPANNED
                if cell.hMerge
                else repeated_label(above.get(column, ""))
                if cell.vMerge
                else " ".join(drawing_paragraphs(cell))
                for column, cell in enumerate(row.iterfind("{*}tc"))
            ]
        )
    return grid
