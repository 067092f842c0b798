"""The reader for LaTeX source: the text as it would be typeset, with sections as headings and tabulars as tables."""

import re
from collections.abc import Callable
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.latex2text import EnvironmentTextSpec, MacroTextSpec
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import heading, join_blocks, one_line
from citeproof_documents.check_boxes import TICKED, UNTICKED
from citeproof_documents.equations import fraction, power
from citeproof_documents.file import File
from citeproof_documents.plain_text import decode
from citeproof_documents.tables import Cell, expand_merged_cells, table_blocks

_SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_TABLES = {"tabular": "[{", "longtable": "[{", "tabularx": "{{", "tabular*": "{{"}
# Withdrawn text, and macros whose arguments are not text.
_SILENT = dict.fromkeys(
    "sout st xout cancel deleted todo label vspace hspace cline phantom includegraphics".split(), "*[{"
)
_SILENT |= dict.fromkeys(["newcommand", "renewcommand"], "*{[[{") | {"setlength": "{{", "bibliography": "{"}
_UNITS = {
    "percent": "%", "celsius": "°C", "degreeCelsius": "°C", "micro": "µ", "milli": "m", "kilo": "k", "nano": "n",
    "centi": "c", "mega": "M", "giga": "G", "gram": "g", "kilogram": "kg", "metre": "m", "meter": "m", "litre": "L",
    "liter": "L", "second": "s", "hour": "h", "watt": "W", "per": "/", "squared": "²", "cubed": "³",
}  # fmt: skip
_SYMBOLS = {"square": UNTICKED, "Box": UNTICKED, "boxtimes": TICKED, "textmu": "µ", "textminus": "−", "rupee": "₹"}
_SYMBOLS |= {"euro": "€", "pounds": "£", "maketitle": "", "&": "＆"}
_SWITCHED_OFF = re.compile(r"(?s)\\iffalse\b.*?\\(?:else|fi)\b|\\begin\{comment\}.*?\\end\{comment\}")
_COMMENT = re.compile(r"(?m)^[ \t]*%.*\n|(\\.)|%.*(?:\n[ \t]*(?=\S))?")
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand\*?\{?|def)\\([A-Za-z]+)\}?\s*\{((?:[^{}#]|\{[^{}#]*\})*)\}")
_MATH = re.compile(r"(?s)\\\$|\$\$.+?\$\$|\$.+?(?<!\\)\$|\\\(.+?\\\)|\\\[.+?\\\]|\\begin\{(equation|align).+?\\end\{\1")
_EXPONENT = re.compile(r"(?<!\\)\^\s*(\\[A-Za-z]+|[^{\s])?")
# Stands for a heading or a table until the text around it has been split into paragraphs.
_PLACE = "\ue000"


def read_latex(file: File) -> Content:
    source = _SWITCHED_OFF.sub("", _COMMENT.sub(lambda found: found[1] or "", decode(file)))
    # Papers often define a macro for each result that they quote.
    defined = dict(_DEFINITION.findall(source))
    source = re.sub(
        r"\\([A-Za-z]+)",
        lambda found: f"{{{defined[found[1]]}}}" if found[1] in defined else found[0],
        _DEFINITION.sub("", source),
    )
    source = _MATH.sub(
        lambda math: _EXPONENT.sub(_as_macro, math[0]), re.sub(r"\\cmidrule(\(\w*\))?", r"\\cline", source)
    )
    preamble, _, body = source.rpartition(r"\begin{document}")
    document = _Document()
    document.text_of(preamble)
    document.blocks.clear()
    text = document.text_of(body.partition(r"\end{document}")[0])
    blocks = [heading(document.title, 1)]
    for paragraph in map(one_line, re.split(r"\n\s*\n", text.replace(_PLACE, "\n\n@"))):
        blocks += document.blocks.get(paragraph, [paragraph])
    blocks += (f"[{number}] {note}" for number, note in enumerate(document.notes, 1))
    left_out = (f"file {name}: not_included: add that file too" for name in document.inputs)
    return Content(text=join_blocks(blocks).replace("＆", "&"), title=document.title, left_out=tuple(left_out))


def _as_macro(exponent: re.Match[str]) -> str:
    return rf"\textsuperscript{{{exponent[1]}}}" if exponent[1] else r"\textsuperscript"


class _Document:
    def __init__(self) -> None:
        self.title = ""
        self.blocks: dict[str, list[str]] = {}
        self.notes: list[str] = []
        self.inputs: list[str] = []
        # Each macro's arguments, and what to make of the texts of those in braces.
        macros: dict[str, tuple[str, Callable[..., str]]] = {
            **{name: (arguments, lambda *_: "") for name, arguments in _SILENT.items()},
            **{name: ("", text.format) for name, text in (_UNITS | _SYMBOLS).items()},
            **{name: ("*[{", self._section(level)) for level, name in enumerate(_SECTIONS, 1)},
            "frac": ("{{", fraction),
            **{f"{kind}frac": ("{{", fraction) for kind in ("d", "t", "nice", "s")},
            **dict.fromkeys(["SI", "qty"], ("[{{", "{} {}".format)),
            **dict.fromkeys(["input", "include"], ("{", self._input)),
            **dict.fromkeys(["cite", "citep", "citet", "ref", "eqref", "autoref", "cref"], ("*[[{", "[{}]".format)),
            **dict.fromkeys(["num", "si", "unit", "added", "texttt", "textsf", "mbox", "makecell"], ("[{", str)),
            **dict.fromkeys(["textcolor", "href"], ("[{{", "{1}".format)),
            "replaced": ("[{{", "{0}".format),
            "multirow": ("[{{{", "{2}".format),
            "resizebox": ("{{{", "{2}".format),
            "multicolumn": ("{{{", "{2}\ue001{0}\ue001".format),
            "textsuperscript": ("{", power),
            "caption": ("*[{", "\n\n{}\n\n".format),
            "title": ("[{", self._title),
            "footnote": ("[{", self._footnote),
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
            [EnvironmentTextSpec(name, self._table) for name in _TABLES],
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
        self.title = one_line(text)
        return ""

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
        return self._placed(table_blocks(expand_merged_cells(map(self._cell, row) for row in rows)))

    def _cell(self, nodes: list[Any]) -> Cell:
        text, *span = self._converter.nodelist_to_text(nodes).split("\ue001")
        return Cell(one_line(text), int(span[0]) if span and span[0].isdigit() else 1)
