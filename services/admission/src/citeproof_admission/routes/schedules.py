"""Routes that create, pause and remove schedules."""

from typing import Any

from fastapi import APIRouter
from sqlalchemy import ColumnElement, Row, delete, func, insert, select, update

from citeproof_admission.admission import Admission, AdmissionRequest
from citeproof_admission.cron import resolve_timezone, slot_after
from citeproof_admission.tables import schedules
from citeproof_contracts.errors import STATUS, CiteproofError, Code
from citeproof_contracts.kinds import parse_input
from citeproof_contracts.runs import RunRequest
from citeproof_contracts.schedules import Schedule, ScheduleChange, ScheduleRequest
from citeproof_runtime import usage
from citeproof_runtime.accounts import Principal
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.ids import new_id
from citeproof_runtime.resources import Resources

MAX_SCHEDULES = 100
_TRANSIENT_CODES = {code for code, status in STATUS.items() if status == 429} | {
    Code.QUEUE_UNAVAILABLE,
    Code.RESEARCH_DISABLED,
}


def _schedule(row: Row[Any] | None) -> Schedule:
    if row is None:
        raise CiteproofError(Code.NOT_FOUND, "there is no such schedule")
    return Schedule(**{**row._asdict(), "run": RunRequest.model_validate_json(row.run)})


def _owned_by(caller: Principal, schedule_id: str) -> ColumnElement[bool]:
    return (schedules.c.tenant_id == caller.tenant_id) & (schedules.c.schedule_id == schedule_id)


async def _add(resources: Resources, admission: Admission, caller: Principal, request: ScheduleRequest) -> Schedule:
    now, timezone = resources.clock(), resolve_timezone(request.timezone)
    slot = slot_after(request.cron, timezone, now)
    title = parse_input(request.run.kind, request.run.input).title
    try:
        await admission.estimate(AdmissionRequest(caller, request.run))
    except CiteproofError as error:
        if error.code not in _TRANSIENT_CODES:
            raise
    row = {"schedule_id": new_id(), "tenant_id": caller.tenant_id, "user_id": caller.user_id, "title": title}
    row |= {"cron": request.cron, "timezone": timezone, "run": request.run.model_dump_json()}
    statement = insert(schedules).values(**row, slot=slot, next_at=slot, created_at=now)
    async with resources.database.transaction() as connection:
        await usage.lock_tenant(connection, caller.tenant_id)
        count = await connection.scalar(select(func.count()).where(schedules.c.tenant_id == caller.tenant_id))
        if (count or 0) >= MAX_SCHEDULES:
            raise CiteproofError(Code.FORBIDDEN, f"a tenant has at most {MAX_SCHEDULES} schedules")
        return _schedule((await connection.execute(statement.returning(schedules))).one())


def routes(resources: Resources, admission: Admission) -> APIRouter:
    router = APIRouter(prefix="/v1/schedules", tags=["schedules"])
    database = resources.database

    @router.post("", status_code=201)
    async def add_schedule(request: ScheduleRequest, caller: Caller) -> Schedule:
        """Create a schedule. It is refused if its run would be refused now, unless the reason is temporary."""
        return await _add(resources, admission, caller, request)

    @router.get("")
    async def list_schedules(caller: Caller) -> list[Schedule]:
        query = select(schedules).where(schedules.c.tenant_id == caller.tenant_id).order_by(schedules.c.schedule_id)
        return [_schedule(row) for row in await database.rows(query)]

    @router.get("/{schedule_id}")
    async def read_schedule(schedule_id: str, caller: Caller) -> Schedule:
        return _schedule(await database.row(select(schedules).where(_owned_by(caller, schedule_id))))

    @router.patch("/{schedule_id}")
    async def change_schedule(schedule_id: str, change: ScheduleChange, caller: Caller) -> Schedule:
        """Pause or resume a schedule. Resuming ends any back-off, and skips the slots missed while paused."""
        values: dict[str, object] = {"paused": change.paused}
        schedule = await read_schedule(schedule_id, caller)
        if schedule.paused and not change.paused:
            slot = slot_after(schedule.cron, schedule.timezone, resources.clock())
            values |= {"slot": slot, "next_at": slot, "failures": 0, "error": None}
        statement = update(schedules).where(_owned_by(caller, schedule_id)).values(values)
        return _schedule(await database.row(statement.returning(schedules)))

    @router.delete("/{schedule_id}")
    async def remove_schedule(schedule_id: str, caller: Caller) -> Schedule:
        """Remove a schedule. Its runs and reports are kept."""
        return _schedule(
            await database.row(delete(schedules).where(_owned_by(caller, schedule_id)).returning(schedules))
        )

    return router
