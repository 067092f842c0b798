"""An HTTP client that connects only to the IP addresses that passed the public-address check."""

import ssl
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

import httpx

from citeproof_runtime.addresses import Destination

_CONNECT_SECONDS = 5


class Connector:
    def __init__(self, trust: ssl.SSLContext | bool = True) -> None:
        self._trust = trust

    @cached_property
    def _transport(self) -> httpx.AsyncHTTPTransport:
        # A bare transport has no cookies, proxies or redirects of its own. It pools by address, so a connection that
        # was kept alive would serve a second name without its certificate being checked.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        return httpx.AsyncHTTPTransport(verify=self._trust, limits=limits)

    async def send(
        self, method: str, destination: Destination, headers: Mapping[str, str], body: str | None = None
    ) -> httpx.Response:
        """Send a request to the first address that accepts a connection. The caller closes the response."""
        headers = {"Host": destination.authority, **headers, "Connection": "close"}
        extensions = {"sni_hostname": destination.host, "timeout": {"connect": _CONNECT_SECONDS}}
        *first, last = (
            httpx.Request(method, destination.url_at(address), headers=headers, content=body, extensions=extensions)
            for address in destination.addresses
        )
        for request in first:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await self._transport.handle_async_request(request)
        return await self._transport.handle_async_request(last)
