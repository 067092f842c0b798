import asyncio
import json

import nats
import pytest

from citeproof_admission import bootstrap
from tests.support.hosting import hosting
from tests.support.upstream import GROUND, Upstream, requested


@pytest.fixture
async def acme(backend, resources):
    async with hosting(resources, bootstrap.build), Upstream(backend, "acme") as upstream:
        yield upstream


async def test_a_request_is_accepted_with_its_correlation_id(acme, backend):
    await acme.send(requested(correlationid="order-7"))
    accepted = await acme.next()
    assert (accepted["type"], accepted["correlationid"]) == ("citeproof.run.accepted.v1", "order-7")
    assert backend.sql("SELECT id, tenant_id FROM runs") == [(accepted["data"]["run_id"], "acme")]


async def test_the_tenant_comes_from_the_subject_and_never_from_the_payload(acme, backend):
    await acme.send(requested(tenantid="globex", data={**GROUND, "tenant_id": "globex"}))
    await acme.next()
    assert backend.sql("SELECT tenant_id FROM runs") == [("acme",)]


async def test_a_repeated_request_is_answered_again_with_the_same_run_and_event_id(acme, backend):
    await acme.send(requested(id="once"))
    first = await acme.next()
    await acme.send(requested(id="once"))
    again = await acme.next()
    assert (again["id"], again["data"]["run_id"]) == (first["id"], first["data"]["run_id"])
    assert backend.value("SELECT count(*) FROM runs") == 1


async def test_an_event_id_used_for_another_body_is_a_conflict(acme):
    await acme.send(requested(id="once"))
    await acme.next()
    await acme.send(requested(id="once", data={**GROUND, "depth": "deep"}))
    assert (await acme.next())["data"]["code"] == "idempotency_conflict"


@pytest.mark.parametrize(
    ("event", "named"),
    [
        (requested(data={"kind": "check", "input": {"claim": ""}}), "input.claim"),
        (requested(data={"kind": "poem", "input": {}}), "kind"),
        (requested(data=None), "data"),
        (requested(type="citeproof.run.requested.v2"), "type"),
    ],
)
async def test_a_malformed_request_is_rejected_naming_the_field(acme, event, named):
    await acme.send({**event, "correlationid": "c"})
    rejected = await acme.next()
    assert (rejected["type"], rejected["correlationid"]) == ("citeproof.run.rejected.v1", "c")
    assert rejected["data"]["code"] == "invalid_input"
    assert rejected["data"]["message"].startswith(named)


async def test_even_bytes_that_are_no_json_are_rejected(acme):
    await acme.connection.publish("citeproof.v1.acme.run.requested", b"\xff\x00{")
    assert (await acme.next())["data"]["code"] == "invalid_input"


async def test_an_app_that_was_down_catches_up_from_its_durable_consumer(acme):
    await acme.send(requested())
    live = await acme.next()
    inbox = await acme.connection.jetstream().pull_subscribe_bind(durable="acme", stream="CITEPROOF_OUTCOMES")
    (stored,) = await inbox.fetch(1, timeout=20)
    await stored.ack_sync()
    assert json.loads(stored.data) == live


async def test_a_tenant_can_reach_no_subject_of_another(acme, backend):
    refusals, heard = [], []

    async def refused(error):
        refusals.append(str(error))

    async def hear(message):
        heard.append(message.subject)

    globex = await nats.connect(backend.nats_url("globex"), error_cb=refused)
    listened = [">", "citeproof.>", "citeproof.v1.*.run.*", "citeproof.v1.acme.>", "citeproof.stored.>", "$JS.>"]
    for subject in [*listened, "_INBOX.>", "citeproof.v1.globex.>"]:
        await globex.subscribe(subject, cb=hear)
    written = [
        "citeproof.v1.acme.run.requested",
        "citeproof.v1.globex.run.published",
        "citeproof.stored.acme.run.published",
        "citeproof.work.v1.gather.stage.queued",
        "$JS.API.CONSUMER.MSG.NEXT.CITEPROOF_OUTCOMES.acme",
        "$JS.API.STREAM.MSG.GET.CITEPROOF_OUTCOMES",
        "$JS.API.STREAM.PURGE.CITEPROOF_WORK",
    ]
    for subject in written:
        await globex.publish(subject, json.dumps(requested()).encode())
    await acme.send(requested())
    await acme.next()
    await globex.flush()
    await asyncio.sleep(0.1)
    await globex.close()
    assert heard == []
    assert len(refusals) == len(listened) + len(written)
    assert backend.value("SELECT count(*) FROM runs") == 1


async def test_text_cut_inside_an_emoji_is_taken_as_it_is_over_http(acme):
    cut = {"kind": "ground", "input": {"sentence": "It runs daily \ud83d", "passages": ["It runs daily \ud83d"]}}
    await acme.send(requested(data=cut, correlationid="c"))
    accepted = await acme.next()
    assert (accepted["type"], accepted["correlationid"]) == ("citeproof.run.accepted.v1", "c")
