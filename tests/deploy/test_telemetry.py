"""Five processes export to one receiver. The runs are made once, and each test reads what arrived."""

import asyncio
import json
import re
import signal
from types import SimpleNamespace

import pytest
import yaml

from citeproof_cli.services import SERVICES
from citeproof_contracts.errors import CiteproofError
from citeproof_runtime import telemetry
from deploy.tools import DEPLOY, ROOT
from deploy.tools.validate import dashboard_queries
from tests.deploy.receiver import Receiver
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.model_server import Failure
from tests.support.backends import Backend
from tests.support.deployment import Deployment
from tests.support.upstream import Upstream, requested

TRACE, UPSTREAM_SPAN = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
QUESTION = "When did the Zanzibar ferry first carry quinces?"
DOCUMENT = "The Zanzibar ferry first carried quinces in 1998. Its captain kept marmosets."
PRIVATE = ("zanzibar", "quince", "marmoset")
# The first result of verify is refused, with an error that quotes it, as a real constraint's would.
FAIL_ONCE = """
CREATE SEQUENCE tries;
CREATE FUNCTION fail_once() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN IF nextval('public.tries') = 1 THEN RAISE 'refused: %', NEW.result; END IF; RETURN NEW; END $$;
CREATE TRIGGER fail_once BEFORE INSERT ON steps FOR EACH ROW
WHEN (NEW.stage = 'verify' AND NEW.question_ref IS NULL) EXECUTE FUNCTION fail_once()
"""


async def ask_by_event(backend):
    brief = {"kind": "brief", "input": {"question": QUESTION, "documents": [{"id": "log", "text": DOCUMENT}]}}
    async with Upstream(backend, "acme") as upstream:
        await upstream.send(requested(data=brief, traceparent=f"00-{TRACE}-{UPSTREAM_SPAN}-01"))
        return await upstream.next("run.published", "run.failed", "run.rejected")


@pytest.fixture(scope="module")
def seen(postgres_url, tmp_path_factory, servers):
    backend = Backend.start(postgres_url, tmp_path_factory.mktemp("nats"), servers)
    backend.sql(FAIL_ONCE)
    backend.sql("INSERT INTO rank_accounts (provider, balance_usd) VALUES ('dataforseo', 3)")
    backend.sql(
        "INSERT INTO dead_letters (id, subject, body, reason) VALUES ('1', 'citeproof.work.v1.verify.x', '', '')"
    )
    deployment = Deployment(backend, tmp_path_factory.mktemp("logs"))
    try:
        with Receiver() as receiver, FakeAnthropic() as claude:
            claude.script(Failure(529, "overloaded_error"))
            replicas = deployment.start(OTEL_EXPORTER_OTLP_ENDPOINT=receiver.url, **claude.environment)
            outcome = asyncio.run(ask_by_event(backend))
            client = deployment.client()
            client.ground("The Zanzibar ferry first carried quinces in 2011.", [DOCUMENT])
            with pytest.raises(CiteproofError):
                client.request("GET", "/v1/runs", params={"kind": QUESTION})
            with pytest.raises(CiteproofError):
                client.start(QUESTION, {})
            # What is still in a process's buffers goes out as it stops.
            for replica in replicas:
                replica.process.send_signal(signal.SIGTERM)
            assert [replica.process.wait() for replica in replicas] == [0] * 5
    finally:
        deployment.close()
        backend.nats.stop()
    logs = [line for replica in replicas for line in replica.log.read_text().splitlines()]
    trace = [span for span in receiver.spans() if span.trace_id == TRACE]
    return SimpleNamespace(outcome=outcome, receiver=receiver, trace=trace, logs=logs, bill=claude.bill)


def test_one_connected_trace_runs_from_the_upstream_app_through_five_processes(seen):
    assert seen.outcome["type"] == "citeproof.run.published.v1"
    assert seen.outcome["traceparent"].split("-")[1] == TRACE
    assert {span.resource["service.name"] for span in seen.trace} == {f"citeproof-{name}" for name in SERVICES}
    assert len({span.resource["service.instance.id"] for span in seen.trace}) == 5
    ids = {span.id for span in seen.trace}
    assert [(span.name, span.parent_id) for span in seen.trace if span.parent_id not in ids] == [
        ("admit", UPSTREAM_SPAN)
    ]


def test_each_stage_names_its_run_and_follows_the_messaging_conventions(seen):
    consumed = [span.attributes for span in seen.trace if "messaging.system.name" in span.attributes]
    assert {attributes["citeproof.run.id"] for attributes in consumed} == {seen.outcome["data"]["run_id"]}
    assert len({attributes["messaging.destination.name"] for attributes in consumed}) == 5
    assert {attributes["messaging.operation.type"] for attributes in consumed} == {"process"}


def test_the_trace_holds_a_stages_retry(seen):
    attempts = {
        s.attributes["citeproof.attempt"]: s.attributes.get("error.type") for s in seen.trace if s.name == "verify"
    }
    assert attempts == {1: "ProgrammingError", 2: None}


def test_the_trace_holds_model_calls_and_their_retry(seen):
    calls = [span.attributes for span in seen.trace if span.attributes.get("gen_ai.provider.name") == "anthropic"]
    assert sum("error.type" in call for call in calls) == 1
    assert any(call["gen_ai.usage.output_tokens"] > 0 for call in calls)
    assert any(span.attributes.get("gen_ai.provider.name") == "onnxruntime" for span in seen.trace)


def test_no_span_metric_or_log_holds_a_question_or_a_document(seen):
    everything = b" ".join(body for _, body in seen.receiver.received) + " ".join(seen.logs).encode()
    assert seen.outcome["data"]["run_id"].encode() in everything
    assert [word for word in PRIVATE if word.encode() in everything.lower()] == []


def test_every_log_line_is_json_and_a_failure_leads_to_its_trace(seen):
    (failure,) = [line for line in map(json.loads, seen.logs) if line["event"] == "stage failed"]
    assert (failure["trace_id"], failure["run_id"]) == (TRACE, seen.outcome["data"]["run_id"])


def queries():
    groups = yaml.safe_load((DEPLOY / "observability/alerts.yaml").read_text())["groups"]
    return [rule["expr"] for group in groups for rule in group["rules"]] + dashboard_queries(DEPLOY / "observability")


@pytest.mark.parametrize("query", queries(), ids=lambda query: " ".join(query.split())[:70])
def test_every_metric_and_label_that_a_dashboard_or_alert_names_is_emitted(seen, query):
    series = seen.receiver.series()
    labels = {name for group in re.findall(r"by \(([^)]*)\)", query) for name in group.split(", ")}
    labels |= set(re.findall(r'(\w+)(?:=~|!=|=)"', query))
    words = set(re.findall(r"\b[a-z]\w*\b(?! ?\()", re.sub(r'"[^"]*"', "", query)))
    names = words - labels - {"and", "or", "unless", "offset", "sum", "max", "min", "count"}
    assert names
    assert names <= set(series)
    for name in names:
        assert labels <= {label for found, _ in series[name] for label in found}


def test_the_metrics_count_what_happened(seen):
    series = seen.receiver.series()

    def total(name, **wanted):
        return sum(value for labels, value in series[name] if wanted.items() <= labels.items())

    assert (
        total("citeproof_requests_total", outcome="accepted") == total("citeproof_runs_total", status="published") == 2
    )
    assert total("citeproof_requests_total", outcome="invalid_input") == 1
    assert total("citeproof_retries_total", stage="verify") == 1
    assert total("citeproof_stage_duration_seconds_count", stage="verify") == 3
    assert total("citeproof_sentences_removed_total", kind="ground") == total("citeproof_verdicts_total") == 1
    assert total("citeproof_spend_total") == pytest.approx(float(seen.bill), abs=1e-6)
    assert total("citeproof_dead_letters", service="verify") == 1
    assert total("citeproof_provider_balance") == 3
    assert {labels["service"] for labels, ready in series["citeproof_ready"] if ready} == set(SERVICES)


def test_the_manual_lists_every_metric_of_ours(seen):
    manual = (ROOT / "docs/observability.md").read_text()
    ours = {re.sub("_(bucket|count|sum)$", "", name) for name in seen.receiver.series() if name.startswith("citeproof")}
    assert {name for name in ours if f"`{name}`" not in manual} == set()


@pytest.mark.parametrize(
    ("variables", "wanted"),
    [
        ({}, []),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1"}, ["TRACES", "METRICS"]),
        ({"OTEL_EXPORTER_OTLP_METRICS_ENDPOINT": "http://127.0.0.1"}, ["METRICS"]),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1", "OTEL_METRICS_EXPORTER": "none"}, ["TRACES"]),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1", "OTEL_SDK_DISABLED": "True"}, []),
    ],
)
def test_the_standard_variables_decide_what_is_sent(monkeypatch, variables, wanted):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert list(filter(telemetry.export_requested, telemetry.SIGNALS)) == wanted
