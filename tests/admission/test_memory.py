"""What is sent by event, or as a store export, cannot take the service's memory."""

import asyncio

from citeproof_admission import bootstrap as admission
from citeproof_admission.admission import Admission
from citeproof_admission.exports import reader_process
from citeproof_runtime.messaging.streams import REQUESTS
from tests.support.hosting import hosting
from tests.support.upstream import GROUND, Upstream, requested

REVIEWS = "rating,date\n5,2024-01-02\n"


async def test_large_requests_by_event_are_neither_all_pulled_nor_all_parsed(resources, backend, monkeypatch):
    admit, released, in_hand = Admission.admit, asyncio.Event(), []

    async def held(self, submission):
        in_hand.append(submission.request_id)
        await released.wait()
        return await admit(self, submission)

    monkeypatch.setattr(Admission, "admit", held)
    large = {**GROUND, "input": {**GROUND["input"], "ignored": "x" * 900_000}}
    async with hosting(resources, admission.build), Upstream(backend, "acme") as app:
        for _ in range(60):
            await app.send(requested(data=large))
        state = await resources.broker.connection.jetstream().consumer_info(REQUESTS, "admission-run-requested")
        assert (len(in_hand), state.num_pending > 15) == (1, True)
        released.set()
        assert len({(await app.next("run.accepted"))["data"]["request_id"] for _ in range(60)}) == 60


async def test_an_export_that_takes_too_much_memory_is_refused_and_the_next_is_read(resources, monkeypatch):
    monkeypatch.setattr(reader_process, "MEMORY_BYTES", 80_000_000)
    # Every row is padded to the header's width.
    wide = "Handle,SKU," + ",".join(f"Shop {n}" for n in range(5_000)) + "\n" + "a,b\n" * 50_000
    async with hosting(resources, admission.build) as http:
        refused = (await http.post("/v1/exports?kind=inventory", content=wide)).json()
        assert (refused["code"], "too much memory" in refused["detail"]) == ("input_too_large", True)
        for _ in range(2):
            assert (await http.post("/v1/exports?kind=reviews", content=REVIEWS)).json()["rows"] == 1
