"""The reader for PPTX. Each slide is a page."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import heading, join_blocks, join_pages, one_line, to_superscript, with_block_break
from citeproof_documents.equations import equation_text
from citeproof_documents.file import File, check_page_count
from citeproof_documents.office.charts import chart_blocks
from citeproof_documents.symbols import as_drawn, private_characters_of
from citeproof_documents.tables import SPANNED, repeated_label, table_blocks

_SKIPPED_PLACEHOLDERS = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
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
        title="".join(_paragraphs(title.element)[:1]) if title is not None else "",
        left_out=tuple(f"slide {number}: hidden: unhide it to have it read" for number in hidden),
    )


def _slide(slide: Any) -> str:
    # A shape with an equation is stored beside a picture of it, and the library sees neither.
    for choice in slide.element.findall(".//{*}AlternateContent/{*}Choice/{*}sp"):
        choice.getparent().getparent().addprevious(choice)
    title = slide.shapes.title
    blocks = list(_shapes([title])) if title is not None else []
    blocks[:1] = [heading(first, 1) for first in blocks[:1]]
    blocks += _shapes(shape for shape in slide.shapes if shape != title)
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
            yield from chart_blocks(shape.chart.element)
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
    if run.tag.endswith("}m"):
        return equation_text(run)
    text: str = run.findtext("{*}t") or ""
    style = run.find("{*}rPr")
    for font in run.iterfind("{*}rPr/{*}latin"):
        text = as_drawn(text, font.get("typeface"))
    for font in run.iterfind("{*}rPr/{*}sym"):
        drawn = private_characters_of(font.get("typeface", ""))
        text = "".join(drawn.get(ord(one), one) if one >= "\uf000" else one for one in text)
    if style is not None and style.get("strike", "noStrike") != "noStrike":
        return ""
    return to_superscript(text) if style is not None and style.get("baseline", "0")[0] not in "0-" else text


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
                else " ".join(_paragraphs(cell))
                for column, cell in enumerate(row.iterfind("{*}tc"))
            ]
        )
    return grid
