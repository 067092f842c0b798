"""The services on a real three-node NATS cluster, with empty stages."""

import asyncio
import json
from contextlib import suppress
from itertools import count

import httpx
import nats
import pytest
from nats.errors import Error as NatsError

from citeproof_cli.stack.servers import Nats, free_port
from citeproof_runtime.messaging.streams import OUTCOMES, REQUESTS, WORK
from tests.support import stub_stages
from tests.support.backends import TENANTS
from tests.support.hosting import calling_as
from tests.support.waiting import eventually

pytestmark = pytest.mark.deployment

CALLERS = 8


@pytest.fixture
def nodes(tmp_path):
    """Three servers by name. They have only just been started, so may have no leader yet."""
    passwords = {tenant: f"{tenant}-secret" for tenant in TENANTS}
    nodes = {name: Nats(tmp_path / name, "services", passwords) for name in ("a", "b", "c")}
    route_ports = {name: free_port() for name in nodes}
    routes = json.dumps([f"nats://127.0.0.1:{port}" for port in route_ports.values()])
    for name, node in nodes.items():
        node.monitoring = free_port()
        with (node.folder / "nats.conf").open("a") as configuration:
            configuration.write(f"""
                server_name: {name}
                http: "127.0.0.1:{node.monitoring}"
                cluster {{ name: test, listen: "127.0.0.1:{route_ports[name]}", routes: {routes} }}
            """)
        node.start()
    yield nodes
    for node in nodes.values():
        node.stop()


def urls(nodes, user="_services", password="services"):
    return [node.url_of(user, password) for node in nodes.values()]


async def streams_of(nodes):
    connection = await nats.connect(urls(nodes))
    try:
        return {name: await connection.jetstream().stream_info(name) for name in (WORK, REQUESTS, OUTCOMES)}
    finally:
        await connection.close()


async def call(http, numbers, admitted, stop):
    """Start one run after another, as a caller who retries when told that the queue is unavailable."""
    while not stop.is_set():
        body = {"kind": "check", "input": {"claim": f"Claim {next(numbers)} holds.", "web": True}}
        while (answer := await http.post("/v1/runs", json=body)).json().get("code") == "queue_unavailable":
            await asyncio.sleep(0.2)
        admitted.append(run_id := answer.raise_for_status().json()["run_id"])
        while (await http.get(f"/v1/runs/{run_id}?wait=10")).json()["status"] in ("queued", "running"):
            pass


async def published_outcomes(nodes, wanted):
    """Return the runs that the tenant's durable consumer says were published, once it has said `wanted`."""
    connection, seen = await nats.connect(urls(nodes, "acme", "acme-secret")), set()
    outcomes = await connection.jetstream().pull_subscribe_bind(durable="acme", stream=OUTCOMES)
    async with asyncio.timeout(120):
        while not seen >= wanted:
            with suppress(NatsError, TimeoutError):
                for message in await outcomes.fetch(100, timeout=2):
                    await message.ack()
                    if (event := json.loads(message.data))["type"] == "citeproof.run.published.v1":
                        seen.add(event["data"]["run_id"])
    await connection.close()
    return seen


async def test_five_services_start_at_once_and_lose_no_run_when_the_leader_is_killed(nodes, deployment):
    backend = deployment.backend
    deployment.command = stub_stages.command_for(stub_stages.__name__)
    deployment.environment["CITEPROOF_BROKER_URL"] = ",".join(urls(nodes))
    await asyncio.to_thread(deployment.start, CITEPROOF_BROKER_REPLICAS=3)
    # This one has no setting for replicas, and is told of one node only.
    leader = (await streams_of(nodes))[WORK].cluster.leader
    await asyncio.to_thread(deployment.start, "verify", CITEPROOF_BROKER_URL=nodes[leader].url)
    assert [stream.config.num_replicas for stream in (await streams_of(nodes)).values()] == [3, 3, 3]

    admitted, numbers, stop = [], count(), asyncio.Event()
    async with httpx.AsyncClient(
        base_url=deployment.url, headers=calling_as("acme"), timeout=60, trust_env=False
    ) as http:
        callers = asyncio.gather(*(call(http, numbers, admitted, stop) for _ in range(CALLERS)))
        await eventually(lambda: len(admitted) >= 50 or callers.done())
        nodes.pop(leader).process.kill()
        before = len(admitted)
        await eventually(lambda: len(admitted) >= before + 100 or callers.done())
        stop.set()
        await asyncio.wait_for(callers, 120)

    assert (await streams_of(nodes))[WORK].cluster.leader in nodes
    assert backend.sql("SELECT status, count(*) FROM runs WHERE step = cardinality(stages) GROUP BY 1") == [
        ("published", len(admitted))
    ]
    assert backend.value("SELECT count(*) FROM dead_letters") == 0
    assert await published_outcomes(nodes, set(admitted)) == set(admitted)
    await eventually(lambda: all(replica.ready() for replica in deployment.replicas))
    print(f"{len(admitted)} runs were published")


async def test_any_node_tells_keda_which_one_leads_a_consumer_and_that_one_tells_its_lag(nodes, deployment):
    """KEDA takes the lag from the leader, which may be any node, so it must reach all their monitoring ports."""
    deployment.command = stub_stages.command_for(stub_stages.__name__)
    deployment.environment["CITEPROOF_BROKER_URL"] = ",".join(urls(nodes))
    (verify,) = await asyncio.to_thread(deployment.start, "verify", CITEPROOF_BROKER_REPLICAS=3)
    deployment.stop(verify)
    connection = await nats.connect(urls(nodes))
    jetstream = connection.jetstream()
    for _ in range(5):
        await jetstream.publish("citeproof.work.v1.verify.stage.queued", b"{}")
    leader = (await jetstream.consumer_info(WORK, "verify-stage-queued")).cluster.leader
    await connection.close()

    def consumer_at(node):
        query = {"acc": "_services", "consumers": "true", "config": "true"}
        answer = httpx.get(f"http://127.0.0.1:{node.monitoring}/jsz", params=query, trust_env=False).json()
        (stream,) = (each for each in answer["account_details"][0]["stream_detail"] if each["name"] == WORK)
        (consumer,) = stream["consumer_detail"]
        return consumer

    assert {consumer_at(node)["cluster"]["leader"] for node in nodes.values()} == {leader}
    assert sum(consumer_at(nodes[leader])[count] for count in ("num_pending", "num_ack_pending")) == 5
