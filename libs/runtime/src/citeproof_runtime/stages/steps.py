"""Commits a step in one statement: the run's new state, the result and the outgoing events."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Table, TextClause, text

from citeproof_contracts.events import Payload, RunProgressed, RunPublished, StageQueued
from citeproof_contracts.report import Report
from citeproof_contracts.runs import Versions
from citeproof_contracts.values import Value
from citeproof_runtime import telemetry
from citeproof_runtime.database import Database
from citeproof_runtime.messaging.outbox import OutboxMessage, messages_for
from citeproof_runtime.stages.job import Job

# The WHERE clause is the fence: a cancelled run, or a lease that another worker has taken, matches nothing.
_COMMIT = """
WITH s AS (
    SELECT * FROM ROWS FROM (
        json_to_recordset(CAST(:steps AS json)) AS (id text, lease int, stage text, question_ref text, next text,
            status text, verdict text, answered boolean, step int),
        unnest(CAST(:results AS text[]))
    ) AS s(id, lease, stage, question_ref, next, status, verdict, answered, step, result)
), done AS (
    UPDATE runtime.runs r SET step = s.step, stage = s.next, status = s.status, verdict = s.verdict,
        answered = s.answered, heartbeat_at = now(), queued_at = now(), crashes = 0, rules_version = :rules,
        attempts = CASE WHEN s.question_ref IS NOT NULL THEN attempts ELSE 0 END,
        leased_until = CASE WHEN s.question_ref IS NOT NULL THEN leased_until END,
        finished_at = CASE WHEN s.status <> 'running' THEN now() END,
        derived_key = CASE WHEN s.status <> 'partial' THEN derived_key END
    FROM s WHERE r.id = s.id AND r.lease = s.lease AND r.stage = s.stage AND r.step < s.step AND r.finished_at IS NULL
    RETURNING s.*, r.cost_usd
), stepped AS (
    INSERT INTO runtime.steps (run_id, step, stage, question_ref, result, cost_usd, versions)
    SELECT id, step, stage, question_ref, CASE WHEN status = 'running' THEN result END, cost_usd, :versions
    FROM done
), {reported} posted AS (
    INSERT INTO runtime.outbox (id, subject, body)
    SELECT l.id, l.subject, l.body
    FROM json_to_recordset(CAST(:messages AS json)) AS l(run_id text, lease int, id text, subject text, body text)
    WHERE (l.run_id, l.lease) IN (SELECT id, lease FROM done)
)
SELECT id, lease FROM done
"""
_REPORTED = "reported AS (INSERT INTO {table} (run_id, report) SELECT id, result FROM done WHERE status <> 'running'),"


@dataclass(frozen=True)
class Step:
    row: dict[str, Any]
    result: str
    messages: list[OutboxMessage]


def step_of(job: Job, result: Value, question_ref: str | None = None) -> Step:
    """Build a step. A checkpoint stays in its stage, a stage's result queues the next, and a report ends the run."""
    run, number = job.run, job.step + 1
    row: dict[str, Any] = {"id": run.id, "lease": job.lease, "stage": job.stage, "question_ref": question_ref}
    row |= {"step": number, "next": job.stage, "status": "running"}
    events: list[Payload] = [
        RunProgressed(run_id=run.id, step=number, stage=job.stage, question_ref=question_ref, cost_usd=job.cost_usd)
    ]
    if isinstance(result, Report):
        outcome: dict[str, Any] = {"status": result.status, "verdict": result.verdict, "answered": result.answered}
        row |= outcome
        events.append(RunPublished(run_id=run.id, cost_usd=result.cost_usd, **outcome))
    elif question_ref is None:
        row["next"] = run.stages[run.stages.index(job.stage) + 1]
        events.append(StageQueued(run_id=run.id, stage=row["next"]))
    context = run.correlation_id, telemetry.traceparent()
    outgoing = [
        message for event in events for message in messages_for(run.tenant_id, event, *context, private=run.private)
    ]
    return Step(row, result.model_dump_json(), outgoing)


def commit_statement(reports: Table | None) -> TextClause:
    """Return the statement for `commit`. With `reports`, a step that ends its run is also stored there."""
    return text(_COMMIT.format(reported="" if reports is None else _REPORTED.format(table=reports.fullname)))


async def commit(database: Database, statement: TextClause, versions: Versions, steps: Sequence[Step]) -> list[bool]:
    """Commit the steps. Return, for each, whether its worker still held the lease."""
    outgoing = [
        {"run_id": step.row["id"], "lease": step.row["lease"], **message._asdict()}
        for step in steps
        for message in step.messages
    ]
    values = {
        "steps": to_json([step.row for step in steps]).decode(),
        "rules": versions.rules,
        "versions": versions.model_dump_json(),
        "results": [step.result for step in steps],
        "messages": to_json(outgoing).decode(),
    }
    done = {tuple(row) for row in await database.rows(statement, values)}
    return [(step.row["id"], step.row["lease"]) in done for step in steps]
