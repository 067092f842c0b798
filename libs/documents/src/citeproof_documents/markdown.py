"""The reader for Markdown. The text is stored as typed, but for markup that withdraws words or changes a figure."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import one_line, to_subscript, to_superscript
from citeproof_documents.check_boxes import box
from citeproof_documents.titles import day_or_none

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?P<fields>.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w+)[ \t]*[:=](.*)$", re.MULTILINE)
# The parser says which lines hold such markup, but not where in them. Code and escapes are matched to be skipped.
_INLINE = re.compile(
    r"(?P<literal>\\.|(?P<ticks>`+).+?(?P=ticks))|<sup>(?P<raised>[^<\[]{1,12})</sup>|(?P<entity>&#?\w+;)"
    r"|(?P<before>\d?)<sub>(?P<lowered>\d[\d.]*)</sub>(?P<after>\d?)"
    r"|(?P<box><input\b[^>]*checkbox[^>]*>)|(?P<formula>\$(?=[^\s$])[^$\n]*[\\^][^$\n]*(?<=[^\s\\])\$(?!\d))"
    r"|(?:~~(?=\S).+?(?<=\S)~~|<!--.*?(?:-->|\Z)|(?<!\S)%%.+?%%"
    r"|<(?P<tag>del|s|strike|\w+(?=\s[^>]*(?:line-through|display: *none|(?<=\s)hidden[\s>=])))\b[^>]*>.*?</(?P=tag)>)"
    r"(?P<space> ?)",
    re.DOTALL | re.IGNORECASE,
)
_MAY_BE_REWRITTEN = re.compile(r"~~|<[!a-zA-Z]|\[ \]|&#?\w+;|%%|\$\S[^$\n]*[\\^]")
_STRIKING_TAG = re.compile(r"\s*<(del|s|strike)\b[^>]*>\s*")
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
    tokens = _PARSER.parse(text[start : None if _MAY_BE_REWRITTEN.search(text) else start + _OPENING])
    return Content(
        text=text[:start] + _COMMENT_LINK.sub("", _affirmed(text[start:], tokens)),
        title=fields.get("title") or _first_heading(tokens),
        published=day_or_none(fields.get("date") or fields.get("published", "")),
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
            # What is listed under an open task goes with it, unless that is ticked.
            item = "".join(lines[start : (tokens[at - 2].map or token.map)[1]]).rstrip()
            end = end if "[x]" in item.lower() else start + item.count("\n") + 1
            lines[start:end] = [""] * (end - start)
        elif _MAY_BE_REWRITTEN.search(token.content):
            end = _closing_line(lines, token) or end
            lines[start:end] = [_INLINE.sub(_shown, "".join(lines[start:end])), *[""] * (end - start - 1)]
    return "".join(lines)


def _closing_line(lines: list[str], token: Token) -> int | None:
    """Return the end of the lines that a striking tag encloses, if it stands in a block of its own."""
    if not (token.map and (tag := _STRIKING_TAG.fullmatch(token.content))):
        return None
    return next((at + 1 for at in range(token.map[0], len(lines)) if f"</{tag[1]}>" in lines[at]), None)


def _shown(found: re.Match[str]) -> str:
    if found["literal"] or found["raised"]:
        return found["literal"] or to_superscript(found["raised"])
    if found["lowered"]:
        return one_line(found["before"] + to_subscript(found["lowered"]) + found["after"])
    if found["entity"]:
        return html.unescape(found["entity"]).replace("|", "\\|")
    if found["box"]:
        return box(ticked="checked" in found["box"])
    if found["formula"]:
        from citeproof_documents.latex.reader import formula_text

        return formula_text(found["formula"])
    return found["space"] if found.string[found.start() - 1 : found.start()].strip() else ""
