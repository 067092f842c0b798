"""The route that returns a checked draft as a reviewed Word file."""

import asyncio

from fastapi import APIRouter, Request, Response

from citeproof_contracts.access import Action
from citeproof_contracts.drafts import WORD_MEDIA_TYPE
from citeproof_publish.presentation.view import ReportView
from citeproof_publish.reports import load_report
from citeproof_runtime import audit_log
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import AnyCaller

_BYTES = {"schema": {"type": "string", "format": "binary"}}


def routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1/reviewed-files", tags=["reports"])
    semaphore = asyncio.Semaphore(2)

    @router.post(
        "",
        response_class=Response,
        responses={200: {"description": "The file", "content": {WORD_MEDIA_TYPE: _BYTES}}},
        openapi_extra={"requestBody": {"content": {"application/octet-stream": _BYTES}}},
    )
    async def review_file(run_id: str, request: Request, caller: AnyCaller) -> Response:
        """The body is the Word file that the run checked, and it comes back with comments and tracked changes.

        With no body, a Word file is made from the draft. Nothing is stored.
        """
        from citeproof_publish.exports.reviewed import reviewed_file

        view = ReportView(await load_report(database, caller.tenant_id, run_id))
        original = await request.body()
        async with semaphore:
            content = await asyncio.to_thread(reviewed_file, view, original)
        await audit_log.record(database, caller, Action.REPORT_EXPORTED, run_id, "reviewed docx")
        return Response(content, media_type=WORD_MEDIA_TYPE, headers={"Cache-Control": "no-store"})

    return router
