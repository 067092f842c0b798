"""The route that downloads a report as a file."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import func, select

from citeproof_contracts.access import Action
from citeproof_contracts.bundle import BUNDLE_BYTES
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.formats import Format
from citeproof_contracts.report import Report
from citeproof_contracts.runs import PUBLISHED
from citeproof_publish.decisions import with_current_decisions
from citeproof_publish.exports import EXPORTERS, ExportInput
from citeproof_publish.presentation.view import ReportView
from citeproof_publish.reports import load_report
from citeproof_publish.signing_keys import current_private_key
from citeproof_runtime import audit_log
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.http.site import origin_of
from citeproof_views.gather import documents

_CONCURRENCY = 2
_MAX_DOCUMENT_BYTES = BUNDLE_BYTES // 4
_FILE = {"description": "The file", "content": {exporter.media_type: {} for exporter in EXPORTERS.values()}}


def routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1/reports", tags=["reports"])
    # Typesetting takes a core and much memory, and must leave room for publishing.
    semaphore = asyncio.Semaphore(_CONCURRENCY)

    @router.get("/{run_id}/export", response_class=Response, responses={200: _FILE})
    async def export_report(
        run_id: str,
        request: Request,
        caller: Caller,
        format: Format = Format.MD,
        with_documents: Annotated[bool, Query(description="Put the sources' whole text in a bundle.")] = False,
    ) -> Response:
        if with_documents and format is not Format.BUNDLE:
            raise CiteproofError(Code.INVALID_INPUT, "with_documents: only a bundle holds documents")
        report = await load_report(database, caller.tenant_id, run_id)
        if format is Format.BUNDLE and report.status not in PUBLISHED:
            raise CiteproofError(Code.INVALID_INPUT, f"the run ended as {report.status}, so there is nothing to audit")
        if format is not Format.BUNDLE:
            report = await with_current_decisions(database, caller.tenant_id, report)
        exporter = EXPORTERS[format]
        async with semaphore:
            texts = await _load_source_texts(database, caller.tenant_id, report) if with_documents else {}
            key = await current_private_key(database) if format is Format.BUNDLE else b""
            export_input = ExportInput(ReportView(report), f"{origin_of(request)}/runs/{run_id}", texts, key)
            content = await asyncio.to_thread(exporter.write, export_input)
        detail = f"{format} with documents" if with_documents else format
        await audit_log.record(database, caller, Action.REPORT_EXPORTED, run_id, detail)
        headers = {
            "Content-Disposition": f'attachment; filename="{format.file_name(run_id)}"',
            "Content-Security-Policy": "sandbox; default-src 'none'",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
        }
        return Response(content, media_type=exporter.media_type, headers=headers)

    return router


async def _load_source_texts(database: Database, tenant_id: str, report: Report) -> dict[str, str]:
    """Return the full text of each of the report's sources that is still stored, by document id."""
    cited = documents.c.id.in_([source.document_id for source in report.sources])
    stored = (documents.c.tenant_id == tenant_id, cited, documents.c.text.is_not(None))
    ((size,),) = await database.rows(
        select(func.coalesce(func.sum(func.octet_length(documents.c.text)), 0)).where(*stored)
    )
    if size > _MAX_DOCUMENT_BYTES:
        message = f"with_documents: the sources are over the limit of {_MAX_DOCUMENT_BYTES // 10**6} MB"
        raise CiteproofError(Code.INPUT_TOO_LARGE, message)
    return {row.id: row.text for row in await database.rows(select(*documents.c["id", "text"]).where(*stored))}
