"""PostgreSQL and NATS from testcontainers. Port and data outlast a restart."""

import os
from contextlib import closing
from pathlib import Path

import docker
from docker.errors import DockerException
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import LogMessageWaitStrategy

from citeproof_cli.stack import servers


def engine_answers(default_socket=Path("/var/run/docker.sock")):
    """Return whether Docker is set up here, and its engine answers."""
    if not (os.environ.get("DOCKER_HOST") or default_socket.exists()):
        return False
    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (DockerException, OSError):
        return False


class _Contained:
    _container = None

    @property
    def alive(self):
        return self._container is not None

    def stop(self):
        if container := self._container:
            self._container = None
            container.get_wrapped_container().stop()
            container.stop()

    def _run(self, image, port, command, ready, **environment):
        """Start the container as the current user, so that its folder can be removed afterwards."""
        container = DockerContainer(image, command=command, env=environment, user=f"{os.getuid()}:{os.getgid()}")
        container.ports[str(port)] = ("127.0.0.1", self.port)
        container.with_volume_mapping(self.folder, "/data", "rw").waiting_for(LogMessageWaitStrategy(ready))
        self._container = container.start()


class Nats(_Contained, servers.Nats):
    def start(self):
        command = ["nats-server", "--config", "/data/nats.conf", "--jetstream", "--store_dir", "/data"]
        self._run("nats:2.11-alpine", 4222, command, "Server is ready")


class Postgres(_Contained, servers.Postgres):
    def start(self):
        settings = {**self._settings, "listen_addresses": "*", "unix_socket_directories": "/var/run/postgresql"}
        command = ["postgres", *(f"--{name}={value}" for name, value in settings.items())]
        # The server that the image starts to make the data folder is never process 1.
        ready = r"\[1\] LOG: +database system is ready to accept connections"
        accounts = {"POSTGRES_USER": "citeproof", "POSTGRES_PASSWORD": self._password}
        self._run("postgres:17", 5432, command, ready, PGDATA="/data/cluster", **accounts)
