"""Serve style sheets and scripts, and the 404 page for unknown paths."""

import hashlib
from functools import cache
from http import HTTPStatus
from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.datastructures import Headers
from starlette.routing import Match
from starlette.types import Scope

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_publish.web.rendering import PageRoute, pages

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _assets() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in (Path(__file__).parent / "static").iterdir()}


class _FallbackRoute(PageRoute):
    """Match a browser's request only if no other route does.

    API clients still get a JSON error, not a page. Starlette uses a partial match only when no route matches in full.
    """

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        browsing = match is Match.FULL and "text/html" in Headers(scope=scope).get("accept", "")
        return (Match.PARTIAL, found) if browsing and not scope["path"].startswith("/v1/") else (Match.NONE, {})


def routes() -> APIRouter:
    router = pages()

    @router.get("/static/{name}")
    async def asset(name: str, request: Request) -> Response:
        if (content := _assets().get(name)) is None:
            return await not_found()
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()[:16]}"', "Cache-Control": "no-cache"}
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
        return Response(content, media_type=_TYPES[Path(name).suffix], headers=headers)

    async def not_found() -> Response:
        raise CiteproofError(Code.NOT_FOUND, "there is no such page")

    router.add_api_route("/{anywhere:path}", not_found, route_class_override=_FallbackRoute)
    return router
