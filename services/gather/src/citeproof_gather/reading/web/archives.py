"""A page that a browser saved as a single file (MHTML)."""

from dataclasses import replace
from email import message_from_bytes, policy

from citeproof_contracts.documents import Content
from citeproof_gather.reading.file import File, Reason, UnreadableError
from citeproof_gather.reading.web.reader import read_html, web_address


def read_web_archive(file: File) -> Content:
    page = message_from_bytes(file.data, policy=policy.default).get_body(("html",))
    if page is None or not isinstance(markup := page.get_payload(decode=True), bytes):
        raise UnreadableError(Reason.EMPTY, "the saved page holds no HTML")
    content = read_html(replace(file, data=markup))
    return content.replace(url=content.url or web_address([str(page.get("Content-Location", ""))]))
