"""The origins from which a browser may use the web page, and the session cookie's name at each."""

import re
from dataclasses import dataclass

from fastapi import Request
from pydantic import Field, HttpUrl

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.settings import EnvironmentSettings

_LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::([0-9]{1,5}))?")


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
    origin: str
    cookie: str

    @property
    def secure(self) -> bool:
        return self.origin.startswith("https:")


def site_of(request: Request) -> Site:
    """Return the request's site. Any Host but the public URL's or loopback is refused, to stop DNS rebinding."""
    host, public = request.headers.get("host", "").lower(), request.app.state.site.origin
    if public and public.partition("://")[2] == host:
        return Site(public, "__Host-citeproof" if public.startswith("https:") else "citeproof")
    if loopback := _LOOPBACK.fullmatch(host):
        # Cookies ignore ports, and two local stacks must not sign each other out.
        return Site(f"http://{host}", f"citeproof-{loopback[1] or 80}")
    raise CiteproofError(Code.FORBIDDEN, "the web page is not served under this name; see CITEPROOF_PUBLIC_URL")


def origin_of(request: Request) -> str:
    """Return the origin to use in absolute links."""
    return request.app.state.site.origin or str(request.base_url).rstrip("/")


def refuse_other_origins(request: Request, site: Site) -> None:
    if request.headers.get("origin", site.origin) != site.origin:
        raise CiteproofError(Code.FORBIDDEN, "this request came from another site")
