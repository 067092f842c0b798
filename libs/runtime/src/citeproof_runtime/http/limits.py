"""Middleware that bounds the memory which requests take. It also refuses a URL with a NUL, which cannot be stored."""

import asyncio
import gc
import re
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from itertools import islice
from tempfile import SpooledTemporaryFile

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citeproof_contracts import limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.exports import EXPORT_BYTES
from citeproof_runtime.fair_semaphore import FairSemaphore
from citeproof_runtime.http.open_requests import OpenRequests
from citeproof_runtime.http.problems import respond

# These routes read their bodies piece by piece. Every other one is given its body whole.
_STREAMED = {"/v1/uploads": limits.DOCUMENT_BYTES, "/v1/exports": EXPORT_BYTES}
_WHOLE_FILES = {"/v1/reviewed-files": limits.DOCUMENT_BYTES}
PROBES = ("/healthz", "/readyz")
_SMALL_BYTES, _MEDIUM_BYTES = 16_000, 250_000
_COLLECT_AFTER_BYTES = 4_000_000
_STRING_OR_SEPARATOR = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|([,\[{])', re.DOTALL)


class RequestLimits:
    """Refuses an oversized body before reading it, and lets only a few large ones be in memory at once.

    Those wait in temporary files, so a slow sender takes no turn.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._medium, self._large = FairSemaphore(6, spare=2), FairSemaphore(1, spare=0)
        self._open = OpenRequests()
        self._uncollected_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in PROBES:
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        declared = None if "transfer-encoding" in headers else int(headers.get("content-length", 0))
        # The tenant is not known yet, so room and turns are shared between credentials.
        sender = headers.get("authorization") or headers.get("cookie", "")
        with ExitStack() as counted:
            try:
                counted.enter_context(self._open.holding(sender, declared))
            except CiteproofError as error:
                # The server would keep what has arrived of the body until the connection's next request.
                with suppress(TimeoutError):
                    async with asyncio.timeout(0):
                        await receive()
                return await respond(error)(scope, receive, send)
            return await self._within_limits(scope, receive, send, sender, declared)

    async def _within_limits(
        self, scope: Scope, receive: Receive, send: Send, sender: str, declared: int | None
    ) -> None:
        max_bytes = (_STREAMED | _WHOLE_FILES).get(scope["path"], limits.REQUEST_BYTES)
        too_large = f"the body is over the limit of {max_bytes // 1_000_000} MB"
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > max_bytes:
                raise HTTPException(413, too_large)
            return message

        if (declared or 0) > max_bytes:
            return await respond(CiteproofError(Code.INPUT_TOO_LARGE, too_large))(scope, receive, send)
        if "\x00" in scope["path"] or b"%00" in scope["query_string"]:
            return await respond(CiteproofError(Code.INVALID_INPUT, "the URL contains a NUL character"))(
                scope, receive, send
            )
        if scope["path"] in _STREAMED or (declared is not None and declared <= _SMALL_BYTES):
            return await self._app(scope, counted, send)
        try:
            await self._in_turn(scope, counted, send, sender)
        except HTTPException as error:
            await respond(CiteproofError(Code.INPUT_TOO_LARGE, error.detail))(scope, receive, send)
        except ClientDisconnect:
            return None

    async def _in_turn(self, scope: Scope, receive: Receive, send: Send, sender: str) -> None:
        request = Request(scope, receive)
        with SpooledTemporaryFile(_SMALL_BYTES) as file:
            async for chunk in request.stream():
                file.write(chunk)

            async def replayed() -> AsyncIterator[Message]:
                file.seek(0)
                body = await asyncio.to_thread(file.read)
                if scope["path"] not in _WHOLE_FILES and await asyncio.to_thread(_has_too_many_values, body):
                    raise HTTPException(413, f"the body is over the limit of {limits.REQUEST_VALUES:,} JSON values")
                yield {"type": "http.request", "body": body}
                while True:
                    yield await receive()

            async with (self._large if file.tell() > _MEDIUM_BYTES else self._medium).slot(sender):
                self._collect_garbage(file.tell())
                await self._app(scope, replayed().__anext__, send)

    def _collect_garbage(self, size: int) -> None:
        """Free earlier bodies. A refusal's traceback holds one in a cycle, and the collector ignores sizes."""
        if self._uncollected_bytes > _COLLECT_AFTER_BYTES:
            gc.collect()
            self._uncollected_bytes = 0
        self._uncollected_bytes += size


def _has_too_many_values(body: bytes) -> bool:
    """Count the values without parsing them, since a small value takes twenty times its size once it is parsed."""
    if sum(map(body.count, b",[{")) <= limits.REQUEST_VALUES:
        return False
    # In valid JSON, no more than two strings stand between two separators.
    tokens = islice(_STRING_OR_SEPARATOR.finditer(body), 3 * (limits.REQUEST_VALUES + 2))
    return sum(1 for token in tokens if token.lastindex) > limits.REQUEST_VALUES
