"""A paper's abstract as a page, for the scholarly providers."""

import html
import re
from datetime import date

from citeproof_contracts.documents import Content, Form
from citeproof_gather.filters import SourceFilter
from citeproof_gather.web.retractions import marked_retracted
from citeproof_gather.web.snippets import clean

DOI = "https://doi.org"
# The kinds of publication, and of notice about one, that mean that its findings no longer stand.
RETRACTION = re.compile(r"retract|withdraw|removal", re.IGNORECASE)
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


def paper(url: str, title: str, abstract: str, published: date | None, *, preprint: bool, retracted: bool) -> Content:
    """Return a paper's abstract as a page. Its title, which every report shows, says if it is a preprint."""
    title, text = _plain(html.unescape(title)), _plain(abstract)
    if retracted:
        title = marked_retracted(title)
    elif preprint:
        title = f"{title} (preprint, not peer reviewed)".lstrip()
    return Content(text=text, external_id=url, url=url, title=title, published=published, form=Form.PAGE)


def date_filters(bounds: SourceFilter, after_name: str, before_name: str) -> list[str]:
    """Return the run's date window as the `name:date` filters of OpenAlex and Crossref."""
    return [f"{name}:{day}" for name, day in ((after_name, bounds.after), (before_name, bounds.before)) if day]


def _plain(markup: str) -> str:
    for tag, text in _MARKUP:
        markup = tag.sub(text, markup)
    return clean(html.unescape(markup))
