"""Middleware that refuses an oversized body before reading it, and a URL with a NUL, which PostgreSQL cannot store."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citeproof_contracts import limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.exports import EXPORT_BYTES
from citeproof_runtime.http.problems import respond

_FILE_ROUTES = {
    "/v1/uploads": limits.DOCUMENT_BYTES,
    "/v1/reviewed-files": limits.DOCUMENT_BYTES,
    "/v1/exports": EXPORT_BYTES,
}


class RequestLimits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        max_bytes = _FILE_ROUTES.get(scope["path"], limits.REQUEST_BYTES)
        too_large = f"the body is over the limit of {max_bytes // 1_000_000} MB"
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > max_bytes:
                raise HTTPException(413, too_large)
            return message

        if int(Headers(scope=scope).get("content-length", 0)) > max_bytes:
            return await respond(CiteproofError(Code.INPUT_TOO_LARGE, too_large))(scope, receive, send)
        if "\x00" in scope["path"] or b"%00" in scope["query_string"]:
            return await respond(CiteproofError(Code.INVALID_INPUT, "the URL contains a NUL character"))(
                scope, receive, send
            )
        return await self._app(scope, counted, send)
