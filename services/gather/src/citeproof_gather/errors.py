"""The errors that explain why a page was not read."""

from enum import StrEnum

import httpx

from citeproof_contracts.documents import Unreadable


class FetchReason(StrEnum):
    INVALID_URL = "invalid_url"
    PRIVATE_ADDRESS = "private_address"
    BLOCKED_DOMAIN = "blocked_domain"
    DOMAIN_NOT_ALLOWED = "domain_not_allowed"
    OUTSIDE_DATES = "outside_dates"
    RETRACTED = "retracted"
    ROBOTS_DISALLOWED = "robots_disallowed"
    UNKNOWN_HOST = "unknown_host"
    DEAD_LINK = "dead_link"
    ACCESS_DENIED = "access_denied"
    HTTP_ERROR = "http_error"
    UNREACHABLE = "unreachable"
    TIMED_OUT = "timed_out"
    TOO_MANY_REDIRECTS = "too_many_redirects"
    TOO_LARGE = "input_too_large"
    DAMAGED = "damaged"


# Our own rules reject these, so not even a snippet of the page may be used.
FORBIDDEN = frozenset(
    {
        FetchReason.INVALID_URL,
        FetchReason.PRIVATE_ADDRESS,
        FetchReason.BLOCKED_DOMAIN,
        FetchReason.DOMAIN_NOT_ALLOWED,
        FetchReason.OUTSIDE_DATES,
        FetchReason.RETRACTED,
    }
)


def describe_status(response: httpx.Response) -> str:
    """Describe an HTTP status for a report, without the server's own wording or the numeric code."""
    return f"the server answered “{httpx.codes.get_reason_phrase(response.status_code).lower() or 'error'}”"


class FetchError(Exception):
    def __init__(self, reason: FetchReason, detail: str) -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail

    def about(self, url: str) -> Unreadable:
        return Unreadable(external_id=url, code=self.reason.value, detail=self.detail)
