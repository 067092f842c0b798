"""A run as a real Jaeger shows it."""

import signal
import sys

import httpx
import pytest

from citeproof_cli.stack.programs import find_or_download
from citeproof_cli.stack.servers import Server, free_port
from citeproof_contracts.services import SERVICES
from tests.support.waiting import until

pytestmark = pytest.mark.deployment

FACT = "The ferry carried 1,000 passengers in 2019."
OTHER_LISTENERS = (
    "admin.http.host-port",
    "query.grpc-server.host-port",
    "collector.http-server.host-port",
    "processor.jaeger-binary.server-host-port",
    "processor.jaeger-compact.server-host-port",
    "processor.zipkin-compact.server-host-port",
    "http-server.host-port",
)


class Jaeger(Server):
    title = "Jaeger"

    def start(self):
        self.zipkin, collector = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
        addresses = {name: f"127.0.0.1:{free_port()}" for name in OTHER_LISTENERS} | {
            "query.http-server.host-port": f"127.0.0.1:{self.port}",
            "collector.zipkin.host-port": self.zipkin,
            "collector.grpc-server.host-port": collector,
            "reporter.grpc.host-port": collector,
        }
        program = find_or_download("jaeger-all-in-one", print, conda="jaeger-all-in-one")
        options = [f"--{name}={address}" for name, address in addresses.items()]
        self._launch([program, *options], env={"JAEGER_DISABLED": "true"})

    def traces(self, service, run_id):
        query = {"service": f"citeproof-{service}", "tag": f"citeproof.run.id:{run_id}"}
        return httpx.get(f"http://127.0.0.1:{self.port}/api/traces", params=query, trust_env=False).json()["data"]


@pytest.fixture
def jaeger(tmp_path):
    server = Jaeger(tmp_path / "jaeger")
    server.start()
    yield server
    server.stop()


def test_one_run_is_one_trace_across_all_five_services(jaeger, deployment):
    deployment.command = lambda service: [sys.executable, "-m", "tests.deploy.zipkin_service", service]
    endpoint = f"http://{jaeger.zipkin}/api/v2/spans"
    replicas = deployment.start(OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=endpoint, OTEL_EXPORTER_ZIPKIN_ENDPOINT=endpoint)
    client = deployment.client()
    runs = [client.ground(sentence, [FACT]).run_id for sentence in (FACT, FACT.replace("1,000", "2,000"))]
    # What is still in a process's buffers goes out as it stops.
    assert [deployment.stop(replica, signal.SIGTERM) for replica in replicas] == [0] * len(SERVICES)

    trace_ids = set()
    for run_id in runs:
        until(lambda run_id=run_id: all(jaeger.traces(service, run_id) for service in SERVICES))
        (trace_id,) = {trace["traceID"] for service in SERVICES for trace in jaeger.traces(service, run_id)}
        (trace,) = jaeger.traces("publish", run_id)
        spans = {span["spanID"]: span for span in trace["spans"]}
        (span,) = (each for each in spans.values() if each["operationName"] == "publish")
        chain = [span]
        while span["references"]:
            chain.append(span := spans[span["references"][0]["spanID"]])
        services = [trace["processes"][each["processID"]]["serviceName"] for each in reversed(chain)]
        assert services == [f"citeproof-{service}" for service in SERVICES]
        trace_ids.add(trace_id)
    assert len(trace_ids) == len(runs)
