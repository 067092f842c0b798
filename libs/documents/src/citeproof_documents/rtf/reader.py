"""The reader for RTF. The library gives bare text, so each change of style is first marked in the source."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from striprtf.striprtf import PATTERN, font_table_group, remove_pict_groups, rtf_to_text

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import heading, join_blocks, one_line
from citeproof_documents.check_boxes import box
from citeproof_documents.file import File
from citeproof_documents.office.fonts import Font
from citeproof_documents.plain_text import decode
from citeproof_documents.rtf.equations import with_equations_as_text
from citeproof_documents.rtf.tables import RowLayout, grid_of
from citeproof_documents.symbols import symbol_of_field
from citeproof_documents.tables import table_blocks

# Private characters that pass through the library. A style's or a row's number stands between two of them.
_STYLE, _CELL, _ROW, _LEVEL = "\ue000", "\ue001", "\ue002", "\ue003"
_ROW_END = re.compile(rf"{_ROW}(\d+){_ROW}")
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\{[^{}]*\}|\s)*([^\\;{}]+)")
_HEADING_STYLE = re.compile(r"\{\\s(\d+)[^;{}]*? [Hh]eading ([1-9]);")
_UNREAD = {r"\objdata": "embedded objects", r"\shptxt": "text boxes"}
# LibreOffice saves a form's box without saying whether it is ticked.
_BOX_WITHOUT_STATE = re.compile(r"\{\\field(?=\{\\\*\\fldinst *\{? *FORMCHECKBOX *\}+\{\\fldrslt)")
_PICTURE = re.compile(r"(?<=\\pict)([^{}]*?\s)[0-9a-fA-F\s]{200,}")
_FORM_BOX = re.compile(r"\{\\field(?=(?:(?!\\field).){0,600}?\\formfield(.{0,300}?\\fftype1.{0,300}?)\}\})", re.DOTALL)
# Word saves a symbol as a field whose result has no text.
_SYMBOL_FIELD = re.compile(
    r"\{\\field\s*(?=\{\\\*\\fldinst(?:[\s{]|\\[a-z]+-?\d*)*(SYMBOL [^{}]*)\}+"
    r"\s*\{\\fldrslt(?:[\s{]|\\(?!u\d|u-)[a-z]+-?\d*)*\})"
)
_WITHDRAWING = ("strike", "striked", "deleted", "v")
# The library would drop the last three groups, which hold list numbers and footnotes.
_REPLACED_WORDS = {"cell": _CELL, "line": " ", "nestcell": " ", "listtext": "", "pntext": "", "footnote": ""}


class _Style(NamedTuple):
    font: str = ""
    raised: bool = False
    lowered: bool = False
    withdrawn: frozenset[str] = frozenset()
    level: int = 0
    in_note: bool = False
    in_table: bool = False


def read_rtf(file: File) -> Content:
    # The length of binary data is counted in bytes.
    source = file.data.decode("latin-1") if re.search(rb"\\bin\d", file.data) else decode(file)
    source = with_equations_as_text(_PICTURE.sub(r"\1", remove_pict_groups(source)))
    unread = [what for word, what in _UNREAD.items() if word in source]
    source, unknown_boxes = _BOX_WITHOUT_STATE.subn(lambda field: box(ticked=False) + field[0], source)
    unread += ["options with a check box"] * bool(unknown_boxes)
    source = _SYMBOL_FIELD.sub(lambda field: symbol_of_field(field[1]) + field[0], source)
    source = _FORM_BOX.sub(_with_box, source).replace(r"\*\footnote", r"\footnote").replace("HYPERLINK", "")
    fonts = {number: name.strip() for number, name in _FONT.findall(font_table_group(source))}
    for number, level in dict(_HEADING_STYLE.findall(source)).items():
        source = re.sub(rf"\\s{number}(?!\d)", rf"\\outlinelevel{int(level) - 1}", source)
    styles: dict[_Style, int] = {}
    layouts: list[RowLayout] = []
    # Symbol fonts have no code page. Their codes are kept, and translated with the font.
    marked = "".join(_marked(re.sub(r"\\fcharset2\b", r"\\fcharset0", source), fonts, styles, layouts))
    first, *rest = rtf_to_text(marked, errors="replace").split(_STYLE)
    by_number = list(styles)
    runs = [(_Style(), first), *((by_number[int(at)], text) for at, text in zip(rest[::2], rest[1::2], strict=True))]
    left_out = tuple(f"{what}: unsupported_format: save it as DOCX" for what in unread)
    blocks = list(_blocks(runs, layouts))
    title = next((block.lstrip("# ") for block in blocks[:10] if block.startswith("# ")), "")
    return Content(text=join_blocks(blocks), title=title, left_out=left_out)


def _with_box(field: re.Match[str]) -> str:
    ticked = r"\ffres1" in field[1] or (r"\ffres0" not in field[1] and r"\ffdefres1" in field[1])
    return box(ticked=ticked) + field[0]


def _marked(source: str, fonts: dict[str, str], styles: dict[_Style, int], layouts: list[RowLayout]) -> Iterator[str]:
    """Yield the source with its marks, and add the styles and the rows' layouts that they stand for."""
    stack, layout = [_Style()], RowLayout()
    announced = None
    for token in PATTERN.finditer(source):
        word, argument, code, escaped, brace, character = token.groups()
        if brace:
            stack = [*stack, stack[-1]] if brace == "{" else stack[:-1] or stack
            # A mark inside a group that the library skips is lost with it.
            announced = None
        elif word:
            stack[-1] = _restyled(stack[-1], word, argument, fonts)
            layout = RowLayout() if word == "trowd" else layout
            layout.read(word, argument)
        if word == "row":
            yield f"{_ROW}{len(layouts)}{_ROW}"
            layouts.append(layout)
            continue
        is_text = code or character or (escaped and escaped != "*") or word in ("u", "par", "cell")
        if is_text and announced != stack[-1]:
            announced = stack[-1]
            yield f"{_STYLE}{styles.setdefault(announced, len(styles))}{_STYLE}"
        yield _REPLACED_WORDS.get(word, token[0])


def _restyled(style: _Style, word: str, argument: str | None, fonts: dict[str, str]) -> _Style:
    if word in _WITHDRAWING:
        return style._replace(withdrawn=style.withdrawn - {word} if argument == "0" else style.withdrawn | {word})
    match word:
        case "plain":
            return style._replace(font="", raised=False, lowered=False, withdrawn=frozenset())
        case "pard":
            return style._replace(level=0, in_table=False)
        case "f":
            return style._replace(font=fonts.get(argument or "", ""))
        case "super" | "up" | "nosupersub" | "sub":
            return style._replace(raised=word in ("super", "up") and argument != "0", lowered=word == "sub")
        case "outlinelevel":
            return style._replace(level=(int(argument or 0) + 1) % 10)
        case _:
            return style._replace(
                in_note=style.in_note or word == "footnote", in_table=style.in_table or word == "intbl"
            )


def _blocks(runs: list[tuple[_Style, str]], layouts: list[RowLayout]) -> Iterator[str]:
    body: list[str] = []
    notes: list[str] = []
    for in_note, group in groupby(runs, lambda run: run[0].in_note):
        text = "".join(_shown(style, text) for style, text in group)
        if in_note:
            notes.append(f"[{len(notes) + 1}] {one_line(text)}")
        body.append(f"[{len(notes)}]" if in_note else text)
    lines = _ROW_END.sub(rf"{_ROW}\1\n", "".join(body)).split("\n")
    for is_table, rows in groupby(filter(str.strip, lines), lambda line: _CELL in line):
        if is_table:
            yield from table_blocks(grid_of([_row(line, layouts) for line in rows]))
            continue
        for line in rows:
            text, _, level = line.partition(_ROW)[0].partition(_LEVEL)
            yield heading(text, int(level)) if level else one_line(text)
    yield from notes


def _row(line: str, layouts: list[RowLayout]) -> tuple[list[str], RowLayout]:
    cells, _, number = line.partition(_ROW)
    return list(map(one_line, cells.split(_CELL)[:-1])), layouts[int(number)] if number else RowLayout()


def _shown(style: _Style, text: str) -> str:
    if style.withdrawn:
        return "".join(re.findall(rf"[\n{_CELL}]|{_ROW}\d+{_ROW}", text))
    text = Font(style.font, raised=style.raised and _ROW not in text, lowered=style.lowered).show(text)
    return text.replace("\n", " " if style.in_table else f"{_LEVEL}{style.level}\n" if style.level else "\n")
