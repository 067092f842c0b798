"""The routes that give a document's original, and a picture of a PDF's page."""

import asyncio
import mimetypes
import re
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

from fastapi import APIRouter, Path, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from sqlalchemy import Row

import citeproof_documents
from citeproof_contracts.access import Action
from citeproof_contracts.boxes import Placement
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.limits import DOCUMENT_PAGES
from citeproof_gather.library.originals import find_original, pieces_of, placement_of, read_original
from citeproof_gather.library.routes import Id
from citeproof_runtime import audit_log
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import Caller

# An original may be a hostile web page, and is served from the same origin as the signed-in pages.
_HEADERS = {
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_MEDIA_TYPE = re.compile(r"(?![^;]*script)[\w.+-]+/[\w.+-]+", re.ASCII | re.IGNORECASE)
# Each holds a whole file in memory.
_PAGES_AT_ONCE = 2
_Spans = Annotated[
    tuple[Annotated[str, Field(pattern="^[0-9]{1,9}-[0-9]{1,9}$")], ...],
    Query(max_length=50, description="Each as `start-end`, in code points."),
]


def original_routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1/documents/{document_id}", tags=["documents"])
    drawing = asyncio.Semaphore(_PAGES_AT_ONCE)

    @router.get("/original", response_class=StreamingResponse)
    async def get_original(caller: Caller, document_id: Id) -> Response:
        """The file that the document was read from. A corpus row has none."""
        original = await find_original(database, caller.tenant_id, document_id)
        media_type = found[0] if (found := _MEDIA_TYPE.match(original.media_type)) else "application/octet-stream"
        headers = {
            "Content-Type": media_type,
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(_file_name(original, media_type), safe='')}",
            "Content-Length": str(original.size),
        }
        await audit_log.record(database, caller, Action.DOCUMENT_EXPORTED, document_id)
        return StreamingResponse(pieces_of(database, original), headers=_HEADERS | headers)

    @router.get("/boxes")
    async def get_boxes(caller: Caller, document_id: Id, span: _Spans = ()) -> Placement:
        """Where spans of the text are drawn, on at most ten pages. Only a PDF has boxes."""
        spans = [(int(start), int(end)) for start, end in (each.split("-") for each in span)]
        return await placement_of(database, caller.tenant_id, document_id, spans)

    @router.get("/pages/{number}.png", response_class=Response)
    async def get_page_image(
        caller: Caller, document_id: Id, number: Annotated[int, Path(ge=1, le=DOCUMENT_PAGES)]
    ) -> Response:
        """A PDF's page as a viewer shows it. Evidence's `boxes` are fractions of this picture."""
        original = await find_original(database, caller.tenant_id, document_id)
        if not original.has_page_images:
            raise CiteproofError(Code.NOT_FOUND, "only a PDF that opens without a password has pictures of its pages")
        async with drawing:
            picture = await citeproof_documents.draw_page(await read_original(database, original), number)
        if picture is None:
            raise CiteproofError(Code.NOT_FOUND, f"the document has no page {number} that can be drawn")
        return Response(picture, media_type="image/png", headers=_HEADERS)

    return router


def _file_name(original: Row[Any], media_type: str) -> str:
    name = original.external_id or ""
    name = re.split(r"[/\\]", urlsplit(name).path if re.match("https?://", name) else name)[-1] or "document"
    return name if "." in name else name + (mimetypes.guess_extension(media_type) or "")
