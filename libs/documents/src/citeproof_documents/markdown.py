"""The reader for Markdown. The text is stored unchanged; front matter and the first heading give title and date."""

import re
from contextlib import suppress
from datetime import date

from citeproof_contracts.documents import Content

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?P<fields>.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w+)[ \t]*[:=](.*)$", re.MULTILINE)
_FENCED = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^(?:#{1,6}[ \t]+(\S.*)|(\S.*)\n={3,}[ \t]*)$", re.MULTILINE)
_HEAD = 20_000


def read_markdown(text: str) -> Content:
    head = text[:_HEAD]
    front = _FRONT_MATTER.match(head)
    fields = {
        key.lower(): value.strip().strip("\"'") for key, value in _FIELD.findall(front["fields"] if front else "")
    }
    heading = _HEADING.search(_FENCED.sub("", head[front.end() if front else 0 :]))
    title = fields.get("title") or ((heading[1] or heading[2]).strip(" #*") if heading else "")
    return Content(text=text, title=title, published=_parse_date(fields.get("date") or fields.get("published", "")))


def _parse_date(typed: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(typed[:10])
    return None
