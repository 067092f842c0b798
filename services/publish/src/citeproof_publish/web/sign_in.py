"""Sign in with a link, an API key or single sign-on, and sign out."""

import hmac
import re
import secrets
from http import HTTPStatus
from typing import Annotated
from urllib.parse import quote, unquote, urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from citeproof_contracts.access import Action
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.values import Value
from citeproof_publish import sessions
from citeproof_publish.presentation import wording
from citeproof_publish.single_sign_on.enrolment import enrol
from citeproof_publish.single_sign_on.provider import Attempt, Identity, Provider
from citeproof_publish.single_sign_on.settings import OidcSettings
from citeproof_publish.web.rendering import PRIVATE_HOST_HEADERS, page, pages
from citeproof_runtime import accounts, audit_log
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import AnyCaller
from citeproof_runtime.http.site import new_private_host, origin_of, refuse_other_origins, site_of
from citeproof_runtime.principal import Principal

_LOCAL_PATH = re.compile(r"/(?:\w[\w/?=&%.+-]*|\?[\w=&%.+-]*)?", re.ASCII)
_ERROR_CODE = re.compile(r"[a-z_]{1,40}")
_CALLBACK = "/sign-in/callback"
_Onward = Annotated[str, Query(alias="next")]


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
        url = f"{origin_of(request)}/sign-in?token={await sessions.create_link(database, caller)}"
        return SignInLink(url=url, expires_in_seconds=int(sessions.LINK_LIFE.total_seconds()))

    @router.delete("/session", status_code=204)
    async def sign_out(request: Request, response: Response, _: AnyCaller) -> None:
        """Ends the session of the browser that calls."""
        site = site_of(request)
        # On loopback, a browser's other tabs may have signed in under other names.
        await sessions.end(database, request.cookies.get(site.cookie, ""), all_of_key=site.has_private_host)
        response.delete_cookie(site.cookie, secure=site.secure, httponly=True)

    return router


def routes(database: Database) -> APIRouter:
    router, sign_in = pages(), SignInPages(database)
    router.get("/sign-in")(sign_in.open)
    router.post("/sign-in")(sign_in.with_key)
    router.get("/sign-in/sso")(sign_in.go_to_provider)
    router.get(_CALLBACK)(sign_in.return_from_provider)
    return router


class SignInPages:
    def __init__(self, database: Database) -> None:
        self._database, self._sessions, self._oidc = database, sessions.SessionSettings(), OidcSettings()
        self._provider = Provider(self._oidc) if self._oidc.oidc_issuer else None

    async def open(self, request: Request, token: str = "", onward: _Onward = "/") -> Response:
        site = site_of(request)
        if site.needs_private_host:
            return await self._move_to_private_host(request)
        if token and (user := await sessions.redeem(self._database, token)):
            return await self._signed_in(request, user, onward)
        if await accounts.principal_for_session(self._database, request.cookies.get(site.cookie, "")):
            return _redirect(onward)
        return self._form(request, onward, token and "that link has been used, or has expired")

    async def with_key(
        self, request: Request, key: Annotated[str, Form()] = "", onward: Annotated[str, Form()] = "/"
    ) -> Response:
        refuse_other_origins(request, site_of(request))
        try:
            user = await accounts.principal_for_key(self._database, key.strip())
        except CiteproofError as error:
            return self._form(request, onward, error.message, HTTPStatus.BAD_REQUEST)
        return await self._signed_in(request, user, onward)

    async def go_to_provider(self, request: Request, onward: _Onward = "/") -> Response:
        provider, site, attempt = self._require_provider(), site_of(request), _attempt(request, secrets.token_hex(32))
        try:
            response = RedirectResponse(await provider.authorization_url(attempt), HTTPStatus.SEE_OTHER)
        except CiteproofError as error:
            return self._form(request, onward, error.message, HTTPStatus.BAD_GATEWAY)
        kept, life = f"{attempt.secret}.{quote(onward, safe='')}", int(sessions.LINK_LIFE.total_seconds())
        response.set_cookie(f"{site.cookie}-sso", kept, life, secure=site.secure, httponly=True, samesite="lax")
        return response

    async def return_from_provider(self, request: Request) -> Response:
        provider, site = self._require_provider(), site_of(request)
        secret, _, onward = unquote(request.cookies.get(f"{site.cookie}-sso", "")).partition(".")
        try:
            person = await self._identify(provider, request, secret)
            user = await enrol(self._database, person, self._oidc.grant_for(person.groups))
            response = await self._signed_in(request, user, onward)
        except CiteproofError as error:
            response = self._form(request, onward, error.message, HTTPStatus.FORBIDDEN)
        response.delete_cookie(f"{site.cookie}-sso", secure=site.secure, httponly=True)
        return response

    async def _identify(self, provider: Provider, request: Request, secret: str) -> Identity:
        attempt, answer = _attempt(request, secret), request.query_params
        try:
            if not (secret and hmac.compare_digest(answer.get("state", "").encode(), attempt.value("state").encode())):
                raise CiteproofError(Code.FORBIDDEN, "this sign-in has expired, or began in another browser; try again")
            if not answer.get("code"):
                reason = found[0] if (found := _ERROR_CODE.fullmatch(answer.get("error", ""))) else "no reason given"
                raise CiteproofError(Code.FORBIDDEN, f"the provider did not sign you in ({reason})")
            return await provider.identify(attempt, answer["code"])
        except CiteproofError:
            await audit_log.record(self._database, None, Action.SIGN_IN_REFUSED, "", "single sign-on did not complete")
            raise

    def _require_provider(self) -> Provider:
        if self._provider is None:
            raise CiteproofError(Code.NOT_FOUND, "single sign-on is not set up here")
        return self._provider

    def _form(self, request: Request, onward: str, fault: str, status: int = HTTPStatus.OK) -> Response:
        # The provider sends the browser back to the shared origin, so the attempt's cookie must be set there.
        sso = self._provider and f"{origin_of(request)}/sign-in/sso?{urlencode({'next': onward})}"
        return page(request, "sign_in.html", status, onward=onward, fault=fault and wording.as_sentence(fault), sso=sso)

    async def _signed_in(self, request: Request, user: Principal, onward: str) -> Response:
        site = site_of(request)
        if site.needs_private_host:
            link = {"token": await sessions.create_link(self._database, user), "next": onward}
            return RedirectResponse(f"/sign-in?{urlencode(link)}", HTTPStatus.SEE_OTHER)
        response, life = _redirect(onward), self._sessions.life_for(user)
        token, seconds = await sessions.start(self._database, user, life), int(life.total_seconds())
        response.set_cookie(site.cookie, token, max_age=seconds, secure=site.secure, httponly=True, samesite="lax")
        return response

    async def _move_to_private_host(self, request: Request) -> Response:
        """Send the browser on to this page under its private name. End any session that it has under the shared one."""
        site, target = site_of(request), request.url.replace(scheme="http", hostname=new_private_host())
        response = page(request, "private_host.html", target=str(target))
        response.headers.update(PRIVATE_HOST_HEADERS)
        if exposed := request.cookies.get(site.cookie):
            await sessions.end(self._database, exposed)
            response.delete_cookie(site.cookie, httponly=True)
        return response


def _attempt(request: Request, secret: str) -> Attempt:
    return Attempt(secret, origin_of(request) + _CALLBACK)


def _redirect(path: str) -> Response:
    """Redirect to `path` if it is on this site, or else to the home page."""
    return RedirectResponse(path if _LOCAL_PATH.fullmatch(path) else "/", HTTPStatus.SEE_OTHER)
