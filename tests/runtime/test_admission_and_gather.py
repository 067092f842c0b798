"""What admission and gather tell each other. Neither writes the other's tables."""

import asyncio

import pytest

from citeproof_admission import bootstrap as admission
from citeproof_gather import bootstrap as gather
from citeproof_runtime import usage
from citeproof_runtime.messaging.streams import WORK
from citeproof_runtime.resources import Resources
from tests.support.hosting import hosting
from tests.support.waiting import eventually

BLOCKED = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"


@pytest.fixture(autouse=True)
def without_embeddings(monkeypatch):
    monkeypatch.setenv("CITEPROOF_EMBEDDINGS", "0")


async def upload(http):
    await http.post("/v1/uploads", params={"name": "a.txt", "collection": "port"}, content="The crane is blue.")


async def test_an_upload_is_read_and_cleared_although_the_event_and_its_answer_are_lost(resources, backend):
    async with hosting(resources, admission.build) as http:
        await upload(http)
        await resources.broker.connection.jetstream().purge_stream(WORK)
        backend.sql("UPDATE uploads SET queued_at = now() - interval '1 minute'")
        async with hosting(Resources.of(backend.settings()), gather.build):
            await eventually(lambda: backend.value("SELECT read_at FROM uploads"))
            backend.sql("UPDATE uploads SET read_at = NULL, queued_at = now() - interval '1 minute'")
            await eventually(lambda: backend.value("SELECT read_at FROM uploads"))
    assert backend.sql("SELECT text FROM documents") == [("The crane is blue.",)]


async def test_a_removal_waits_for_the_run_that_is_being_admitted_on_the_collection(resources, backend):
    async with hosting(resources, admission.build, gather.build) as http:
        await upload(http)
        await eventually(lambda: backend.value("SELECT read_at FROM uploads"))
        async with resources.database.transaction() as admitting:
            await usage.lock_tenant(admitting, "acme")
            removal = asyncio.create_task(http.delete("/v1/collections/port"))
            await eventually(lambda: backend.value(BLOCKED) or removal.done())
            assert not removal.done()
        assert (await removal).is_success
