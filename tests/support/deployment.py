"""The services as separate processes."""

import os
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass

import httpx

from citeproof_cli.services import SERVICES
from citeproof_cli.stack.servers import free_port
from citeproof_client import Client
from tests.support.backends import key_of
from tests.support.command import SCRIPTS, Command
from tests.support.ingress import Ingress
from tests.support.waiting import until


@dataclass
class Replica:
    service: str
    port: int
    process: subprocess.Popen
    log: object

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def ready(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/readyz", trust_env=False, verify=False).is_success


class Deployment:
    """Nothing runs until `start`. `command` says how to run a service, by default its own entry point."""

    def __init__(self, backend, folder):
        self.backend = backend
        self.folder = folder
        self.environment = dict(backend.environment)
        self.command = lambda service: [SCRIPTS / f"citeproof-{service}"]
        self.replicas = []
        self._ingress = Ingress(lambda service: [replica.port for replica in self.of(service)])
        self.url = self._ingress.url

    def start(self, *services, replicas=1, wait=True, **environment):
        """Start replicas of these services, by default all five."""
        started = [self._spawn(service, environment) for service in (services or SERVICES) * replicas]
        self.replicas += started
        for replica in started if wait else ():
            until(replica.ready)
        return started

    def of(self, service):
        return [replica for replica in self.replicas if replica.service == service]

    def stop(self, replica, how=signal.SIGKILL):
        self.replicas.remove(replica)
        replica.process.send_signal(how)
        return replica.process.wait()

    def client(self, tenant="acme", user="owner"):
        return Client(self.url, key_of(tenant, user))

    def cli(self, tenant="acme", user="owner"):
        return Command(CITEPROOF_URL=self.url, CITEPROOF_API_KEY=key_of(tenant, user), **self.backend.environment)

    def close(self):
        for replica in list(self.replicas):
            self.stop(replica)
        self._ingress.stop()

    def _spawn(self, service, environment):
        port = free_port()
        log = self.folder / f"{service}-{port}.log"
        environment = {**os.environ, **self.environment, "CITEPROOF_PORT": port, **environment}
        with log.open("w") as output:
            process = subprocess.Popen(
                self.command(service), env={k: str(v) for k, v in environment.items()}, stdout=output, stderr=output
            )
        return Replica(service, port, process, log)
