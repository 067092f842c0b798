"""Who is calling."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.accounts import Principal, holder_of
from citeproof_runtime.http.rate_limit import count_request

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def authenticate(request: Request, bearer: _Bearer) -> Principal:
    if bearer is None:
        raise CiteproofError(Code.UNAUTHENTICATED, "send an API key as `Authorization: Bearer KEY`")
    database = request.app.state.resources.database
    principal = await holder_of(database, bearer.credentials)
    if principal is None:
        raise CiteproofError(Code.UNAUTHENTICATED, "this API key is unknown or revoked")
    await count_request(database, principal)
    return principal


Caller = Annotated[Principal, Depends(authenticate)]
