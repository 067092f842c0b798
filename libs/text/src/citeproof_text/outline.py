"""The headings that each part of a document stands under."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from citeproof_contracts.documents import Document
from citeproof_text.caching import cached_per_document
from citeproof_text.profile import profile_of

# A Markdown heading, or a short line that follows the end of a paragraph and does not end as a sentence does.
_HEADING = re.compile(
    r"^(?P<marks>#{1,6})[ \t]+(?P<marked>[^\n]{1,200})"
    r"|^(?P<plain>(?:\d{1,2}(?:\.\d{1,2})*\.? +)?[A-Z][^\n\t|$€£%]{1,110}?(?<![.,;:!?\s]))[ \r]*$(?=\n\s*[^a-z\s])",
    re.MULTILINE,
)
_CHAPTER = re.compile(r"(?:part|item|note|chapter|section|appendix)\s+[\dIVX]|\d{1,2}(?:\.\d{1,2})*\.? +[A-Z]", re.I)
_PERIOD = re.compile(r"\b(?:quarter|months|full[- ]year|half|fiscal|year[- ]to[- ]date|(?:19|20)\d\d)\b", re.IGNORECASE)
_PART = re.compile(r"\b(?:segment|division|consolidated|total company)\b", re.IGNORECASE)
_RUNNING_HEAD = re.compile(r"table of contents|index|page \d+.*|[A-Z]-\d+|(?:see|the) (?:accompanying|notes).*", re.I)
_MAX_WORDS = 16
_MAX_DEPTH = 6
# Plain text does not show where a heading's section ends, so a period or a segment holds only this far.
_PLAIN_HEADING_RANGE = 7_000


class _Level(IntEnum):
    """The levels of plain headings. Markdown's are 1 to 6."""

    CHAPTER = 7
    CAPITALS = 8
    PERIOD = 9
    PART = 10
    OTHER = 11


class Heading(NamedTuple):
    text: str
    level: int
    start: int
    end: int


def headings_above(document: Document, offset: int) -> tuple[str, ...]:
    """Return the headings over an offset, outermost first."""
    ends, paths = _outline(document)
    place = bisect_right(ends, offset)
    return tuple(
        heading.text
        for heading in (paths[place - 1] if place else ())
        if heading.level <= _Level.CHAPTER or offset - heading.end <= _PLAIN_HEADING_RANGE
    )


def headings_of(document: Document) -> list[Heading]:
    """Return every heading, in the document's order. A lower level is further out."""
    return [path[-1] for path in _outline(document)[1]]


@cached_per_document
def _outline(document: Document) -> tuple[list[int], list[tuple[Heading, ...]]]:
    paths: list[tuple[Heading, ...]] = []
    path: tuple[Heading, ...] = ()
    for heading in _headings(document.text, profile_of(document).parts):
        follows_heading = bool(path) and not document.text[path[-1].end : heading.start].strip()
        path = (*(above for above in path if _stays_open(above, heading, follows_heading)), heading)[-_MAX_DEPTH:]
        paths.append(path)
    return [path[-1].end for path in paths], paths


def _stays_open(above: Heading, heading: Heading, follows_heading: bool) -> bool:
    if {above.level, heading.level} == {_Level.PERIOD, _Level.PART}:
        # Some reports divide each period into segments, and others each segment into periods.
        return True
    if above.level == heading.level == _Level.OTHER:
        return follows_heading and heading.start - above.end < 4
    return above.level < heading.level


def _headings(text: str, parts: Sequence[str]) -> Iterator[Heading]:
    named_parts = {part.casefold() for part in parts}
    previous_end = 0
    for match in _HEADING.finditer(text):
        if match["marks"]:
            yield Heading(match["marked"].strip(" #\r"), len(match["marks"]), *match.span())
        else:
            line, lead = match["plain"], text[max(0, match.start() - 4) : match.start()]
            ends_paragraph = lead.replace("\r", "").endswith("\n\n") or not lead.rstrip()[-1:].isalpha()
            if not (ends_paragraph or match.start() - previous_end < 3) or lead.rstrip().endswith(","):
                continue
            if len(line.split()) > _MAX_WORDS or _RUNNING_HEAD.fullmatch(line):
                continue
            yield Heading(line, _plain_level(line, named_parts), *match.span())
        previous_end = match.end()


def _plain_level(line: str, parts: set[str]) -> _Level:
    if _CHAPTER.match(line):
        return _Level.CHAPTER
    if line.casefold() in parts or (_PART.search(line) and not line.isupper()):
        return _Level.PART
    if _PERIOD.search(line):
        return _Level.PERIOD
    return _Level.CAPITALS if line.isupper() else _Level.OTHER
