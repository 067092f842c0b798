"""A paper's abstract as a page, for the scholarly providers."""

import html
import re
from datetime import date

from citeproof_contracts.documents import Content, Form
from citeproof_gather.web.snippets import clean

DOI = "https://doi.org"
# Abstracts hold a bare "p<0.05" as well as tags, so an HTML parser would lose text. 10<sup>6</sup> is not 106.
_MARKUP = tuple(
    (re.compile(tag, re.IGNORECASE), text)
    for tag, text in (
        (r"(</?)jats:([\w-]+)[^<>]*>", r"\1\2>"),
        (r"<(?:h\d|title)>", "\n\n## "),
        (r"</(?:h\d|title)>|</?(?:p|sec|br|list|list-item)/?>", "\n\n"),
        (r"<sup>(?=[-−\d])", "^"),
        (r"</?(?:i|b|u|em|strong|sub|sup|italic|bold|sc|xref|ext-link)>", ""),
    )
)


def paper(url: str, title: str, abstract: str, published: date | None) -> Content:
    title, text = _plain(html.unescape(title)), _plain(abstract)
    return Content(text=text, external_id=url, url=url, title=title, published=published, form=Form.PAGE)


def _plain(markup: str) -> str:
    for tag, text in _MARKUP:
        markup = tag.sub(text, markup)
    return clean(html.unescape(markup))
