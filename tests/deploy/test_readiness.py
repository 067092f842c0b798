import asyncio
from dataclasses import replace

import psycopg
import pytest

from citeproof_runtime import schema
from citeproof_runtime.messaging.streams import WORK
from tests.support.hosting import hosting
from tests.support.stub_stages import empty, stub_services
from tests.support.waiting import WAIT_SECONDS, eventually


@pytest.fixture
async def http(resources):
    async with hosting(resources, *stub_services(empty, "verify")) as http:
        assert (await http.get("/readyz")).status_code == 200
        yield http


async def becomes(http, fault):
    """Wait until `/readyz` reports this fault or, for None, reports ready."""
    async with asyncio.timeout(WAIT_SECONDS):
        while True:
            answer = await http.get("/readyz")
            if (fault in answer.json()["faults"] and answer.status_code == 503) if fault else answer.is_success:
                break
            await asyncio.sleep(0.02)
    assert (await http.get("/healthz")).is_success


async def test_a_service_is_unready_while_its_database_refuses_it(http, backend, postgres_url):
    name = backend.database_url.rpartition("/")[2]
    with psycopg.connect(postgres_url, autocommit=True) as server:
        server.execute(f'ALTER DATABASE "{name}" ALLOW_CONNECTIONS false')
        server.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])
        await becomes(http, "database")
        server.execute(f'ALTER DATABASE "{name}" ALLOW_CONNECTIONS true')
    await becomes(http, None)


async def test_a_service_is_unready_while_the_broker_is_down(http, backend):
    await asyncio.to_thread(backend.nats.stop)
    await becomes(http, "broker")
    await asyncio.to_thread(backend.nats.start)
    await becomes(http, None)


async def test_a_service_is_unready_while_its_consumer_is_gone(http, resources):
    jetstream = resources.broker.connection.jetstream()
    # While this stream has the subjects, the service cannot put its own back.
    subjects = (await jetstream.stream_info(WORK)).config.subjects
    await jetstream.delete_stream(WORK)
    await jetstream.add_stream(name="IN_THE_WAY", subjects=subjects)
    await becomes(http, "consumer verify-stage-queued")
    await jetstream.delete_stream("IN_THE_WAY")
    await becomes(http, None)


async def test_a_release_waits_for_its_migration_and_accepts_a_later_one(resources, backend, monkeypatch):
    monkeypatch.setattr(schema, "_POLL_SECONDS", 0.01)
    database = resources.for_service("publish").database
    backend.sql("UPDATE publish.alembic_version SET version_num = '0000'")
    backend.sql("ALTER VIEW gather.documents_v1 RENAME TO hidden")
    (revision, view) = await schema.missing_for(database, "publish")
    assert (revision.split()[0], view) == ("publish", "gather.documents_v1")
    assert await schema.missing_for(resources.for_service("verify").database, "verify") == []

    waiting = asyncio.create_task(schema.wait_until_migrated(database, "publish"))
    assert (await asyncio.wait([waiting], timeout=0.1))[1] == {waiting}
    backend.sql("UPDATE publish.alembic_version SET version_num = '9999'")
    backend.sql("ALTER VIEW gather.hidden RENAME TO documents_v1")
    await waiting


async def test_probes_that_overlap_share_one_slow_check(resources):
    calls, finish = [], asyncio.Event()

    async def check():
        calls.append("started")
        await finish.wait()
        return ["a model is damaged"]

    (build,) = stub_services(empty, "verify")
    async with hosting(resources, lambda resources: replace(build(resources), checks=[check])) as http:
        abandoned = asyncio.create_task(http.get("/readyz"))
        await eventually(lambda: calls)
        abandoned.cancel()
        waiting = asyncio.create_task(http.get("/readyz"))
        assert (await asyncio.wait([waiting], timeout=0.5))[1] == {waiting}
        assert calls == ["started"]
        finish.set()
        assert (await waiting).json() == {"faults": ["a model is damaged"]}
