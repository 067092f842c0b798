"""The reader for LaTeX source: the text as it would be typeset, with sections as headings and tabulars as tables."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, count
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.latex2text import EnvironmentTextSpec, MacroTextSpec
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import heading, join_blocks, one_line, to_subscript
from citeproof_documents.equations import fraction, power
from citeproof_documents.file import File
from citeproof_documents.latex.source import prepared
from citeproof_documents.latex.symbols import SYMBOLS
from citeproof_documents.plain_text import decode
from citeproof_documents.tables import Cell, expand_merged_cells, repeated_label, table_blocks
from citeproof_documents.titles import day_or_none

_SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_TABLES = {"tabular": "[{", "longtable": "[{", "tabularx": "{{", "tabular*": "{{"}
# Withdrawn text, and macros whose arguments are not text.
_SILENT = dict.fromkeys(
    "sout st xout cancel bcancel xcancel deleted todo label vspace hspace cline phantom includegraphics"
    " rowcolor cellcolor".split(),
    "*[{",
)
_SILENT |= dict.fromkeys(["newcommand", "renewcommand"], "*{[[{") | {"setlength": "{{", "bibliography": "{"}
# Stands for a heading or a table until the text around it has been split into paragraphs.
_PLACE = "\ue000"
_SPAN = re.compile("([\ue001\ue002])(.*?)\\1")


def read_latex(file: File) -> Content:
    preamble, _, body = prepared(decode(file)).rpartition(r"\begin{document}")
    document = _Document()
    document.text_of(preamble)
    document.blocks.clear()
    text = document.text_of(body.partition(r"\end{document}")[0])
    blocks = [heading(document.title, 1)]
    for paragraph in map(one_line, re.split(r"\n\s*\n", text.replace(_PLACE, "\n\n@"))):
        blocks += document.blocks.get(paragraph, [paragraph])
    blocks += (f"[{number}] {note}" for number, note in enumerate(document.notes, 1))
    left_out = (f"file {name}: not_included: add that file too" for name in document.inputs)
    text = join_blocks(blocks).replace("＆", "&")
    return Content(text=text, title=document.title, published=day_or_none(document.date), left_out=tuple(left_out))


def formula_text(source: str) -> str:
    """Return a formula such as `$10^6$` as one line of text."""
    return one_line(_formula_reader().text_of(prepared(source)))


@cache
def _formula_reader() -> "_Document":
    return _Document()


class _Document:
    def __init__(self) -> None:
        self.title = self.date = ""
        self.blocks: dict[str, list[str]] = {}
        self.notes: list[str] = []
        self.inputs: list[str] = []
        # Each macro's arguments, and what to make of the texts of those in braces.
        macros: dict[str, tuple[str, Callable[..., str]]] = {
            **{name: (arguments, lambda *_: "") for name, arguments in _SILENT.items()},
            **{name: ("", text.format) for name, text in SYMBOLS.items()},
            "maketitle": ("", str),
            # The sign stays apart from those that part a table's cells.
            "&": ("", "＆".format),
            **{name: ("*[{", self._section(level)) for level, name in enumerate(_SECTIONS, 1)},
            "frac": ("{{", fraction),
            **{f"{kind}frac": ("{{", fraction) for kind in ("d", "t", "nice", "s")},
            **dict.fromkeys(["SI", "qty"], ("[{{", "{} {}".format)),
            **dict.fromkeys(["input", "include"], ("{", self._input)),
            **dict.fromkeys(["cite", "citep", "citet", "ref", "eqref", "autoref", "cref"], ("*[[{", "[{}]".format)),
            **dict.fromkeys(["num", "si", "unit", "added", "texttt", "textsf", "mbox", "makecell"], ("[{", str)),
            **dict.fromkeys(["textcolor", "href"], ("[{{", "{1}".format)),
            "replaced": ("[{{", "{0}".format),
            "multirow": ("[{{{", "{2}\ue002{0}\ue002".format),
            "resizebox": ("{{{", "{2}".format),
            "multicolumn": ("{{{", "{2}\ue001{0}\ue001".format),
            **dict.fromkeys(
                ["SIrange", "qtyrange"], ("[{{{", lambda *texts: "{} to {} {}".format(*map(str.strip, texts)))
            ),
            "numrange": ("[{{", "{} to {}".format),
            "ang": ("[{", "{}°".format),
            **dict.fromkeys(["textsuperscript", "tnote"], ("{", power)),
            "textsubscript": ("{", to_subscript),
            "date": ("{", self._date),
            "caption": ("*[{", "\n\n{}\n\n".format),
            "title": ("[{", self._title),
            **dict.fromkeys(["footnote", "thanks"], ("[{", self._footnote)),
            "item": ("[", "\n\n".format),
        }
        self._syntax = latexwalker.get_default_latex_context_db()
        self._syntax.add_context_category(
            "own",
            [MacroSpec(name, arguments) for name, (arguments, _) in macros.items()],
            [EnvironmentSpec(name, arguments) for name, arguments in _TABLES.items()],
            prepend=True,
        )
        meanings = latex2text.get_default_latex_context_db()
        meanings.add_context_category(
            "own",
            [MacroTextSpec(name, self._applying(name, *macro)) for name, macro in macros.items()],
            [EnvironmentTextSpec(name, self._table) for name in _TABLES]
            + [
                EnvironmentTextSpec("enumerate", self._numbered_list),
                EnvironmentTextSpec("abstract", "\n\n%(body)s\n\n"),
            ],
            prepend=True,
        )
        self._converter = latex2text.LatexNodes2Text(meanings)

    def text_of(self, source: str) -> str:
        return str(self._converter.latex_to_text(source, latex_context=self._syntax))

    def _applying(self, name: str, arguments: str, function: Callable[..., str]) -> Callable[[Any], str]:
        def apply(node: Any) -> str:
            given = node.nodeargd.argnlist if node.nodeargd else [None] * len(arguments)
            if name in _SILENT:
                return ""
            texts = [self._converter.nodelist_to_text([part]) if part else "" for part in given]
            label = f"{texts[0]} " if name == "item" and texts[0] else ""
            return function(*(text for text, kind in zip(texts, arguments, strict=False) if kind == "{")) + label

        return apply

    def _placed(self, blocks: list[str]) -> str:
        key = f"block{len(self.blocks)}"
        self.blocks[f"@{key}"] = blocks
        return f"{_PLACE}{key}\n\n"

    def _section(self, level: int) -> Callable[[str], str]:
        return lambda text: self._placed([heading(text, max(level - 1, 1))])

    def _title(self, text: str) -> str:
        self.title = one_line(re.sub(r"\[\d+\]", "", text))
        return ""

    def _date(self, text: str) -> str:
        self.date = text
        return ""

    def _numbered_list(self, node: Any) -> str:
        items: list[list[Any]] = [[]]
        for part in node.nodelist:
            if getattr(part, "macroname", "") == "item":
                items.append([])
            items[-1].append(part)
        texts = (self._converter.nodelist_to_text(item).strip() for item in items[1:])
        # An item with a label of its own has no number.
        labelled = (any(item[0].nodeargd.argnlist) for item in items[1:])
        numbers = count(1)
        lines = (text if own else f"{next(numbers)}. {text}" for text, own in zip(texts, labelled, strict=True))
        return "".join(f"\n\n{line}\n\n" for line in lines)

    def _input(self, name: str) -> str:
        self.inputs.append(one_line(name))
        return ""

    def _footnote(self, text: str) -> str:
        self.notes.append(one_line(text))
        return f"[{len(self.notes)}]"

    def _table(self, node: Any) -> str:
        rows: list[list[list[Any]]] = [[[]]]
        for part in node.nodelist:
            if getattr(part, "macroname", "") in ("\\", "tabularnewline"):
                rows.append([[]])
            elif getattr(part, "specials_chars", "") == "&":
                rows[-1].append([])
            else:
                rows[-1][-1].append(part)
        texts = [[self._converter.nodelist_to_text(nodes) for nodes in row] for row in rows]
        return self._placed(table_blocks(expand_merged_cells(_with_labels_repeated(texts))))


def _cell(marked: str) -> Cell:
    """Read a cell's text, in which private characters enclose how many columns and rows it spans."""
    spans = {mark: int(count) for mark, count in _SPAN.findall(marked) if count.strip().isdigit()}
    return Cell(one_line(_SPAN.sub("", marked)), spans.get("\ue001", 1), spans.get("\ue002", 1))


def _with_labels_repeated(rows: list[list[str]]) -> Iterator[list[Cell]]:
    """Fill the empty cells that the source has under one that spans rows."""
    above: list[Cell] = []
    for row in rows:
        cells = list(map(_cell, row))
        columns = dict(zip(accumulate((cell.columns for cell in above), initial=0), above, strict=False))
        for at, column in enumerate(accumulate((cell.columns for cell in cells[:-1]), initial=0)):
            if not cells[at].text and (upper := columns.get(column)) and upper.rows > 1:
                cells[at] = Cell(repeated_label(upper.text), cells[at].columns, upper.rows - 1)
        above = cells
        yield [Cell(cell.text, cell.columns) for cell in cells]
