"""What a page's styles do to the meaning of its text: raised figures, fonts of symbols and typeset equations."""

import re
from collections.abc import Mapping

from lxml.html import HtmlElement

from citeproof_documents.symbols import characters_of

_INLINE_TAGS = ("span", "small", "a", "font", "em", "i", "b", "strong")
# A shift of one pixel only lines a word up with its neighbours.
_SHIFT = r"(?!1px|[0.]+[a-z%]*$)[\d.]+[a-z%]+"
_SMALL = r"smaller|(?:x+-)?small|0?\.[1-7]\d*em|[1-7]\d%"
# The rules for these names usually sit in style sheets that are not saved with the page.
_RAISED_NAME = re.compile(r"(?i)cents|fraction|decimal|\bsup|noteref|footnote")
_OWN_LINE = ("block", "flex", "grid", "list-item", "table-cell")
_MARK = re.compile(r"\d{1,3}")


def apply_typography(element: HtmlElement, style: Mapping[str, str], font: str) -> None:
    """Write the element's style into the tree: a raised element becomes `<sup>`, and symbols their characters."""
    if element.tag in _INLINE_TAGS and _is_raised(element, style):
        element.tag = "sup"
    elif element.tag in _INLINE_TAGS and style.get("vertical-align") == "sub":
        element.tag = "sub"
    elif element.tag in _INLINE_TAGS and style.get("display") in _OWN_LINE:
        # Only figures are kept apart, since a drop cap is a block too.
        if _text_before(element)[-1:].isdigit():
            element.text = f" {element.text or ''}"
        if element.text_content()[-1:].isdigit():
            element.tail = re.sub(r"^(?=[^.,])", " ", element.tail or " ")
    if characters := characters_of(font):
        element.text = (element.text or "").translate(characters)
        for child in element:
            child.tail = (child.tail or "").translate(characters)


def _is_raised(element: HtmlElement, style: Mapping[str, str]) -> bool:
    alignment = style.get("vertical-align", "")
    shifted = re.fullmatch(_SHIFT, alignment) or re.fullmatch(f"-{_SHIFT}", style.get("top", ""))
    if alignment == "super" or (shifted and "font-size" in style):
        return True
    # Weaker signs will do for digits that would otherwise run into a figure.
    if not _MARK.fullmatch(element.text or "") or not _text_before(element)[-1:].isdigit():
        return False
    names = " ".join(element.get(name, "") for name in ("class", "role", "epub:type"))
    is_note_link = element.get("href", "").startswith("#")
    is_small = element.tag == "small" or re.fullmatch(_SMALL, style.get("font-size", ""))
    return bool(shifted or is_small or alignment in ("top", "text-top") or is_note_link or _RAISED_NAME.search(names))


def _text_before(element: HtmlElement) -> str:
    if (previous := element.getprevious()) is not None:
        return previous.tail or previous.text_content()
    return parent.text or "" if (parent := element.getparent()) is not None else ""


def keep_one_copy_of_equations(root: HtmlElement) -> None:
    """KaTeX, MathJax and MediaWiki draw an equation beside hidden MathML. Keep the MathML, which has its structure."""
    for wrapper in root.xpath("//math/parent::*[count(*) = 1][../*[@aria-hidden = 'true']]"):
        for drawing in wrapper.xpath("../*[@aria-hidden = 'true']"):
            drawing.drop_tree()
        wrapper.attrib.clear()
