"""The reader for HTML: a page's main text, title, date and URL."""

import re
from copy import deepcopy
from datetime import date

from lxml.etree import SubElement
from lxml.html import HtmlElement, HTMLParser, document_fromstring
from trafilatura import extract_metadata

from citeproof_contracts.documents import Content
from citeproof_contracts.values import without_controls
from citeproof_documents.blocks import join_blocks, one_line
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_documents.plain_text import decode
from citeproof_documents.web.html_blocks import block_texts, render
from citeproof_documents.web.main_text import main_text
from citeproof_documents.web.visibility import drop_hidden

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
# Marked up as dates, but those of a subject's birth, of an event or of a cited work.
_OTHER_DATES = "//*[contains(@class, 'bday') or contains(@class, 'dtstart') or @class='references'] | //cite"
_HEADING_CLUTTER = (
    "(//h1 | //h2 | //h3 | //h4)//*[self::time or @class='date' or @class='mw-editsection' or @class='headerlink']"
)
_TOO_DEEP = "the end of the page: damaged: its markup is too deeply nested; print it to PDF in a browser"
_NOT_OF_THE_HEAD = "head/*[not(self::title or self::meta or self::link or self::style or self::script or self::base)]"
_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(\S+?)\s*-->")


def all_blocks(markup: str, style_sheet: str = "") -> list[str]:
    """Return every visible block of a message or a chapter, which has no menus to tell from its text."""
    # An HTML parser takes XHTML's <title/> for the start of a title that never ends.
    root = _parse(re.sub(r"(?i)<(title|script|style)\b[^<>]*/>", "", markup), _parser())
    SubElement(root, "style").text = without_controls(style_sheet)
    drop_hidden(root)
    return block_texts(render(root), root)


def _parser() -> HTMLParser:
    return HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)


def _parse(markup: str, parser: HTMLParser) -> HtmlElement:
    # Browsers show what follows a stray </html>; libxml2 does not.
    root = document_fromstring(f"{re.sub(r'(?i)</(?:html|body) *>', '', markup)}<p>".encode(), parser)
    # Where <body> is left out, libxml2 keeps the elements that it does not know, such as <main>, in the head.
    for stray in reversed(root.xpath(_NOT_OF_THE_HEAD)):
        next(root.iter("body"), root).insert(0, stray)
    return root


def read_html(file: File) -> Content:
    markup, parser = decode(file), _parser()
    root = _parse(markup, parser)
    title = one_line(root.findtext(".//title") or "")
    # The extensive search takes any date that the text mentions for the page's own.
    about = extract_metadata(
        _drop_elements(_OTHER_DATES, deepcopy(root)), file.url, {"extensive_search": False, "original_date": True}
    )
    url = _stated_url(root, markup)
    drop_hidden(_drop_elements(_HEADING_CLUTTER, root))
    blocks = list(render(root))
    visible = "\n".join(block.text for block in blocks)
    if len(visible) < _BOT_CHECK_CHARACTERS and _BOT_CHECK.search(f"{title}\n{visible}"):
        raise UnreadableError(UnreadableReason.BOT_CHECK, "the site sent a check for robots instead of the page")
    if not visible and "<script" in markup:
        raise UnreadableError(
            UnreadableReason.EMPTY, "the page shows no text without its scripts; print it to PDF in a browser"
        )
    return Content(
        text=join_blocks(block_texts(main_text(blocks, root), root)),
        title=about.title or title,
        url=url,
        left_out=(_TOO_DEEP,) if parser.error_log.filter_from_fatals() else (),
        published=date.fromisoformat(about.date) if about.date else None,
    )


def _stated_url(root: HtmlElement, markup: str) -> str | None:
    stated = [
        *root.xpath("//link[@rel='canonical']/@href"),
        *root.xpath("//meta[@property='og:url']/@content"),
        *_SAVED_FROM.findall(markup[:2000]),
    ]
    return first_http_url(stated)


def first_http_url(stated: list[str]) -> str | None:
    return next((url for url in map(one_line, stated) if re.match(r"https?://[\w.:-]+(?:[/?#]|$)", url)), None)


def _drop_elements(path: str, root: HtmlElement) -> HtmlElement:
    for element in root.xpath(path):
        element.drop_tree()
    return root
