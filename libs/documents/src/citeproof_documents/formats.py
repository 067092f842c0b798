"""Format detection. The content picks the reader; the name and media type only tell plain-text formats apart."""

import io
import mimetypes
import re
from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from zipfile import ZipFile

from citeproof_contracts.documents import Content, Unreadable
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_contracts.values import storable
from citeproof_documents.archives import PACKED, files_in
from citeproof_documents.blocks import one_line
from citeproof_documents.corpus import is_corpus, is_malformed_corpus, read_corpus
from citeproof_documents.delimited import is_delimited, parse_delimited
from citeproof_documents.extracted import Extracted
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_documents.mailboxes import holds_several_messages, messages_in
from citeproof_documents.markdown import read_markdown
from citeproof_documents.notation import with_plain_notation
from citeproof_documents.plain_text import decode
from citeproof_documents.titles import with_title_and_date

# Readers are named, not imported, so that a folder of notes never loads a PDF or HTML library.
_PDF = "pdf.reader:read_pdf"
_HTML = "web.reader:read_html"
_WEB_ARCHIVE = "web.archives:read_web_archive"
_DELIMITED = "delimited:read_delimited"
_MAIL = "mail:read_mail"
_LATEX = "latex.reader:read_latex"
_SUBTITLES = "subtitles:read_subtitles"
_ARCHIVE = "archive"
_BY_MEMBER = {
    "word/document": "office.word:read_word",
    "ppt/presentation.xml": "office.slides:read_slides",
    "xl/workbook.xml": "office.xlsx:read_xlsx",
    "xl/workbook.bin": "office.workbooks:read_xlsb",
}
_BY_MIMETYPE = {
    b"application/vnd.oasis.opendocument.text": "office.open_document:read_open_document",
    b"application/vnd.oasis.opendocument.spreadsheet": "office.open_document:read_open_document",
    b"application/epub+zip": "web.epub:read_epub",
}
_BY_START = {
    re.compile(rb"\W{0,3}?\{\\rtf"): "rtf.reader:read_rtf",
    re.compile(rb"\W{0,3}?(?:\s*%.*)*+\s*\\document(?:class|style)"): _LATEX,
    re.compile(rb"\W{0,3}?\s*(?:WEBVTT|\[Script Info\]|\d+\s+\d\d?:\d\d:\d\d[,.]\d+ *-->)"): _SUBTITLES,
    re.compile(rb"\W{0,3}?\s*(?:(?:\d+:\d\d:\d\d\.\d+,?){2}\s|(?:<\?xml[^>]*>\s*)?<tt\s[^>]*/ttml)"): _SUBTITLES,
}
_BY_LABEL = {
    **dict.fromkeys([".html", ".htm", ".xhtml", "text/html", "application/xhtml+xml"], _HTML),
    **dict.fromkeys([".csv", ".tsv", ".tab", ".xls", "text/csv", "text/tab-separated-values"], _DELIMITED),
    **dict.fromkeys([".eml", ".mbox", "message/rfc822"], _MAIL),
    **dict.fromkeys([".tex", ".latex", "application/x-tex", "text/x-tex"], _LATEX),
    **dict.fromkeys([".srt", ".vtt", "text/vtt"], _SUBTITLES),
}
_MARKDOWN = {".md", ".markdown", ".mdx", "text/markdown"}
_JSON_LINES = {".jsonl", ".ndjson", "application/jsonl", "application/x-ndjson"}
_BINARY_SUFFIXES = {".pdf", ".docx", ".pptx", ".xlsx"}
_UNSUPPORTED = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|(?s:RIFF....WEBP)": "it is a picture; save it as a PDF",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY": "it is an archive; unpack it first",
    rb'(?s)\W*<\?xml.*<(?:\w+:)?Workbook\s[^>]*office:spreadsheet"': "it is an XML spreadsheet; save it as XLSX",
}
_PDF_START = re.compile(rb"(?:\A\W*|[\r\n])%PDF-\d")
_FRAGMENT_START = re.compile(rb"(?i)\W{0,3}?\s*<(?:table|style|div)[\s>]")
_WEB_ARCHIVE_START = re.compile(rb"(?im)\A(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?content-type: *multipart/related")
_MAIL_START = re.compile(rb"(?im)\A(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:mime-version|message-id|received):")
_HTML_START = re.compile(
    rb"(?is)\W{0,3}?\s*(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+<(?:!doctype\s+html|html|head|body|meta|title)[\s>]"
)
_MAX_UNPACKED_BYTES = 10 * DOCUMENT_BYTES
_MAX_COMPRESSION_RATIO = 200
_TITLE_CHARACTERS = 300


def read_file(file: File) -> list[Content | Unreadable]:
    try:
        if (reader := _detect_reader(file)) == _ARCHIVE:
            return _read_archive(file)
        if reader == _MAIL and holds_several_messages(file.data):
            return _read_each(messages_in(file), file)
        if reader:
            read: Callable[[File], Content] = resolve_name(f"{__package__}.{reader}")
            return [_finalize(read(file), file)]
        return _read_text(file)
    except UnreadableError as error:
        return [error.about(file.name)]
    except ImportError:
        raise
    except Exception as error:
        # Each library has its own errors for a file that is cut short or malformed; their words may quote it.
        detail = f"it is cut short or malformed ({type(error).__name__})"
        return [UnreadableError(UnreadableReason.DAMAGED, detail).about(file.name)]


def _read_archive(archive: File) -> list[Content | Unreadable]:
    if archive.content_type == PACKED:
        raise UnreadableError(UnreadableReason.UNSUPPORTED_FORMAT, "it is an archive in an archive; unpack it first")
    if not (items := _read_each(files_in(archive), archive)):
        raise UnreadableError(UnreadableReason.EMPTY, "the archive holds no files")
    return items


def _read_each(files: Iterable[tuple[str, File | UnreadableError]], container: File) -> list[Content | Unreadable]:
    items: list[Content | Unreadable] = []
    for name, file in files:
        items += read_file(file) if isinstance(file, File) else [file.about(name)]
        if container.progress:
            container.progress()
    return items


def is_typed_text(file: File) -> bool:
    """Return whether the file is plain text or Markdown."""
    is_package = file.data.startswith(b"PK\x03\x04")
    return not is_package and file.suffix not in _BINARY_SUFFIXES and _detect_reader(file) is None


def _detect_reader(file: File) -> str | None:
    """Return the reader's name as "module:function", or None for plain text."""
    head = file.data[:4096]
    if not head:
        raise UnreadableError(UnreadableReason.EMPTY, "the file is empty")
    # Markdown may show a PDF's first line further down, and may start with a piece of HTML.
    markdown = bool(_MARKDOWN & file.labels)
    if (_PDF_START.match if markdown else _PDF_START.search)(head[:1024]):
        return _PDF
    if head.startswith(b"PK\x03\x04"):
        return _zip_reader(file.data)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return _old_office_reader(file.data)
    for signature, detail in _UNSUPPORTED.items():
        if re.match(signature, head):
            raise UnreadableError(UnreadableReason.UNSUPPORTED_FORMAT, detail)
    return _text_reader(file, head)


def _text_reader(file: File, head: bytes) -> str | None:
    markdown = bool(_MARKDOWN & file.labels)
    if _WEB_ARCHIVE_START.match(head) and file.suffix != ".eml" and not re.search(rb"(?im)^(?:to|received):", head):
        return _WEB_ARCHIVE
    if _MAIL_START.match(head):
        return _MAIL
    narrow = head.replace(b"\0", b"")
    if reader := next((reader for start, reader in _BY_START.items() if start.match(narrow) and not markdown), None):
        return reader
    if _HTML_START.match(narrow) or (not markdown and _FRAGMENT_START.match(narrow)):
        return _HTML
    return next((_BY_LABEL[label] for label in sorted(file.labels, reverse=True) if label in _BY_LABEL), None)


def _zip_reader(data: bytes) -> str:
    with ZipFile(io.BytesIO(data)) as package:
        # The zipfile module stops at a member's declared size, so the declaration can be trusted.
        unpacked = sum(member.file_size for member in package.infolist())
        names = package.namelist()
        mimetype = package.open("mimetype").read(100) if "mimetype" in names else b""
    if unpacked > min(_MAX_UNPACKED_BYTES, max(DOCUMENT_BYTES // 2, _MAX_COMPRESSION_RATIO * len(data))):
        raise UnreadableError(UnreadableReason.TOO_LARGE, f"it would unpack to {unpacked // 10**6:,} MB")
    for member, reader in _BY_MEMBER.items():
        if any(name.startswith(member) for name in names):
            return reader
    for start, reader in _BY_MIMETYPE.items():
        if mimetype.startswith(start):
            return reader
    if mimetype or "[Content_Types].xml" in names or any(name.endswith(".iwa") for name in names):
        raise UnreadableError(UnreadableReason.UNSUPPORTED_FORMAT, "its format is not read; save it as PDF")
    return _ARCHIVE


def _old_office_reader(data: bytes) -> str:
    def has(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le") in data

    if has("EncryptedPackage"):
        raise UnreadableError(
            UnreadableReason.NEEDS_PASSWORD, "it is an encrypted Office file; save a copy without a password"
        )
    if has("Workbook") and not has("WordDocument") and not has("PowerPoint Document"):
        return "office.xls:read_xls"
    if has("__properties_version1.0"):
        raise UnreadableError(UnreadableReason.UNSUPPORTED_FORMAT, "it is an Outlook message; save it as EML")
    raise UnreadableError(
        UnreadableReason.UNSUPPORTED_FORMAT, "it is in an old Office format; save it as DOCX, PPTX or PDF"
    )


def _read_text(file: File) -> list[Content | Unreadable]:
    text = decode(file)
    if file.suffix in _BINARY_SUFFIXES and len(text) < 200 and text.strip():
        raise UnreadableError(
            UnreadableReason.DAMAGED, f"it is named {file.suffix}, but holds only a few characters of text"
        )
    is_rows = _JSON_LINES & file.labels or is_corpus(text) or (file.suffix == ".json" and is_malformed_corpus(text))
    if text.strip() and is_rows:
        return read_corpus(file.name, text) or [
            UnreadableError(UnreadableReason.EMPTY, "it holds no rows").about(file.name)
        ]
    if _MARKDOWN & file.labels:
        return [_finalize(read_markdown(text), file)]
    return [_finalize(parse_delimited(text) if is_delimited(text) else Content(text=text), file)]


def _finalize(content: Content, file: File) -> Content:
    """Reject empty or oversized text, clean it, and set the external id and URL."""
    if not any(map(str.isalnum, content.text)):
        raise UnreadableError(UnreadableReason.EMPTY, "it holds no text")
    if len(content.text) > DOCUMENT_BYTES:
        raise UnreadableError(
            UnreadableReason.TOO_LARGE, f"its text is over the limit of {DOCUMENT_BYTES:,} characters"
        )
    if not isinstance(content, Extracted):
        declared = None if file.content_type == PACKED else file.content_type
        media_type = declared or mimetypes.guess_type(file.name)[0] or "application/octet-stream"
        content = Extracted.of(with_plain_notation(content)).replace(media_type=one_line(media_type))
    content = with_title_and_date(content)
    return content.replace(
        original=file.data,
        text=storable(content.text),
        title=one_line(content.title)[:_TITLE_CHARACTERS],
        external_id=file.name,
        url=file.url or content.url,
    )
