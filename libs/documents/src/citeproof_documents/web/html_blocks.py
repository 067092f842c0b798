"""Conversion of an HTML tree to paragraphs and tables."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from citeproof_documents.blocks import could_be_title, heading, one_line, to_subscript, to_superscript
from citeproof_documents.equations import equation_text
from citeproof_documents.list_numerals import numeral
from citeproof_documents.tables import SPANNED, Cell, expand_merged_cells, table_blocks
from citeproof_documents.web.forms import CONTROLS, control_text, drawn_box

_BLOCK_TAGS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"),
    *("hr", "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"),
    *("tr", "ul"),
}
_BLANK_LINE = re.compile(r"\u2028\s*\u2028")
_LINE_BREAK = "\u2028"
_LIST_MARKER = re.compile(r"[•●◦▪·*–-]|\(?\w{1,3}[.)]")
_CELL_CHARACTERS = 1_500
_BOLD_LEVEL = 6
_NOT_BOLD = (
    ".//text()[normalize-space()][not(ancestor::b or ancestor::strong or ancestor::*["
    "contains(translate(@style, ' ', ''), 'font-weight:bold')"
    " or contains(translate(@style, ' ', ''), 'font-weight:700')])]"
)


class HtmlBlock(NamedTuple):
    text: str
    element: HtmlElement


def block_texts(blocks: Iterable[HtmlBlock], root: HtmlElement) -> list[str]:
    """Return the blocks' texts, with a heading's marks, and with its number before each item of an ordered list."""
    numbers = dict(numbered for ordered_list in root.iter("ol") for numbered in _item_numbers(ordered_list))
    texts = []
    for block in blocks:
        item = block.element.getparent() if block.element.tag in ("p", "div") else block.element
        texts.append(f"{numbers.pop(item)} {block.text}" if item in numbers else _marked(block))
    return texts


def _marked(block: HtmlBlock) -> str:
    """Return the block's text, with a heading's marks if it is one."""
    tag = str(block.element.tag)
    if re.fullmatch("h[1-6]", tag):
        return heading(block.text, int(tag[1]))
    # Filings and exported documents set their headings in bold paragraphs.
    is_bold = tag in ("p", "div") and could_be_title(block.text) and not block.element.xpath(_NOT_BOLD)
    return heading(block.text, _BOLD_LEVEL - block.text.isupper()) if is_bold else block.text


def render(root: HtmlElement) -> Iterator[HtmlBlock]:
    pieces: list[str] = []
    owners = [root]
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCK_TAGS:
            yield from _paragraphs(pieces, owners[-1])
            pieces = []
            owners = [*owners, element] if event == "start" else owners[:-1]
        if event == "end":
            pieces.append("" if element is root else element.tail or "")
        elif element.tag == "table" and _is_data_table(element):
            yield from (HtmlBlock(text, element) for text in _table(element))
            walk.skip_subtree()
        elif element.tag == "sup":
            text = element.text_content()
            pieces.append(text if "[" in text or len(text) > 12 else to_superscript(text))
            walk.skip_subtree()
        elif element.tag == "sub":
            pieces.append(to_subscript(element.text or ""))
        elif element.tag == "math":
            pieces.append(equation_text(element))
            walk.skip_subtree()
        elif element.tag in CONTROLS:
            pieces.append(control_text(element))
            walk.skip_subtree()
        else:
            pieces.append(_LINE_BREAK if element.tag == "br" else drawn_box(element) + (element.text or ""))
    yield from _paragraphs(pieces, root)


def _item_numbers(ordered_list: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    items = ordered_list.findall("li")
    step = -1 if "reversed" in ordered_list.attrib else 1
    number = _integer(ordered_list, "start", len(items) if step < 0 else 1)
    for item in items:
        number = _integer(item, "value", number)
        yield item, f"{numeral(number, ordered_list.get('type', '1')[:1])}."
        number += step


def _integer(element: HtmlElement, name: str, default: int = 1) -> int:
    return int(digits[0]) if (digits := re.search(r"\d{1,5}", element.get(name, ""))) else default


def _paragraphs(pieces: list[str], owner: HtmlElement) -> Iterator[HtmlBlock]:
    text = "".join(pieces)
    for part in _BLANK_LINE.split(text.replace("\n", _LINE_BREAK) if owner.tag == "pre" else text):
        if paragraph := "\n".join(filter(None, map(one_line, part.split(_LINE_BREAK)))):
            yield HtmlBlock(paragraph, owner)


def _rows(table: HtmlElement) -> list[list[HtmlElement]]:
    rows = table.xpath("thead/tr") + table.xpath("tr | tbody/tr | form/tr") + table.xpath("tfoot/tr")
    headers = table.xpath("thead/th")
    return ([headers] if headers else []) + [row.xpath("td | th") for row in rows]


def _is_data_table(table: HtmlElement) -> bool:
    """Return whether a table holds data. Older pages and e-mails also use tables for layout."""
    rows = _rows(table)
    if table.get("role") == "presentation" or all(len(cells) < 2 for cells in rows):
        return False
    if any(cell.tag == "th" for cells in rows for cell in cells):
        return True
    long = any(len(one_line(cell.text_content())) > _CELL_CHARACTERS for cells in rows for cell in cells)
    return not long and not table.xpath(".//table | .//h1 | .//h2")


def _table(table: HtmlElement) -> list[str]:
    grid = expand_merged_cells((_cell(cell) for cell in cells) for cells in _rows(table))
    filled = [[text for text in row if text and text != SPANNED] for row in grid if any(row)]
    if len(filled) == 1 or all(len(row) == 2 and _LIST_MARKER.fullmatch(row[0]) for row in filled):
        return [" ".join(row) for row in filled]
    return table_blocks([[_cell(caption).text] for caption in table.iterfind("caption")] + grid)


def _cell(cell: HtmlElement) -> Cell:
    text = one_line(" ".join(block.text for block in render(cell)))
    return Cell(text, _integer(cell, "colspan"), _integer(cell, "rowspan"))
