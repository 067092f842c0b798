"""Selection of a page's main text. Trafilatura picks the blocks; our own rendering keeps tables and spacing exact."""

import re
import unicodedata
from collections import Counter
from copy import deepcopy

from lxml import etree
from lxml.html import HtmlElement
from trafilatura import bare_extraction

from citeproof_documents.blocks import is_table
from citeproof_documents.web.html_blocks import HtmlBlock

_BOILERPLATE = "//nav | //aside | //footer | //*[@role='navigation' or @role='contentinfo' or @role='dialog']"
_BOILERPLATE_NAMES = re.compile(r"(?i)nav|menu|footer|sidebar|cookie|banner|comment|advert|promo|related|share")
_COMMENTS = re.compile(r"(?i)\W*\d* ?(?:comments|kommentare|commentaires|comentarios|комментарии|评论)[\W\d]*")
_SENTENCES = re.compile(r"(?s).{60,}[.!?。][\"”]?")
_LEAD_BLOCKS = 6
_LINKED_SHARE = 0.02
# A match of this many letters is not a coincidence.
_MIN_MATCH_LETTERS = 40


def main_text(blocks: list[HtmlBlock], root: HtmlElement) -> list[HtmlBlock]:
    if not _has_boilerplate(root, blocks):
        return blocks
    boilerplate = {element for part in root.xpath(_BOILERPLATE) for element in part.iter()}
    body = getattr(bare_extraction(deepcopy(root), include_comments=False), "body", etree.Element("body"))
    pieces = [_key(piece) for piece in body.itertext()]
    found = "".join(pieces)
    whole = {*pieces, *(_key("".join(element.itertext())) for element in body.iter())}
    sure = {at for at, block in enumerate(blocks) if _was_extracted(_key(block.text), found)}
    if not sure:
        return [block for block in blocks if block.element not in boilerplate]
    sure |= _similar_sections(blocks, sure)
    sure |= {at for at in _lead_paragraphs(blocks, min(sure)) if blocks[at].element not in boilerplate}
    chosen = sure | {
        at
        for at, block in enumerate(blocks)
        if block.element not in boilerplate
        and (_key(block.text) in whole or block.element.tag == "h1" or (is_table(block.text) and not _is_linked(block)))
    }
    return [
        blocks[at]
        for at in _extent(blocks, sure, chosen)
        if at in chosen and not _is_link_list_heading(blocks, at, chosen)
    ]


def _has_boilerplate(root: HtmlElement, blocks: list[HtmlBlock]) -> bool:
    """Return whether the page has menus or the like. A filing or an exported report has none, and is all main text."""
    if root.xpath(_BOILERPLATE) or any(map(_BOILERPLATE_NAMES.search, root.xpath("//@class | //@id"))):
        return True
    linked = sum(len(link.text_content()) for link in root.xpath("//a[@href and not(starts-with(@href, '#'))]"))
    return linked > _LINKED_SHARE * sum(len(block.text) for block in blocks)


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text))


def _was_extracted(key: str, found: str) -> bool:
    """Return whether Trafilatura kept the block. It drops some inline parts, so a matching start or end will do."""
    return len(key) >= _MIN_MATCH_LETTERS and (
        key[: 2 * _MIN_MATCH_LETTERS] in found or key[-2 * _MIN_MATCH_LETTERS :] in found
    )


def _similar_sections(blocks: list[HtmlBlock], sure: set[int]) -> set[int]:
    """Find blocks in containers styled like the main one. Trafilatura takes one part of a newsletter or live blog."""
    holders = Counter(blocks[at].element.getparent() for at in sure if blocks[at].element.tag == "p")
    holder, paragraphs = max(holders.items(), key=lambda item: item[1], default=(None, 0))
    if holder is None or paragraphs < 2 or not holder.get("class"):
        return set()
    alike = holder.getroottree().xpath("//*[@class=$name]", name=holder.get("class", ""))
    parts = [part for part in alike if part not in holders and _ancestor_tags(part) == _ancestor_tags(holder)]
    inside = {element for part in parts for element in part.iter()}
    return {at for at, block in enumerate(blocks) if block.element in inside and not _is_linked(block)}


def _lead_paragraphs(blocks: list[HtmlBlock], body: int) -> list[int]:
    """Find the sentences between the headline and the body, which often hold the news itself."""
    headline = max((at for at in range(body) if blocks[at].element.tag == "h1"), default=body)
    between = range(headline + 1, min(body, headline + _LEAD_BLOCKS))
    return [at for at in between if _SENTENCES.fullmatch(blocks[at].text) and not _is_linked(blocks[at])]


def _ancestor_tags(element: HtmlElement) -> list[object]:
    return [ancestor.tag for ancestor in element.iterancestors()]


def _extent(blocks: list[HtmlBlock], sure: set[int], chosen: set[int]) -> range:
    """Return the range from the headline to the last paragraph or table, stopping before readers' comments."""
    first, last = min(sure), max(sure)
    while first - 1 in chosen:
        first -= 1
    while last + 1 in chosen:
        last += 1
    headlines = [at for at in range(first + 1) if blocks[at].element.tag == "h1"]
    late = range((first + last) // 2, last)
    comments = [at for at in late if _COMMENTS.fullmatch(blocks[at].text) and _is_in_comments(blocks[at + 1].element)]
    return range(headlines[-1] if headlines else first, comments[0] if comments else last + 1)


def _is_in_comments(element: HtmlElement) -> bool:
    names = element.xpath("ancestor-or-self::*[position() < 5]/@class")
    return any(re.search(r"(?i)[ck]omment", name) for name in names)


def _is_link_list_heading(blocks: list[HtmlBlock], at: int, chosen: set[int]) -> bool:
    """Return whether the block is the heading of a list of links that was dropped."""
    block = blocks[at]
    is_heading = len(block.text) < _MIN_MATCH_LETTERS and block.element.tag not in ("h1", "li", "table")
    follows = at + 1 < len(blocks) and at + 1 not in chosen and _is_linked(blocks[at + 1])
    return is_heading and follows and not re.search(r"[.!?。]$(?<!\.\.)|\d", block.text)


def _is_linked(block: HtmlBlock) -> bool:
    linked = sum(len(link.text_content().strip()) for link in block.element.iter("a"))
    return linked > len(block.text) / 2 or next(block.element.iterancestors("a"), None) is not None
