"""`make validate-deploy` passes on the files as they are, and fails on each planted typo."""

import shutil

import pytest

from deploy.tools import DEPLOY, cluster, validate
from deploy.tools.cluster import ToolFailedError

pytestmark = pytest.mark.deployment

PRODUCTION, DEVELOPMENT = "k8s/overlays/production", "k8s/overlays/development"
TYPOS = [
    (PRODUCTION, "k8s/template/deployment.yaml", "readinessProbe", "readynessProbe", "readynessProbe"),
    (PRODUCTION, "k8s/template/deployment.yaml", "runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
    (
        PRODUCTION,
        "k8s/components/models/deployment.yaml",
        "name: models, mountPath",
        "name: modles, mountPath",
        "modles",
    ),
    (PRODUCTION, "k8s/services/verify/verify.yaml", "lagThreshold", "lagTreshold", "lagTreshold"),
    (PRODUCTION, "k8s/all/ingress.yaml", "citeproof-gather", "citeproof-gahter", "no Service is named"),
    (PRODUCTION, "k8s/components/http/service.yaml", "part-of: citeproof", "part-of: citeprof", "selects no pod"),
    (DEVELOPMENT, "k8s/backends/postgres.yaml", "ReadWriteOnce", "ReadWriteOne", "ReadWriteOne"),
    ("k8s/services/gather", "k8s/services/gather/gather.yaml", "memory:", "memroy:", "memroy"),
    ("alerts", "observability/alerts.yaml", "citeproof_dead_letters", "citeproof_dead_leters", "CiteproofDeadLetters"),
    (
        "dashboards",
        "observability/grafana/dashboards/citeproof-service.json",
        "_quantile",
        "_quantil",
        "unknown function",
    ),
    ("compose", "compose.yaml", "stop_grace_period", "stop_grace_perod", "stop_grace_perod"),
    ("compose", "compose.yaml", "./compose/proxy.conf", "./compose/proxi.conf", "proxi.conf"),
]


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with cluster.started(tmp_path_factory.mktemp("cluster")) as api:
        validate.prepare(api, DEPLOY)
        yield api


def planted(folder, file, right, wrong):
    copy = shutil.copytree(DEPLOY, folder / "deploy", ignore=shutil.ignore_patterns("*.env"))
    (copy / file).write_text((copy / file).read_text().replace(right, wrong))
    return copy


def test_the_files_pass(api, tmp_path):
    checks = dict(validate.checks(api, DEPLOY, tmp_path))
    assert set(checks) >= {name for name, *_ in TYPOS}
    for check in checks.values():
        check()


@pytest.mark.parametrize(("check", "file", "right", "wrong", "said"), TYPOS, ids=[typo[3] for typo in TYPOS])
def test_a_planted_typo_is_named(api, tmp_path, check, file, right, wrong, said):
    with pytest.raises(ToolFailedError, match=said):
        dict(validate.checks(api, planted(tmp_path, file, right, wrong), tmp_path))[check]()


def test_one_typo_fails_the_whole_command(tmp_path, capsys):
    assert validate.main(planted(tmp_path, "k8s/migration/job.yaml", "backoffLimit", "backofLimit")) == 1
    assert f"FAILED  {PRODUCTION}" in capsys.readouterr().out
