"""Leases on runs: claim, renew and release."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import Row, text

from citeproof_contracts.events import StageQueued
from citeproof_contracts.kinds import KINDS
from citeproof_contracts.runs import Stage, Versions
from citeproof_runtime.access import IS_PRIVATE_SQL
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Job

_KNOWN = {"kinds": list(KINDS), "known_stages": [stage.value for stage in Stage]}
# SKIP LOCKED throughout: a statement that never waits for a row cannot deadlock with a group commit.
# A run that is handed back counts as queued.
_CLAIM = text(f"""
WITH wanted AS (
    SELECT r.id, r.stage,
        r.rules_version <= :rules AND r.kind = ANY(:kinds) AND r.stages <@ CAST(:known_stages AS text[]) AS known
    FROM runtime.runs r JOIN unnest(CAST(:ids AS text[]), CAST(:stages AS text[])) w(id, stage)
    ON r.id = w.id AND r.stage = w.stage WHERE r.finished_at IS NULL
), free AS (
    SELECT r.id, w.known FROM runtime.runs r JOIN wanted w ON r.id = w.id AND r.stage = w.stage
    WHERE r.finished_at IS NULL AND (r.leased_until IS NULL OR r.leased_until < now()) AND r.queued_at <= now()
    FOR NO KEY UPDATE OF r SKIP LOCKED
), handed_back AS (
    UPDATE runtime.runs r SET status = 'queued' FROM free WHERE r.id = free.id AND NOT known AND status <> 'queued'
), claimed AS (
    UPDATE runtime.runs r SET status = 'running', lease = lease + 1, leased_until = now() + :lease,
        heartbeat_at = now(), crashes = crashes + CAST(leased_until IS NOT NULL AS int)
    FROM free WHERE r.id = free.id AND known RETURNING r.*
)
SELECT w.id AS wanted_id, w.stage AS wanted_stage, w.known, c.*, s.*,
    {IS_PRIVATE_SQL.format(run="c")} AS private
FROM wanted w LEFT JOIN claimed c ON c.id = w.id
LEFT JOIN LATERAL (
    SELECT array_agg(stage) AS step_stages, array_agg(question_ref) AS step_refs, array_agg(result) AS step_results,
        array_agg(versions) AS step_versions
    FROM runtime.steps WHERE run_id = c.id AND result IS NOT NULL
    AND (question_ref IS NULL OR (stage = c.stage AND versions = :versions))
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

    `due` with no row means that the stage is still to be done, but another worker has it or its retry must wait,
    or it is not `known`: it has newer rules than this service, or a kind or stage that this release lacks.
    """

    due: bool
    row: Row[Any] | None = None
    known: bool = True


async def claim(
    database: Database, lease: timedelta, versions: Versions, queued: Sequence[StageQueued]
) -> list[LeaseAttempt]:
    """Lease the runs that are due, with their earlier stages' results and the checkpoints made by these versions."""
    values = {"ids": [q.run_id for q in queued], "stages": [q.stage.value for q in queued], "lease": lease}
    values |= {"rules": versions.rules, "versions": versions.model_dump_json(), **_KNOWN}
    due = {(row.wanted_id, row.wanted_stage): row for row in await database.rows(_CLAIM, values)}
    # If the batch names a run twice, only the first gets the lease.
    unclaimed = {key: row for key, row in due.items() if row.id}
    keys = [(q.run_id, q.stage) for q in queued]
    return [LeaseAttempt(key in due, unclaimed.pop(key, None), key not in due or due[key].known) for key in keys]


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
