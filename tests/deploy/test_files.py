"""The deployment files and pages agree with the code."""

import re

import pytest
import yaml

from citeproof_cli import known_settings
from citeproof_contracts.services import SERVICES
from citeproof_models.model_settings import ModelSettings
from citeproof_runtime.messaging import streams
from deploy.tools import DEPLOY, ROOT, generate

STREAMS = {streams.WORK, streams.REQUESTS, streams.OUTCOMES}


def test_the_generated_files_are_current():
    stale = [name for name, text in generate.files().items() if (ROOT / name).read_text(encoding="utf-8") != text]
    assert stale == [], "run `make deploy-files`"


def test_every_setting_says_what_it_means():
    fields = {
        name: f for group in known_settings.settings_classes() for name, f in known_settings.variables_of(group).items()
    }
    assert [name for name, field in fields.items() if not field.description] == []


@pytest.mark.parametrize(
    "pattern", ["Dockerfile", "deploy/**/*.yaml", "deploy/*.sh", "docs/*.md", "*/*/src/**/*.py", "cli/src/**/*.py"]
)
def test_every_variable_that_is_named_is_a_setting(pattern):
    named = {name for file in ROOT.glob(pattern) for name in re.findall(r"CITEPROOF_[A-Z_]*[A-Z]\b", file.read_text())}
    assert named
    assert named - STREAMS - known_settings.names() == set()


def test_every_alert_has_its_runbook_entry_and_its_test():
    folder = DEPLOY / "observability"
    rules = [
        rule for group in yaml.safe_load((folder / "alerts.yaml").read_text())["groups"] for rule in group["rules"]
    ]
    cases = yaml.safe_load((folder / "alerts_test.yaml").read_text())["tests"]
    fired = {check["alertname"] for case in cases for check in case["alert_rule_test"] if check.get("exp_alerts")}
    entries = set(re.findall(r"^### (Citeproof\w+)$", (ROOT / "docs/observability.md").read_text(), re.MULTILINE))
    assert {rule["alert"] for rule in rules} == fired == entries
    for rule in rules:
        assert rule["annotations"]["runbook"] == f"docs/observability.md#{rule['alert'].lower()}"


def test_the_ingress_names_a_class():
    assert yaml.safe_load((DEPLOY / "k8s/all/ingress.yaml").read_text())["spec"]["ingressClassName"]


def test_in_compose_every_service_has_a_name_for_a_model_server_on_the_host(monkeypatch):
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
    ((name, address),) = {tuple(host.split(":")) for service in SERVICES for host in services[service]["extra_hosts"]}
    assert address == "host-gateway"
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://{name}:11434/v1")
    assert ModelSettings(model="openai-compatible").self_hosted


def test_the_architecture_page_follows_a_claim_through_files_that_exist():
    page = (ROOT / "docs/architecture.md").read_text()
    named = set(re.findall(r"`(citeproof_\w+/[\w/]+\.py)`", page))
    assert {f"citeproof_{service}" for service in SERVICES} <= {name.partition("/")[0] for name in named}
    sources = [ROOT / "cli/src", *ROOT.glob("*/*/src")]
    assert [name for name in named if not any((folder / name).is_file() for folder in sources)] == []
