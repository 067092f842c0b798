"""Deleting runs, on request and when the tenant's retention period ends."""

from dataclasses import replace
from datetime import timedelta

import pytest

from citeproof_admission import bootstrap as admission
from citeproof_admission import run_deletion
from citeproof_admission.exports.storage import purge_superseded
from citeproof_client import CiteproofError
from citeproof_gather.library import retention
from tests.admission.test_admission import check, refusal, run_id
from tests.library.test_storage import serving
from tests.support.hosting import calling_as, hosting
from tests.support.stored_text import tables_holding
from tests.support.waiting import eventually, until

YEARLY = "0 0 1 1 *"


@pytest.fixture
async def http(resources):
    async with hosting(resources, admission.build) as http:
        yield http


@pytest.fixture
async def with_gather(resources, monkeypatch):
    monkeypatch.setenv("CITEPROOF_EMBEDDINGS", "0")
    async with serving(resources) as http:
        yield http


def later(resources, days):
    return replace(resources, clock=lambda: resources.clock() + timedelta(days=days))


async def own_upload(http, text):
    upload_id = (await http.post("/v1/uploads", params={"name": "own.txt"}, content=text)).json()["upload_id"]
    await http.get(f"/v1/readings/{upload_id}", params={"wait": 60})
    return upload_id


def reading(upload_id, claim="The ferry runs daily."):
    return {"kind": "check", "input": {"claim": claim, "uploads": [upload_id]}}


def test_a_deleted_run_leaves_nothing_of_its_draft_its_sources_or_its_report(citeproof, tmp_path):
    client = citeproof.client
    (draft := tmp_path / "draft.md").write_text("The Quelvik ferry carried 870 passengers in May.")
    (source := tmp_path / "log.txt").write_text("In May the Quelvik ferry carried 870 passengers.")
    report = client.run("check", sources=[source], **client.read_draft(draft).model_dump())
    assert {"publish.reports", "gather.documents"} <= tables_holding(citeproof.database_url, "Quelvik")
    used = client.usage().runs

    deleted = citeproof("delete", report.run_id, "nothing", code=2)

    assert (deleted.out, "nothing: there is no such run" in deleted.err) == (f"Deleted {report.run_id}\n", True)
    with pytest.raises(CiteproofError, match="no such run"):
        client.report(report.run_id)
    assert client.usage().runs == used
    until(lambda: not tables_holding(citeproof.database_url, "Quelvik"))


async def test_only_its_user_or_an_admin_deletes_a_run_and_the_audit_log_says_who(http, backend):
    for user, role in (("ann", "member"), ("bob", "member"), ("eve", "viewer")):
        backend.add_user("acme", user)
        backend.sql("UPDATE users SET role = %s WHERE id = %s", role, user)
    runs = [await run_id(http, check(claim), **calling_as("acme", "ann")) for claim in ("One.", "Two.")]
    callers = [("globex", "owner"), ("acme", "eve"), ("acme", "bob"), ("acme", "ann"), ("acme", "ann")]
    answers = [await http.delete(f"/v1/runs/{runs[0]}", headers=calling_as(*caller)) for caller in callers]
    assert [answer.status_code for answer in answers] == [404, 403, 403, 204, 404]
    assert (await http.delete(f"/v1/runs/{runs[1]}")).status_code == 204
    logged = backend.sql("SELECT user_id, target FROM audit_log WHERE action = 'run.deleted' ORDER BY position")
    assert logged == [("ann", runs[0]), ("owner", runs[1])]


async def test_deleting_a_run_gives_back_no_money_no_quota_and_no_key(http, backend):
    run = await run_id(http, check(), Idempotency_Key="k")
    backend.sql("UPDATE runs SET status = 'published', finished_at = now(), cost_usd = 1.5")
    before = (await http.get("/v1/usage")).json()
    await http.delete(f"/v1/runs/{run}")
    after = (await http.get("/v1/usage")).json()
    assert [(usage["runs"], usage["spent_usd"]) for usage in (before, after)] == [(1, "1.5")] * 2
    assert await refusal(http, check(), Idempotency_Key="k") == (422, "idempotency_conflict")
    assert await run_id(http, check()) != run


async def test_an_upload_stays_until_the_last_run_or_schedule_that_names_it_is_gone(with_gather, backend, resources):
    http = with_gather
    first, again, scheduled = [await own_upload(http, text) for text in ("Daily.", "Daily.", "Yearly.")]
    runs = [await run_id(http, reading(upload, f"Ferry {n}.")) for n, upload in enumerate([first, first, again])]
    await http.post("/v1/schedules", json={"cron": YEARLY, "run": reading(scheduled)})
    for run in (await run_id(http, reading(scheduled)), *runs):
        assert backend.sql("SELECT text FROM documents ORDER BY 1") == [("Daily.",), ("Yearly.",)]
        await http.delete(f"/v1/runs/{run}")
        await retention.delete_own_sources(resources.database)
    assert backend.sql("SELECT text FROM documents") == [("Yearly.",)]
    assert backend.sql("SELECT id FROM uploads") == [(scheduled,)]


async def test_what_a_schedule_reads_outlasts_the_retention_period(with_gather, backend, resources):
    http, in_a_year = with_gather, later(resources, 366)
    upload_id = await own_upload(http, "The ferry runs daily.")
    exports = [
        (await http.post("/v1/exports?kind=reviews", content=f"rating,date\n{stars},2024-01-02\n")).json()["export_id"]
        for stars in (3, 4, 5)
    ]
    requests = (reading(upload_id), {"kind": "swot", "input": {"reviews": exports[0]}})
    schedules = [(await http.post("/v1/schedules", json={"cron": YEARLY, "run": run})).json() for run in requests]
    await retention.purge(resources.database, in_a_year.clock())
    await purge_superseded(in_a_year)
    (hit,) = (await http.post("/v1/search", json={"query": "ferry", "uploads": [upload_id]})).json()["hits"]
    assert hit["text"] == "The ferry runs daily."
    assert {export_id for (export_id,) in backend.sql("SELECT export_id FROM exports")} == {exports[0], exports[2]}

    await http.delete(f"/v1/schedules/{schedules[0]['schedule_id']}")
    await retention.purge(resources.database, in_a_year.clock())
    assert backend.value("SELECT text FROM documents") is None


async def test_a_schedule_goes_on_when_its_run_is_deleted(http, backend):
    await http.post("/v1/schedules", json={"cron": YEARLY, "run": check()})
    backend.sql("UPDATE schedules SET slot = '2020-01-01', next_at = now()")
    run = await eventually(lambda: backend.value("SELECT last_run_id FROM schedules"))
    await http.delete(f"/v1/runs/{run}")
    backend.sql("UPDATE schedules SET slot = '2021-01-01', next_at = now()")
    await eventually(lambda: backend.value("SELECT count(*) FROM runs"))


async def test_runs_are_deleted_when_their_tenants_retention_period_ends(http, backend, resources):
    backend.limit("acme", report_days=30)
    ended, unfinished = [await run_id(http, check(claim)) for claim in ("One.", "Two.")]
    theirs = await run_id(http, check(), **calling_as("globex"))
    backend.sql("UPDATE runs SET status = 'published', finished_at = now() WHERE id <> %s", unfinished)
    for days, kept in ((29, {ended, unfinished, theirs}), (31, {unfinished, theirs})):
        await run_deletion.delete_expired(later(resources, days))
        assert {run for (run,) in backend.sql("SELECT id FROM runs")} == kept
    assert backend.sql("SELECT user_id, target, detail FROM audit_log") == [(None, ended, "retention")]
    assert (await http.get("/v1/usage")).json()["report_days"] == 30
