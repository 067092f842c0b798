"""Authentication, by API key or by browser session, and the role that a route needs."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from citeproof_contracts.access import Role
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import accounts
from citeproof_runtime.accounts import Principal
from citeproof_runtime.http.hidden import refuse_hidden
from citeproof_runtime.http.rate_limit import count_request
from citeproof_runtime.http.site import refuse_other_origins, site_of

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
_READING = ("GET", "HEAD")
_NO_KEY = "send an API key as `Authorization: Bearer KEY`"


async def authenticate(request: Request, bearer: _Bearer) -> Principal:
    database = request.app.state.database
    principal = await (
        accounts.principal_for_key(database, bearer.credentials) if bearer else _session_principal(request)
    )
    request.state.caller = principal
    await count_request(database, principal)
    await refuse_hidden(request, principal)
    return principal


async def _session_principal(request: Request) -> Principal:
    if not any("citeproof" in name for name in request.cookies):
        raise CiteproofError(Code.UNAUTHENTICATED, _NO_KEY)
    site = site_of(request)
    token = "" if site.needs_private_host else request.cookies.get(site.cookie, "")
    principal = await accounts.principal_for_session(request.app.state.database, token)
    if principal is None:
        raise CiteproofError(Code.UNAUTHENTICATED, f"sign in again, or {_NO_KEY}")
    if request.method not in _READING:
        refuse_other_origins(request, site)
        if not hmac.compare_digest(
            request.headers.get("x-csrf-token", "").encode(), accounts.csrf_token(token).encode()
        ):
            raise CiteproofError(Code.FORBIDDEN, "the request lacks this session's CSRF token; reload the page")
    return principal


AnyCaller = Annotated[Principal, Depends(authenticate)]
"""A caller of any role, for a route that changes nothing of the tenant's though its method is not GET."""


async def _reader_or_member(request: Request, caller: AnyCaller) -> Principal:
    caller.require_role(Role.VIEWER if request.method in _READING else Role.MEMBER)
    return caller


async def _admin(caller: AnyCaller) -> Principal:
    caller.require_role(Role.ADMIN)
    return caller


Caller = Annotated[Principal, Depends(_reader_or_member)]
"""The usual caller: of any role to read, and at least a member for any other method."""

AdminCaller = Annotated[Principal, Depends(_admin)]
