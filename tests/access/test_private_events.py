"""A tenant's apps and webhooks have no user, so they hear nothing of a run on a private collection."""

import asyncio
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from citeproof_admission import bootstrap as admission
from citeproof_admission import run_watcher
from citeproof_contracts.nats_accounts import OUTCOMES
from citeproof_contracts.runs import Stage
from citeproof_publish import bootstrap as publish
from citeproof_publish.webhooks.delivery_queue import DeliveryQueue
from citeproof_runtime.failures import TerminalError
from tests.access.test_later_work import CHECK, LIMIT, ann  # noqa: F401
from tests.fakes.site import FakeSite
from tests.support.hosting import hosting
from tests.support.stub_stages import empty, stub_services
from tests.support.upstream import GROUND, Upstream, requested
from tests.support.waiting import eventually


async def start(http, claim):
    request = {"kind": "check", "input": {"claim": claim, "collection": "treasury"}}
    return (await http.post("/v1/runs", json=request)).json()["run_id"]


async def test_an_app_hears_no_step_and_no_ending_of_a_private_run(backend, resources, ann, monkeypatch):  # noqa: F811
    async def stage(job):
        if job.input.title == "Fail.":
            raise TerminalError("unreadable", "vault.pdf cannot be read")
        if job.input.title == "Wait.":
            await cancelled.wait()
        return await empty(job)

    # So that only an event ends a wait in time.
    monkeypatch.setattr(run_watcher, "_POLL_SECONDS", 3600)
    backend.sql(LIMIT)
    cancelled = asyncio.Event()
    async with hosting(resources, admission.build, *stub_services(stage)) as http, Upstream(backend, "acme") as app:
        await http.post(f"/v1/runs/{await start(http, 'Wait.')}/cancel")
        cancelled.set()
        for claim, status in (("Pass.", "published"), ("Fail.", "failed")):
            assert (await http.get(f"/v1/runs/{await start(http, claim)}?wait=60")).json()["status"] == status
        await eventually(lambda: not backend.value("SELECT count(*) FROM outbox"))
        run_id = (await http.post("/v1/runs", json=GROUND)).json()["run_id"]
        stored = await app.connection.jetstream().pull_subscribe_bind(durable="acme", stream=OUTCOMES)
        for first in (await app.next(), json.loads((await stored.fetch())[0].data)):
            assert first["data"]["run_id"] == run_id


async def test_an_app_hears_the_end_of_its_own_run_if_the_collection_is_limited_meanwhile(backend, resources, ann):  # noqa: F811
    async def stage(job):
        if job.stage is Stage.VERIFY:
            backend.sql(LIMIT)
        return await empty(job)

    async with hosting(resources, admission.build, *stub_services(stage)), Upstream(backend, "acme") as app:
        await app.send(requested(data=CHECK))
        assert (await app.next("run.published"))["data"]["status"] == "published"


async def test_only_a_webhook_that_asks_for_them_gets_a_private_runs_events(backend, resources, ann):  # noqa: F811
    backend.sql(LIMIT)
    later = replace(resources, clock=lambda: datetime.now(UTC) + timedelta(minutes=2))
    receivers = "SELECT include_private FROM webhook_deliveries JOIN webhooks USING (webhook_id)"
    with FakeSite() as site:
        async with hosting(resources, admission.build, publish.build) as http:
            for asked in ({}, {"include_private": True}):
                await http.post("/v1/webhooks", json={"url": site.serve("/", ""), **asked})
            await http.post(f"/v1/runs/{await start(http, 'It is full.')}/cancel")
            assert await eventually(lambda: backend.sql(receivers)) == [(True,)]
            backend.sql("DELETE FROM webhook_deliveries")
            await DeliveryQueue(later, lambda: None).recover()
            assert backend.sql(receivers) == [(True,)]
