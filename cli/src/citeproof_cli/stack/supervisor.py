"""The local stack's background process, which runs PostgreSQL, NATS and the five services."""

import asyncio
import errno
import fcntl
import os
import socket
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import uvloop
from pydantic import Field, SecretStr, ValidationError
from sqlalchemy.exc import OperationalError

from citeproof_admission import accounts
from citeproof_cli.services import SERVICES, import_bootstrap
from citeproof_cli.stack import StackError
from citeproof_cli.stack.activity import Activity
from citeproof_cli.stack.disk import DiskGuard
from citeproof_cli.stack.home import TENANT, Home, StackState, fingerprint
from citeproof_cli.stack.servers import Nats, Postgres, Server, free_port
from citeproof_runtime import telemetry
from citeproof_runtime.failures import redacted
from citeproof_runtime.host import Host
from citeproof_runtime.migrations import migrate
from citeproof_runtime.resources import Resources
from citeproof_runtime.settings import EnvironmentSettings, Settings, describe_settings_error
from citeproof_runtime.stages import leases

_WATCH_SECONDS = 1


class StackSettings(EnvironmentSettings):
    idle_seconds: float = Field(default=600, gt=0, description="How long the local stack waits for work, then stops.")


def main(home: Home) -> None:
    with home.lock("running"), ExitStack() as started:
        secrets = home.secrets()
        servers: list[Server] = []
        nats_url = ""
        if not (database_url := os.environ.get("CITEPROOF_DATABASE_URL")):
            servers.append(postgres := Postgres(home.path / "postgres", secrets.postgres))
            database_url = postgres.url
        if not (broker_url := os.environ.get("CITEPROOF_BROKER_URL")):
            nats = Nats(home.path / "nats", secrets.nats_services, {TENANT: secrets.nats_tenant}, secrets.nats_port)
            servers.append(nats)
            broker_url, nats_url = nats.url, nats.url_of(TENANT, secrets.nats_tenant)
            secrets = replace(secrets, nats_port=nats.port)
        for server in servers:
            started.callback(server.stop)
        started.callback(home.state_file.unlink, missing_ok=True)
        with ThreadPoolExecutor() as background:
            starting = [background.submit(server.start) for server in servers]
            builds = [import_bootstrap(service).build for service in SERVICES]
            for start in starting:
                start.result()
        _migrate(home, database_url)

        # Unfinished work resumes at the next start, so `down` need not wait long for it.
        settings = Settings(database_url=SecretStr(database_url), broker_url=SecretStr(broker_url), drain_seconds=2)
        if any(isinstance(server, Postgres) for server in servers):
            settings = settings.model_copy(update={"database_switch_role": True})
        telemetry.configure("citeproof", settings.log_level)
        port = settings.port if "port" in settings.model_fields_set else free_port(secrets.http_port)
        listener = started.enter_context(socket.create_server(("127.0.0.1", port)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        _reserve_on_ipv6(port, started)
        home.save(secrets := replace(secrets, http_port=port))
        state = StackState(os.getpid(), fingerprint(), secrets.url, secrets.api_key, nats_url, database_url, broker_url)
        # After the fingerprint, which must equal that of a command's environment.
        if not os.environ.get("CITEPROOF_INDEX_FOLDER"):
            os.environ["CITEPROOF_INDEX_FOLDER"] = str(home.path / "indexes")
        resources = Resources.of(settings)
        uvloop.run(_serve(home, state, resources, Host(resources, builds), listener, servers))


def _migrate(home: Home, database_url: str) -> None:
    try:
        migrate(database_url)
    except OperationalError as error:
        if "password authentication failed" in str(error) and not os.environ.get("CITEPROOF_DATABASE_URL"):
            message = f"{home.path / 'secrets.json'} is not the one that this database was made with; restore that one"
            raise StackError(message) from None
        raise StackError(f"the database cannot be opened: {redacted(error.orig)}") from None


def _reserve_on_ipv6(port: int, held: ExitStack) -> None:
    """Keep other programs off the same port of `::1`, which a browser tries first for a name under `localhost`."""
    try:
        held.enter_context(socket.socket(socket.AF_INET6)).bind(("::1", port))
    except OSError as error:
        # Any other error means that this machine has no IPv6.
        if error.errno == errno.EADDRINUSE:
            raise StackError(f"another program uses port {port} on ::1; stop it, or set CITEPROOF_PORT") from None


async def _serve(
    home: Home, state: StackState, resources: Resources, host: Host, listener: socket.socket, servers: Sequence[Server]
) -> None:
    await accounts.add_tenant(resources.database, TENANT, plan="local")
    await accounts.add_key(resources.database, TENANT, "owner", state.api_key)
    if any(isinstance(server, Postgres) for server in servers):
        # The database is this stack's alone, so any lease in it is a dead process's.
        await leases.release_all(resources.database)
    activity = Activity(host.app, resources.database)
    host.app.add_middleware(DiskGuard, home)
    idle_seconds = StackSettings().idle_seconds

    async def watch() -> None:
        await host.started.wait()
        home.save(state)
        while home.state_file.exists():
            await asyncio.sleep(_WATCH_SECONDS)
            try:
                for server in servers:
                    if not server.alive:
                        await asyncio.to_thread(server.start)
                if time.monotonic() - activity.last > idle_seconds and not home.pin.exists():
                    await _stop_if_idle(home, activity, idle_seconds)
            except Exception as error:
                telemetry.report_error("the stack's watch failed", error)
        host.stop()

    watching = asyncio.create_task(watch())
    await host.serve(listener)
    watching.cancel()


async def _stop_if_idle(home: Home, activity: Activity, idle_seconds: float) -> None:
    """Delete the state file, which stops the stack, unless a command or a run still needs it."""
    at_once = fcntl.LOCK_EX | fcntl.LOCK_NB
    with home.lock("starting", at_once) as alone, home.lock("in-use", at_once) as unused:
        if alone and unused and not await activity.busy(idle_seconds):
            home.state_file.unlink()


if __name__ == "__main__":
    os.umask(0o077)
    try:
        main(Home(Path(sys.argv[1])))
    except ValidationError as error:
        sys.exit(describe_settings_error(error))
    except StackError as error:
        sys.exit(str(error))
