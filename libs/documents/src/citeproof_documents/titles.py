"""A document's title and date, where its file states none or only the heading of a form."""

import re
from contextlib import suppress
from datetime import date
from typing import TypeVar

from citeproof_contracts.dates import parse_day
from citeproof_contracts.documents import Content
from citeproof_documents.blocks import NUMBERED_CAPTION
from citeproof_text.profile import filing_title

AnyContent = TypeVar("AnyContent", bound=Content)

_OPENING = 3_000
_LONGEST_TITLE = 250
_BANNER = re.compile(
    r"(?i)\W*(?:(?:for immediate |news |press |media |earnings )release|news|united states|exhibit [\d.]+|confidential"
    r"|draft|form \S+|(?:table of )?contents|pressemitteilung|securities and exchange commission.*)\W*"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = rf"(?:{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}}|\d{{4}}-\d\d-\d\d)"
# A date that the text only mentions is not its own.
_OWN_DATES = (
    re.compile(
        rf"(?m)^[A-Z][A-Za-z .,/&]{{2,60}}?(?:[,–—]|--|\()[ (]*(?:\w+day, )?({_DAY})\)? *(?:[–—]|--|- |\([A-Z]|/PR)"
    ),
    re.compile(rf"(?im)^[#* ]*(?:date|dated|published|issued|released|posted)(?: on)?[:* ]+(?:\w+day, )?({_DAY})"),
    re.compile(rf"\A(?:.*\n\n){{0,4}}?[#* ]*(?:\w+day, )?({_DAY})[* ]*\n\n"),
    re.compile(rf"(?m)^.{{0,80}}\b(?:Vol\.|No\.) \d+[ /,]+(?:\w+day, )?({_DAY})"),
)
_SIGNED = re.compile(rf"(?s)duly caused this (?:\w+ )?report.{{0,600}}?({_DAY})", re.IGNORECASE)


def with_title_and_date(content: AnyContent) -> AnyContent:
    opening, title = content.text[:_OPENING], content.title
    if (
        _BANNER.fullmatch(title)
        or NUMBERED_CAPTION.match(title)
        or (not title and content.pages and opening.startswith("# "))
    ):
        title = _headline(opening) or ("" if content.pages else title)
    filing = filing_title(content) if re.search(r"(?i)securities and exchange commission", opening) else None
    found = [_SIGNED.search(content.text)] if filing else [pattern.search(opening) for pattern in _OWN_DATES]
    days = (_day(match[1]) for match in found if match)
    return content.replace(title=filing or title, published=content.published or next(filter(None, days), None))


def _headline(opening: str) -> str:
    """Return the first block that reads like a headline: some words, mostly with capitals, and no full stop."""
    for block in opening.split("\n\n")[:6]:
        line = block.partition("\n")[0].lstrip("# ").partition(" • ")[0]
        words = [word for word in line.split() if len(word) > 3]
        is_titled = len(words) > 2 and sum(not word[0].islower() for word in words) > 0.7 * len(words)
        is_other = _BANNER.fullmatch(line) or NUMBERED_CAPTION.match(line) or re.search(r"[\t@]|\.$|^\W", line)
        if is_titled and not is_other and len(line) <= _LONGEST_TITLE:
            return line
    return ""


def _day(written: str) -> date | None:
    with suppress(ValueError):
        return parse_day(written)
    return None
