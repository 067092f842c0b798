"""The domains and dates that a run may read. Providers are told them too, but they are enforced here."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Self

import httpx

from citeproof_contracts.kinds.scope import Input
from citeproof_gather.errors import FetchError, FetchReason

# Only the hosts that serve results: these companies' other sites, such as their documentation, are ordinary sources.
_SEARCH_ENGINE = re.compile(
    r"(?:www\.|m\.)?(?:(?:scholar\.|news\.)?google|yandex)(?:\.com?)?\.[a-z]{2,3}"
    r"|(?:www\.|m\.|cn\.)?(?:bing\.com|baidu\.com|sogou\.com|so\.com|ask\.com|ya\.ru|perplexity\.ai|you\.com|kagi\.com)"
    r"|(?:.+\.)?(?:duckduckgo\.com|startpage\.com|ecosia\.org|qwant\.com|mojeek\.com|webcache\.googleusercontent\.com)"
    r"|(?:.+\.)?search\.(?:yahoo\.com|yahoo\.co\.jp|brave\.com|naver\.com|aol\.com)"
)
_SHORTENER = re.compile(
    r"(?:.+\.)?(?:bit\.ly|bitly\.com|j\.mp|t\.co|tinyurl\.com|goo\.gl|ow\.ly|is\.gd|v\.gd|buff\.ly|rebrand\.ly|cutt\.ly"
    r"|rb\.gy|t\.ly|tiny\.cc|shorturl\.at|lnkd\.in|amzn\.to|fb\.me|trib\.al|dlvr\.it|s\.id|bl\.ink|adf\.ly|clck\.ru)"
)


def parse_url(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        if address.scheme in ("http", "https") and address.host:
            return address
    except (httpx.InvalidURL, ValueError):
        pass
    raise FetchError(FetchReason.INVALID_URL, "it is not a valid http or https address")


def _normalize_domain(domain: str) -> str:
    """Normalize a domain typed in any case or script, with or without `www.` and dots at the ends."""
    bare = domain.strip(".").lower()
    bare = bare.removeprefix("www.") if bare.count(".") > 1 else bare
    try:
        return parse_url(f"http://{bare}").raw_host.decode()
    except FetchError:
        return bare


def _in_domains(host: str, domains: tuple[str, ...]) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)


@dataclass(frozen=True)
class SourceFilter:
    """Allowed and blocked domains, each including its subdomains, and an inclusive range of publication dates."""

    allowed: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()
    after: date | None = None
    before: date | None = None

    @classmethod
    def of(cls, blocked_by_operator: tuple[str, ...], scope: Input | None = None) -> Self:
        scope = scope or Input()
        allowed, blocked = scope.allowed_domains, (*scope.blocked_domains, *blocked_by_operator)
        return cls(
            tuple(map(_normalize_domain, allowed)),
            tuple(map(_normalize_domain, blocked)),
            scope.published_after,
            scope.published_before,
        )

    def check_url(self, url: str) -> None:
        host = parse_url(url).raw_host.decode().rstrip(".")
        if _SEARCH_ENGINE.fullmatch(host) or _SHORTENER.fullmatch(host):
            raise FetchError(FetchReason.BLOCKED_DOMAIN, f"{host} is a search engine or link shortener, not a source")
        if _in_domains(host, self.blocked):
            raise FetchError(FetchReason.BLOCKED_DOMAIN, f"{host} is blocked")
        if self.allowed and not _in_domains(host, self.allowed):
            raise FetchError(FetchReason.DOMAIN_NOT_ALLOWED, f"{host} is not among the allowed domains")

    def allows_url(self, url: str) -> bool:
        try:
            self.check_url(url)
        except FetchError:
            return False
        return True

    def allows_date(self, published: date | None) -> bool:
        """Return whether the date is in range. An undated page passes only if no range is set."""
        if published is None:
            return self.after is None and self.before is None
        return (self.after or date.min) <= published <= (self.before or date.max)
