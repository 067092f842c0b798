"""The reader for Markdown. The text is stored as typed, without what the author struck out or commented out."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from citeproof_contracts.dates import parse_day
from citeproof_contracts.documents import Content
from citeproof_documents.blocks import to_superscript

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?P<fields>.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w+)[ \t]*[:=](.*)$", re.MULTILINE)
# The parser says which lines hold such markup, but not where in them. Code and escapes are matched to be skipped.
_INLINE = re.compile(
    r"(?P<literal>\\.|(?P<ticks>`+).+?(?P=ticks))|<sup>(?P<raised>[^<\[]{1,12})</sup>"
    r"|(?:~~(?=\S).+?(?<=\S)~~|<!--.*?(?:-->|\Z)|<(?P<tag>del|s|strike)\b[^>]*>.*?</(?P=tag)>)(?P<space> ?)",
    re.DOTALL | re.IGNORECASE,
)
_MAY_BE_WITHDRAWN = re.compile(r"(?i)~~|<!--|\[ \]|<(?:del|s|strike|sup)\b")
_OPENING = 20_000
_OPEN_TASK = re.compile(r"\[ \]\s")
_COMMENT_LINK = re.compile(r"(?m)^\[[^\]\n]*\]: *(?:#|<>) +[(\"'].*\n?")


def read_markdown(text: str) -> Content:
    front = _FRONT_MATTER.match(text)
    fields = {
        key.lower(): value.strip().strip("\"'") for key, value in _FIELD.findall(front["fields"] if front else "")
    }
    start = front.end() if front else 0
    # Parsing is slow, and of most files only the title is needed.
    tokens = _PARSER.parse(text[start : None if _MAY_BE_WITHDRAWN.search(text) else start + _OPENING])
    try:
        published = parse_day(fields.get("date") or fields.get("published", ""))
    except ValueError:
        published = None
    return Content(
        text=text[:start] + _COMMENT_LINK.sub("", _affirmed(text[start:], tokens)),
        title=fields.get("title") or _first_heading(tokens),
        published=published,
    )


def _first_heading(tokens: list[Token]) -> str:
    words = next((tokens[at + 1].children for at, token in enumerate(tokens) if token.type == "heading_open"), None)
    return "".join(word.content for word in words or () if word.type in ("text", "code_inline"))


def _affirmed(text: str, tokens: list[Token]) -> str:
    lines = re.findall(r".*\n|.+", text)
    for at, token in enumerate(tokens):
        if not token.map or token.type not in ("inline", "html_block"):
            continue
        start, end = token.map
        if _OPEN_TASK.match(token.content) and tokens[at - 2].type == "list_item_open":
            lines[start:end] = [""] * (end - start)
        elif token.type == "html_block" or any(part.type in ("s_open", "html_inline") for part in token.children or ()):
            lines[start:end] = [_INLINE.sub(_shown, "".join(lines[start:end])), *[""] * (end - start - 1)]
    return "".join(lines)


def _shown(found: re.Match[str]) -> str:
    if found["literal"] or found["raised"]:
        return found["literal"] or to_superscript(found["raised"])
    return found["space"] if found.string[found.start() - 1 : found.start()].strip() else ""
