"""The configuration that the compose file and the overlays give to NATS and nginx, on the real programs."""

import os
import subprocess

import httpx
import pytest
import yaml

from citeproof_cli.services import SERVICES
from citeproof_cli.stack import programs
from citeproof_cli.stack.servers import Server, free_port
from citeproof_contracts.routes import ROUTES, service_for
from deploy.tools import DEPLOY, cluster
from deploy.tools.references import of_kind

pytestmark = pytest.mark.deployment


class Program(Server):
    title = "the server"

    def run(self, *command, **options):
        self._launch(command, **options)


@pytest.fixture
def server(tmp_path):
    server = Program(tmp_path / "server")
    yield server
    server.stop()


def test_services_sign_in_with_the_generated_secrets_and_keda_finds_their_consumers(server, deployment, tmp_path):
    subprocess.run(["sh", DEPLOY / "secrets.sh", tmp_path / "env"], check=True)
    secrets, monitoring = dict(line.split("=", 1) for line in (tmp_path / "env").read_text().split()), free_port()
    for name in ("nats.conf", "accounts.conf"):
        text = (DEPLOY / "k8s/backends" / name).read_text()
        (server.folder / name).write_text(text.replace("/data", f'"{server.folder}"'))
    here = "--addr=127.0.0.1", f"--port={server.port}", f"--http_port={monitoring}"
    server.run(programs.nats_server(print), "--config", server.folder / "nats.conf", *here, env=secrets)
    broker_url = secrets["CITEPROOF_BROKER_URL"].replace("@nats:4222", f"@127.0.0.1:{server.port}")
    deployment.start(CITEPROOF_BROKER_URL=broker_url)

    production = list(yaml.safe_load_all(cluster.run("kubectl", "kustomize", DEPLOY / "k8s/overlays/production")))
    for service in SERVICES:
        triggers = of_kind(production, "ScaledObject")[f"citeproof-{service}"]["spec"]["triggers"]
        watched = [trigger["metadata"] for trigger in triggers if trigger["type"] == "nats-jetstream"]
        assert watched
        for wanted in watched:
            # The request that KEDA makes.
            query = {"acc": wanted["account"], "consumers": "true", "config": "true"}
            answer = httpx.get(f"http://127.0.0.1:{monitoring}/jsz", params=query, trust_env=False).json()
            (account,) = answer["account_details"]
            (stream,) = (stream for stream in account["stream_detail"] if stream["name"] == wanted["stream"])
            lag = {each["name"]: each["num_pending"] + each["num_ack_pending"] for each in stream["consumer_detail"]}
            assert lag[wanted["consumer"]] == 0
            assert wanted["consumer"].startswith(service)


def test_the_proxy_routes_as_the_route_table_does(server):
    """It names the service that it chose, where in compose it would look that name up and pass the request on."""
    site = (DEPLOY / "compose/proxy.conf").read_text()
    for theirs, ours in {
        "listen 8080;": f"listen 127.0.0.1:{server.port};",
        "resolver 127.0.0.11 valid=5s;": "",
        "proxy_pass http://$service:8000;": "return 200 $service;",
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    scratch = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    # Only root may name a user, and root must: this build's default group does not exist on Debian.
    user = "user root root;" if os.geteuid() == 0 else ""
    main = user + "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
    (server.folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch} {site} }}")
    server.run(
        programs.find_or_download("nginx", print, conda="nginx"),
        "-e",
        "stderr",
        "-p",
        server.folder,
        "-c",
        "nginx.conf",
    )
    with httpx.Client(base_url=f"http://127.0.0.1:{server.port}", trust_env=False) as http:
        for path in (prefix + ending for prefix in ROUTES for ending in ("", "x", "x/y" if prefix == "/" else "/x/y")):
            assert http.get(path).text == service_for(path), path


def test_in_production_only_the_migration_has_the_database_owners_url():
    production = list(yaml.safe_load_all(cluster.run("kubectl", "kustomize", DEPLOY / "k8s/overlays/production")))
    sources = {
        (name, *variable["valueFrom"]["secretKeyRef"].values())
        for name, owner in of_kind(production, "Deployment", "Job").items()
        for container in owner["spec"]["template"]["spec"]["containers"]
        for variable in container["env"]
        if variable["name"] == "CITEPROOF_DATABASE_URL"
    }
    assert sources == {
        ("citeproof-migrate", "CITEPROOF_DATABASE_URL", "citeproof"),
        *((f"citeproof-{service}", service, "citeproof-database") for service in SERVICES),
    }
