"""Load stored reports, and serve them over HTTP."""

from fastapi import APIRouter
from sqlalchemy import bindparam, select

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.report import ChangedSource, Removed, Report, SourceFate
from citeproof_contracts.runs import IN_FLIGHT, PUBLISHED
from citeproof_publish.changed_sources import changed_sources
from citeproof_publish.removed_documents import deleted_among, removed_among, without_context
from citeproof_publish.tables import reports
from citeproof_runtime import run_queries
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.tables import runs

_REPORT = (
    select(reports.c.report, runs.c.collection_id)
    .join_from(reports, runs)
    .where(runs.c.id == bindparam("id"), runs.c.tenant_id == bindparam("tenant_id"))
)


async def load_report(database: Database, tenant_id: str, run_id: str, *, removed: bool = False) -> Report:
    """Return a run's report. For a failed or cancelled run, it says only how the run ended."""
    if row := await database.row(_REPORT, {"id": run_id, "tenant_id": tenant_id}):
        report = await _as_of_now(database, tenant_id, Report.model_validate_json(row.report), row.collection_id)
        return report if removed else report.replace(removed=tuple(Removed(reason=r.reason) for r in report.removed))
    run = await run_queries.get_run_state(database, tenant_id, run_id)
    if run.status in IN_FLIGHT:
        raise CiteproofError(Code.NOT_FOUND, f"the run is still {run.status}, so it has no report yet")
    if run.status in PUBLISHED:
        # It was published between the two reads.
        return await load_report(database, tenant_id, run_id, removed=removed)
    return Report.model_validate(dict(run))


async def _as_of_now(database: Database, tenant_id: str, report: Report, collection_id: str | None) -> Report:
    """Say which sources have changed. Leave out the context of removed ones, which may be stored for seconds more."""
    changed = {each.source_ref: each for each in await changed_sources(database, tenant_id, report, collection_id)}
    removed = await removed_among(database, report) | deleted_among(report, changed.values())
    for source in report.sources:
        if source.document_id in removed:
            changed.setdefault(source.ref, ChangedSource(source_ref=source.ref, change=SourceFate.REMOVED))
    return without_context(report, removed).replace(changed_sources=tuple(changed.values()))


def routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1/reports", tags=["reports"])

    @router.get("/{run_id}")
    async def read_report(run_id: str, caller: Caller, removed: bool = False) -> Report:
        """With `removed`, the text of the sentences that the guard deleted is included."""
        return await load_report(database, caller.tenant_id, run_id, removed=removed)

    return router
