"""The record of paid calls. A call is charged its estimate before it is sent, and corrected when it ends.

So a worker that dies in between leaves the right charge behind. Each write is one statement, which a frozen worker
cannot hold open, and can be repeated after a lost connection.
"""

from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import delete, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.values import storable
from citeproof_models.calls import Call, Reply
from citeproof_models.prices import TokenUsage, rounded_up
from citeproof_models.tables import calls, labels
from citeproof_runtime.database import Database
from citeproof_runtime.failures import SupersededError
from citeproof_runtime.stages.job import Job
from citeproof_runtime.tables import runs

RETENTION = timedelta(days=180)

# The WHERE clause is the fence: a cancelled run, or a lease that another worker has taken, matches nothing.
_RECORD_START = text("""
WITH held AS (
    SELECT id, tenant_id FROM runtime.runs
    WHERE id = :run_id AND lease = :lease AND stage = :stage AND finished_at IS NULL FOR NO KEY UPDATE
), entered AS (
    INSERT INTO models.calls
        (id, tenant_id, run_id, key, provider, purpose, model, estimate_usd, cost_usd, searches)
    SELECT :id, tenant_id, id, :key, :provider, :purpose, :model, :estimate, :estimate, :searches FROM held
    ON CONFLICT (id) DO NOTHING RETURNING run_id, cost_usd
), charged AS (
    UPDATE runtime.runs r SET cost_usd = r.cost_usd + e.cost_usd, heartbeat_at = now()
    FROM entered e WHERE r.id = e.run_id
)
SELECT id FROM held
""")
# No fence: the money is spent whoever holds the run now, and its next holder can use the reply.
_RECORD_OUTCOME = text("""
WITH settled AS (
    UPDATE models.calls SET outcome = :outcome, cost_usd = :cost, reply = :reply, model = coalesce(:model, model),
        input_tokens = :input_tokens, output_tokens = :output_tokens, searches = :searches
    WHERE id = :id AND outcome = 'unknown' RETURNING run_id, cost_usd - estimate_usd AS difference
)
UPDATE runtime.runs r SET cost_usd = r.cost_usd + s.difference,
    heartbeat_at = CASE WHEN r.lease = :lease THEN now() ELSE r.heartbeat_at END
FROM settled s WHERE r.id = s.run_id
""")
_RUN_SPEND = text("""
SELECT r.cost_usd, count(c.id) FILTER (WHERE c.outcome <> 'refused') AS calls,
    coalesce(sum(c.searches), 0) AS searches,
    coalesce(bool_or(c.outcome = 'out_of_money' AND c.provider = :provider), false) AS out_of_money
FROM runtime.runs r LEFT JOIN models.calls c ON c.run_id = r.id
WHERE r.id = :run_id AND r.lease = :lease AND r.stage = :stage AND r.finished_at IS NULL GROUP BY r.id
""")


class Outcome(StrEnum):
    UNKNOWN = "unknown"
    REPLIED = "replied"
    REFUSED = "refused"
    OUT_OF_MONEY = "out_of_money"


class RunSpend(NamedTuple):
    """What a run has used, counting each call in flight at its estimate."""

    cost_usd: Decimal
    calls: int
    searches: int
    out_of_money: bool


def _fence(job: Job) -> dict[str, object]:
    return {"run_id": job.run.id, "lease": job.lease, "stage": job.stage.value}


async def get_run_spend(database: Database, job: Job, provider: str) -> RunSpend:
    """Return what the run has used. Raise SupersededError if this worker no longer holds the run."""
    if row := await database.row(_RUN_SPEND, {**_fence(job), "provider": provider}):
        return RunSpend(**row._asdict())
    raise SupersededError


async def find_reply(database: Database, job: Job, call: Call) -> Reply | None:
    """Return the stored reply if the run has already made this call."""
    replied = select(calls).where(calls.c.run_id == job.run.id, calls.c.key == call.key, calls.c.reply.is_not(None))
    row = await database.row(replied.order_by(calls.c.id).limit(1))
    return Reply(row.reply, row.cost_usd, TokenUsage.model_validate(row._asdict()), row.model) if row else None


async def record_start(database: Database, job: Job, call_id: str, call: Call) -> None:
    """Record the call and charge its estimate. Raise SupersededError if this worker no longer holds the run."""
    values = {"id": call_id, "key": call.key, "provider": call.provider, "purpose": str(call.purpose)}
    most = {"model": call.model, "estimate": rounded_up(call.estimate_usd), "searches": call.searches}
    if not await database.row(_RECORD_START, {**_fence(job), **values, **most}):
        raise SupersededError


async def record_outcome(database: Database, job: Job, call_id: str, outcome: Outcome, reply: Reply) -> None:
    """Record how the call ended, and replace its estimate with its real cost."""
    body = storable(reply.body) if outcome is Outcome.REPLIED else None
    values = {"id": call_id, "lease": job.lease, "outcome": outcome.value, "reply": body, "model": reply.model}
    await database.rows(_RECORD_OUTCOME, {**values, "cost": rounded_up(reply.cost_usd), **reply.usage.model_dump()})


async def delete_replies(connection: AsyncConnection, tenant_id: str) -> None:
    """Delete the replies to a tenant's finished runs, but keep costs. Only an unfinished run can use one."""
    finished = (calls.c.run_id == runs.c.id, runs.c.tenant_id == tenant_id, runs.c.finished_at.is_not(None))
    await connection.execute(update(calls).where(calls.c.reply.is_not(None), *finished).values(reply=None))


async def purge(database: Database, now: datetime) -> None:
    """Delete old replies and cached labels, but keep costs. Replies quote pages and documents, so expire with them."""
    old = (calls.c.reply.is_not(None), calls.c.created_at < now - RETENTION)
    await database.rows(update(calls).where(*old).values(reply=None))
    await database.rows(delete(labels).where(labels.c.created_at < now - RETENTION))
