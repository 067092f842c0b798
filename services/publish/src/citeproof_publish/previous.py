"""Find the report that a new run is compared with: the one that it rechecks, an X-Ray's last, or its schedule's."""

from sqlalchemy import select

from citeproof_contracts.collected import Collected
from citeproof_contracts.report import Report
from citeproof_publish.tables import reports
from citeproof_runtime import access
from citeproof_runtime.accounts import principal_for_user
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Job
from citeproof_runtime.tables import runs


async def previous_report(database: Database, job: Job) -> Report | None:
    run, collected = job.run, job.result_if_any(Collected)
    named = (collected and collected.previous_run_id) or run.input.get("recheck_of")
    if not (named or run.schedule_id):
        return None
    earlier = (
        select(reports.c.run_id, reports.c.report)
        .join(runs)
        .where(
            runs.c.tenant_id == run.tenant_id,
            runs.c.id == named if named else runs.c.schedule_id == run.schedule_id,
        )
    )
    async with database.transaction() as connection:
        visible = access.visible_runs(await principal_for_user(connection, run.tenant_id, run.user_id))
        row = (await connection.execute(earlier.where(visible).order_by(runs.c.created_at.desc()).limit(1))).first()
        await access.inherit_limits(connection, run.id, [row.run_id] if row else [])
    return Report.model_validate_json(row.report) if row else None
