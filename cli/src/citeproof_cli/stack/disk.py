"""Notices that the local stack's disk is full, which PostgreSQL may only show by stopping."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citeproof_cli.stack.home import Home
from citeproof_contracts.errors import STATUS, Code
from citeproof_runtime.http.problems import respond

_CHECK_SECONDS = 1
_ADDING = ("/v1/runs", "/v1/uploads", "/v1/uploads/batch", "/v1/exports")


class DiskGuard:
    """Middleware. While the disk is full, a request that adds data, waits or finds the database down is told so.

    Reading and deleting go on for as long as the database does.
    """

    def __init__(self, app: ASGIApp, home: Home) -> None:
        self._app, self._home = app, home

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, answered = scope["path"], False
        adds, follows = scope["method"] == "POST" and path in _ADDING, path.endswith("/events")
        if full := (adds or follows) and self._home.full_disk_error():
            return await respond(full)(scope, receive, send)

        async def send_unless_unavailable(message: Message) -> None:
            nonlocal answered, full
            if message.get("status") == STATUS[Code.QUEUE_UNAVAILABLE]:
                full = self._home.full_disk_error()
            if not full:
                answered = True
                await send(message)

        request = asyncio.ensure_future(self._app(scope, receive, send_unless_unavailable))
        try:
            if follows or b"wait=" in scope["query_string"] or path.endswith("/draft"):
                while not full and not (await asyncio.wait([request], timeout=_CHECK_SECONDS))[0]:
                    full = self._home.full_disk_error()
            if not full:
                await request
        finally:
            request.cancel()
        if full and not answered:
            return await respond(full)(scope, receive, send)
        return None
