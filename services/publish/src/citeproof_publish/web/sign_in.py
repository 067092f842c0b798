"""Sign in with a link or an API key, and sign out."""

import re
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.values import Value
from citeproof_publish import sessions
from citeproof_publish.presentation import wording
from citeproof_publish.web.rendering import page, pages
from citeproof_runtime import accounts
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import AnyCaller
from citeproof_runtime.http.site import origin_of, refuse_other_origins, site_of

_LOCAL_PATH = re.compile(r"/(?:\w[\w/?=&%.+-]*|\?[\w=&%.+-]*)?", re.ASCII)


class SignInLink(Value):
    url: str
    expires_in_seconds: int


def api_routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["web page"])

    @router.post("/sign-in-links", status_code=201)
    async def make_sign_in_link(request: Request, caller: AnyCaller) -> SignInLink:
        """A link that signs one browser in as this key's user."""
        if not request.headers.get("authorization", "").lower().startswith("bearer "):
            raise CiteproofError(Code.FORBIDDEN, "creating a sign-in link needs an API key, not a browser session")
        url = f"{origin_of(request)}/sign-in?token={await sessions.start(database, caller.key_id, link=True)}"
        return SignInLink(url=url, expires_in_seconds=int(sessions.LINK_LIFE.total_seconds()))

    @router.delete("/session", status_code=204)
    async def sign_out(request: Request, response: Response, _: AnyCaller) -> None:
        """Ends the session of the browser that calls."""
        site = site_of(request)
        await sessions.end(database, request.cookies.get(site.cookie, ""))
        response.delete_cookie(site.cookie, secure=site.secure, httponly=True)

    return router


def routes(database: Database) -> APIRouter:
    router = pages()

    @router.get("/sign-in")
    async def sign_in_page(
        request: Request, token: str = "", onward: Annotated[str, Query(alias="next")] = "/"
    ) -> Response:
        if token and (session := await sessions.redeem(database, token)):
            return _redirect(request, onward, session)
        if await accounts.principal_for_session(database, request.cookies.get(site_of(request).cookie, "")):
            return _redirect(request, onward)
        return page(request, "sign_in.html", onward=onward, fault=token and "That link has been used, or has expired.")

    @router.post("/sign-in")
    async def sign_in(
        request: Request, key: Annotated[str, Form()] = "", onward: Annotated[str, Form()] = "/"
    ) -> Response:
        refuse_other_origins(request, site_of(request))
        try:
            holder = await accounts.principal_for_key(database, key.strip())
        except CiteproofError as error:
            fault = wording.as_sentence(error.message)
            return page(request, "sign_in.html", HTTPStatus.BAD_REQUEST, onward=onward, fault=fault)
        return _redirect(request, onward, await sessions.start(database, holder.key_id))

    return router


def _redirect(request: Request, path: str, session: str | None = None) -> Response:
    """Redirect to `path` if it is on this site, or else to the home page. Set the session cookie if given."""
    response, site = (
        RedirectResponse(path if _LOCAL_PATH.fullmatch(path) else "/", HTTPStatus.SEE_OTHER),
        site_of(request),
    )
    if session:
        life = int(sessions.SESSION_LIFE.total_seconds())
        response.set_cookie(site.cookie, session, max_age=life, secure=site.secure, httponly=True, samesite="lax")
    return response
