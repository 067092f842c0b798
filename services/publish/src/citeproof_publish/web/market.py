"""The pages beside a market report: a table's rows, the matches to correct, and the reports for a SWOT to use."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.report import Report
from citeproof_contracts.runs import PUBLISHED, RunState
from citeproof_market.breakdowns import breakdown_named
from citeproof_market.xray.shops import Shop
from citeproof_publish.presentation.breakdowns import shown_breakdown
from citeproof_publish.reports import load_report
from citeproof_publish.web.rendering import Visitor, page, pages
from citeproof_runtime import run_queries
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal

_PAGE_SIZE = 100
_REPORTS_OF_A_KIND = 20


async def market_runs(database: Database, visitor: Principal) -> list[RunState]:
    """Return the latest industry reports and X-Rays that the visitor may see, newest first."""
    kinds = IndustryInput.kind, XrayInput.kind
    found = [await run_queries.list_run_states(database, visitor, _REPORTS_OF_A_KIND, kind=kind) for kind in kinds]
    published = (run for each in found for run in each.runs if run.status in PUBLISHED)
    return sorted(published, key=lambda run: run.created_at, reverse=True)


def routes(database: Database) -> APIRouter:
    router = pages()

    @router.get("/runs/{run_id}/rows/{key}")
    async def rows_page(
        request: Request,
        visitor: Visitor,
        run_id: str,
        key: str,
        start: Annotated[int, Query(ge=0)] = 0,
        find: str = "",
    ) -> Response:
        report = await load_report(database, visitor.tenant_id, run_id)
        return await asyncio.to_thread(_rows_page, request, report, key, start, find)

    @router.get("/runs/{run_id}/market-reports")
    async def market_reports_page(request: Request, visitor: Visitor, run_id: str) -> Response:
        report = await load_report(database, visitor.tenant_id, run_id)
        if report.kind != SwotInput.kind:
            raise CiteproofError(Code.NOT_FOUND, "only a SWOT uses other reports")
        return page(request, "market_reports.html", report=report, runs=await market_runs(database, visitor))

    return router


def _rows_page(request: Request, report: Report, key: str, start: int, find: str) -> Response:
    table, wanted = breakdown_named(report, key), find.strip().casefold()
    rows = tuple(row for row in table.rows if not wanted or any(wanted in cell.casefold() for cell in row if cell))
    shown = shown_breakdown(report, table.replace(rows=rows))
    rival = Shop.of(report.competitor) if report.competitor and shown.is_matches else None
    return page(
        request,
        "market_rows.html",
        report=report,
        shown=shown,
        start=start,
        size=_PAGE_SIZE,
        find=find,
        their_products=list(dict.fromkeys(each.name for each in rival.variants if each.price)) if rival else [],
    )
