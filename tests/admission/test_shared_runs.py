"""A repeated request is given an earlier run only while that is up to date, and one caller cannot end it for all."""

import os

import pytest

from citeproof_admission import bootstrap as admission
from citeproof_contracts.runs import Versions
from citeproof_models.local import catalog, store
from tests.admission.test_admission import check, post, run_id
from tests.fakes.site import FakeSite
from tests.support.hosting import calling_as, hosting
from tests.support.stub_stages import empty, stub_services
from tests.support.waiting import eventually

ANN, BOB = calling_as("acme", "ann"), calling_as("acme", "bob")


@pytest.fixture
async def http(resources, backend):
    for member in ("ann", "bob"):
        backend.add_user("acme", member)
    backend.sql("UPDATE users SET role = 'member' WHERE id <> 'owner'")
    async with hosting(resources, admission.build) as http:
        yield http


async def cancel(http, run, headers=None, **query):
    answer = await http.post(f"/v1/runs/{run}/cancel", headers=headers, params=query)
    return answer.status_code, (await http.get(f"/v1/runs/{run}")).json()["status"]


async def test_a_shared_run_is_cancelled_only_when_its_last_caller_leaves(http):
    run = await run_id(http, check(), **ANN)
    assert await cancel(http, run, BOB) == (403, "queued")
    assert await run_id(http, check(), **BOB) == run
    assert await cancel(http, run, ANN, force=True) == (403, "queued")
    for _ in range(2):
        assert await cancel(http, run, ANN) == (409, "queued")
    assert (await http.delete(f"/v1/runs/{run}", headers=ANN)).status_code == 409
    assert await cancel(http, run, BOB) == (200, "cancelled")


async def test_leaving_withdraws_one_of_a_users_requests_and_cancelling_all(http):
    (run,) = {await run_id(http, check(), **ANN) for _ in range(3)}
    assert await cancel(http, run, ANN, leave=True) == (409, "queued")
    assert await cancel(http, run, ANN) == (200, "cancelled")
    (keyed,) = {await run_id(http, check(), Idempotency_Key="k", **ANN) for _ in range(2)}
    assert await cancel(http, keyed, ANN, leave=True) == (200, "cancelled")


async def test_an_admin_who_shares_a_run_must_force_its_end(http):
    (run,) = {await run_id(http, check(), **headers) for headers in (ANN, {})}
    assert await cancel(http, run) == (409, "queued")
    assert await cancel(http, run, force=True) == (200, "cancelled")
    assert await cancel(http, await run_id(http, check(), **ANN)) == (200, "cancelled")


async def finished(http, body):
    run = await run_id(http, body)
    assert (await http.get(f"/v1/runs/{run}?wait=60")).json()["status"] == "published"
    return run


@pytest.mark.parametrize(
    "body",
    [
        check(urls=["https://ferries.example/"]),
        {"kind": "check", "input": {"draft": "It [sails](https://ferries.example/).", "cited": True}},
        {"kind": "xray", "input": {"url": "ferries.example"}},
    ],
    ids=["url", "cited", "xray"],
)
async def test_a_run_that_reads_pages_is_shared_only_while_it_is_in_flight(http, backend, body):
    first = await run_id(http, body)
    assert await run_id(http, body) == first
    backend.sql("UPDATE runs SET status = 'published', finished_at = now()")
    assert await run_id(http, body) != first


async def test_a_report_is_not_reused_once_another_service_has_other_models(resources, backend):
    async with hosting(resources, admission.build, *stub_services(empty)) as http:
        await eventually(lambda: backend.value("SELECT count(*) FROM stage_versions") == 7)
        first = await finished(http, check())
        assert (await post(http, check()))[1]["duplicate"]
        other = Versions(local_models={"judge": "another"}).model_dump_json()
        backend.sql("UPDATE stage_versions SET versions = %s WHERE stage = 'verify'", other)
        assert await run_id(http, check()) != first


async def test_a_changed_judge_makes_a_new_run_and_is_converted_again(http, monkeypatch, tmp_path):
    (weights := tmp_path / "model.safetensors").write_bytes(b"damaged")
    os.utime(weights, (0, 0))
    runs, cached = [await run_id(http, check())], []
    monkeypatch.setenv(catalog.Role.JUDGE.setting, str(tmp_path))
    for change in (lambda: None, lambda: weights.write_bytes(b"mended!")):
        change()
        runs += {await run_id(http, check()) for _ in range(2)}
        cached.append(store.folder_of(catalog.model_for(catalog.Role.JUDGE)))
    assert (len(runs), len(set(runs)), len(set(cached))) == (3, 3, 2)


def test_a_named_page_is_read_as_it_is_now_and_a_reused_run_says_so(citeproof, tmp_path):
    claim = "The Ulvik ferry carried 1,900 passengers in May."
    with FakeSite() as site:
        url = site.serve("/ferry", claim)
        assert citeproof.client.check(claim, sources=[url]).verdict == "SUPPORTED"
        site.serve("/ferry", claim.replace("1,900", "9,100"))
        changed = citeproof.client.check(claim, sources=[url])
    assert (changed.verdict, changed.reused) == ("CONTRADICTED", False)

    (file := tmp_path / "ferry.txt").write_text(claim)
    assert [citeproof.client.check(claim, sources=[file]).reused for _ in range(2)] == [False, True]
    assert "Reused: the same request" in citeproof("check", claim, "--source", file).out
