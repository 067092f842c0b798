import asyncio
import json

import httpx
import pytest
from fastapi import FastAPI, Request

from citeproof_contracts import limits
from citeproof_runtime.fair_semaphore import FairSemaphore
from citeproof_runtime.http import problems
from citeproof_runtime.http.limits import RequestLimits


@pytest.fixture
async def http():
    app, in_memory, released = FastAPI(), [], asyncio.Event()
    app.add_middleware(RequestLimits)
    problems.install(app)

    @app.post("/")
    async def echo(request: Request):
        in_memory.append(body := await request.body())
        await asyncio.sleep(0.02)
        at_once = len(in_memory)
        in_memory.pop()
        return {"bytes": len(body), "at_once": at_once}

    @app.get("/wait")
    async def wait():
        await released.wait()

    @app.get("/release")
    async def release():
        released.set()

    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://citeproof") as http:
        yield http


async def chunks(count, size=1_000_000):
    for _ in range(count):
        yield b"x" * size


async def test_large_bodies_are_in_memory_one_at_a_time_and_small_ones_do_not_wait(http):
    large = await asyncio.gather(*(http.post("/", content=chunks(2)) for _ in range(5)))
    assert [each.json() for each in large] == [{"bytes": 2_000_000, "at_once": 1}] * 5
    small = await asyncio.gather(*(http.post("/", content=b"x") for _ in range(20)))
    assert max(each.json()["at_once"] for each in small) > 1


async def test_open_requests_are_bounded_and_one_sender_cannot_shut_out_another(http):
    flood = [asyncio.create_task(http.request("GET", "/wait", content=b"x" * 16_000)) for _ in range(150)]
    refused = await flood[-1]
    assert (refused.json()["code"], refused.headers["retry-after"]) == ("rate_limited", "1")
    assert (await http.get("/release", headers={"Authorization": "Bearer other"})).is_success
    assert 100 < sum(each.is_success for each in await asyncio.gather(*flood)) < 110
    assert (await http.post("/", content=b"x" * 16_000)).is_success


async def test_a_slow_sender_takes_no_turn(http):
    other_answered = asyncio.Event()

    async def slow():
        yield b"x" * 1_000_000
        await other_answered.wait()

    waiting = asyncio.create_task(http.post("/", content=slow()))
    assert (await http.post("/", content=chunks(2))).is_success
    other_answered.set()
    assert (await waiting).is_success


async def test_a_body_with_too_many_bytes_or_values_is_refused(http):
    assert "20 MB" in (await http.post("/", content=chunks(21))).json()["detail"]
    refused = await http.post("/", content=json.dumps([0] * (limits.REQUEST_VALUES + 1)))
    assert (refused.status_code, refused.json()["code"]) == (413, "input_too_large")
    assert (await http.post("/", content=json.dumps(['",[{' * limits.REQUEST_VALUES]))).is_success


async def test_a_cancelled_waiter_or_holder_gives_its_slot_back():
    semaphore, order = FairSemaphore(1, spare=0), []

    async def hold(name, seconds):
        async with semaphore.slot("acme"):
            order.append(name)
            await asyncio.sleep(seconds)

    tasks = [asyncio.create_task(hold(*each)) for each in (("holder", 600), ("waiter", 600), ("last", 0))]
    await asyncio.sleep(0)
    tasks[1].cancel()
    tasks[0].cancel()
    await tasks[2]
    assert order == ["holder", "last"]
