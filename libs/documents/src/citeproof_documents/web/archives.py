"""A page that a browser saved as a single file (MHTML)."""

from dataclasses import replace

from citeproof_contracts.documents import Content
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_documents.mime import parse_message
from citeproof_documents.web.reader import first_http_url, read_html


def read_web_archive(file: File) -> Content:
    page = parse_message(file.data).get_body(("html",))
    if page is None or not isinstance(markup := page.get_payload(decode=True), bytes):
        raise UnreadableError(UnreadableReason.EMPTY, "the saved page holds no HTML")
    content = read_html(replace(file, data=markup, content_type=str(page.get("Content-Type", ""))))
    return content.replace(url=content.url or first_http_url([str(page.get("Content-Location", ""))]))
