"""Decides whether a sentence of a company's own report answers a question about its market.

Such a report uses every question's words on most pages, about its costs, its risks and its plans. So a sentence counts
only if it states an answer in one of the forms below.
"""

import re
from bisect import bisect_right

from citeproof_contracts.documents import Document
from citeproof_market.industry.aspects import PROJECTIONS
from citeproof_text.caching import cached_per_document

_ITEM = re.compile(r"^[#| ]*(?:part [iv]+\W*)?item\s*(?P<number>\d+[abc]?)\b\W*(?P<title>.{0,30})", re.I | re.M)
_UNREAD_TITLE = re.compile(r"(?:\w+ ){0,3}financial statements|risk factors|legal proceedings", re.IGNORECASE)
# The business and management's discussion are items 1 and 7 of an annual report, and item 2 of a quarterly one.
_READ_ITEMS = ("1", "2", "7")
_FEWEST_ITEMS = 4

_SPECULATION = re.compile(r"\b(?:could|may|might|would|[Ii]f|cannot|depend(?:s|ing|ent)?|possibility|risks?)\b")
_PLAN = re.compile(r"\b(?:will|plans? to|intends?|strives?|committed|strategy|goal|priority|aims?|seeks?)\b", re.I)
_TRADE = r"revenues?|sales|market|industry|demand|shipments|attendance"
_OTHER_MEASURE = (
    r"costs?|expenses?|profits?|margins?|income|earnings|EPS|EBITDA|prices?|capital|gains?|loss(?:es)?|tax\w*|cash"
    r"|percentage of|relation to|average|deferred|per share|dividends?|inventor\w+|receivables?|commissions?|markdowns?"
    r"|impact"
)
_MEASURE = re.compile(rf"\b(?:(?P<trade>{_TRADE})(?! (?:and marketing|tax|per|force))|{_OTHER_MEASURE})", re.I)
_MOVED = r"(?:grew|grown|rose|fell|(?:in|de)creased|declined|(?:in|de)crease of|growth of|up|down)"
_BUYERS = r"(?:customers|consumers|buyers|clients|shoppers|guests|members|users|patients)"
_OWN_BUYERS = rf"(?:^|\. |\b(?:our|its|company['’]s) )(?:[\w-]+ ){{0,2}}(?:{_BUYERS}|customer base|customer groups)"
_RISING = r"(?:growing|rising|increas(?:ed|ing)|declining|falling|decreas(?:ed|ing)|weaker|softer|stronger)"
_LAWS = r"(?:laws|regulations|rules|legislation)"
_FORMS = {
    "size": r"\b(?:market|industry)\b(?! value| price| capitali)",
    "growth": rf"\b(?:{_TRADE})\b(?:[^.;]|\.\d){{0,90}}?\b{_MOVED}\b|\b(?:{_TRADE}) growth\b",
    PROJECTIONS: rf"\b(?:{_TRADE})\b",
    "customers": rf"{_OWN_BUYERS}(?: \([^)]*\))? (?:includes?|consists?|ranges? from|tends? to|prefers?"
    rf"|(?:is|are) (?:mainly|mostly|primarily|principally|typically|predominantly|comprised|made up))\b"
    rf"|\d ?% of (?:\w+ ){{0,3}}{_BUYERS}\b|\bwe (?:\w+ly )?(?:sell|serve)\b[^.;]{{0,60}}\b(?:primarily|mainly) to\b",
    "trends": r"\b(?:growth|decline) (?:was|were) (?:\w+ly )?(?:driven|offset) by\b"
    rf"|\b(?:sales|revenues?) {_MOVED}\b[^;]*\b(?:primarily|largely|mainly) driven by\b"
    rf"|\bshift(?:s|ed|ing)?\b[^.;]{{0,60}}\b(?:towards?|from\b.*\bto)\b|\btrends? towards?\b"
    rf"|\b{_RISING} (?:\w+ )?(?:demand|adoption|popularity)\b|\b{_BUYERS} (?:are |have )?increasingly\b",
    "competitors": r"\b(?:we|our|company|its)\b.*\b(?:compet|rival)|\bcompetitors\b",
    "regulation": r"(?-i:\b(?!Tax|Jobs|JOBS)[A-Z]\w+ (?:Act|Directive|Regulation\b(?! [A-Z]))\b)"
    r"|\b(?:regulated|regulation|oversight) by\b"
    rf"|\b(?:subject to|comply with|regulated by|governed by)\b[^.;]*\b{_LAWS}\b[^.;]*"
    r"\b(?:regarding|relating to|pertaining to|governing|that govern|regulating|associated with)\b",
}
_ABOUT_SALES = ("growth", PROJECTIONS, "trends")


@cached_per_document
def _items(document: Document) -> list[tuple[int, bool]]:
    """Return where each numbered item of a filing starts, and whether it is read."""
    items = [
        (item.start(), item["number"] in _READ_ITEMS and not _UNREAD_TITLE.match(item["title"]))
        for item in _ITEM.finditer(document.text)
    ]
    return items if len(items) >= _FEWEST_ITEMS else []


def is_in_unread_item(document: Document, offset: int) -> bool:
    """Return whether the text is in a filing's risk factors, accounts or formalities, which need no heading marks."""
    items = _items(document)
    place = bisect_right(items, (offset, True))
    return place > 0 and not items[place - 1][1]


def has_answer_form(key: str, text: str) -> bool:
    """Return whether any sentence of the text is worded as an answer to the question with this key."""
    return re.search(_FORMS.get(key, ""), " ".join(text.split()), re.IGNORECASE) is not None


def states_answer(key: str, text: str) -> bool:
    """Return whether the sentence is worded as an answer, and is no speculation, plan or remark on costs."""
    if _SPECULATION.search(text) or (key != PROJECTIONS and _PLAN.search(text)):
        return False
    first_measure = _MEASURE.search(text)
    if first_measure and not first_measure["trade"] and key in _ABOUT_SALES:
        return False
    return has_answer_form(key, text)
