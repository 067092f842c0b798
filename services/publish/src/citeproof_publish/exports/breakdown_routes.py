"""The route that downloads the rows behind a report's signals as CSV."""

import asyncio
import csv
import io

from fastapi import APIRouter, Response

from citeproof_contracts.access import Action
from citeproof_contracts.breakdowns import Breakdown
from citeproof_market.breakdowns import breakdown_named
from citeproof_publish.exports.spreadsheet import escape_formula
from citeproof_publish.reports import load_report
from citeproof_runtime import audit_log
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import Caller


def breakdown_csv(table: Breakdown) -> bytes:
    """Return the CSV with a byte order mark, which Excel needs. A negative number stays a number."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(escape_formula(column.label) for column in table.columns)
    writer.writerows(
        [cell if column.numeric else escape_formula(cell) for column, cell in zip(table.columns, row, strict=True)]
        for row in table.rows
    )
    return text.getvalue().encode("utf-8-sig")


def routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1/reports", tags=["market"])

    @router.get("/{run_id}/breakdowns/{key}", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
    async def download_breakdown(run_id: str, key: str, caller: Caller) -> Response:
        """Download one table as CSV. `key` is a signal's `breakdown`, or that of one of the report's `breakdowns`."""
        report = await load_report(database, caller.tenant_id, run_id)
        table = await asyncio.to_thread(breakdown_named, report, key)
        await audit_log.record(database, caller, Action.REPORT_EXPORTED, run_id, "one table as csv")
        headers = {
            "Content-Disposition": f'attachment; filename="{run_id}-{table.key[:100]}.csv"',
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
        }
        return Response(await asyncio.to_thread(breakdown_csv, table), media_type="text/csv", headers=headers)

    return router
