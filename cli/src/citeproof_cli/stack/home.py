"""The folder that holds a local stack's data, secrets and state."""

import fcntl
import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Self

from platformdirs import user_data_path

from citeproof_cli.stack import StackError
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.services import SERVICES

TENANT = "local"
# PostgreSQL stops if it cannot make the next 16 MB of its log.
_MIN_FREE_MB = 50
_SETTING_PREFIXES = ("CITEPROOF_", "ANTHROPIC_", "OPENAI_", "PERPLEXITY_", "DATAFORSEO_", "OTEL_")
_NOT_SETTINGS = {"CITEPROOF_HOME", "CITEPROOF_URL", "CITEPROOF_API_KEY", "CITEPROOF_NATS_URL"}
_PACKAGES = ("contracts", "text", "documents", "judgement", "market", "views", "runtime", "models", *SERVICES)


def write_private(path: Path, text: str) -> None:
    """Write a file atomically, readable only by its owner."""
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def fingerprint() -> str:
    """Return a hash that changes when the settings in the environment, a model or the installed code change."""
    from citeproof_models.local import catalog

    settings = sorted(
        item for item in os.environ.items() if item[0].startswith(_SETTING_PREFIXES) and item[0] not in _NOT_SETTINGS
    )
    specs = (find_spec(f"citeproof_{package}") for package in _PACKAGES)
    folders = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    code = [(str(folder), max(file.stat().st_mtime for file in folder.rglob("*.py"))) for folder in folders]
    return hashlib.sha256(repr((settings, catalog.fingerprint(), code)).encode()).hexdigest()


def _secret() -> str:
    return secrets.token_hex(24)


@dataclass(frozen=True)
class Secrets:
    """The stack's credentials and last-used ports, saved so that the output of `citeproof env` survives a restart."""

    api_key: str = field(default_factory=lambda: f"cp_{_secret()}")
    postgres: str = field(default_factory=_secret)
    nats_services: str = field(default_factory=_secret)
    nats_tenant: str = field(default_factory=_secret)
    http_port: int = 0
    nats_port: int = 0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.http_port}"


@dataclass(frozen=True)
class StackState:
    """The process id and addresses of a stack that is ready."""

    pid: int
    fingerprint: str
    url: str
    api_key: str
    nats_url: str
    database_url: str
    broker_url: str


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def chosen(cls) -> Self:
        """Return the home that `CITEPROOF_HOME` names, or the default one."""
        return cls(Path(os.environ.get("CITEPROOF_HOME") or user_data_path("citeproof")).expanduser().resolve())

    @property
    def log(self) -> Path:
        return self.path / "stack.log"

    @property
    def pin(self) -> Path:
        """The marker file that keeps the stack from stopping when idle."""
        return self.path / "keep-running"

    @property
    def state_file(self) -> Path:
        return self.path / "stack.json"

    def state(self) -> StackState | None:
        try:
            return StackState(**json.loads(self.state_file.read_text())) if self.running() else None
        except FileNotFoundError:
            return None

    def running(self) -> bool:
        with self.lock("running", fcntl.LOCK_SH | fcntl.LOCK_NB) as free:
            return not free

    def serves(self, url: str) -> bool:
        """Return whether `url` is this stack's address."""
        return (self.path / "secrets.json").exists() and url.rstrip("/") == self.secrets().url

    def secrets(self) -> Secrets:
        file = self.path / "secrets.json"
        try:
            if not file.exists() and not (self.path / "postgres" / "cluster" / "data").exists():
                self.save(Secrets())
            return Secrets(**json.loads(file.read_text()))
        except (OSError, ValueError, TypeError) as error:
            fault = "is missing" if isinstance(error, FileNotFoundError) else "cannot be read"
            raise StackError(
                f"{file} {fault}. It holds the password of the database in that folder, so copy it from the original "
                "folder or a backup, or set CITEPROOF_HOME to another folder to start afresh"
            ) from None

    def full_disk_error(self) -> CiteproofError | None:
        """Return the error to show if the disk is too full for the stack."""
        folder = next(path for path in (self.path, *self.path.parents) if path.exists())
        if (free := shutil.disk_usage(folder).free // 10**6) < _MIN_FREE_MB:
            return CiteproofError(
                Code.DISK_FULL,
                f"the disk that holds {self.path} is full: {free} MB are free, and at least {_MIN_FREE_MB} are needed. "
                "Free some space; unfinished work then goes on",
            )
        return None

    def save(self, value: Secrets | StackState) -> None:
        file = self.state_file if isinstance(value, StackState) else self.path / "secrets.json"
        write_private(file, json.dumps(asdict(value)))

    def lock_file(self, name: str) -> IO[str]:
        """Open a lock file.

        The stack holds `running`, a process that may start or stop it holds `starting`, and every command holds `in-
        use`.
        """
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return (self.path / f"{name}.lock").open("a")

    @contextmanager
    def lock(self, name: str, mode: int = fcntl.LOCK_EX) -> Iterator[bool]:
        """Take a lock and yield whether it was acquired. The kernel releases it if its holder dies."""
        with self.lock_file(name) as file:
            try:
                fcntl.flock(file, mode)
            except BlockingIOError:
                yield False
            else:
                yield True
