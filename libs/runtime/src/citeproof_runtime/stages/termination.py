"""Ends runs without a report, by failing or cancelling them."""

from sqlalchemy import ColumnElement, func, update

from citeproof_contracts.errors import Failure
from citeproof_contracts.events import RunCancelled, RunFailed
from citeproof_contracts.runs import Status
from citeproof_runtime import access, metrics, telemetry
from citeproof_runtime.failures import redacted
from citeproof_runtime.messaging.outbox import Outbox
from citeproof_runtime.tables import runs


async def fail(outbox: Outbox, code: str, message: object, *which: ColumnElement[bool]) -> int:
    """Fail the unfinished runs that match `which`, and return how many."""
    return await _end(outbox, Failure(code=code, message=redacted(message)), which)


async def cancel(outbox: Outbox, *which: ColumnElement[bool]) -> int:
    """Cancel the unfinished runs that match `which`, and return how many."""
    return await _end(outbox, None, which)


async def _end(outbox: Outbox, failure: Failure | None, which: tuple[ColumnElement[bool], ...]) -> int:
    status, code = (Status.FAILED, failure.code) if failure else (Status.CANCELLED, "")
    ending = (
        update(runs)
        .where(runs.c.finished_at.is_(None), *which)
        .values(
            status=status,
            error=failure and failure.model_dump(),
            finished_at=func.now(),
            leased_until=None,
            derived_key=None,
        )
    )
    async with outbox.transaction() as transaction:
        columns = runs.c["id", "tenant_id", "kind", "correlation_id", "traceparent"]
        returning = ending.returning(*columns, access.IS_PRIVATE.label("private"))
        ended = (await transaction.execute(returning)).all()
        for run in ended:
            event = RunFailed(run_id=run.id, **failure.model_dump()) if failure else RunCancelled(run_id=run.id)
            transaction.emit(run.tenant_id, event, run.correlation_id, run.traceparent, private=run.private)
    for run in ended:
        metrics.record_run_end(run.kind, status, code)
        telemetry.log.info(f"run {status}", run_id=run.id, code=code, traceparent=run.traceparent)
    return len(ended)
