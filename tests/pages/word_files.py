"""Word files as writers have them, and readings of a reviewed one."""

import io
import shutil
import subprocess
import zipfile
from itertools import groupby

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree

from citeproof_publish.exports.word import saved

W = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}


def with_paragraphs(*contents):
    """Return a document with a paragraph for each piece of XML."""
    document = docx.Document()
    for content in contents:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w', 'r')}>{content}</w:p>"))
    return document


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def memo(*paragraphs, title="Board memo"):
    document = docx.Document()
    document.add_heading(title, 1)
    for text in paragraphs:
        document.add_paragraph(text)
    return saved(document)


def part(content, name="document"):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read(f"word/{name}.xml"))


def resolved(content, *, accept, name="document"):
    """Return each paragraph's formatting and text once citeproof's changes are all accepted or rejected."""
    root = part(content, name)
    undone = f"w:{'del' if accept else 'ins'}[@w:author='citeproof']"
    for joined in root.xpath(f"//w:p[w:pPr/w:rPr/{undone}]", namespaces=W):
        following, content = joined.getnext(), joined[1:]
        at = len(following.findall(qn("w:pPr")))
        following[at:at] = content if following.tag == joined.tag else []
        joined.getparent().remove(joined)
    for change in root.xpath(f"//w:tr[w:trPr/{undone}] | //{undone}", namespaces=W):
        change.getparent().remove(change)

    def style(text):
        others = [(each.tag, each.get(qn("w:author"))) for each in text.iterancestors(qn("w:ins"), qn("w:del"))]
        properties = [(each.tag, dict(each.attrib)) for each in text.xpath("../w:rPr/*", namespaces=W)]
        return properties, [each for each in others if each[1] != "citeproof"]

    return [
        [(key, "".join(t.text for t in texts)) for key, texts in groupby(p.iter(qn("w:t"), qn("w:delText")), style)]
        for p in root.iter(qn("w:p"))
    ]


def accepted_text(content, name="document"):
    return "\n".join("".join(text for _, text in pieces) for pieces in resolved(content, accept=True, name=name))


def changes(content, name="document"):
    found = part(content, name).xpath("(//w:del | //w:ins)[@w:author='citeproof'][w:r]", namespaces=W)
    return [(etree.QName(each).localname, "".join(each.itertext())) for each in found]


def comments(content):
    """Return each comment's author, the text that it is on, and its own text."""
    root = part(content)

    def marked(number):
        after, before = (
            f"preceding::w:commentRangeStart[@w:id={number}]",
            f"following::w:commentRangeEnd[@w:id={number}]",
        )
        return "".join(root.xpath(f"//w:t[{after} and {before}]/text()", namespaces=W))

    return [(each.author, marked(each.comment_id), each.text) for each in docx.Document(io.BytesIO(content)).comments]


def opened_in_libreoffice(content, folder):
    """Return the file as LibreOffice understands it, in its flat XML format."""
    (folder / "reviewed.docx").write_bytes(content)
    program = shutil.which("soffice") or pytest.skip("needs LibreOffice")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    subprocess.run([program, profile, "--headless", "--convert-to", "fodt", "reviewed.docx"], cwd=folder, check=True)
    return etree.parse(folder / "reviewed.fodt")
