"""Runs a second through admission and the real stage runner, with empty stages, beside DBOS.

Five processes, the outbox, durable commits, and every span exported. DBOS gets the same PostgreSQL, and the best of
several ways to drive it.
"""

import json
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nats
import uvloop

from benchmarks.environments import run_peer
from tests.support import backends, stub_stages
from tests.support.deployment import Deployment
from tests.support.upstream import requested

RUNS, IN_FLIGHT = 8_000, 1_024
PEER_RUNS = 800
PEER_WAYS = [("threads", 4, 1), ("threads", 16, 1), ("tasks", 16, 1), ("threads", 4, 2)]


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


async def drive(backend, runs):
    """Seconds from the first `run.requested` to the last `run.published`."""
    connection = await nats.connect(backend.nats_url("acme"))
    published = await connection.subscribe("citeproof.v1.acme.run.published")
    started = time.perf_counter()
    for number in range(runs + IN_FLIGHT):
        if number >= IN_FLIGHT:
            await published.next_msg(60)
        if number < runs:
            event = requested(data={"kind": "check", "input": {"claim": f"Claim {number} holds.", "web": True}})
            await connection.publish("citeproof.v1.acme.run.requested", json.dumps(event).encode())
    seconds = time.perf_counter() - started
    await connection.close()
    return seconds


def start_services(stack, postgres_url, folder):
    collector = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Collector))
    threading.Thread(target=collector.serve_forever, daemon=True).start()
    stack.callback(collector.shutdown)
    backend = backends.Backend.start(postgres_url, folder / "nats")
    stack.callback(backend.nats.stop)
    backend.limit("acme", runs_in_flight=IN_FLIGHT)
    deployment = Deployment(backend, folder)
    stack.callback(deployment.close)
    deployment.command = stub_stages.command_for(stub_stages.__name__)
    deployment.environment = {name: url for name, url in backend.environment.items() if name.endswith("_URL")}
    deployment.start(
        CITEPROOF_CONCURRENCY=IN_FLIGHT, OTEL_EXPORTER_OTLP_ENDPOINT=f"http://127.0.0.1:{collector.server_port}"
    )
    return deployment


def ours(postgres_url, folder):
    with ExitStack() as stack:
        backend = start_services(stack, postgres_url, folder).backend
        uvloop.run(drive(backend, IN_FLIGHT))
        seconds = uvloop.run(drive(backend, RUNS))
        assert backend.value("SELECT count(*) FROM reports") == RUNS + IN_FLIGHT
    return RUNS / seconds


def peer(postgres_url, style, at_once, processes):
    url = backends.new_database(postgres_url, template="template0")
    task = {"database_url": url, "style": style, "at_once": at_once, "runs": PEER_RUNS // processes}
    run_peer("dbos", {**task, "runs": 0, "start_at": 0})
    with ThreadPoolExecutor() as pool:
        times = list(pool.map(run_peer, ["dbos"] * processes, [{**task, "start_at": time.time() + 5}] * processes))
    return PEER_RUNS / (max(t["ended"] for t in times) - min(t["started"] for t in times))


def measure():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        postgres = backends.start_postgres(Path(folder) / "postgres")
        stack.callback(postgres.stop)
        rate = ours(postgres.url, Path(folder))
        rates = {
            f"{style} {n} x {processes}": peer(postgres.url, style, n, processes) for style, n, processes in PEER_WAYS
        }
    best = max(rates.values())
    return {"ours": rate, "peer": best, "ratio": rate / best, "unit": "runs a second", "peers": rates}
