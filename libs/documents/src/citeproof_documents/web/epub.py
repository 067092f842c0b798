"""The reader for EPUB. Each file of the book's spine is a page."""

import io
import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import join_blocks, join_pages, with_block_break
from citeproof_documents.file import File, UnreadableError, UnreadableReason, check_page_count
from citeproof_documents.plain_text import decode
from citeproof_documents.titles import day_or_none
from citeproof_documents.web.reader import all_blocks

_XML = etree.XMLParser(resolve_entities=False)


def read_epub(file: File) -> Content:
    with ZipFile(io.BytesIO(file.data)) as book:
        names = set(book.namelist())
        path = etree.fromstring(book.read("META-INF/container.xml"), _XML).xpath("string(//@full-path)")
        package = etree.fromstring(book.read(path), _XML)
        paths = {
            item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href", ""))))
            for item in package.iter("{*}item")
        }
        chapters = [paths.get(item.get("idref"), "") for item in package.iter("{*}itemref")]
        check_page_count(len(chapters))
        locked = book.read("META-INF/encryption.xml") if "META-INF/encryption.xml" in names else b""
        if any(chapter and chapter.encode() in locked for chapter in chapters):
            raise UnreadableError(UnreadableReason.NEEDS_PASSWORD, "it is locked by DRM")

        def text_of(name: str) -> str:
            data = book.read(name) if name in names else b""
            return decode(File(name, data)) if data else ""

        styles = "".join(text_of(name) for name in paths.values() if name.endswith(".css"))
        content = join_pages(
            (f"section {number}", with_block_break(join_blocks(all_blocks(text_of(chapter), styles))))
            for number, chapter in enumerate(chapters, 1)
        )
    missing = (number for number, chapter in enumerate(chapters, 1) if chapter not in names)
    return content.replace(
        title=package.findtext(".//{*}title") or "",
        published=day_or_none(package.findtext(".//{*}date") or ""),
        left_out=tuple(f"section {number}: damaged: its file is missing" for number in missing),
    )
