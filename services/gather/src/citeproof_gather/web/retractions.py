"""Recognition of retracted papers, by the mark that publishers put in a title."""

import re
from collections.abc import Sequence

from citeproof_contracts.documents import Content, Unreadable
from citeproof_gather.errors import FetchError, FetchReason
from citeproof_gather.search_results import url_key

_MARK = re.compile(
    r"^(?:RETRACTED|WITHDRAWN) (?=[A-Z]?[a-z])"
    r"|(?i:^\W?(?:retracted|withdrawn)(?: article| chapter| paper)?\s*[:\])]|[\[(]retracted(?: article\b[^\])]*)?[\])])"
)


def marked_retracted(title: str) -> str:
    """Return the title with the publishers' mark, for a paper that its metadata says is retracted."""
    return title if _MARK.search(title) else f"RETRACTED: {title}"


def unless_retracted(page: Content | Unreadable) -> Content | Unreadable:
    if isinstance(page, Content) and _MARK.search(page.title):
        return FetchError(FetchReason.RETRACTED, "the paper has been retracted").about(page.external_id or "")
    return page


def without_retracted(results: Sequence[Content]) -> list[Content]:
    """Drop retracted papers, and results with the same URL or title from services that have not marked them yet."""
    retracted = {key for result in results if _MARK.search(result.title) for key in _keys(result)}
    return [result for result in results if retracted.isdisjoint(_keys(result))]


def _keys(result: Content) -> set[str]:
    return {url_key(result.url).casefold(), re.sub(r"\W+", "", _MARK.sub("", result.title).casefold())} - {""}
