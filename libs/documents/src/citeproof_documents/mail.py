"""The reader for e-mail. The message is the first page, and the pages of its attachments follow."""

import re
from collections.abc import Iterator
from email.message import EmailMessage, MIMEPart

from citeproof_contracts.documents import Content, Unreadable
from citeproof_documents.blocks import heading, join_blocks, join_pages, one_line, with_block_break
from citeproof_documents.file import File, check_page_count
from citeproof_documents.formats import read_file
from citeproof_documents.mime import parse_message
from citeproof_documents.plain_text import decode
from citeproof_documents.web.reader import all_blocks

_SHOWN_HEADERS = ("From", "To", "Cc", "Date")
# Consecutive lines that are quoted to the same depth.
_QUOTED_LINES = re.compile(r"(?m)^((?:> ?)++)\S.*(?:\n\1[^\s>].*)+")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")


def read_mail(file: File) -> Content:
    message = parse_message(file.data)
    subject = one_line(str(message.get("Subject", "")))
    headers = [one_line(f"{name}: {message[name]}") for name in _SHOWN_HEADERS if message[name]]
    body = message.get_body(("html", "plain"))
    text = join_blocks([heading(subject, 1), *headers, *(_body_blocks(body, file) if body else ())])
    pages: list[tuple[str | None, str]] = [("message", with_block_break(text))]
    left_out: list[str] = []
    for number, part in enumerate(_attachments(message, body), 1):
        name = one_line(part.get_filename() or str(number))
        for item in read_file(_file_of(part, name, file)):
            if isinstance(item, Unreadable):
                left_out.append(f"attachment {name}: {item.reason}")
            else:
                pages += _pages(item, f"attachment {name}")
                left_out += (f"attachment {name}, {note}" for note in item.left_out)
    check_page_count(len(pages))
    sent = getattr(message["Date"], "datetime", None)
    return join_pages(pages).replace(title=subject, published=sent and sent.date(), left_out=tuple(left_out))


def _body_blocks(body: MIMEPart, mail: File) -> list[str]:
    file = _file_of(body, "message", mail)
    if not file.data.strip():
        return []
    return all_blocks(decode(file)) if body.get_content_subtype() == "html" else [_unwrapped(decode(file), body)]


def _unwrapped(text: str, body: MIMEPart) -> str:
    """Undo the breaks of flowed text (RFC 3676), and drop the marks that would stand inside a quoted sentence."""
    text = _QUOTED_LINES.sub(lambda lines: lines[1] + re.sub(r"(?m)^[> ]+", "", lines[0]), text)
    if str(body.get_param("format")).lower() == "flowed":
        text = re.sub(
            r"(?<!^--) \n(?=[^\n>])", "" if str(body.get_param("delsp")).lower() == "yes" else " ", text, flags=re.M
        )
    return text.strip()


def _attachments(part: MIMEPart, body: MIMEPart | None) -> Iterator[MIMEPart]:
    """Yield every part but the body, its other renderings, signatures and the pictures that decorate it."""
    if part.get_content_maintype() == "multipart":
        is_choice = part.get_content_subtype() == "alternative"
        for inner in part.iter_parts():
            if not (is_choice and inner.get_content_maintype() == "text"):
                yield from _attachments(inner, body)
    elif part is not body and part.get_content_type() not in _SIGNATURES and not _is_decoration(part):
        yield part


def _is_decoration(part: MIMEPart) -> bool:
    return part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment()


def _file_of(part: MIMEPart, name: str, mail: File) -> File:
    forwarded = part.get_payload(0) if part.is_multipart() else None
    data = forwarded.as_bytes() if isinstance(forwarded, EmailMessage) else part.get_payload(decode=True)
    return mail.enclosed(name, data if isinstance(data, bytes) else b"", str(part.get("Content-Type", "")))


def _pages(content: Content, name: str) -> Iterator[tuple[str, str]]:
    starts = [page.start for page in content.pages[1:]]
    labels = [f"{name}, {page.label or f'page {page.number}'}" for page in content.pages] or [name]
    for label, start, end in zip(labels, [0, *starts], [*starts, None], strict=True):
        text = content.text[start:end]
        yield label, with_block_break(text.rstrip("\n")) if end is None else text
