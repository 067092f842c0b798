"""Routes that create, pause and remove schedules."""

from typing import Any

from fastapi import APIRouter
from sqlalchemy import ColumnElement, Row, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.admission import Admission, AdmissionRequest
from citeproof_admission.cron import resolve_timezone, slot_after
from citeproof_admission.tables import schedules
from citeproof_contracts.access import Action
from citeproof_contracts.errors import STATUS, CiteproofError, Code
from citeproof_contracts.kinds import parse_input
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION
from citeproof_contracts.runs import RunRequest
from citeproof_contracts.schedules import Schedule, ScheduleChange, ScheduleRequest
from citeproof_runtime import access, audit_log, usage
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


async def _visible(connection: AsyncConnection, caller: Principal, *which: ColumnElement[bool]) -> list[Row[Any]]:
    """Return the caller's own schedules, and those of others that neither read nor have read anything hidden."""
    query = select(schedules).where(schedules.c.tenant_id == caller.tenant_id, *which).order_by(schedules.c.schedule_id)
    hidden_names = await access.hidden_names(connection, caller)

    async def is_hidden(row: Row[Any]) -> bool:
        request = _schedule(row).run
        asked = parse_input(request.kind, request.input)
        run_ids = filter(None, (row.last_run_id, *asked.earlier_runs.values()))
        hidden_runs = [run_id for run_id in run_ids if await access.hides_run(connection, caller, run_id)]
        return bool(hidden_runs) or (asked.collection or DEFAULT_COLLECTION) in hidden_names

    rows = await connection.execute(query)
    return [row for row in rows if not caller.hidden or row.user_id == caller.user_id or not await is_hidden(row)]


async def _find(connection: AsyncConnection, caller: Principal, schedule_id: str) -> Row[Any]:
    if found := await _visible(connection, caller, schedules.c.schedule_id == schedule_id):
        return found[0]
    raise CiteproofError(Code.NOT_FOUND, "there is no such schedule")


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
        async with database.transaction() as connection:
            return list(map(_schedule, await _visible(connection, caller)))

    @router.get("/{schedule_id}")
    async def read_schedule(schedule_id: str, caller: Caller) -> Schedule:
        async with database.transaction() as connection:
            return _schedule(await _find(connection, caller, schedule_id))

    @router.patch("/{schedule_id}")
    async def change_schedule(schedule_id: str, change: ScheduleChange, caller: Caller) -> Schedule:
        """Pause or resume a schedule. Resuming ends any back-off, and skips the slots missed while paused."""
        values: dict[str, object] = {"paused": change.paused}
        async with database.transaction() as connection:
            schedule = await _find(connection, caller, schedule_id)
            caller.require_owner(schedule.user_id, "pause or resume this schedule")
            if schedule.paused and not change.paused:
                slot = slot_after(schedule.cron, schedule.timezone, resources.clock())
                values |= {"slot": slot, "next_at": slot, "failures": 0, "error": None}
            statement = update(schedules).filter_by(schedule_id=schedule_id).values(values)
            return _schedule((await connection.execute(statement.returning(schedules))).first())

    @router.delete("/{schedule_id}")
    async def remove_schedule(schedule_id: str, caller: Caller) -> Schedule:
        """Remove a schedule. Its runs and reports are kept."""
        async with database.transaction() as connection:
            schedule = await _find(connection, caller, schedule_id)
            caller.require_owner(schedule.user_id, "remove this schedule")
            await connection.execute(delete(schedules).filter_by(schedule_id=schedule_id))
            await audit_log.record(connection, caller, Action.SCHEDULE_DELETED, schedule_id)
            return _schedule(schedule)

    return router
