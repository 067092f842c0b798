"""Usage stays equal to the plain sum of the run rows, whatever happens to the runs within a subtotal."""

import asyncio
import random
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import text

from citeproof_runtime import usage

MONTH = datetime(2031, 5, 1, tzinfo=UTC)
NOW = MONTH + timedelta(days=20)
ADD = """
INSERT INTO runs
    (id, tenant_id, kind, depth, title, input, setup, stages, stage, status, cost_usd, created_at, finished_at)
SELECT gen_random_uuid(), %s, 'check', 'quick', '', '{}', '{}', '{}', 'plan', status, %s, %s,
    CASE WHEN status <> 'queued' THEN now() END
FROM generate_series(1, %s), CAST(%s AS text) AS status
"""
PLAIN_SUM = """
SELECT count(*) FILTER (WHERE status NOT IN ('failed', 'cancelled') OR cost_usd > 0), coalesce(sum(cost_usd), 0)
FROM (SELECT tenant_id, status, cost_usd, created_at FROM runs
    UNION ALL SELECT tenant_id, status, cost_usd, created_at FROM deleted_runs) AS every
WHERE tenant_id = 'acme' AND created_at >= %s
"""
ONE = "id = (SELECT id FROM runs WHERE {} ORDER BY created_at OFFSET %s LIMIT 1)".format
CHANGES = (
    f"UPDATE runs SET cost_usd = cost_usd + 0.07 WHERE {ONE('true')}",
    f"UPDATE runs SET status = 'failed', finished_at = now() WHERE {ONE('finished_at IS NULL')}",
    f"WITH gone AS (DELETE FROM runs WHERE {ONE('finished_at IS NOT NULL')} RETURNING *) "
    "INSERT INTO deleted_runs SELECT id, tenant_id, own_key, status, cost_usd, created_at FROM gone",
    f"DELETE FROM runs WHERE {ONE('true')}",
)


async def admitting(resources, now=NOW):
    async with resources.for_service("admission").database.transaction() as connection:
        await usage.lock_tenant(connection, "acme")
        used = await usage.usage_of(connection, "acme", now, save_subtotal=True)
    return used.runs, used.spent_usd


@pytest.fixture
def busy_month(backend):
    backend.sql(ADD, "acme", 1, MONTH, 300, "cancelled")


async def test_usage_is_the_plain_sum_after_any_changes(resources, backend, monkeypatch):
    monkeypatch.setattr(usage, "_MOST_RUNS_READ", 2)
    chance, subtotals = random.Random(0), set()
    for step in range(60):
        if step % 2:
            backend.sql(chance.choice(CHANGES), chance.choice([0, 0, step]))
        else:
            status = chance.choice(["published", "published", "failed", "cancelled", "queued"])
            created_at = MONTH + timedelta(hours=chance.choice([step, step, chance.randint(-9, step)]))
            backend.sql(ADD, chance.choice(["acme"] * 4 + ["globex"]), chance.randint(0, 1), created_at, 2, status)
        if step % 8 == 0:
            backend.sql("UPDATE runs SET status = 'published', finished_at = now() WHERE finished_at IS NULL")
        assert [await admitting(resources)] == backend.sql(PLAIN_SUM, MONTH), step
        subtotals.update(backend.sql("SELECT runs, spent_usd FROM usage_subtotals WHERE runs > 0"))
    assert len(subtotals) > 3


async def test_a_busy_month_is_summed_once_and_counts_for_nothing_in_the_next(resources, backend, busy_month):
    assert await admitting(resources) == (300, 300)
    backend.sql("UPDATE usage_subtotals SET runs = runs + 1")
    assert await admitting(resources) == (301, 300)
    assert await admitting(resources, NOW + timedelta(days=20)) == (0, 0)


@pytest.mark.parametrize("first", ["the price", "the subtotal"])
async def test_a_call_priced_while_the_subtotal_is_made_is_counted(resources, busy_month, first):
    price = text("UPDATE runtime.runs SET cost_usd = 2 WHERE id = (SELECT min(id) FROM runtime.runs)")
    verify = resources.for_service("verify").database
    if first == "the price":
        async with verify.transaction() as connection:
            await connection.execute(price)
            assert await admitting(resources) == (300, 300)
    else:
        async with resources.for_service("admission").database.transaction() as connection:
            await usage.usage_of(connection, "acme", NOW, save_subtotal=True)
            pricing = asyncio.create_task(verify.rows(price))
            await asyncio.wait([pricing], timeout=0.2)
        await pricing
    assert await admitting(resources) == (300, 301)
