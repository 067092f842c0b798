"""Start scheduled runs.

Every replica tries, but the idempotency key (the schedule's id and time slot) lets only one create the run.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import Row, exists, select, update

from citeproof_admission.admission import Admission, AdmissionRequest
from citeproof_admission.cron import back_off, slot_after
from citeproof_admission.tables import schedules
from citeproof_contracts.errors import CiteproofError, Code, Failure
from citeproof_contracts.events import CollectionRenamed, TenantEvent
from citeproof_contracts.kinds import parse_input
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION
from citeproof_contracts.runs import RunRequest, Status
from citeproof_runtime import telemetry
from citeproof_runtime.accounts import Principal
from citeproof_runtime.database import Database, is_outage
from citeproof_runtime.resources import Resources
from citeproof_runtime.tables import runs

_BATCH_SIZE = 200
_UNEXPECTED = Failure(code="internal_error", message="the run could not be started")


class Scheduler:
    def __init__(self, resources: Resources, admission: Admission) -> None:
        self._database, self._clock, self._admission = resources.database, resources.clock, admission

    async def tick(self) -> None:
        """Record the results of finished runs, then start the schedules that are due."""
        await self._record_outcomes()
        now = self._clock()
        # A schedule whose last run is still in flight waits for it.
        due = select(schedules).where(~schedules.c.paused, ~schedules.c.awaited, schedules.c.next_at <= now)
        for schedule in await self._database.rows(due.order_by(schedules.c.next_at).limit(_BATCH_SIZE)):
            await self._start(schedule, now)

    async def _record_outcomes(self) -> None:
        ended = select(schedules, runs.c.status, runs.c.finished_at, runs.c.error.label("failure")).where(
            schedules.c.awaited, schedules.c.last_run_id == runs.c.id, runs.c.finished_at.is_not(None)
        )
        deleted = ~exists().where(runs.c.id == schedules.c.last_run_id)
        await self._database.rows(update(schedules).where(schedules.c.awaited, deleted).values(awaited=False))
        for schedule in await self._database.rows(ended):
            failures = schedule.failures + 1 if schedule.status == Status.FAILED else 0
            next_at = max(schedule.slot, self._clock() + back_off(failures)) if failures else schedule.slot
            await self._update(schedule, awaited=False, failures=failures, error=schedule.failure, next_at=next_at)

    async def _start(self, schedule: Row[Any], now: datetime) -> None:
        """Start the schedule's run. This one run also covers any missed slots, as when no replica was up."""
        key = f"schedule {schedule.schedule_id} {schedule.slot.timestamp():.0f}"
        try:
            user, request = (
                Principal(schedule.tenant_id, schedule.user_id),
                RunRequest.model_validate_json(schedule.run),
            )
            run = await self._admission.admit(AdmissionRequest(user, request, key, schedule_id=schedule.schedule_id))
        except CiteproofError as error:
            if error.code == Code.IDEMPOTENCY_CONFLICT:
                # This slot has had its run, which has been deleted since.
                slot = slot_after(schedule.cron, schedule.timezone, now)
                await self._update(schedule, slot=slot, next_at=slot)
            elif error.code != Code.QUEUE_UNAVAILABLE:
                await self._back_off(schedule, error.failure, now)
        except Exception as error:
            if is_outage(error):
                raise
            # One broken schedule must not block the others.
            telemetry.report_error("schedule failed", error, schedule_id=schedule.schedule_id)
            await self._back_off(schedule, _UNEXPECTED, now)
        else:
            slot = slot_after(schedule.cron, schedule.timezone, now)
            await self._update(schedule, slot=slot, next_at=slot, last_run_id=run.run_id, awaited=True)

    async def _back_off(self, schedule: Row[Any], failure: Failure, now: datetime) -> None:
        failures = schedule.failures + 1
        await self._update(schedule, failures=failures, error=failure.model_dump(), next_at=now + back_off(failures))

    async def _update(self, schedule: Row[Any], **values: object) -> None:
        """Update the schedule, unless another replica has advanced it since it was read."""
        unchanged = (schedules.c[name] == getattr(schedule, name) for name in ("schedule_id", "slot", "awaited"))
        await self._database.rows(update(schedules).where(*unchanged).values(values))


async def follow_renamed_collection(database: Database, event: TenantEvent[CollectionRenamed]) -> None:
    """Give the new name to each schedule that read the collection by its old one."""
    async with database.transaction() as connection:
        own = select(*schedules.c["schedule_id", "run"]).where(schedules.c.tenant_id == event.tenantid)
        for schedule in (await connection.execute(own.with_for_update())).all():
            request = RunRequest.model_validate_json(schedule.run)
            if (parse_input(request.kind, request.input).collection or DEFAULT_COLLECTION) == event.data.old_name:
                renamed = request.replace(input={**request.input, "collection": event.data.new_name})
                this = update(schedules).where(schedules.c.schedule_id == schedule.schedule_id)
                await connection.execute(this.values(run=renamed.model_dump_json()))
