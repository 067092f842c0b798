"""Which addresses a browser may use, and what its cookie is called there."""

import re
from dataclasses import dataclass

from fastapi import Request
from pydantic import Field, HttpUrl

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.settings import Environment

_LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::([0-9]{1,5}))?")


class SiteSettings(Environment):
    public_url: HttpUrl | None = Field(
        default=None,
        description="Where browsers reach a deployment. Without it, the web page answers on loopback only.",
    )

    @property
    def origin(self) -> str | None:
        """As a browser writes it: no path, and no port if it is the scheme's own."""
        return "/".join(str(self.public_url).split("/")[:3]) if self.public_url else None


@dataclass(frozen=True)
class Site:
    origin: str
    cookie: str

    @property
    def secure(self) -> bool:
        return self.origin.startswith("https:")


def site_of(request: Request) -> Site:
    """Refuses any other Host, which is how a page that rebinds its own name to this address would come."""
    host, public = request.headers.get("host", "").lower(), request.app.state.site.origin
    if public and public.partition("://")[2] == host:
        return Site(public, "__Host-citeproof" if public.startswith("https:") else "citeproof")
    if loopback := _LOOPBACK.fullmatch(host):
        # Cookies ignore ports, and two local stacks must not sign each other out.
        return Site(f"http://{host}", f"citeproof-{loopback[1] or 80}")
    raise CiteproofError(Code.FORBIDDEN, "the web page is not served under this name; see CITEPROOF_PUBLIC_URL")


def origin_of(request: Request) -> str:
    """For links that a caller takes elsewhere."""
    return request.app.state.site.origin or str(request.base_url).rstrip("/")


def refuse_other_origins(request: Request, site: Site) -> None:
    if request.headers.get("origin", site.origin) != site.origin:
        raise CiteproofError(Code.FORBIDDEN, "this request came from another site")
