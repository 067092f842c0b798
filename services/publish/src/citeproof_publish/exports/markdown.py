"""Markdown, with GitHub's tables and footnotes."""

import html
import re
from collections.abc import Callable, Iterable

from citeproof_publish.exports.blocks import Block, Outline, Span

_MARKUP = re.compile(r"[\\`*_\[\]|~#^{}]|:(?=//)|(?<=www)\.|!$", re.IGNORECASE)
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[-+=:]))")


def write(outline: Outline) -> bytes:
    text = f"# {_line([outline.title])}\n\n{_line([Span(text=outline.subtitle)])}"
    previous = ""
    for block in map(Block.chart_as_table, outline.blocks):
        text += ("\n" if block.shape == previous == "bullet" else "\n\n") + _SHAPES[block.shape](block)
        previous = block.shape
    notes = "".join(f"\n[^{number}]: {_line(spans)}" for number, spans in enumerate(outline.notes, 1))
    return f"{text}\n{notes}".rstrip().encode() + b"\n"


def _span(span: Span) -> str:
    if span.note:
        return f"[^{span.note}]"
    if span.link == span.text:
        return f"<{span.link}>"
    text = html.escape(_MARKUP.sub(r"\\\g<0>", span.text), quote=False)
    if not (words := text.strip()):
        return text
    emphasis = "**" * span.strong + "*" * span.italic
    return text.replace(words, f"{emphasis}{f'[{words}]({span.link})' if span.link else words}{emphasis}")


def _line(spans: Iterable[Span]) -> str:
    line = _OPENS_A_BLOCK.sub(r"\g<0>\\", "".join(map(_span, spans)).strip())
    # Text right after a footnote's mark could make a link of it, and two dollar signs make a formula.
    line = re.sub(r"(\[\^\d+\])([(:])", r"\1\\\2", line)
    return line.replace("$", r"\$") if line.count("$") > 1 else line


def _table(block: Block) -> str:
    header, *rows = ([_line(cell) for cell in row] for row in block.rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


_SHAPES: dict[str, Callable[[Block], str]] = {
    "heading": lambda block: f"{'#' * min(2 + block.level, 6)} {_line(block.spans)}",
    "paragraph": lambda block: _line(block.spans),
    "bullet": lambda block: f"{'    ' * block.level}{block.label or '-'} {_line(block.spans)}",
    "quotation": lambda block: f"> {_line(block.spans)}",
    "table": _table,
}
