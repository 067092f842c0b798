"""DOCX, with Word's own styles and footnotes."""

import io
from collections.abc import Iterable
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml import OxmlElement
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import parse_xml
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from citeproof_publish.exports.blocks import MUTED, Block, Outline, Span

_NOTE, _MARK, _CELL = "footnote text", "footnote reference", "Table Text"
_TEXT_MM = 166
_MAX_PROPERTY_LENGTH = 255
_FOOTNOTES = f"""<w:footnotes {nsdecls("w")}>
<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
</w:footnotes>"""


def write(outline: Outline) -> bytes:
    document = _new_document(outline.title.text)
    writer = _Writer(document)
    writer.paragraph("Normal", [Span(text=outline.subtitle, ink=MUTED)])
    writer.paragraph("Title", [outline.title], rtl=outline.title.rtl)
    writer.blocks(outline.blocks)
    writer.footnotes(outline.notes)
    return saved(document)


def document_of(title: str, blocks: Iterable[Block]) -> Document:
    """Return a document that holds these blocks and nothing else."""
    document = _new_document(title)
    _Writer(document).blocks(blocks)
    return document


def saved(document: Document) -> bytes:
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _style_of(block: Block) -> str:
    if block.shape == "heading":
        return f"Heading {min(block.level + 1, 6)}"
    if block.shape == "bullet":
        return ("List" if block.label else "List Bullet") + ("", " 2", " 3")[min(block.level, 2)]
    return "Quote" if block.shape == "quotation" else "Normal"


def _new_document(title: str) -> Document:
    document = docx.Document()
    properties, page, styles = document.core_properties, document.sections[0], document.styles
    properties.title, properties.author, properties.comments = title[:_MAX_PROPERTY_LENGTH], "citeproof", ""
    page.page_width, page.page_height, page.left_margin, page.right_margin = Mm(210), Mm(297), Mm(22), Mm(22)
    styles["Normal"].font.name, styles["Normal"].font.size, styles["Title"].font.size = "Calibri", Pt(10.5), Pt(20)
    styles["Quote"].font.italic, styles["Quote"].paragraph_format.left_indent = False, Mm(8)
    # The template spaces a title's letters, which breaks the joins of Arabic.
    for spacing in styles["Title"].element.xpath("w:rPr/w:spacing | w:rPr/w:rFonts"):
        spacing.getparent().remove(spacing)
    for name in (_NOTE, _CELL):
        small = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=name == _NOTE)
        small.base_style, small.font.size, small.paragraph_format.space_after = styles["Normal"], Pt(8.5), Pt(2)
    styles.add_style(_MARK, WD_STYLE_TYPE.CHARACTER, builtin=True).font.superscript = True
    return document


def element(tag: str, **attributes: object) -> Any:
    return OxmlElement(tag, {qn(name.replace("_", ":")): str(value) for name, value in attributes.items()})


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        # python-docx would search all styles for each paragraph.
        self._style_ids = {style.name: style.style_id for style in document.styles}

    def blocks(self, blocks: Iterable[Block]) -> None:
        for block in map(Block.chart_as_table, blocks):
            if block.rows:
                self.table(block)
            else:
                label = [Span(text=f"{block.label}\t")] * bool(block.label)
                self.paragraph(_style_of(block), (*label, *block.spans), rtl=block.rtl)

    def paragraph(self, style: str, spans: Iterable[Span], *, rtl: bool = False) -> None:
        self._fill(self._document.add_paragraph(), style, spans, rtl=rtl)

    def table(self, block: Block) -> None:
        shares = [2.4] + [1.0] * (len(block.rows[0]) - 1)
        table = self._document.add_table(0, len(shares), "Light List Accent 1")
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Mm(_TEXT_MM * share / sum(shares))
        for row in block.rows:
            for cell, spans in zip(table.add_row().cells, row, strict=True):
                self._fill(cell.paragraphs[0], _CELL, spans, rtl=any(span.rtl for span in spans[:1]))
        table._tbl.tblPr.find(qn("w:tblLook")).attrib.update({qn("w:firstColumn"): "0", qn("w:val"): "0420"})
        table.rows[0]._tr.get_or_add_trPr().append(element("w:tblHeader"))

    def footnotes(self, notes: Iterable[Iterable[Span]]) -> None:
        """Build the footnotes part directly, as python-docx does not support footnotes."""
        root, body = parse_xml(_FOOTNOTES), self._document.part
        for number, spans in enumerate(notes, 1):
            paragraph = Paragraph(element("w:p"), self._document)
            self._mark(paragraph, element("w:footnoteRef"))
            self._fill(paragraph, _NOTE, [Span(text=" "), *spans])
            root.append(note := element("w:footnote", w_id=number))
            note.append(paragraph._p)
        assert body.package
        part = XmlPart(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, root, body.package)
        body.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)

    def _fill(self, paragraph: Paragraph, style: str, spans: Iterable[Span], *, rtl: bool = False) -> None:
        paragraph._p.style = self._style_ids[style]
        if rtl:
            paragraph._p.get_or_add_pPr().append(element("w:bidi"))
        after_mark = False
        for span in spans:
            if span.note and after_mark:
                paragraph.add_run(",").font.superscript = True
            if span.note:
                self._mark(paragraph, element("w:footnoteReference", w_id=span.note))
            else:
                self._run(paragraph, span)
            after_mark = bool(span.note)

    def _mark(self, paragraph: Paragraph, reference: Any) -> None:
        run = paragraph.add_run()._r
        run.style = self._style_ids[_MARK]
        run.append(reference)

    def _run(self, paragraph: Paragraph, span: Span) -> None:
        run = paragraph.add_run(span.text)
        if span.strong:
            run.font.bold = run.font.cs_bold = True
        if span.italic:
            run.font.italic = True
        if span.rtl:
            run.font.rtl = True
        if span.ink:
            run.font.color.rgb = RGBColor.from_string(span.ink)
        if span.link:
            run.font.underline = True
            target = self._document.part.relate_to(span.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            paragraph._p.append(link := element("w:hyperlink", r_id=target))
            link.append(run._r)
