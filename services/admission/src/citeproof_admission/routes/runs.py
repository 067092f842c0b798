"""Routes that start, read and cancel runs."""

import time
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from opentelemetry.trace import SpanKind

from citeproof_admission.admission import Admission, AdmissionRequest
from citeproof_admission.run_watcher import RunWatcher
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds import kind_named
from citeproof_contracts.runs import IN_FLIGHT, Admitted, RunPage, RunRequest, RunState, Status
from citeproof_contracts.usage import Estimate
from citeproof_runtime import run_queries, telemetry
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages import termination
from citeproof_runtime.tables import runs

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

    @router.post("/{run_id}/cancel")
    async def cancel_run(run_id: str, caller: Caller) -> RunState:
        await termination.cancel(resources.outbox, runs.c.id == run_id, runs.c.tenant_id == caller.tenant_id)
        run = await run_queries.get_run_state(database, caller.tenant_id, run_id)
        if run.status is not Status.CANCELLED:
            raise CiteproofError(Code.NOT_CANCELLABLE, f"the run has already ended, as {run.status}")
        return run

    return router
