"""A real kube-apiserver and etcd on loopback. With no node or controller, they validate manifests and run nothing."""

import os
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from citeproof_cli.stack.programs import find_or_download
from citeproof_cli.stack.servers import Server, free_port

_CONDA = {
    "etcd": "etcd",
    "kube-apiserver": "kubernetes-server",
    "kubectl": "kubernetes-client",
    "docker-compose": "docker-compose",
}
# conda-forge's Prometheus comes without promtool. Debian 13 gives it a package of its own.
_DEBIAN = {"promtool": ("promtool", "prometheus")}


class ToolFailedError(Exception):
    """A tool exited with an error, or a check of the files failed."""


@cache
def program(name: str) -> Path:
    return find_or_download(name, print, conda=_CONDA.get(name, ""), debian=_DEBIAN.get(name, ()))


def run(name: str, *arguments: str | Path, stdin: str = "") -> str:
    """Run a tool without the caller's environment, which may point at a real cluster or hold real secrets."""
    ran = subprocess.run(
        [program(name), *arguments], input=stdin, capture_output=True, text=True, check=False, env={"PATH": os.defpath}
    )
    if ran.returncode:
        raise ToolFailedError(ran.stderr.strip() + (f"\n{ran.stdout}" if name == "promtool" else ""))
    return ran.stdout


class _Etcd(Server):
    title = "etcd"

    def start(self) -> None:
        clients, peers = f"http://127.0.0.1:{self.port}", f"http://127.0.0.1:{free_port()}"
        options = {
            "data-dir": self.folder / "data",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
        }
        self._launch([program("etcd"), *(f"--{name}={value}" for name, value in options.items())], env={})


class _ApiServer(Server):
    title = "kube-apiserver"

    def __init__(self, folder: Path, etcd: _Etcd) -> None:
        super().__init__(folder)
        self._etcd = etcd
        self.cluster = Cluster(folder)

    def start(self) -> None:
        token, key = secrets.token_hex(16), self.folder / "accounts.key"
        (self.folder / "tokens").write_text(f"{token},validator,1,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        server = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": "apiserver.crt"}
        kubeconfig = {
            "clusters": [{"name": "it", "cluster": server}],
            "users": [{"name": "it", "user": {"token": token}}],
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "current-context": "it",
        }
        (self.folder / "kubeconfig").write_text(yaml.safe_dump(kubeconfig))
        options = {
            "etcd-servers": f"http://127.0.0.1:{self._etcd.port}",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",
            "secure-port": self.port,
            "cert-dir": self.folder,
            "token-auth-file": self.folder / "tokens",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://127.0.0.1",
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
            # Numbers to hand out to Services. Nothing is ever sent to them.
            "service-cluster-ip-range": "192.0.2.0/24",
        }
        self._launch([program("kube-apiserver"), *(f"--{name}={value}" for name, value in options.items())], env={})

    def _ready(self) -> bool:
        try:
            return super()._ready() and self.cluster.kubectl("get", "--raw", "/readyz") == "ok"
        except ToolFailedError:
            return False


@dataclass(frozen=True)
class Cluster:
    folder: Path

    def kubectl(self, *arguments: str | Path, stdin: str = "") -> str:
        own = f"--kubeconfig={self.folder}/kubeconfig", f"--cache-dir={self.folder}/cache"
        return run("kubectl", *own, *arguments, stdin=stdin)


@contextmanager
def started(folder: Path) -> Iterator[Cluster]:
    etcd = _Etcd(folder / "etcd")
    api = _ApiServer(folder / "api", etcd)
    with ExitStack() as running:
        for server in (etcd, api):
            running.callback(server.stop)
            server.start()
        yield api.cluster
