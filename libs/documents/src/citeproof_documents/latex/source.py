"""Preparation of LaTeX source for the parser, which neither expands macros nor follows conditions."""

import re

from pylatexenc.latexencode import unicode_to_latex

from citeproof_documents.latex.conditions import without_false_branches

_SWITCHED_OFF = re.compile(r"(?s)\\begin\{comment\}.*?\\end\{comment\}")
_VERBATIM = re.compile(r"\\verb\*?([^A-Za-z\s])(.*?)\1")
_URL = re.compile(r"\\(?:url|href)\{[^{}]*\}")
_COMMENT = re.compile(r"(?m)^[ \t]*%.*\n|(\\.)|%.*(?:\n[ \t]*(?=\S))?")
_DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command\*?|DeclareRobustCommand|def)\s*\{?\\([A-Za-z]+)\}?"
    r"\s*(?:\[(\d)\]|(?:#(\d))*)\s*(?=\{)"
)
_MACRO = re.compile(r"\\(?:([A-Za-z]+)|.)")
_GROUP_START = re.compile(r"\s*(?=\{)")
_BRACE = re.compile(r"\\.|[{}]")
# Macros may use one another this many times over.
_DEEPEST_EXPANSION = 4
_POWER_OF_UNIT = re.compile(r"\\(square|cubic)((?:\\[a-z]+)?\\met(?:re|er))")
_MATH = re.compile(r"(?s)\\\$|\$\$.+?\$\$|\$.+?(?<!\\)\$|\\\(.+?\\\)|\\\[.+?\\\]|\\begin\{(equation|align).+?\\end\{\1")
_EXPONENT = re.compile(r"(?<!\\)\^\s*(\\[A-Za-z]+|[^{\s])?")
_INDEX = re.compile(r"(?<!\\)_\s*(?:(\d)|\{(\d[\d.]*)\})")


def prepared(source: str) -> str:
    """Drop comments and switched-off text, expand the author's macros, and write exponents and indexes as macros."""
    source = _VERBATIM.sub(lambda verbatim: unicode_to_latex(verbatim[2], unknown_char_warning=False), source)
    source = _URL.sub(lambda url: re.sub(r"(?<!\\)%", r"\\%", url[0]), source)
    source = _SWITCHED_OFF.sub("", _COMMENT.sub(lambda found: found[1] or "", source))
    source, macros = _without_definitions(without_false_branches(source))
    for _ in range(_DEEPEST_EXPANSION if macros else 0):
        source = _expanded(source, macros)
    source = re.sub(r"\\cmidrule(\(\w*\))?", r"\\cline", source)
    source = _POWER_OF_UNIT.sub(lambda unit: unit[2] + {"square": "²", "cubic": "³"}[unit[1]], source)
    # The arguments of a package's macro are printed one after the other, which must not join two figures.
    source = re.sub(r"(?<=\d)\}\{(?=\d)", " }{", source)
    return _MATH.sub(lambda math: _EXPONENT.sub(_as_macro, _INDEX.sub(r"\\textsubscript{\1\2}", math[0])), source)


def _as_macro(exponent: re.Match[str]) -> str:
    return rf"\textsuperscript{{{exponent[1]}}}" if exponent[1] else r"\textsuperscript"


def _group_at(source: str, start: int) -> tuple[str, int]:
    """Return what stands in the braces that open at `start`, and the offset after them. Return "" if none open."""
    depth = 0
    if opening := _GROUP_START.match(source, start):
        for brace in _BRACE.finditer(source, opening.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                return source[opening.end() + 1 : brace.start()], brace.end()
    return "", start


def _without_definitions(source: str) -> tuple[str, dict[str, tuple[int, str]]]:
    """Return the source without its definitions, and each macro's number of arguments and its body."""
    pieces, macros, end = [], {}, 0
    while found := _DEFINITION.search(source, end):
        pieces.append(source[end : found.start()])
        body, end = _group_at(source, found.end())
        # A macro that is redefined in terms of itself, or of TeX's internals, only changes the layout.
        if "@" not in body and not re.search(rf"\\{found[1]}\b", body):
            macros[found[1]] = int(found[2] or found[3] or 0), body
    return "".join([*pieces, source[end:]]), macros


def _expanded(source: str, macros: dict[str, tuple[int, str]]) -> str:
    pieces, end = [], 0
    for found in _MACRO.finditer(source):
        if found.start() < end or found[1] not in macros:
            continue
        pieces.append(source[end : found.start()])
        (count, body), end = macros[found[1]], found.end()
        for number in range(1, count + 1):
            argument, end = _group_at(source, end)
            body = body.replace(f"#{number}", argument)
        # Braces keep the space that follows, but would hide an environment's start or a table's cells.
        pieces.append(body if re.search(r"\\begin|\\end|&|\\\\", body) else f"{{{body}}}")
    return "".join([*pieces, source[end:]])
