"""A run's progress as server-sent events."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import bindparam, select

from citeproof_admission.run_watcher import RunWatcher
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.runs import IN_FLIGHT, Progress
from citeproof_contracts.values import Value
from citeproof_runtime import run_queries
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.resources import Resources
from citeproof_runtime.tables import steps

_STEPS = (
    select(*steps.c[tuple(Progress.model_fields)])
    .where(steps.c.run_id == bindparam("run_id"), steps.c.step > bindparam("after"))
    .order_by(steps.c.step)
)
_END = "end"


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


def _event(event_id: object, name: str, data: Value) -> str:
    return f"id: {event_id}\nevent: {name}\ndata: {data.model_dump_json()}\n\n"


def routes(resources: Resources, watcher: RunWatcher) -> APIRouter:
    router = APIRouter(prefix="/v1/runs", tags=["runs"])
    database = resources.database

    async def follow(tenant_id: str, run_id: str, after: int) -> AsyncIterator[str]:
        async with watcher.watch(tenant_id, run_id, steps=True) as changed:
            while not resources.stopping.is_set():
                # Read the state first: if the run has ended, the steps read afterwards are complete.
                try:
                    run = await run_queries.get_run_state(database, tenant_id, run_id)
                except CiteproofError:
                    # It has been deleted. The client learns that when it connects again.
                    return
                rows = await database.rows(_STEPS, {"run_id": run_id, "after": after})
                after = rows[-1].step if rows else after
                events = "".join(_event(row.step, "progress", Progress.model_validate(row._asdict())) for row in rows)
                if run.status not in IN_FLIGHT:
                    yield events + _event(_END, _END, run)
                    return
                yield events or ": waiting\n\n"
                await changed()

    @router.get("/{run_id}/events", response_class=EventStream, responses={204: {"description": "Already ended"}})
    async def follow_run(
        run_id: str, caller: Caller, last_event_id: Annotated[str, Header(pattern=r"^([0-9]{1,9}|end)?$")] = "0"
    ) -> Response:
        """A `progress` event for each step, then `end` with the run. It resumes after `Last-Event-ID`."""
        await run_queries.get_run_state(database, caller.tenant_id, run_id)
        if last_event_id == _END:
            return Response(status_code=204)
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        return EventStream(follow(caller.tenant_id, run_id, int(last_event_id or 0)), headers=headers)

    return router
