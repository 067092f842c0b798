"""Find the previous report of a schedule, which a new run is compared with."""

from sqlalchemy import select

from citeproof_contracts.report import Report
from citeproof_publish.tables import reports
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Run
from citeproof_runtime.tables import runs


async def previous_report(database: Database, run: Run) -> Report | None:
    if run.schedule_id is None:
        return None
    earlier = (
        select(reports.c.report)
        .join(runs)
        .where(runs.c.tenant_id == run.tenant_id, runs.c.schedule_id == run.schedule_id)
    )
    row = await database.row(earlier.order_by(runs.c.created_at.desc()).limit(1))
    return Report.model_validate_json(row.report) if row else None
