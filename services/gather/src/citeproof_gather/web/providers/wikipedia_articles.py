"""Reduction of a Wikipedia page to its article, for the HTML reader."""

from lxml import html

_CONTENT = "//*[@id='mw-content-text'] | //*[@id='bodyContent'][not(.//*[@id='mw-content-text'])]"
# Citation marks, edit links, notices and navigation. MediaWiki gives them these classes in every language.
_CLUTTER_CLASSES = (
    "reference references mw-references-wrap reflist refbegin mw-editsection noprint printfooter metadata ambox "
    "hatnote navbox vertical-navbox sidebar toc catlinks sortkey mw-jump-link"
).split()
_END_MATTER = ("See_also", "Notes", "References", "Further_reading", "External_links")


def article_html(page: str) -> bytes:
    """Return the article's prose, infobox and tables, with nothing left that the reader could take for a menu."""
    root = html.document_fromstring(f"{page}<p>")
    article: html.HtmlElement = (root.xpath(_CONTENT) or root.xpath("body") or [root])[0]
    for heading in article.xpath(".//h2"):
        if any(name in _END_MATTER for name in heading.xpath("descendant-or-self::*/@id")):
            for element in [heading, *heading.xpath("following::*")]:
                element.clear()
            break
    for element in article.xpath(".//*[@class] | .//style | .//script | .//nav"):
        if element.tag in ("style", "script", "nav") or any(name in element.classes for name in _CLUTTER_CLASSES):
            element.drop_tree()
    # A formula is an image. Without it, its sentence would say something else.
    for formula in article.xpath(".//img[contains(@class, 'mwe-math')]"):
        formula.tail = formula.get("alt", "") + (formula.tail or "")
    for element in article.xpath("descendant-or-self::*"):
        for name in ("class", "id", "href", "role"):
            element.attrib.pop(name, None)
    article.tag = "div"
    return html.tostring(article, encoding="utf-8", with_tail=False)
