"""The HTTP fetcher for every URL that a tenant, a page or a provider names."""

import asyncio
import ssl
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urljoin

import httpx
from protego import Protego

from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_gather.concurrency import HostLimiter, SingleFlight
from citeproof_gather.errors import FetchError, FetchReason, describe_status
from citeproof_gather.filters import SourceFilter, parse_url
from citeproof_gather.web.settings import ROBOT_NAME, WebSettings
from citeproof_models.provider_http import ATTEMPTS, MAX_PAUSE_SECONDS, retry_after
from citeproof_runtime.addresses import AddressChecker, AddressError, Destination, Resolver, system_resolver
from citeproof_runtime.connector import Connector

MAX_REDIRECTS = 5
_CONCURRENCY, _CONCURRENCY_PER_HOST = 32, 4
_BACKOFF_SECONDS = 2
_ROBOTS_BYTES = 512_000
_ROBOTS_SECONDS = 600
_ACCEPT = "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.5"
_STATUS_REASONS = {
    **dict.fromkeys((404, 410), FetchReason.DEAD_LINK),
    **dict.fromkeys((401, 402, 403, 451), FetchReason.ACCESS_DENIED),
}


@dataclass(frozen=True)
class Fetched:
    """A fetched response. `hops` is the redirect chain, from the requested URL to the one that answered."""

    hops: tuple[str, ...]
    content_type: str | None
    body: bytes = field(repr=False)

    @property
    def url(self) -> str:
        return self.hops[-1]


class _ThrottledError(FetchError):
    def __init__(self, detail: str, seconds: float | None) -> None:
        super().__init__(FetchReason.HTTP_ERROR, detail)
        self.retry_after = seconds


class Fetcher:
    def __init__(
        self, settings: WebSettings, resolve: Resolver = system_resolver, trust: ssl.SSLContext | bool = True
    ) -> None:
        self._settings = settings
        self._connector = Connector(trust)
        self._addresses = AddressChecker(settings.intranet_hosts, resolve)
        self._headers = {"User-Agent": settings.user_agent, "Accept": _ACCEPT, "Accept-Encoding": "gzip"}
        self._robots = SingleFlight[Protego](keep=lambda _: _ROBOTS_SECONDS)
        self._host_limiter = HostLimiter(_CONCURRENCY_PER_HOST)
        self._slots = asyncio.Semaphore(_CONCURRENCY)

    async def get(self, tenant_id: str, url: str, bounds: SourceFilter, most_bytes: int = DOCUMENT_BYTES) -> Fetched:
        """Fetch the raw body of a page, trying again if the site throttles us. Raises FetchError."""
        # The host's slot is held through each wait, so that other pages of that site wait too.
        async with self._host_limiter.at(parse_url(url).host):
            for tried in range(ATTEMPTS - 1):
                try:
                    return await self._attempt(tenant_id, url, bounds, most_bytes)
                except _ThrottledError as error:
                    if (error.retry_after or 0) > MAX_PAUSE_SECONDS:
                        raise
                    await asyncio.sleep(_BACKOFF_SECONDS * 2**tried if error.retry_after is None else error.retry_after)
            return await self._attempt(tenant_id, url, bounds, most_bytes)

    async def _attempt(self, tenant_id: str, url: str, bounds: SourceFilter, most_bytes: int) -> Fetched:
        async with self._slots, self._limited():
            permit = partial(self._check_robots, tenant_id, bounds)
            hops, response = await self._follow(url, bounds, permit)
            async with aclosing(response):
                _raise_if_throttled(response)
                if not response.is_success:
                    reason = _STATUS_REASONS.get(response.status_code, FetchReason.HTTP_ERROR)
                    raise FetchError(reason, describe_status(response))
                declared = response.headers.get("content-length", "")
                too_long = declared.isdecimal() and int(declared) > most_bytes
                if too_long or len(body := await _body(response, most_bytes + 1)) > most_bytes:
                    raise FetchError(FetchReason.TOO_LARGE, f"it is over the limit of {most_bytes / 10**6:g} MB")
        return Fetched(hops, response.headers.get("content-type"), body)

    async def close(self) -> None:
        await self._robots.close()

    @asynccontextmanager
    async def _limited(self) -> AsyncIterator[None]:
        """Apply the timeout, and convert failures to FetchError."""
        try:
            async with asyncio.timeout(self._settings.fetch_seconds):
                yield
        except TimeoutError as error:
            raise FetchError(FetchReason.TIMED_OUT, f"it took over {self._settings.fetch_seconds:g} seconds") from error
        except AddressError as error:
            raise FetchError(FetchReason(error.code), error.detail) from error
        except (httpx.TransportError, ssl.SSLError) as error:
            cause = "its certificate is not valid" if "CERTIFICATE" in str(error) else "the connection failed"
            raise FetchError(FetchReason.UNREACHABLE, cause) from error
        except (httpx.InvalidURL, ValueError) as error:
            raise FetchError(FetchReason.INVALID_URL, "it leads to an address that is not valid") from error
        except zlib.error as error:
            raise FetchError(FetchReason.DAMAGED, "its compressed body cannot be unpacked") from error

    async def _follow(
        self, url: str, bounds: SourceFilter, permit: Callable[[Destination], Awaitable[None]] | None = None
    ) -> tuple[tuple[str, ...], httpx.Response]:
        """Follow redirects, checking every rule on each hop before anything is sent to it."""
        hops: list[str] = []
        while len(hops) <= MAX_REDIRECTS:
            hops.append(str(parse_url(url).copy_with(fragment=None)))
            bounds.check_url(hops[-1])
            if self._settings.forbids(hops[-1]):
                raise FetchError(FetchReason.BLOCKED_DOMAIN, "CITEPROOF_LOOPBACK_ONLY forbids its host")
            destination = await self._addresses.vet(hops[-1])
            if permit:
                await permit(destination)
            response = await self._connector.send("GET", destination, self._headers)
            if not response.has_redirect_location:
                return tuple(hops), response
            await response.aclose()
            url = urljoin(hops[-1], response.headers["location"])
        raise FetchError(FetchReason.TOO_MANY_REDIRECTS, f"it redirects more than {MAX_REDIRECTS} times")

    async def _check_robots(self, tenant_id: str, bounds: SourceFilter, destination: Destination) -> None:
        site = f"{destination.scheme}://{destination.authority}"
        rules = await self._robots.get((tenant_id, site, bounds.blocked), partial(self._read_robots, site, bounds))
        if not await asyncio.to_thread(rules.can_fetch, site + destination.target, ROBOT_NAME):
            raise FetchError(FetchReason.ROBOTS_DISALLOWED, "the site's robots.txt does not let robots read it")

    async def _read_robots(self, site: str, bounds: SourceFilter) -> Protego:
        """Fetch robots.txt. Per RFC 9309, a missing file allows everything and a server error nothing."""
        async with self._limited():
            try:
                _, response = await self._follow(f"{site}/robots.txt", SourceFilter(blocked=bounds.blocked))
            except (FetchError, AddressError):
                return Protego.parse("")
            async with aclosing(response):
                _raise_if_throttled(response, " for robots.txt")
                if response.is_server_error:
                    raise FetchError(FetchReason.HTTP_ERROR, f"{describe_status(response)} for robots.txt")
                body = await _body(response, _ROBOTS_BYTES) if response.is_success else b""
        return await asyncio.to_thread(Protego.parse, body.decode("utf-8-sig", "replace"))


def _raise_if_throttled(response: httpx.Response, about: str = "") -> None:
    """Raise for a 429, or for a 503 that says when to come back. Any other 503 is mostly a check for robots."""
    seconds, status = retry_after(response.headers), response.status_code
    if status == httpx.codes.TOO_MANY_REQUESTS or (status == httpx.codes.SERVICE_UNAVAILABLE and seconds is not None):
        raise _ThrottledError(describe_status(response) + about, seconds)


async def _body(response: httpx.Response, most: int) -> bytes:
    """Read up to `most` bytes. Decompresses here, as httpx unpacks each chunk whole and one can grow a thousandfold."""
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding not in ("", "identity", "none", "utf-8", "gzip", "x-gzip", "deflate"):
        raise FetchError(FetchReason.DAMAGED, "the server compressed it in a way that was not asked for")
    packed = zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding.endswith(("gzip", "deflate")) else None
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += packed.decompress(chunk, most - len(body)) if packed else chunk[: most - len(body)]
        if len(body) >= most or (packed and packed.eof):
            return bytes(body)
    if packed and body:
        raise FetchError(FetchReason.DAMAGED, "its compressed body ends early")
    return bytes(body)
