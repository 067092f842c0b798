"""Mailboxes (mbox). Each message in one is a document of its own."""

import re
from collections.abc import Iterator

from citeproof_documents.file import File, check_page_count

_ENVELOPE = re.compile(rb"(?<![^\r\n])From \S+ +\w{3} \w{3} [^\r\n]*\d{4}[^\r\n]*(?:\r\n?|\n)(?=[\w-]+:)")
_ESCAPED_LINE = re.compile(rb"(?<![^\r\n])>(>*From )")


def holds_several_messages(data: bytes) -> bool:
    return bool((first := _ENVELOPE.match(data)) and _ENVELOPE.search(data, first.end()))


def messages_in(mailbox: File) -> Iterator[tuple[str, File]]:
    """Yield each message with its name, which is the mailbox's followed by its number."""
    messages = _ENVELOPE.split(mailbox.data)[1:]
    check_page_count(len(messages))
    for number, message in enumerate(messages, 1):
        name = f"{mailbox.name}/{number}.eml"
        yield name, mailbox.enclosed(name, _ESCAPED_LINE.sub(rb"\1", message), "message/rfc822")
