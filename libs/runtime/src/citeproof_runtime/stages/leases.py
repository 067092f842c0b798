"""Leases on runs: claim, renew and release."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import Row, text

from citeproof_contracts.events import StageQueued
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Job

# SKIP LOCKED throughout: a statement that never waits for a row cannot deadlock with a group commit.
_CLAIM = text("""
WITH wanted AS (
    SELECT r.id, r.stage FROM runtime.runs r JOIN unnest(CAST(:ids AS text[]), CAST(:stages AS text[])) w(id, stage)
    ON r.id = w.id AND r.stage = w.stage WHERE r.finished_at IS NULL
), free AS (
    SELECT r.id FROM runtime.runs r JOIN wanted w ON r.id = w.id AND r.stage = w.stage
    WHERE r.finished_at IS NULL AND (r.leased_until IS NULL OR r.leased_until < now()) AND r.queued_at <= now()
    FOR NO KEY UPDATE OF r SKIP LOCKED
), claimed AS (
    UPDATE runtime.runs r SET status = 'running', lease = lease + 1, leased_until = now() + :lease,
        heartbeat_at = now(), crashes = crashes + CAST(leased_until IS NOT NULL AS int)
    FROM free WHERE r.id = free.id RETURNING r.*
)
SELECT w.id AS wanted_id, w.stage AS wanted_stage, c.*, s.* FROM wanted w LEFT JOIN claimed c ON c.id = w.id
LEFT JOIN LATERAL (
    SELECT array_agg(stage) AS step_stages, array_agg(question_ref) AS step_refs, array_agg(result) AS step_results
    FROM runtime.steps WHERE run_id = c.id AND (question_ref IS NULL OR stage = c.stage)
) s ON true
""")
_RENEW = text("""
UPDATE runtime.runs SET leased_until = now() + :lease WHERE id IN (
    SELECT r.id FROM runtime.runs r JOIN unnest(CAST(:ids AS text[]), CAST(:leases AS int[])) h(id, lease)
    ON r.id = h.id AND r.lease = h.lease WHERE r.leased_until IS NOT NULL FOR NO KEY UPDATE OF r SKIP LOCKED
)
""")
_RELEASE = text("""
UPDATE runtime.runs SET leased_until = NULL, attempts = :attempts, queued_at = now() + :delay
WHERE id = :id AND lease = :lease AND stage = :stage
""")
_EXPIRE = text("""
UPDATE runtime.runs SET heartbeat_at = now(), leased_until = CASE WHEN leased_until IS NOT NULL THEN now() END
WHERE finished_at IS NULL
""")


class LeaseAttempt(NamedTuple):
    """The result of trying to lease a run.

    `due` with no row means that the stage is still to be done, but another worker has it or its retry must wait.
    """

    due: bool
    row: Row[Any] | None = None


async def claim(database: Database, lease: timedelta, queued: Sequence[StageQueued]) -> list[LeaseAttempt]:
    values = {"ids": [q.run_id for q in queued], "stages": [q.stage.value for q in queued], "lease": lease}
    due = {(row.wanted_id, row.wanted_stage): row for row in await database.rows(_CLAIM, values)}
    # If the batch names a run twice, only the first gets the lease.
    unclaimed = {key: row for key, row in due.items() if row.id}
    return [LeaseAttempt((q.run_id, q.stage) in due, unclaimed.pop((q.run_id, q.stage), None)) for q in queued]


async def renew(database: Database, lease: timedelta, jobs: Sequence[Job]) -> None:
    values = {"ids": [job.run.id for job in jobs], "leases": [job.lease for job in jobs], "lease": lease}
    await database.rows(_RENEW, values)


async def release(database: Database, job: Job, delay: float = 0) -> None:
    values = {"id": job.run.id, "lease": job.lease, "stage": job.stage.value, "attempts": job.attempts}
    await database.rows(_RELEASE, {**values, "delay": timedelta(seconds=delay)})


async def release_all(database: Database) -> None:
    """Expire every lease. Use this only when every worker is known to be dead.

    A crash is still counted. Heartbeats are reset, so that the downtime does not make a run look stalled.
    """
    await database.rows(_EXPIRE)
