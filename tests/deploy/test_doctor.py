import asyncio
import socket

import pytest

from citeproof_admission import bootstrap as admission
from citeproof_cli.diagnosis.checks import run_checks
from tests.deploy.receiver import Receiver
from tests.support.backends import new_database
from tests.support.command import Command
from tests.support.hosting import hosting
from tests.support.stub_stages import empty, stub_services


@pytest.fixture
def doctor(monkeypatch, tmp_path):
    """Return a function that runs the checks and returns a line for each warning or fault."""

    def run(**variables):
        with monkeypatch.context() as patch:
            for name, value in {"CITEPROOF_HOME": tmp_path / "home", **variables}.items():
                patch.setenv(name, str(value))
            notes = run_checks()
        return [
            f"{note.state}: {note.message}"
            for note in notes
            if note.state != "ok" and note.check not in ("disk", "programs")
        ]

    return run


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_a_healthy_local_stack_has_no_fault(citeproof):
    rows = citeproof("doctor", "--json").rows
    assert {"database", "schema", "broker", "services", "API"} <= {row["check"] for row in rows if row["state"] == "ok"}


def test_a_fault_gives_exit_code_1_and_nothing_is_started(tmp_path):
    told = Command(CITEPROOF_HOME=tmp_path / "home", CITEPROOF_MODEL="anthropic")("doctor", code=1)
    assert "needs ANTHROPIC_API_KEY" in told.out
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({"CITEPROOF_CONCURENCY": 4}, "did you mean CITEPROOF_CONCURRENCY?"),
        ({"CITEPROOF_CONCURRENCY": "many"}, "fault: CITEPROOF_CONCURRENCY: "),
        ({"CITEPROOF_LOG_LEVEL": "loud"}, "fault: CITEPROOF_LOG_LEVEL: "),
        ({"ANTHROPIC_BASE_URL": "not a url"}, "fault: ANTHROPIC_BASE_URL: "),
        ({"CITEPROOF_MODEL_PRICES": "cheap"}, "must be JSON"),
        ({"CITEPROOF_WEB_PROVIDERS": "searxng"}, "needs CITEPROOF_SEARXNG_URL"),
        ({"CITEPROOF_MODEL": "anthropic", "ANTHROPIC_API_KEY": "k", "CITEPROOF_MODEL_NAME": "nonesuch"}, "nonesuch"),
        ({"CITEPROOF_JUDGE_MODEL": "./nowhere"}, "fault: CITEPROOF_JUDGE_MODEL: there is no folder"),
        ({"CITEPROOF_HOME": __file__}, "not a folder that you can write to"),
        ({"CITEPROOF_DATABASE_URL": "nonsense"}, "not a PostgreSQL URL"),
    ],
)
def test_a_wrong_setting_is_named(doctor, variables, said):
    (only,) = doctor(**variables)
    assert said in only


def test_servers_that_are_down_are_named_without_their_passwords(doctor, closed_port):
    address = f"user:hunter2@127.0.0.1:{closed_port}"
    told = doctor(
        CITEPROOF_DATABASE_URL=f"postgresql://{address}/x",
        CITEPROOF_BROKER_URL=f"nats://{address}",
        OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=f"http://{address}",
    )
    assert [line.split(":")[0] for line in told] == ["fault"] * 3
    assert "hunter2" not in " ".join(told)


def test_a_database_that_was_never_migrated_is_named(doctor, postgres_url):
    (only,) = doctor(CITEPROOF_DATABASE_URL=new_database(postgres_url, template="template0"))
    assert "run `citeproof migrate`" in only


def test_wrong_credentials_for_the_broker_are_named(doctor, backend):
    assert "Authorization Violation" in doctor(CITEPROOF_BROKER_URL=backend.nats.url_of("_services", "wrong"))[0]
    assert "not the services' credentials" in doctor(CITEPROOF_BROKER_URL=backend.nats_url("acme"))[0]


def test_a_wrong_key_is_named(doctor, citeproof):
    told = doctor(CITEPROOF_URL=citeproof.variables["CITEPROOF_URL"], CITEPROOF_API_KEY="cp_wrong")
    assert "fault: CITEPROOF_API_KEY: this API key is unknown or revoked" in told


def test_a_collector_is_tried_at_the_path_that_the_services_would_use(doctor):
    with Receiver() as receiver:
        assert doctor(OTEL_EXPORTER_OTLP_ENDPOINT=receiver.url) == []
        assert doctor(OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=receiver.url) == [f"fault: {receiver.url} answers HTTP 404"]


async def test_a_missing_service_the_kill_switch_and_an_old_queue_are_named(doctor, backend, resources):
    async with hosting(resources, admission.build, *stub_services(empty, "gather", "synthesize", "publish")):
        assert await asyncio.to_thread(doctor, **backend.environment) == ["fault: verify is not running"]
        backend.sql("INSERT INTO switches (name, enabled) VALUES ('research', false)")
        backend.sql(
            "INSERT INTO runs (id, tenant_id, kind, depth, title, input, setup, stages, stage, heartbeat_at)"
            " VALUES ('1', 'acme', 'check', 'quick', '', '{}', '{}', '{verify}', 'verify', now() - interval '20 min')"
        )
        told = await asyncio.to_thread(doctor, **backend.environment)
    assert "switched off" in told[0]
    assert told[1] == "fault: 1 waiting for verify, the oldest for 20 minutes"
