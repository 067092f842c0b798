"""The origins from which a browser may use the web page, and the session cookie's name at each.

A browser sends a host's cookies to all of its ports, so one set for 127.0.0.1 would reach every other local server.
On loopback, each browser therefore signs in under a random name of its own, `NAME.localhost`.
"""

import re
import secrets
from dataclasses import dataclass

from fastapi import Request
from pydantic import Field, HttpUrl

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.settings import EnvironmentSettings

_PRIVATE_HOST = re.compile(r"[0-9a-f]{32}\.localhost")
_LOOPBACK = re.compile(rf"(?:({_PRIVATE_HOST.pattern})|localhost|127\.0\.0\.1|\[::1\])(?::([0-9]{{1,5}}))?")


class SiteSettings(EnvironmentSettings):
    public_url: HttpUrl | None = Field(
        default=None,
        description="Where browsers reach a deployment. Without it, the web page answers on loopback only.",
    )

    @property
    def origin(self) -> str | None:
        """The public URL's origin as a browser writes it: no path, and no default port."""
        return "/".join(str(self.public_url).split("/")[:3]) if self.public_url else None


@dataclass(frozen=True)
class Site:
    """`needs_private_host` is set for a browser at a loopback name that other servers share. It gets no session."""

    origin: str
    cookie: str
    needs_private_host: bool = False

    @property
    def secure(self) -> bool:
        return self.origin.startswith("https:")

    @property
    def has_private_host(self) -> bool:
        return _PRIVATE_HOST.search(self.origin) is not None


def site_of(request: Request) -> Site:
    """Return the request's site. Any Host but the public URL's or loopback is refused, to stop DNS rebinding."""
    host, public = request.headers.get("host", "").lower(), request.app.state.site.origin
    if public == f"https://{host}":
        return Site(public, "__Host-citeproof")
    if loopback := _LOOPBACK.fullmatch(host):
        # Only browsers send Sec-Fetch-Site. A program visits no other server, and may not resolve such a name.
        shared = not loopback[1] and "sec-fetch-site" in request.headers
        return Site(f"http://{host}", f"citeproof-{loopback[2] or 80}", shared)
    if public == f"http://{host}":
        return Site(public, "citeproof")
    raise CiteproofError(Code.FORBIDDEN, "the web page is not served under this name; see CITEPROOF_PUBLIC_URL")


def new_private_host() -> str:
    return f"{secrets.token_hex(16)}.localhost"


def origin_of(request: Request) -> str:
    """Return the origin to use in absolute links. Those are passed on, so it is never a browser's private name."""
    return request.app.state.site.origin or _PRIVATE_HOST.sub("127.0.0.1", str(request.base_url).rstrip("/"))


def refuse_other_origins(request: Request, site: Site) -> None:
    if request.headers.get("origin", site.origin) != site.origin:
        raise CiteproofError(Code.FORBIDDEN, "this request came from another site")
