from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from citeproof_admission import bootstrap, switches
from citeproof_runtime.resources import Resources
from tests.support.hosting import calling_as, hosting
from tests.support.waiting import eventually

NOTES = [{"id": "n", "text": "The ferry runs daily."}]
PAID = {"CITEPROOF_MODEL": "anthropic", "ANTHROPIC_API_KEY": "sk-ant-unused"}


def check(claim="The ferry runs daily.", depth="standard", **fields):
    return {"kind": "check", "depth": depth, "input": {"claim": claim, "documents": NOTES, **fields}}


@pytest.fixture
def paid(monkeypatch):
    """Admission calls no provider, so none is needed."""
    for name, value in PAID.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
async def http(resources):
    async with hosting(resources, bootstrap.build) as http:
        yield http


async def post(http, body, **headers):
    response = await http.post(
        "/v1/runs", json=body, headers={name.replace("_", "-"): v for name, v in headers.items()}
    )
    return response.status_code, response.json()


async def refusal(http, body, **headers):
    status, problem = await post(http, body, **headers)
    return status, problem.get("code")


async def run_id(http, body, **headers):
    status, run = await post(http, body, **headers)
    assert status == 202, run
    return run["run_id"]


async def test_checks_are_made_in_their_fixed_order(paid, http, backend, resources):
    earlier = await run_id(http, check(), Idempotency_Key="k")
    backend.limit("acme", kinds=["brief"], depths=["quick"], runs_in_flight=1, monthly_runs=1, monthly_usd="0")
    await switches.set_research(resources.database, enabled=False)
    assert await refusal(http, check("")) == (503, "research_disabled")
    await switches.set_research(resources.database, enabled=True)
    assert await refusal(http, check("")) == (403, "plan_feature_required")
    backend.limit("acme", kinds=None)
    assert await refusal(http, check("")) == (403, "plan_depth_not_allowed")
    backend.limit("acme", depths=["standard"])
    assert await refusal(http, check(""), Idempotency_Key="k") == (400, "invalid_input")
    assert await refusal(http, check("Another."), Idempotency_Key="k") == (422, "idempotency_conflict")
    assert await run_id(http, check(), Idempotency_Key="k") == earlier
    assert await refusal(http, check("Another.")) == (429, "too_many_runs_in_flight")
    backend.limit("acme", runs_in_flight=5)
    assert await refusal(http, check("Another.")) == (429, "monthly_quota_exhausted")
    backend.limit("acme", monthly_runs=5)
    assert await refusal(http, check("Another.")) == (429, "monthly_budget_exhausted")
    assert backend.value("SELECT count(*) FROM runs") == 1


async def test_a_hosted_model_without_its_key_is_refused_at_admission(monkeypatch, resources):
    monkeypatch.setenv("CITEPROOF_MODEL", "anthropic")
    async with hosting(resources, bootstrap.build) as http:
        assert await refusal(http, check()) == (503, "research_not_configured")


async def test_nothing_is_admitted_while_the_broker_is_down(http, backend, resources):
    backend.nats.stop()
    await eventually(lambda: not resources.broker.connection.is_connected)
    assert await refusal(http, check()) == (503, "queue_unavailable")
    backend.nats.start()


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (check(" \x00\n"), 400, "input.claim"),
        (check("x" * 2_001), 413, "input.claim"),
        (check(depth="abyssal"), 400, "depth"),
        (check(min_sources=0), 400, "input.min_sources"),
        (check(documents=[{"id": "a"}]), 400, "input.documents.0.text"),
        (check(documents=None), 400, "citeproof add"),
        (check(documents=None, collection="nowhere"), 400, "input.collection"),
        (check(uploads=["0" * 32]), 404, "input.uploads"),
        ({"kind": "poem", "input": {}}, 400, "kind"),
    ],
)
async def test_bad_input_is_a_problem_that_names_the_field(http, body, status, named):
    response = await http.post("/v1/runs", json=body)
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert named in response.json()["detail"]


async def test_the_same_request_in_other_spelling_is_the_same_run(http):
    first = await run_id(http, check())
    respelled = {"input": {"documents": NOTES, "claim": " The  ferry\x07 runs daily. ", "web": False}, "kind": "CHECK"}
    assert await run_id(http, respelled) == first
    others = [check(depth="deep"), check(min_sources=2), check(documents=[{"id": "n", "text": "It does not."}])]
    assert len({first, *[await run_id(http, body) for body in others]}) == 4
    assert (await http.post("/v1/runs", json=check(), headers=calling_as("globex"))).json()["run_id"] != first


async def test_a_derived_key_lasts_a_day_and_a_callers_own_for_ever(resources):
    now = [datetime.now(UTC)]
    async with hosting(replace(resources, clock=lambda: now[0]), bootstrap.build) as http:
        derived, own = await run_id(http, check()), await run_id(http, check(), Idempotency_Key='"k"')
        now[0] += timedelta(days=1)
        assert await run_id(http, check()) != derived
        assert await run_id(http, check(), Idempotency_Key="k") == own


async def test_cancelling_frees_a_derived_key_and_never_a_callers_own(http):
    derived, own = await run_id(http, check()), await run_id(http, check("Other."), Idempotency_Key="k")
    for cancelled in (derived, own):
        await http.post(f"/v1/runs/{cancelled}/cancel")
    assert await run_id(http, check()) != derived
    assert await run_id(http, check("Other."), Idempotency_Key="k") == own


async def test_a_run_that_has_ended_is_not_cancellable(http, backend):
    ended = await run_id(http, check())
    backend.sql("UPDATE runs SET status = 'published', finished_at = now()")
    response = await http.post(f"/v1/runs/{ended}/cancel")
    assert (response.status_code, response.json()["code"]) == (409, "not_cancellable")


async def test_an_estimate_stores_nothing_and_is_what_the_run_then_reserves(paid, http, backend):
    estimate = (await http.post("/v1/runs/estimate", json=check())).json()["estimate_usd"]
    assert backend.sql("SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM uploads)") == [(0, 0)]
    await run_id(http, check())
    assert (await http.get("/v1/usage")).json()["reserved_usd"] == estimate != "0"


async def test_usage_is_summed_from_the_runs_and_a_failure_that_spent_nothing_is_free(paid, http, backend):
    free, _, old = [await run_id(http, check(f"Claim {number}.")) for number in range(3)]
    backend.sql("UPDATE runs SET status = 'failed', finished_at = now()")
    backend.sql("UPDATE runs SET cost_usd = 0.25 WHERE id <> %s", free)
    backend.sql("UPDATE runs SET created_at = now() - interval '32 days' WHERE id = %s", old)
    usage = (await http.get("/v1/usage")).json()
    assert (usage["runs"], usage["spent_usd"], usage["reserved_usd"], usage["runs_in_flight"]) == (1, "0.25", "0", 0)


async def test_a_keys_rate_limit_holds_across_replicas(http, backend):
    backend.limit("acme", requests_per_minute=3)
    async with hosting(Resources.of(backend.settings()), bootstrap.build) as other:
        answers = [await replica.get("/v1/usage") for replica in (http, other, http, other)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert (answers[3].json()["code"], int(answers[3].headers["Retry-After"]) <= 60) == ("rate_limited", True)
    assert (await http.get("/v1/usage", headers=calling_as("globex"))).is_success


async def test_runs_are_listed_newest_first_in_pages(http):
    started = [await run_id(http, check(f"Claim {number}.")) for number in range(5)]
    first = (await http.get("/v1/runs?limit=3")).json()
    second = (await http.get(f"/v1/runs?limit=3&after={first['next']}")).json()
    assert [run["run_id"] for run in first["runs"] + second["runs"]] == started[::-1]
    assert second["next"] is None


async def test_a_body_past_the_limit_is_refused_before_it_is_read(http):
    response = await http.post("/v1/uploads?name=big", headers={"Content-Length": "100000001"})
    assert (response.status_code, response.json()["code"]) == (413, "input_too_large")
