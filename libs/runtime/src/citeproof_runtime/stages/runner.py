"""Claim a lease, do the stage, commit its result and events together, publish, and only then acknowledge."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import timedelta
from functools import partial
from typing import Any

from opentelemetry.trace import SpanKind
from sqlalchemy import Row, Table, func, or_, select, update
from sqlalchemy.dialects.postgresql import insert

from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.events import StageQueued, TenantEvent, work_subject
from citeproof_contracts.report import Report
from citeproof_contracts.runs import Stage, Versions
from citeproof_contracts.values import Value
from citeproof_runtime import metrics, telemetry
from citeproof_runtime.database import is_outage
from citeproof_runtime.failures import RetryableError, SupersededError, TerminalError
from citeproof_runtime.group_commit import GroupCommitter
from citeproof_runtime.messaging.subscriptions import RedeliverLaterError
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import PeriodicTask
from citeproof_runtime.stages import leases, steps, termination
from citeproof_runtime.stages.job import Job, Run
from citeproof_runtime.stages.restart import OutdatedResultError, restart
from citeproof_runtime.tables import runs, stage_versions

StageFunction = Callable[[Job], Awaitable[Value]]

MAX_ATTEMPTS = 3
MAX_CRASHES = 8


class StageRunner:
    """Does one service's stages.

    `reports` is for the service whose stage ends a run: the table, of `run_id` and `report`, to store reports in.
    """

    def __init__(
        self,
        resources: Resources,
        stages: Mapping[Stage, StageFunction],
        versions: Versions,
        reports: Table | None = None,
    ) -> None:
        self._database, self._outbox, self._settings = resources.database, resources.outbox, resources.settings
        self._stages, self._versions = stages, versions
        self._lease = timedelta(seconds=self._settings.lease_seconds)
        self._claim = GroupCommitter(partial(leases.claim, self._database, self._lease, versions))
        self._commit = GroupCommitter(partial(steps.commit, self._database, steps.commit_statement(reports), versions))
        self._held: dict[int, Job] = {}
        self._announced = False
        self.lease_renewal = PeriodicTask(self._settings.lease_seconds / 3, self._renew)

    async def handle(self, event: TenantEvent[StageQueued]) -> None:
        """Do one stage of a run."""
        due, row, known = await self._claim(event.data)
        if not due:
            return
        if not known:
            telemetry.log.warning("a run waits for this service to be upgraded", run_id=event.data.run_id)
            raise RedeliverLaterError(self._settings.lease_seconds / 3)
        if row is None:
            raise RedeliverLaterError(min(self._settings.retry_seconds, self._settings.lease_seconds))
        job = self._job(row)
        attributes: dict[str, str | int] = {
            "messaging.system.name": "nats",
            "messaging.operation.name": "process",
            "messaging.operation.type": "process",
            "messaging.destination.name": work_subject(job.stage.service, StageQueued.name),
            "messaging.consumer.group.name": job.stage.service,
            "messaging.message.id": event.id,
            "citeproof.tenant.id": event.tenantid,
            "citeproof.run.id": job.run.id,
            "citeproof.run.kind": job.run.kind,
            "citeproof.attempt": job.attempts + 1,
        }
        self._held[id(job)], began = job, time.perf_counter()
        try:
            with telemetry.span(job.stage.value, attributes, parent=event.traceparent, kind=SpanKind.CONSUMER):
                await self._attempt(job)
        except asyncio.CancelledError:
            await leases.release(self._database, job)
            raise
        finally:
            del self._held[id(job)]
            metrics.record_stage_duration(job.stage, time.perf_counter() - began)

    async def _announce(self) -> None:
        """Record this replica's rules and models, so that admission reuses no report that others made."""
        versions = {"versions": self._versions.model_dump_json()}
        rows = insert(stage_versions).values([{"stage": stage.value, **versions} for stage in sorted(self._stages)])
        await self._database.rows(rows.on_conflict_do_update(index_elements=["stage"], set_=versions))
        self._announced = True

    async def _renew(self) -> None:
        if not self._announced:
            await self._announce()
        if self._held:
            await leases.renew(self._database, self._lease, list(self._held.values()))

    async def republish(self, waited: timedelta) -> None:
        """Queue again the stages that have waited this long with no lease: the broker may have lost them."""
        lost = select(runs.c.id).where(
            runs.c.finished_at.is_(None),
            runs.c.stage.in_(self._stages),
            runs.c.queued_at <= func.now() - waited,
            or_(runs.c.leased_until.is_(None), runs.c.leased_until < func.now()),
        )
        if not await self._database.row(lost.limit(1)):
            return
        requeue = update(runs).where(runs.c.id.in_(lost.with_for_update(skip_locked=True))).values(queued_at=func.now())
        async with self._outbox.transaction() as transaction:
            columns = runs.c["id", "tenant_id", "stage", "correlation_id", "traceparent"]
            for run in await transaction.execute(requeue.returning(*columns)):
                queued = StageQueued(run_id=run.id, stage=run.stage)
                transaction.emit(run.tenant_id, queued, run.correlation_id, run.traceparent)

    async def _attempt(self, job: Job) -> None:
        try:
            if job.crashes >= MAX_CRASHES:
                raise TerminalError("worker_crashed", f"{MAX_CRASHES} workers in a row died in the {job.stage} stage")
            await self._save(job, None, await self._stages[job.stage](job))
        except SupersededError:
            # If the run is another worker's now, this message may be the only one that would outlive that worker.
            raise RedeliverLaterError(self._settings.retry_seconds) from None
        except OutdatedResultError as outdated:
            telemetry.log.warning("a run is judged again by newer rules", run_id=job.run.id, stage=outdated.stage.value)
            if not await restart(self._outbox, job, outdated.stage, self._versions.rules):
                raise RedeliverLaterError(self._settings.retry_seconds) from None
        except Exception as error:
            telemetry.report_error("stage failed", error, run_id=job.run.id, stage=job.stage.value)
            await self._recover(job, error)

    async def _recover(self, job: Job, error: Exception) -> None:
        still_leased = (runs.c.id == job.run.id, runs.c.lease == job.lease, runs.c.stage == job.stage)
        if isinstance(error, TerminalError | CiteproofError):
            await termination.fail(self._outbox, error.code, error, *still_leased)
            return
        delay = self._settings.retry_seconds * 2**job.attempts
        job.attempts += not is_outage(error)
        if job.attempts >= MAX_ATTEMPTS:
            code = "provider_unavailable" if isinstance(error, RetryableError) else "internal_error"
            cause = str(error) if isinstance(error, RetryableError) else f"{type(error).__name__}: {error}"
            await termination.fail(
                self._outbox, code, f"the {job.stage} stage failed {MAX_ATTEMPTS} times: {cause}", *still_leased
            )
            return
        if isinstance(error, RetryableError):
            delay = max(delay, error.retry_after or 0)
        metrics.record_retry(job.stage, error)
        await leases.release(self._database, job, delay)
        raise RedeliverLaterError(delay)

    async def _save(self, job: Job, question_ref: str | None, result: Value) -> None:
        step = steps.step_of(job, result, question_ref)
        if not await self._commit(step):
            raise SupersededError
        job.step += 1
        if isinstance(result, Report):
            metrics.record_report(result)
        await self._outbox.send(step.messages)

    def _job(self, row: Row[Any]) -> Job:
        columns = (row.step_stages, row.step_refs, row.step_results, row.step_versions)
        stored = list(zip(*(column or () for column in columns), strict=True))
        return Job(
            run=Run.model_validate(dict(zip(row._fields, row, strict=True))),
            stage=Stage(row.stage),
            save=self._save,
            lease=row.lease,
            step=row.step,
            attempts=row.attempts,
            crashes=row.crashes,
            cost_usd=row.cost_usd,
            results={stage: result for stage, ref, result, _ in stored if ref is None},
            checkpoints={ref: result for _, ref, result, _ in stored if ref is not None},
            versions={stage: versions for stage, ref, _, versions in stored if ref is None and versions},
        )
