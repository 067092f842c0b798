"""The pages of runs: the list, one in progress, and its report."""

import asyncio

from fastapi import APIRouter, Request, Response

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.formats import Format
from citeproof_contracts.runs import IN_FLIGHT, PUBLISHED, RunState, Stage
from citeproof_market.swot.matrix import with_dismissed
from citeproof_publish.decisions import with_current_decisions
from citeproof_publish.presentation.view import ReportView
from citeproof_publish.reports import load_report
from citeproof_publish.web.rendering import Search, Visitor, page, pages
from citeproof_publish.web.run_list import list_runs
from citeproof_publish.web.text_blocks import excerpt_of
from citeproof_publish.web.verdicts_so_far import verdicts_so_far
from citeproof_runtime import run_queries
from citeproof_runtime.database import Database

_PAGE_SIZE = 30
_STAGES = {
    Stage.PLAN: ("Plan", "Working out what to look for"),
    Stage.COLLECT: ("Collect", "Measuring signals"),
    Stage.GATHER: ("Gather", "Reading the sources and picking quotes"),
    Stage.EXTRACT: ("Extract", "Extracting figures from the quotes"),
    Stage.VERIFY: ("Verify", "Judging each claim against its quotes"),
    Stage.SYNTHESIZE: ("Synthesize", "Writing, then removing what the quotes do not support"),
    Stage.PUBLISH: ("Publish", "Checking everything once more"),
}
_FORMATS = {
    Format.PDF: "PDF",
    Format.DOCX: "Word",
    Format.MD: "Markdown",
    Format.HTML: "HTML",
    Format.CSV: "CSV",
    Format.JSON: "JSON",
    Format.CLAIMREVIEW: "ClaimReview",
    Format.BUNDLE: "Audit bundle",
}


def routes(database: Database) -> APIRouter:
    router = pages()

    @router.get("/runs")
    async def list_page(
        request: Request, visitor: Visitor, kind: str = "", search: Search = "", after: str | None = None
    ) -> Response:
        runs, older = await list_runs(database, visitor, _PAGE_SIZE, after, kind, search)
        return page(request, "runs.html", runs=runs, older=older, kind=kind, search=search)

    @router.get("/runs/{run_id}")
    async def run_page(
        request: Request, visitor: Visitor, run_id: str, sentence: int | None = None, item: str = ""
    ) -> Response:
        run = await run_queries.get_run_state(database, visitor.tenant_id, run_id)
        if run.status in IN_FLIGHT:
            so_far = await verdicts_so_far(database, run)
            return await asyncio.to_thread(page, request, "progress.html", run=run, stages=_STAGES, so_far=so_far)
        if run.status not in PUBLISHED:
            return page(request, "ended.html", run=run)
        report = await load_report(database, visitor.tenant_id, run_id)
        report = await with_current_decisions(database, visitor.tenant_id, report)
        return await asyncio.to_thread(_report_page, request, run, ReportView(report), sentence, item)

    @router.get("/runs/{run_id}/sentences/{number}")
    async def evidence_panel(
        request: Request, visitor: Visitor, run_id: str, number: int, dismissed: str | None = None
    ) -> Response:
        report = await load_report(database, visitor.tenant_id, run_id)
        # A SWOT's sentences are numbered as on the page that asks, even if an item has been dismissed since.
        view = ReportView(report if dismissed is None else with_dismissed(report, dismissed.split(",")))
        if not 0 < number <= len(view.lines):
            raise CiteproofError(Code.NOT_FOUND, "the report has no such sentence")
        return page(request, "evidence.html", view=view, line=view.lines[number - 1], excerpt_of=excerpt_of)

    return router


def _report_page(request: Request, run: RunState, view: ReportView, sentence: int | None, item: str) -> Response:
    cited = [line for line in view.lines if line.claims]
    chosen = next((line for line in cited if line.number == sentence or (line.item and line.item.ref == item)), None)
    return page(
        request,
        "report.html",
        run=run,
        view=view,
        line=chosen or next(iter(cited), None),
        opened=bool(chosen),
        formats={key: name for key, name in _FORMATS.items() if view.report.verdict or key is not Format.CLAIMREVIEW},
        excerpt_of=excerpt_of,
    )
