"""200 requests at once over two admission processes, straight to PostgreSQL and behind PgBouncer."""

import asyncio
from collections import Counter
from contextlib import nullcontext
from decimal import Decimal

import httpx
import pytest

from tests.admission.test_admission import PAID, check
from tests.support.hosting import calling_as
from tests.support.pgbouncer import pooled

RACERS = 200


@pytest.mark.parametrize("through", [nullcontext, pooled], ids=["direct", "pgbouncer"])
async def test_racing_requests_make_one_run_when_identical_and_never_pass_a_cap(deployment, backend, through):
    with through(backend.database_url) as url:
        database = {"CITEPROOF_DATABASE_URL": url, "CITEPROOF_DATABASE_SWITCH_ROLE": through is nullcontext}
        replicas = deployment.start("admission", replicas=2, **database, **PAID)
        limits = httpx.Limits(max_connections=RACERS, max_keepalive_connections=0)
        async with httpx.AsyncClient(headers=calling_as("acme"), limits=limits, timeout=120, trust_env=False) as http:

            async def race(body_of, **headers):
                backend.sql("DELETE FROM runs")
                posts = (
                    http.post(f"{replicas[n % 2].url}/v1/runs", json=body_of(n), headers=headers) for n in range(RACERS)
                )
                answers = [response.json() for response in await asyncio.gather(*posts)]
                assert len({a["run_id"] for a in answers if "run_id" in a}) == backend.value(
                    "SELECT count(*) FROM runs"
                )
                return Counter(
                    answer.get("code") or ("duplicate" if answer["duplicate"] else "new") for answer in answers
                )

            def distinct(number):
                return check(f"Ferry {number:03} runs daily.")

            assert await race(lambda _: check()) == {"new": 1, "duplicate": 199}
            assert await race(lambda _: check(), **{"Idempotency-Key": "k"}) == {"new": 1, "duplicate": 199}
            assert await race(distinct, **{"Idempotency-Key": "k"}) == {"new": 1, "idempotency_conflict": 199}
            each = backend.value("SELECT estimate_usd FROM runs")

            backend.limit("acme", runs_in_flight=3)
            assert await race(distinct) == {"new": 3, "too_many_runs_in_flight": 197}
            backend.limit("acme", runs_in_flight=RACERS, monthly_runs=17)
            assert await race(distinct) == {"new": 17, "monthly_quota_exhausted": 183}
            backend.limit("acme", monthly_runs=None, monthly_usd=str(each * Decimal("9.5")))
            assert await race(distinct) == {"new": 9, "monthly_budget_exhausted": 191}
