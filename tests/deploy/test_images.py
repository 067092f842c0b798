"""Each service alone in a clean environment, installed by its image's script and started as its manifest says."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest
import yaml

from citeproof_cli.services import SERVICES
from citeproof_models.local import store
from citeproof_models.local.catalog import PINNED, Role
from deploy.tools import DEPLOY, ROOT, cluster
from deploy.tools.references import of_kind
from tests.support.backends import new_database
from tests.support.command import SCRIPTS, Command

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(1800)]

IMAGE_FOLDER = "/opt/citeproof"
FACT = "The Tamar ferry carried 41,000 passengers in 2019."
# What makes an image large, and the services that need it.
HEAVY = {
    "onnxruntime": {"gather", "verify", "synthesize"},
    "anthropic": {"gather", "verify", "synthesize"},
    "tantivy": {"gather"},
    "trafilatura": {"gather"},
    "typst": {"publish"},
    "rattler": set(),
    "pytest": set(),
}


def build_context(folder):
    """Only what .dockerignore lets through."""
    for name in re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (folder / name).parent.mkdir(exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def install(service, folder, context):
    environment = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    command = ["sh", "deploy/install.sh", service, folder]
    subprocess.run(command, cwd=context, env=environment, check=True, stderr=subprocess.PIPE, text=True)


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    """By the image's name, the folder that the Dockerfile would copy into it."""
    assert f'sh deploy/install.sh "$SERVICE" {IMAGE_FOLDER}' in (ROOT / "Dockerfile").read_text()
    folder = tmp_path_factory.mktemp("images")
    context = build_context(tmp_path_factory.mktemp("context"))
    for service in SERVICES:
        install(service, folder / service, context)
    return {f"citeproof-{service}": folder / service for service in SERVICES}


class Pods:
    """Does a kubelet's part: a container's command, with the image's and the manifest's variables and no others."""

    def __init__(self, images, secret, scratch):
        self._images, self._secret, self._scratch = images, secret, scratch
        manifests = list(yaml.safe_load_all(cluster.run("kubectl", "kustomize", DEPLOY / "k8s/overlays/development")))
        self._maps = of_kind(manifests, "ConfigMap")
        self.specs = {
            name: m["spec"]["template"]["spec"] for name, m in of_kind(manifests, "Deployment", "Job").items()
        }

    def command(self, container):
        image = self._images[container["image"].partition(":")[0]]
        variables = dict(re.findall(r"^ENV (\w+)=(.*)$", (ROOT / "Dockerfile").read_text(), re.MULTILINE))
        variables["PATH"] = variables["PATH"].replace(IMAGE_FOLDER, str(image)).replace("$PATH", os.defpath)
        for source in container.get("envFrom", ()):
            variables |= self._maps[source["configMapRef"]["name"]]["data"] if "configMapRef" in source else {}
        variables |= {entry["name"]: self._value(entry) for entry in container.get("env", ())}
        mounts = {mount["mountPath"] for mount in container.get("volumeMounts", ())}
        # One machine stands in for the pods' own addresses and volumes.
        cache = (
            store.folder_of(PINNED[Role.JUDGE]).parents[1] if variables["CITEPROOF_CACHE"] in mounts else "/dev/null"
        )
        variables |= {"CITEPROOF_HOST": "127.0.0.1", "CITEPROOF_CACHE": cache, "HOME": self._scratch}
        assignments = [f"{name}={value}" for name, value in variables.items()]
        return [
            "sh",
            "-c",
            'cd /; exec env -i CITEPROOF_PORT="$CITEPROOF_PORT" "$@"',
            "-",
            *assignments,
            *container["command"],
        ]

    def _value(self, entry):
        source = entry.get("valueFrom", {})
        return self._secret[source["secretKeyRef"]["key"]] if "secretKeyRef" in source else entry.get("value", "pod")


@pytest.mark.parametrize("service", SERVICES)
def test_an_image_holds_only_its_own_service_at_the_pinned_versions(images, service):
    (packages,) = images[f"citeproof-{service}"].glob("lib/python*/site-packages")
    assert {name for name in (*SERVICES, "cli") if (packages / f"citeproof_{name}").is_dir()} == {service}
    assert {name for name in HEAVY if (packages / name).is_dir()} == {name for name in HEAVY if service in HEAVY[name]}
    installed = {re.sub(r"[_.](?=.*-)", "-", found.stem.lower()) for found in packages.glob("*.dist-info")}
    pinned = {
        "-".join(pin) for pin in re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    }
    assert {name for name in installed - pinned if not name.startswith("citeproof")} == set()


def test_an_image_refuses_a_package_whose_hash_is_not_the_pinned_one(tmp_path):
    pins = build_context(tmp_path) / "requirements.txt"
    pins.write_text(
        re.sub(r"(?<=\nstructlog==)(\S+)(?: \\\n +--hash=\S+)+", rf"\1 --hash=sha256:{'0' * 64}", pins.read_text())
    )
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        install("admission", tmp_path / "image", tmp_path)
    assert "hash mismatch" in refusal.value.stderr.lower()


def test_the_five_images_migrate_an_empty_database_and_publish_runs(images, deployment, postgres_url, tmp_path):
    backend = deployment.backend
    backend.database_url = new_database(postgres_url, template="template0")
    pods = Pods(images, backend.environment, tmp_path)
    deployment.command = lambda service: pods.command(*pods.specs[f"citeproof-{service}"]["containers"])
    # Downloading needs this machine's network settings, which a container is not given.
    store.prepare(Role)
    for container in (each for spec in pods.specs.values() for each in spec.get("initContainers", ())):
        subprocess.run(pods.command(container), check=True)
    migrations = [subprocess.Popen(pods.command(each)) for each in pods.specs["citeproof-migrate"]["containers"]]
    assert [migration.wait() for migration in migrations] == [0] * len(SERVICES)

    for replica in deployment.start():
        (container,) = pods.specs[f"citeproof-{replica.service}"]["containers"]
        assert (
            Path(f"/proc/{replica.process.pid}/cmdline")
            .read_text()
            .startswith(str(images[f"citeproof-{replica.service}"]))
        )
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            assert httpx.get(replica.url + container[probe]["httpGet"]["path"], trust_env=False).is_success

    operator = Command(**backend.environment)
    operator("admin", "tenants", "add", "shop")
    key = operator("admin", "keys", "add", "shop", "owner").out.strip()
    user = Command(CITEPROOF_URL=deployment.url, CITEPROOF_API_KEY=key, **backend.environment)
    (tmp_path / "ferry.html").write_text(f"<html><body><article><p>{FACT}</p></article></body></html>")
    user("add", tmp_path / "ferry.html", "--wait")
    report = user("check", FACT, "--json").json
    assert (report["status"], report["verdict"]) == ("published", "SUPPORTED")
    assert user("ask", "How many passengers did the Tamar ferry carry in 2019?", "--json").json["answered"]
    user("export", report["run_id"], "--format", "pdf", "--output", tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    user("doctor")
