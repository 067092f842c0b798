"""Starts and stops PostgreSQL and NATS on loopback, always with passwords."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from citeproof_cli.stack import StackError, programs
from citeproof_cli.stack.home import write_private
from citeproof_contracts import nats_accounts

_START_SECONDS = 120
_STOP_SECONDS = 30


def free_port(preferred: int = 0) -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        with suppress(OSError), socket.create_server(("127.0.0.1", preferred)) as listener:
            return int(listener.getsockname()[1])
        return int(spare.getsockname()[1])


def stop_recorded(folder: Path) -> None:
    """Stop the server that was started in this folder, even by a stack that has since been killed."""
    record = folder / "process"
    with suppress(FileNotFoundError, ValueError, psutil.NoSuchProcess):
        pid, created, owner = record.read_text().split(maxsplit=2)
        process = psutil.Process(int(pid))
        # Pids are reused, and a copied folder still records the original's server.
        if abs(process.create_time() - float(created)) < 2 and owner == str(folder):
            process.send_signal(signal.SIGINT)
            deadline = time.monotonic() + _STOP_SECONDS
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.02)
            process.kill()
    record.unlink(missing_ok=True)


class Server:
    title: str

    def __init__(self, folder: Path, port: int = 0) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stop_recorded(folder)
        self.folder = folder
        self.port = free_port(port)
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def alive(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        stop_recorded(self.folder)
        if self.process:
            self.process.wait()

    def _ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _launch(self, command: Sequence[str | Path], **options: Any) -> None:
        log = self.folder / "log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
            )
        created = psutil.Process(self.process.pid).create_time()
        (self.folder / "process").write_text(f"{self.process.pid} {created} {self.folder}")
        deadline = time.monotonic() + _START_SECONDS
        while not self._ready():
            if not self.alive or time.monotonic() > deadline:
                raise StackError(f"{self.title} did not start: {log.read_text(errors='replace')[-600:].strip()}")
            time.sleep(0.02)


class Nats(Server):
    title = "NATS"

    def __init__(self, folder: Path, password: str, tenants: Mapping[str, str], port: int = 0) -> None:
        super().__init__(folder, port)
        self.url = self.url_of(nats_accounts.SERVICES, password)
        quoted = {tenant: f'"{secret}"' for tenant, secret in tenants.items()}
        write_private(folder / "nats.conf", nats_accounts.configuration(f'"{password}"', quoted))

    def url_of(self, user: str, password: str) -> str:
        return f"nats://{user}:{password}@127.0.0.1:{self.port}"

    def start(self) -> None:
        options = ["--addr", "127.0.0.1", "--port", str(self.port), "--jetstream", "--store_dir", str(self.folder)]
        self._launch([programs.nats_server(print), "--config", self.folder / "nats.conf", *options])


class Postgres(Server):
    title = "PostgreSQL"

    def __init__(self, folder: Path, password: str, port: int = 0, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(folder, port)
        self.url = f"postgresql://citeproof:{password}@127.0.0.1:{self.port}/postgres"
        self._password = password
        self._cluster = folder / "cluster"
        self._settings = {
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "jit": "off",
            # A failed statement's values may be a user's text.
            "log_min_error_statement": "panic",
            "log_error_verbosity": "terse",
            **(settings or {}),
        }

    @staticmethod
    def major(folder: Path) -> int | None:
        version = folder / "cluster" / "data" / "PG_VERSION"
        return int(version.read_text()) if version.exists() else None

    def start(self) -> None:
        major = self.major(self.folder)
        binaries = programs.postgres_folder(major, print)
        self._cluster.mkdir(mode=0o700, exist_ok=True)
        if major is None:
            self._initialise(binaries)
        self._remove_stale_pid_file()
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        with self._as_owner() as (cluster, options):
            self._launch([binaries / "postgres", "-D", f"{cluster}/data", "-p", str(self.port), *settings], **options)

    def _remove_stale_pid_file(self) -> None:
        """Remove a stale `postmaster.pid`, whose pid may now belong to an unrelated process.

        Keep it if a process still uses the data folder, so that PostgreSQL refuses to start.
        """
        lock = self._cluster / "data" / "postmaster.pid"
        users = (process.info["cwd"] for process in psutil.process_iter(["cwd"]))
        if lock.exists() and str(lock.parent.resolve()) not in users:
            lock.unlink()

    def _ready(self) -> bool:
        with suppress(FileNotFoundError):
            lines = (self._cluster / "data" / "postmaster.pid").read_text().split("\n")
            return self.process is not None and lines[0] == str(self.process.pid) and "ready" in map(str.strip, lines)
        return False

    def _initialise(self, binaries: Path) -> None:
        shutil.rmtree(self._cluster / "new", ignore_errors=True)
        write_private(self._cluster / "password", self._password)
        with self._as_owner() as (cluster, options):
            command = [str(binaries / "initdb"), f"--pgdata={cluster}/new", f"--pwfile={cluster}/password"]
            command += ["--username=citeproof", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
            made = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        (self._cluster / "password").unlink()
        if made.returncode:
            raise StackError(f"PostgreSQL could not make its data folder: {made.stderr[-600:].strip()}")
        (self._cluster / "new").rename(self._cluster / "data")

    @contextmanager
    def _as_owner(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield the cluster's path and the `subprocess` options for running a program on it.

        PostgreSQL refuses to run as root, so `nobody` runs it. An inherited file descriptor lets it reach its data
        inside a home that stays closed to every other user.
        """
        options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}}
        if os.geteuid() != 0:
            yield str(self._cluster), options
            return
        nobody = pwd.getpwnam("nobody")
        for path in (self._cluster, *self._cluster.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid, follow_symlinks=False)
        descriptor = os.open(self._cluster, os.O_RDONLY)
        try:
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": [], "pass_fds": [descriptor]}
            yield f"/proc/self/fd/{descriptor}", options
        finally:
            os.close(descriptor)
