"""Lay out a draft's Markdown as headings, paragraphs, lists and tables, and find its checked sentences in them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, groupby, pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from citeproof_contracts.kinds.check import FRONT_MATTER
from citeproof_publish.presentation.evidence import link_of
from citeproof_text.layout import is_row

# Footnote definitions would be taken for link references and dropped, and indented prose for code. Without
# `text_join`, each piece of text is found in the draft as it stands.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["reference", "code", "text_join"])
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_CELL = re.compile(r"(?:^|(?<=\t))[^\t\r\n]*")
_LINK_END = re.compile(r"\]\((?:[^()]|\([^()]*\))*\)")
_BULLET = re.compile(r"^([ \t]*)[•◦▪●‣](?=[ \t])")
# A line that ends a sentence, or is this short, was ended on purpose.
_SHORT_LINE = 40
_SENTENCE_ENDS = tuple(".!?:。")

Shape = Literal["heading", "paragraph", "bullet", "quotation", "table"]


@dataclass(frozen=True)
class TextRun:
    """Text in one style, which starts at `start` in the draft."""

    text: str
    start: int
    strong: bool = False
    italic: bool = False
    link: str | None = None


@dataclass(frozen=True)
class Segment:
    """Text that belongs to one checked sentence, given by its number, or to none. `last`: the sentence ends here."""

    runs: tuple[TextRun, ...]
    sentence: int | None = None
    last: bool = False


Cell = tuple[Segment, ...]


@dataclass(frozen=True)
class DraftBlock:
    """A table has a row of cells for each line; any other block has one row of one cell.

    `level` is a heading's level or a list item's depth. `label` is a numbered item's number.
    """

    shape: Shape
    rows: tuple[tuple[Cell, ...], ...]
    level: int = 0
    label: str = ""

    @property
    def segments(self) -> list[Segment]:
        return [segment for row in self.rows for cell in row for segment in cell]

    @property
    def text(self) -> str:
        return "".join(run.text for segment in self.segments for run in segment.runs)


def lay_out(draft: str, sentences: Sequence[tuple[int, int, int]]) -> tuple[DraftBlock, ...]:
    """Return the draft's blocks. `sentences` are the (start, end, number) of each checked one, in order."""
    edges = [edge for start, end, _ in sentences for edge in (start, end)]

    def sentence_at(run: TextRun) -> int | None:
        index, inside = divmod(bisect_right(edges, run.start), 2)
        return sentences[index][2] if inside else None

    def cut(cell: Cell) -> Cell:
        pieces = (piece for segment in cell for run in segment.runs for piece in _split(run, edges))
        return tuple(Segment(tuple(runs), number) for number, runs in groupby(pieces, sentence_at))

    blocks = [replace(block, rows=tuple(tuple(map(cut, row)) for row in block.rows)) for block in _blocks(draft)]
    last = {segment.sentence: segment for block in blocks for segment in block.segments}

    def with_ends(cell: Cell) -> Cell:
        return tuple(replace(each, last=bool(each.sentence) and last[each.sentence] is each) for each in cell)

    return tuple(replace(block, rows=tuple(tuple(map(with_ends, row)) for row in block.rows)) for block in blocks)


def _split(run: TextRun, edges: Sequence[int]) -> Iterator[TextRun]:
    end = run.start + len(run.text)
    inner = edges[bisect_right(edges, run.start) : bisect_left(edges, end)]
    for left, right in pairwise(dict.fromkeys((run.start, *inner, end))):
        yield replace(run, text=run.text[left - run.start : right - run.start], start=left)


def _cell(runs: Iterable[TextRun]) -> Cell:
    return (Segment(tuple(runs)),)


def _blocks(draft: str) -> Iterator[DraftBlock]:
    front = FRONT_MATTER.match(draft)
    lines = _LINE.finditer(draft, front.end() if front else 0)
    for tabbed, grouped in groupby(lines, lambda line: "\t" in line[0] and is_row(line[0].rstrip("\r\n"))):
        group = list(grouped)
        if tabbed:
            rows = (
                [_cell([TextRun(cell[0], line.start() + cell.start())]) for cell in _CELL.finditer(line[0])]
                for line in group
            )
            yield _table(list(rows))
        else:
            source = [_BULLET.sub(r"\1-", line[0].replace("\ufeff", " ")) for line in group]
            yield from _MarkdownReader(source, group[0].start()).blocks()


def _table(rows: Sequence[Sequence[Cell]]) -> DraftBlock:
    width = max(map(len, rows))
    return DraftBlock("table", tuple((*row, *[()] * (width - len(row))) for row in rows))


class _MarkdownReader:
    """Reads lines of Markdown, keeping track of where in the draft each piece of text stands."""

    def __init__(self, lines: Sequence[str], offset: int) -> None:
        self._source, self._offset, self._cursor = "".join(lines), offset, 0
        self._line_starts = [0, *accumulate(map(len, lines))]
        self._block_end = 0

    def blocks(self) -> Iterator[DraftBlock]:
        within: list[Token] = []
        rows: list[list[Cell]] = []
        for token in _MARKDOWN.parse(self._source):
            if token.map:
                start, self._block_end = (self._line_starts[min(n, len(self._line_starts) - 1)] for n in token.map)
                self._cursor = max(self._cursor, start)
            within = [*within, token] if token.nesting > 0 else within[: len(within) + token.nesting]
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "table_close":
                yield _table(rows)
                rows = []
            elif token.type == "fence":
                yield from (DraftBlock("paragraph", ((_cell([self._run(t)]),),)) for t in token.content.splitlines())
            elif token.type == "inline" and rows:
                rows[-1].append(_cell(chain(*self._lines(token))))
            elif token.type == "inline":
                yield from self._prose(token, within)

    def _prose(self, inline: Token, within: Sequence[Token]) -> Iterator[DraftBlock]:
        lines, items = self._lines(inline), [token for token in within if token.type == "list_item_open"]
        if within[-1].type == "heading_open":
            yield DraftBlock("heading", ((_cell(chain(*lines)),),), level=int(within[-1].tag[1]))
        elif items:
            label = f"{items[-1].info}{items[-1].markup}" if items[-1].info else ""
            yield DraftBlock("bullet", ((_cell(chain(*lines)),),), level=len(items) - 1, label=label)
        else:
            quoted = any(token.type == "blockquote_open" for token in within)
            yield from (DraftBlock("quotation" if quoted else "paragraph", ((_cell(line),),)) for line in lines)

    def _lines(self, inline: Token) -> list[list[TextRun]]:
        """Return a paragraph's text, broken where the writer ended a line on purpose and not where it was wrapped."""
        lines: list[list[TextRun]] = [[]]
        strong = italic = width = 0
        link = None
        for token in inline.children or ():
            if token.type in ("softbreak", "hardbreak"):
                ended = bool(lines[-1]) and lines[-1][-1].text.endswith(_SENTENCE_ENDS)
                lines[-1].append(TextRun(" ", self._offset + self._cursor))
                lines += [[]] if ended or width < _SHORT_LINE or token.type == "hardbreak" else []
                width = 0
            elif token.tag == "a":
                link = link_of(str(token.attrs["href"])) if token.nesting > 0 else None
                self._cursor = end.end() if (end := _LINK_END.match(self._source, self._cursor)) else self._cursor
            elif token.nesting:
                strong += token.nesting * (token.tag == "strong")
                italic += token.nesting * (token.tag == "em")
            elif token.content:
                run = self._run(token.content, token.markup if token.type == "text_special" else None)
                lines[-1].append(replace(run, strong=bool(strong), italic=bool(italic), link=link))
                width += len(token.content)
        return lines

    def _run(self, text: str, written: str | None = None) -> TextRun:
        """Return the next piece of text. `written` is its spelling in the draft, if that is an escape."""
        if (start := self._source.find(written or text, self._cursor, self._block_end)) < 0:
            return TextRun(text, self._offset + self._cursor)
        self._cursor = start + len(written or text)
        return TextRun(text, self._offset + start)
