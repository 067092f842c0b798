"""A web page's main text, title, date and address."""

import re
from copy import deepcopy
from datetime import date

from lxml.html import HtmlElement, HTMLParser, document_fromstring
from trafilatura import bare_extraction, extract_metadata

from citeproof_contracts.documents import Content
from citeproof_gather.reading.blocks import is_table, joined, one_line
from citeproof_gather.reading.decoding import decode
from citeproof_gather.reading.file import File, Reason, UnreadableError
from citeproof_gather.reading.web.rendering import Block, render
from citeproof_gather.reading.web.visibility import drop_hidden

_BOT_CHECK = re.compile(
    r"^just a moment|attention required|checking (?:your browser|if the site connection)|are you a (?:robot|human)"
    r"|(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|.re) (?:a )?(?:human|not a (?:ro)?bot)"
    r"|enable (?:javascript|js) and (?:cookies|disable any ad)|unusual traffic from your|pardon our interruption"
    r"|(?:complete|solve) the (?:security check|captcha)|^access denied|access to this page has been denied"
    r"|incapsula incident|press (?:&|and) hold|not a (?:ro)?bot\b|performing security verification"
    r"|undeclared automated tool|^(?:robot|bot) check|you have been blocked",
    re.IGNORECASE | re.MULTILINE,
)
_BOT_CHECK_CHARACTERS = 1_200
_FURNITURE = "//nav | //aside | //footer | //*[@role='navigation' or @role='contentinfo' or @role='dialog']"
_FURNITURE_NAMES = re.compile(r"(?i)nav|menu|footer|sidebar|cookie|banner|comment|advert|promo|related|share")
_LINKED_SHARE = 0.02
_SURE_CHARACTERS = 40
_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(\S+?)\s*-->")


def read_html(file: File) -> Content:
    markup = decode(file)
    # Browsers show what follows a stray </html>; libxml2 does not.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = document_fromstring(f"{re.sub(r'(?i)</(?:html|body) *>', '', markup)}<p>".encode(), parser)
    title = one_line(root.findtext(".//title") or "")
    # The extensive search takes any date that the text mentions for the page's own.
    about = extract_metadata(deepcopy(root), file.url, {"extensive_search": False, "original_date": True})
    url = _address(root, markup)
    drop_hidden(root)
    blocks = list(render(root))
    visible = "\n".join(block.text for block in blocks)
    if len(visible) < _BOT_CHECK_CHARACTERS and _BOT_CHECK.search(f"{title}\n{visible}"):
        raise UnreadableError(Reason.BOT_CHECK, "the site sent a check for robots instead of the page")
    if not visible and "<script" in markup:
        raise UnreadableError(Reason.EMPTY, "the page shows no text without its scripts; print it to PDF in a browser")
    return Content(
        text=joined(block.text for block in (_main(blocks, root) if _has_furniture(root, visible) else blocks)),
        title=about.title or title,
        url=url,
        published=date.fromisoformat(about.date) if about.date else None,
    )


def _address(root: HtmlElement, markup: str) -> str | None:
    stated = [
        *root.xpath("//link[@rel='canonical']/@href"),
        *root.xpath("//meta[@property='og:url']/@content"),
        *_SAVED_FROM.findall(markup[:2000]),
    ]
    return next((url for url in map(one_line, stated) if re.match(r"https?://[\w.:-]+(?:[/?#]|$)", url)), None)


def _has_furniture(root: HtmlElement, visible: str) -> bool:
    """A filing or an exported report has no menus, and all of it is its main text."""
    if root.xpath(_FURNITURE) or any(map(_FURNITURE_NAMES.search, root.xpath("//@class | //@id"))):
        return True
    linked = sum(len(link.text_content()) for link in root.xpath("//a[@href and not(starts-with(@href, '#'))]"))
    return linked > _LINKED_SHARE * len(visible)


def _main(blocks: list[Block], root: HtmlElement) -> list[Block]:
    """The library chooses the main text; our own rendering of it keeps tables and spacing exact."""
    found = bare_extraction(deepcopy(root), include_comments=False)
    body = getattr(found, "body", etree.Element("body"))
    pieces = [_letters(piece) for piece in body.itertext()]
    chosen = "".join(pieces)
    sure = [number for number, block in enumerate(blocks) if _is_within(_letters(block.text), chosen)]
    furniture = {element for part in root.xpath(_FURNITURE) for element in part.iter()}
    if not sure:
        return [block for block in blocks if block.element not in furniture]
    whole = set(pieces) | {_letters("".join(element.itertext())) for element in body.iter()}

    def is_chosen(number: int) -> bool:
        block = blocks[number]
        if block.element in furniture:
            return False
        return _letters(block.text) in whole or block.element.tag == "h1" or _is_data(block)

    first, last = sure[0], sure[-1]
    while first > 0 and is_chosen(first - 1):
        first -= 1
    while last + 1 < len(blocks) and is_chosen(last + 1):
        last += 1
    kept = set(sure)
    return [blocks[number] for number in range(first, last + 1) if number in kept or is_chosen(number)]


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_⁰¹²³⁴-⁹]+", "", text)


def _is_within(letters: str, chosen: str) -> bool:
    """The library drops some inline parts, so a block's start or end will do."""
    return len(letters) >= _SURE_CHARACTERS and (
        letters[: 2 * _SURE_CHARACTERS] in chosen or letters[-2 * _SURE_CHARACTERS :] in chosen
    )


def _is_data(block: Block) -> bool:
    linked = sum(len(link.text_content()) for link in block.element.iter("a")) if is_table(block.text) else None
    return linked is not None and linked < len(block.text) / 2
