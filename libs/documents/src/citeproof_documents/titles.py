"""A document's title and date, where its file states none or only the heading of a form."""

import re
from contextlib import suppress
from datetime import date
from typing import TypeVar

from citeproof_contracts.dates import parse_day
from citeproof_contracts.documents import Content
from citeproof_documents.blocks import NUMBERED_CAPTION
from citeproof_text.profile import filing_title, read_profile

AnyContent = TypeVar("AnyContent", bound=Content)

_OPENING = 3_000
_LONGEST_TITLE = 250
_BANNER = re.compile(
    r"(?i)\W*(?:(?:for immediate |news |press |media |earnings )release|news|united states|exhibit [\d.]+|confidential"
    r"|draft|untitled|unknown title|form \S+|(?:table of )?contents|pressemitteilung"
    r"|securities and exchange commission.*)\W*"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = rf"(?:{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}}|\d{{4}}-\d\d-\d\d)"
_MASTHEAD = re.compile(rf"(?m)^.{{0,80}}\b(?:Vol\.|No\.) \d+[\s/,]+(?:\w+day, )?({_DAY})")
# A notice in the Federal Register names its issuer in the largest type, and its subject just above this field.
_NOTICE_SUBJECT = re.compile(r"(?m)^[# ]*(.+)\n\nAGENC(?:Y|IES): ")
# A date that the text only mentions is not its own.
_OWN_DATES = (
    re.compile(
        rf"(?m)^[A-Z][A-Za-z .,/&]{{2,60}}?(?:[,–—]|--|\()[ (]*(?:\w+day, )?({_DAY})\)? *(?:[–—]|--|- |\([A-Z]|/PR)"
    ),
    re.compile(rf"(?im)^[#* ]*(?:date|dated|published|issued|released|posted)(?: on)?[:* ]+(?:\w+day, )?({_DAY})"),
    re.compile(rf"\A(?:.*\n\n){{0,4}}?[#* ]*(?:\w+day, )?({_DAY})[* ]*\n\n"),
    _MASTHEAD,
)
_ANNOUNCES_RESULTS = re.compile(r"(?i)\b(?:announce|report)(?:e?d|s)\b[^.]{0,80}\b(?:results|earnings)\b")
_FILING = re.compile(r"(?i)securities and exchange commission|commission file number")
_SIGNED = re.compile(rf"(?s)duly caused this (?:\w+ )?report.{{0,600}}?({_DAY})", re.IGNORECASE)


def with_title_and_date(content: AnyContent) -> AnyContent:
    opening, title = content.text[:_OPENING], content.title
    if (
        _BANNER.fullmatch(title)
        or NUMBERED_CAPTION.match(title)
        or (not title and content.pages and opening.startswith("# "))
    ):
        title = _headline(opening) or ("" if content.pages else title)
    filing = filing_title(content) if _FILING.search(opening) else None
    found = [_SIGNED.search(content.text)] if filing else [pattern.search(opening) for pattern in _OWN_DATES]
    days = (day_or_none(match[1]) for match in found if match)
    if notice := _NOTICE_SUBJECT.search(opening):
        title = notice[1]
    elif not title and content.pages and not filing:
        title = _release_title(content)
    return content.replace(title=filing or title, published=content.published or next(filter(None, days), None))


def masthead_date(running_text: str) -> date | None:
    """Return the date of a periodical's issue, from the headers and footers of its pages."""
    return day_or_none(found[1]) if (found := _MASTHEAD.search(running_text)) else None


def _release_title(content: Content) -> str:
    """Name a company's results after the company and the period, where the headline is a picture or missing."""
    if not _ANNOUNCES_RESULTS.search(content.text[:_OPENING]):
        return ""
    profile = read_profile(content)
    period = f"Q{profile.quarter} {profile.fiscal_year}" if profile.quarter else profile.fiscal_year
    return f"{profile.entity}, results for {period}" if profile.entity and profile.fiscal_year else ""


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


def day_or_none(written: str) -> date | None:
    with suppress(ValueError):
        return parse_day(written)
    return None
