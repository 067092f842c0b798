"""Routes that start, read, cancel and delete runs."""

import time
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from opentelemetry.trace import SpanKind

from citeproof_admission import callers, run_deletion
from citeproof_admission.admission import Admission, AdmissionRequest
from citeproof_admission.run_watcher import RunWatcher
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds import kind_named
from citeproof_contracts.runs import IN_FLIGHT, Admitted, RunPage, RunRequest, RunState, Status
from citeproof_contracts.usage import Estimate
from citeproof_runtime import run_queries, telemetry
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.resources import Resources

Token = Annotated[str | None, Header(max_length=255)]


def routes(resources: Resources, admission: Admission, watcher: RunWatcher) -> APIRouter:
    router = APIRouter(prefix="/v1/runs", tags=["runs"])
    database = resources.database

    @router.post("", status_code=202)
    async def start_run(
        request: RunRequest,
        caller: Caller,
        response: Response,
        idempotency_key: Token = None,
        correlation_id: Token = None,
        traceparent: Annotated[str | None, Header()] = None,
    ) -> Admitted:
        """A duplicate is answered with the run that already exists."""
        key = idempotency_key and "header " + idempotency_key.strip('"')
        attributes = {"http.request.method": "POST", "http.route": "/v1/runs", "citeproof.tenant.id": caller.tenant_id}
        with telemetry.span("admit", attributes, parent=traceparent, kind=SpanKind.SERVER):
            run = await admission.admit(AdmissionRequest(caller, request, key, correlation_id))
        response.headers["Location"] = f"/v1/runs/{run.run_id}"
        return run

    @router.post("/estimate")
    async def estimate_run(request: RunRequest, caller: Caller) -> Estimate:
        """Estimate a run's cost without starting it. It is refused whenever the real request would be."""
        return Estimate(estimate_usd=await admission.estimate(AdmissionRequest(caller, request)))

    @router.get("")
    async def list_runs(
        caller: Caller,
        limit: Annotated[int, Query(ge=1, le=500)] = 50,
        after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
        kind: str | None = None,
        status: Status | None = None,
    ) -> RunPage:
        """Newest first."""
        kind = kind and kind_named(kind).kind
        return await run_queries.list_run_states(database, caller, limit, after, kind=kind, status=status)

    @router.get("/{run_id}")
    async def read_run(
        run_id: str,
        caller: Caller,
        wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the run to end.")] = 0,
    ) -> RunState:
        if not wait:
            return await run_queries.get_run_state(database, caller.tenant_id, run_id)
        deadline = time.monotonic() + wait
        async with watcher.watch(caller.tenant_id, run_id, steps=False) as changed:
            while True:
                run = await run_queries.get_run_state(database, caller.tenant_id, run_id)
                if run.status not in IN_FLIGHT or time.monotonic() > deadline or resources.stopping.is_set():
                    return run
                await changed()

    return router


def ending_routes(resources: Resources) -> APIRouter:
    router = APIRouter(prefix="/v1/runs", tags=["runs"])
    database = resources.database

    @router.post("/{run_id}/cancel")
    async def cancel_run(
        run_id: str,
        caller: Caller,
        leave: Annotated[bool, Query(description="Withdraw one request, and not all that this user made.")] = False,
        force: Annotated[bool, Query(description="For an admin: cancel it even if others wait for it.")] = False,
    ) -> RunState:
        """If others were given the same run, the caller only leaves it, and the answer is `not_cancellable`."""
        await callers.cancel(resources, caller, run_id, one_request=leave, force=force)
        run = await run_queries.get_run_state(database, caller.tenant_id, run_id)
        if run.status is not Status.CANCELLED:
            raise CiteproofError(Code.NOT_CANCELLABLE, f"the run has already ended, as {run.status}")
        return run

    @router.delete("/{run_id}", status_code=204)
    async def delete_run(run_id: str, caller: Caller) -> None:
        """Delete a run with its report and the files that only it read. What it spent still counts."""
        await run_deletion.delete_run(resources, caller, run_id)

    return router
