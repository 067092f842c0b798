"""Parsing of MIME, in which both e-mail and saved pages are written."""

import re
from email import message_from_bytes, policy
from email.message import EmailMessage

_TRAILING_SPACES = re.compile(rb"(?i)(=|content-transfer-encoding: *[\w-]+)[ \t]+(?=\r?\n)")


def parse_message(data: bytes) -> EmailMessage:
    data = data.removeprefix(b"\xef\xbb\xbf")
    # The library knows neither a soft line break nor an encoding's name if spaces follow them.
    data = _TRAILING_SPACES.sub(rb"\1", data if b"\n" in data else data.replace(b"\r", b"\n"))
    return message_from_bytes(data, policy=policy.default)
