"""One paragraph of styled runs, or one sheet of cells, saved in each format that can hold it."""

import io
import zipfile
from email.message import EmailMessage
from html import escape

import docx
import openpyxl
import pptx
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.reading import pdfs

# A run is its text, or (text, style), where a style is one of these or a font's name.
STRUCK, RAISED, LOWERED = "struck", "raised", "lowered"
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{kind}:1.0"'
    for name in ("office", "text", "table", "style", "number", "chart", "draw")
    for kind in [{"number": "datastyle", "draw": "drawing"}.get(name, name)]
)


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def packed(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(name, content)
    return file.getvalue()


def _styled(runs):
    return [(run, None) if isinstance(run, str) else run for run in runs]


def _font(style):
    return None if style in (STRUCK, RAISED, LOWERED) else style


def word(runs):
    paragraph = (document := docx.Document()).add_paragraph()
    for text, style in _styled(runs):
        font = paragraph.add_run(text).font
        font.strike, font.superscript, font.name = style == STRUCK, style == RAISED, _font(style)
        font.subscript = style == LOWERED
    return saved(document)


def slides(runs):
    deck = pptx.Presentation()
    paragraph = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    for text, style in _styled(runs):
        run = paragraph.add_run()
        run.text, run.font.name = text, _font(style)
        run.font._element.attrib.update(
            {STRUCK: {"strike": "sngStrike"}, RAISED: {"baseline": "30000"}, LOWERED: {"baseline": "-25000"}}.get(
                style, {}
            )
        )
    return saved(deck)


def xlsx(runs):
    book = openpyxl.Workbook()
    book.active.title = "S"
    book.active["A1"] = CellRichText(
        [
            TextBlock(
                InlineFont(
                    rFont=_font(style),
                    strike=style == STRUCK,
                    vertAlign={RAISED: "superscript", LOWERED: "subscript"}.get(style),
                ),
                text,
            )
            for text, style in _styled(runs)
        ]
    )
    return saved(book)


def xls(runs):
    book = xlwt.Workbook()
    fonts = {None: "", STRUCK: "struck_out on", RAISED: "escapement superscript", LOWERED: "escapement subscript"}
    rich = [(text, xlwt.easyfont(fonts.get(style, f"name {style}"))) for text, style in _styled(runs)]
    book.add_sheet("S").write_rich_text(0, 0, rich)
    return saved(book)


def open_document(kind, body, styles="", parts=None):
    return packed(
        {
            **(parts or {}),
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": "<manifest/>",
            "meta.xml": f"<office:document-meta {ODF}><office:meta/></office:document-meta>",
            "styles.xml": f"<office:document-styles {ODF}/>",
            "content.xml": f"<office:document-content {ODF}><office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
        }
    )


def _open_paragraph(runs):
    known = {
        None: "",
        STRUCK: 'style:text-line-through-style="solid"',
        RAISED: 'style:text-position="super 58%"',
        LOWERED: 'style:text-position="sub 58%"',
    }
    spans = styles = ""
    for at, (text, style) in enumerate(_styled(runs)):
        properties = known.get(style, f'style:font-name="{style}"')
        styles += f'<style:style style:name="T{at}"><style:text-properties {properties}/></style:style>'
        spans += f'<text:span text:style-name="T{at}">{text}</text:span>'
    return f"<text:p>{spans}</text:p>", styles


def odt(runs):
    return open_document("text", *_open_paragraph(runs))


def ods(runs):
    paragraph, styles = _open_paragraph(runs)
    row = f"<table:table-row><table:table-cell>{paragraph}</table:table-cell></table:table-row>"
    return open_document("spreadsheet", f'<table:table table:name="S">{row}</table:table>', styles)


def rtf(runs):
    words = {None: "", STRUCK: r"\strike ", RAISED: r"\super ", LOWERED: r"\sub "}
    font = next(filter(None, (_font(style) for _, style in _styled(runs))), "Arial")
    body = "".join("{" + words.get(style, r"\f1 ") + text + "}" for text, style in _styled(runs))
    escaped = "".join(one if one.isascii() else rf"\u{ord(one)}?" for one in body)
    return rf"{{\rtf1\ansi{{\fonttbl{{\f0\fcharset0 Arial;}}{{\f1\fcharset2 {font};}}}}\pard {escaped}\par}}".encode()


def html(runs):
    rules = {
        None: "",
        STRUCK: "text-decoration:line-through",
        RAISED: "vertical-align:super",
        LOWERED: "vertical-align:sub",
    }
    sheet = "".join(f".r{at}{{{rules.get(one, f'font-family:{one}')}}}" for at, (_, one) in enumerate(_styled(runs)))
    spans = "".join(f'<span class="r{at}">{escape(text)}</span>' for at, (text, _) in enumerate(_styled(runs)))
    return f"<html><head><style>{sheet}</style></head><body><p>{spans}</p></body></html>".encode()


def epub(runs):
    package = '<package><item id="a" href="a%201.xhtml"/><itemref idref="a"/></package>'
    container = '<container><rootfile full-path="book/a.opf"/></container>'
    files = {"META-INF/container.xml": container, "book/a.opf": package, "book/a 1.xhtml": html(runs)}
    return packed({"mimetype": "application/epub+zip", **files})


def mail(runs):
    message = EmailMessage()
    message.set_content(html(runs).decode(), subtype="html")
    return message.as_bytes()


def markdown(runs):
    forms = {None: "{}", STRUCK: "~~{}~~", RAISED: "<sup>{}</sup>"}
    return "".join(forms[style].format(text) for text, style in _styled(runs)).encode()


def latex(runs):
    forms = {None: "{}", STRUCK: r"\sout{{{}}}", RAISED: r"\textsuperscript{{{}}}"}
    return "".join(forms[style].format(text.replace("$", r"\$")) for text, style in _styled(runs)).encode()


def pdf(runs):
    fonts = {None: "/F 10 Tf 0 Ts", RAISED: "/F 6 Tf 4 Ts", "Symbol": "/Symbol 10 Tf", "Rupee Foradian": "/Rupee 10 Tf"}
    shown = "".join(f"{fonts[style]} <{text.encode('cp1252').hex()}> Tj " for text, style in _styled(runs))
    return pdfs.pdf(f"BT 50 700 Td {shown} ET")


WRITERS = {
    "docx": word, "pptx": slides, "xlsx": xlsx, "xls": xls, "odt": odt, "ods": ods, "rtf": rtf, "html": html,
    "epub": epub, "eml": mail, "md": markdown, "tex": latex, "pdf": pdf,
}  # fmt: skip


def word_with(*paragraphs):
    document = docx.Document()
    for at, content in enumerate(paragraphs):
        document.element.body.insert(at, parse_xml(f"<w:p {nsdecls('w', 'm', 'r')}>{content}</w:p>"))
    return saved(document)


def run(text, space="w"):
    return f'<{space}:r><{space}:t xml:space="preserve">{text}</{space}:t></{space}:r>'
