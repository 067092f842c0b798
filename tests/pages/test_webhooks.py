import asyncio
import threading
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from citeproof_contracts.events import RunCancelled, RunFailed
from citeproof_publish.bootstrap import build
from citeproof_publish.webhooks.client import WebhookClient
from citeproof_publish.webhooks.delivery_queue import DeliveryQueue
from citeproof_publish.webhooks.sender import RETRY_DELAYS
from citeproof_runtime.addresses import AddressChecker, NetworkSettings
from citeproof_runtime.connector import Connector
from tests.fakes.site import FakeSite
from tests.support.hosting import calling_as, hosting
from tests.support.waiting import eventually


@pytest.fixture
def site():
    with FakeSite() as site:
        yield site


class Hooks:
    def __init__(self, http, resources, backend):
        self.http, self.resources, self.backend = http, resources, backend

    async def add(self, url, tenant="acme", **more):
        return (await self.http.post("/v1/webhooks", json={"url": url, **more}, headers=calling_as(tenant))).json()

    async def emit(self, payload, tenant="acme"):
        async with self.resources.outbox.transaction() as transaction:
            transaction.emit(tenant, payload, "order-7")

    async def reaches(self, **state):
        """The only delivery's columns."""
        query = f"SELECT {', '.join(state)} FROM webhook_deliveries"
        await eventually(lambda: self.backend.sql(query) == [tuple(state.values())])


@pytest.fixture
def hooks(timed, backend):
    @asynccontextmanager
    async def running(client=None):
        async with hosting(timed, partial(build, client=client)) as http:
            yield Hooks(http, timed, backend)

    return running


async def test_an_event_reaches_only_its_tenants_webhooks_that_want_it_and_the_official_verifier_passes(hooks, site):
    async with hooks() as h:
        webhook = await h.add(site.serve("/wanted", ""), events=["run.cancelled"])
        await h.add(site.serve("/other-event", ""), events=["run.failed"])
        other = await h.add(site.serve("/other-tenant", ""), tenant="globex")
        await h.emit(RunCancelled(run_id="r1"))
        await h.reaches(status="delivered")
        listed = (await h.http.get("/v1/webhooks")).json()["webhooks"]
        theirs = await h.http.get(f"/v1/webhooks/{other['webhook_id']}/deliveries")
    (request,) = site.requests
    event = Webhook(webhook["secret"]).verify(request.body, dict(request.headers))
    assert (request.path, event["type"], event["data"]) == ("/wanted", "citeproof.run.cancelled.v1", {"run_id": "r1"})
    assert (event["id"], event["correlationid"]) == (request.headers["webhook-id"], "order-7")
    with pytest.raises(WebhookVerificationError):
        Webhook(other["secret"]).verify(request.body, dict(request.headers))
    assert ["secret" in each for each in listed] == [False, False]
    assert theirs.status_code == 404


async def test_a_failure_is_retried_under_one_id_until_the_schedule_ends_and_can_be_sent_again(
    hooks, site, timed, backend
):
    async with hooks() as h:
        webhook = await h.add(site.serve("/", "", status=503, retry_after="600"))
        await h.emit(RunCancelled(run_id="r1"))
        await h.reaches(attempts=1, outcome="HTTP 503")
        assert backend.value("SELECT next_at - now() FROM webhook_deliveries") > timedelta(minutes=5)
        site.redirect("/", site.serve("/elsewhere", ""))
        backend.sql("UPDATE webhook_deliveries SET attempts = %s", len(RETRY_DELAYS))
        timed.clock.ahead = timedelta(minutes=11)
        await h.reaches(status="failed", outcome="HTTP 302")
        site.serve("/", "")
        path = f"/v1/webhooks/{webhook['webhook_id']}/deliveries"
        (delivery,) = (await h.http.get(path)).json()["deliveries"]
        await h.http.post(f"{path}/{delivery['event_id']}/retry")
        await h.reaches(status="delivered")
    assert [(r.path, r.headers["webhook-id"]) for r in site.requests] == [("/", delivery["event_id"])] * 3


async def test_410_disables_a_webhook(hooks, site):
    async with hooks() as h:
        path = f"/v1/webhooks/{(await h.add(site.serve('/', '', status=410)))['webhook_id']}/test"
        await h.http.post(path)
        await h.reaches(status="failed")
        assert "is disabled" in (await h.http.post(path)).json()["detail"]


async def test_a_private_address_is_refused_when_added_and_at_each_attempt(hooks, monkeypatch):
    answers = {"hooks.example": ["93.184.216.34"], "inner.example": ["10.0.0.7"]}

    async def resolve(host):
        return answers[host]

    monkeypatch.setattr(Connector, "send", lambda *_: pytest.fail("the address rule let a request through"))
    async with hooks(WebhookClient(AddressChecker(resolve=resolve), NetworkSettings(loopback_only=False))) as h:
        assert "private_address" in (await h.add("https://inner.example/"))["detail"]
        assert "must be one of" in (await h.add("https://hooks.example/", events=["run.eaten"]))["detail"]
        await h.add("https://hooks.example/")
        answers["hooks.example"] = answers["inner.example"]
        await h.emit(RunCancelled(run_id="r1"))
        await h.reaches(**{"split_part(outcome, ':', 1)": "private_address"})


async def test_a_slow_endpoint_holds_up_only_itself(hooks, site):
    released = threading.Event()
    site.routes["/slow"] = lambda _: (released.wait(60), (200, {}, ""))[1]
    async with hooks() as h:
        await h.add(f"{site.url}/slow", tenant="globex")
        await h.add(site.serve("/quick", ""))
        await asyncio.gather(*(h.emit(RunCancelled(run_id=f"r{n}"), "globex") for n in range(12)))
        await eventually(lambda: "/slow" in site.paths)
        await h.emit(RunCancelled(run_id="mine"))
        await eventually(lambda: "/quick" in site.paths)
        assert site.paths.count("/slow") <= 4
        released.set()
        await eventually(lambda: site.paths.count("/slow") == 12)


async def test_an_ending_that_the_broker_lost_is_delivered_once(hooks, site, timed, backend):
    async with hooks() as h:
        await h.add(site.serve("/", ""))
        backend.sql(
            """INSERT INTO runs
            (id, tenant_id, kind, depth, title, input, setup, stages, stage, status, error, finished_at)
            VALUES ('r1', 'acme', 'check', 'quick', '', '{}', '{}', '{}', 'plan', 'failed', %s, now())""",
            '{"code": "run_stalled", "message": "silent"}',
        )
        timed.clock.ahead = timedelta(minutes=2)
        for _ in range(2):
            await DeliveryQueue(timed, lambda: None).recover()
        await h.emit(RunFailed(run_id="r1", code="run_stalled", message="silent"))
        await h.emit(RunFailed(run_id="r2", code="run_stalled", message="silent"))
        await eventually(lambda: backend.sql("SELECT status FROM webhook_deliveries") == [("delivered",)] * 2)
    assert sorted(request.json["data"]["run_id"] for request in site.requests) == ["r1", "r2"]
