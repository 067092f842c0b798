"""A report's footnotes, link definitions and source list."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from citeproof_gather.web.audit.syntax import key_of, urls_in

_LIST_TITLE = re.compile(
    r"[#*_\s]*(?:\d+\.?\s+)?(?:(?:key|cited|main|primary|data|selected)\s+)?"
    r"(?:references?|sources?|citations?|bibliography|works cited|(?:foot|end)notes?|further reading|links"
    r"|quellen|literatur|fuentes|referencias|références|источники|参考(?:文献|资料)|来源)"
    r"(?:\s+(?:used|cited|list|consulted|(?:and|&)\s+\w+(?: reading)?))?[*_:：\s]*",
    re.IGNORECASE,
)
_HEADING = re.compile(r"\s*(#{1,6})\s")
_DEFINITION = re.compile(r"\s*\[(\^?[^\[\]]{1,200})\]:")
_BRACKETED = re.compile(r"\s*(?:[-*+•]\s+)?[*_]*(?:\\?\[)+\^?(\d{1,4})(?:\\?\])+")
_NUMBERED = re.compile(r"\s*(?:[-*+•]\s+)?[*_]*(?:\(?(\d{1,4})(?:\\?\.|\))|<sup>(\d{1,4})</sup>|([⁰¹²³⁴-⁹]{1,3}))")
_MARKER = re.compile(r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\\?\](?![(:])")
_BULLET = re.compile(r"\s*[-*+•]\s")
_RULE = re.compile(r"\s*(?:[-*_=]\s*){3,}")
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


@dataclass
class Entry:
    key: str | None
    text: str
    start: int


@dataclass
class References:
    """A report's reference entries. `prose` is the report with the entries blanked out, keeping all offsets."""

    prose: str
    entries: list[Entry]
    _by_key: dict[str | None, list[Entry]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for entry in self.entries:
            self._by_key.setdefault(entry.key, []).append(entry)

    @cached_property
    def has_markers(self) -> bool:
        """Whether the prose cites by numbers in brackets."""
        return bool(_MARKER.search(self.prose))

    def lookup(self, label: str, offset: int) -> tuple[str, ...] | None:
        """Return a label's URLs, or None if no entry has it.

        The first entry after `offset` wins, as answers pasted one after another each number their own sources.
        """
        entries = self._by_key.get(key_of(label))
        return urls_in(next((e for e in entries if e.start > offset), entries[-1]).text) if entries else None

    def by_author(self, name: str, year: str) -> tuple[str, ...]:
        """Return the URLs of the entry that "(Name, 2024)" refers to, if exactly one matches."""
        author = re.compile(rf"\b{re.escape(name)}\b.*\b{year}\b", re.DOTALL)
        fitting = list(
            islice((e for e in self.entries if name in e.text and year in e.text and author.search(e.text)), 2)
        )
        return urls_in(fitting[0].text) if len(fitting) == 1 else ()


def references_in(report: str) -> References:
    lines = report.splitlines(keepends=True)
    closing = _closing_list(lines)
    entries: list[Entry] = []
    prose, offset = [], 0
    listing, last = False, None
    for index, line in enumerate(lines):
        title = bool(_LIST_TITLE.fullmatch(line)) and _list_follows(lines, index)
        listing = title or (listing and not _HEADING.match(line) and _is_listed(line, last)) or index >= closing
        key = _key(line, listing)
        if title or not line.strip() or _RULE.fullmatch(line):
            last = last if last and last.key and not title and _indented(lines, index + 1) else None
        elif key is None and last and _continues(line, last):
            last.text += line
        elif key is not None or listing:
            entries.append(last := Entry(key, line, offset))
        else:
            last = None
        prose.append(re.sub(r"[^\r\n]", " ", line) if listing or last else line)
        offset += len(line)
    return References("".join(prose), entries)


def _key(line: str, listing: bool) -> str | None:
    if (defined := _DEFINITION.match(line)) and (defined[1].startswith("^") or urls_in(line)):
        return key_of(defined[1])
    if (bracketed := _BRACKETED.match(line)) and (listing or _ends_in_link(line[bracketed.end() :])):
        return bracketed[1]
    if listing and (numbered := _NUMBERED.match(line)):
        return numbered[numbered.lastindex or 0].translate(SUPERSCRIPTS)
    return None


def _ends_in_link(rest: str) -> bool:
    """Whether "[1] …" is a source, and not a marker that a line break parted from its sentence."""
    return bool(urls_in(rest)) and not rest.startswith("(")


def _is_listed(line: str, last: Entry | None) -> bool:
    """Return whether a line belongs to a source list. A paragraph of prose ends the list."""
    marked = any(start.match(line) for start in (_BRACKETED, _NUMBERED, _BULLET, _DEFINITION, _RULE))
    return marked or not line.strip() or bool(urls_in(line)) or bool(last and _continues(line, last))


def _list_follows(lines: list[str], index: int) -> bool:
    """Return whether a source list follows this title. A "Notes" or "Sources" section may hold prose instead."""
    following = [line for line in lines[index + 1 : index + 12] if line.strip()]
    return bool(following) and _is_listed(following[0], None) and any(_key(x, True) or urls_in(x) for x in following)


def _continues(line: str, entry: Entry) -> bool:
    indented = line[0] in " \t"
    return not _HEADING.match(line) and (indented or not (_BULLET.match(line) or urls_in(entry.text)))


def _indented(lines: list[str], index: int) -> bool:
    return index < len(lines) and lines[index].startswith(("    ", "\t"))


def _closing_list(lines: list[str]) -> int:
    """Return the first line of an untitled, numbered list of links that ends a report with numbered markers."""
    start = len(lines)
    for index in reversed(range(len(lines))):
        if _NUMBERED.match(lines[index]) and urls_in(lines[index]):
            start = index
        elif lines[index].strip():
            break
    return start if _MARKER.search("".join(lines[:start])) else len(lines)
