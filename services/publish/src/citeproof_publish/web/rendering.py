"""Page rendering: templates, security headers and error pages."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlalchemy.exc import SQLAlchemyError

from citeproof_contracts import limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.differences import word_diff
from citeproof_publish.web.controls import CONTROLS, for_page
from citeproof_runtime import accounts
from citeproof_runtime.accounts import Principal
from citeproof_runtime.database import is_outage, outage_error
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.http.problems import record_refusal
from citeproof_runtime.http.site import site_of

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# For the page that tries a browser's private name before it goes there.
PRIVATE_HOST_HEADERS = {
    "Content-Security-Policy": _POLICY.replace("connect-src 'self'", "connect-src http://*.localhost:*")
}
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    # Strip control characters here, so that no template can forget to. A macro's output (Markup) is already clean.
    finalize=lambda value: wording.visible(value) if type(value) is str else value,
)
_TEMPLATES.globals |= {"wording": wording, "limits": limits, "controls": CONTROLS, "word_diff": word_diff}
_TEMPLATES.filters |= {"for_page": for_page, "fields": dict}


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    """Render a template as a response."""
    visitor = getattr(request.state, "visitor", None)
    csrf = visitor and accounts.csrf_token(request.cookies.get(site_of(request).cookie, ""))
    shared = {"visitor": visitor, "csrf": csrf, "path": request.url.path}
    return HTMLResponse(_TEMPLATES.get_template(template).render(**shared, **values), status)


async def _visitor(request: Request, caller: Caller) -> Principal:
    request.state.visitor = caller
    return caller


Visitor = Annotated[Principal, Depends(_visitor)]
Search = Annotated[str, Query(max_length=200)]


class PageRoute(APIRoute):
    """A route that adds the security headers and renders errors as pages."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def as_page(request: Request) -> Response:
            try:
                site_of(request)
                response = await handle(request)
            except CiteproofError as error:
                await record_refusal(request, error)
                response = _error_response(request, error)
            except RequestValidationError as error:
                response = _error_response(request, CiteproofError.invalid(error.errors()))
            except SQLAlchemyError as error:
                if not is_outage(error):
                    raise
                response = _error_response(request, outage_error(error))
            for name, value in _HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return as_page


def _error_response(request: Request, error: CiteproofError) -> Response:
    if error.code == Code.UNAUTHENTICATED:
        here = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        return RedirectResponse("/sign-in" + f"?{urlencode({'next': here})}" * (here != "/"), HTTPStatus.SEE_OTHER)
    return page(request, "error.html", error.problem.status, problem=error.problem)


def pages() -> APIRouter:
    """Return a router for HTML pages, which are left out of the OpenAPI schema."""
    return APIRouter(route_class=PageRoute, include_in_schema=False)
