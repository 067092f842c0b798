"""Functions with which a command finds, starts, restarts or stops the local stack."""

import fcntl
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from citeproof_cli.stack import StackError
from citeproof_cli.stack.home import Home, StackState, fingerprint

_START_SECONDS = 300
_STOP_SECONDS = 60
_held_until_exit: list[IO[str]] = []
Say = Callable[[str], None]


def ensure_running(home: Home, say: Say, *, current: bool) -> StackState:
    """Return the running stack's state, starting it if needed. It stays up while this process lives.

    With `current`, a stack with other settings or code is restarted once it is idle.
    """
    # Before any lock is taken, as even its file may not fit.
    if (full := home.full_disk_error()) and not (home.state_file.exists() and home.running()):
        raise full
    while True:
        with home.lock("starting"):
            state = home.state()
            if state and current and state.fingerprint != fingerprint():
                if not _idle(home, state):
                    say("Settings or version changed: the local stack will restart once its current work is done")
                    state = None
                else:
                    _stop(home)
                    state = _start(home, say)
            elif state is None:
                state = _start(home, say)
            if state:
                _held_until_exit.append(home.lock_file("in-use"))
                fcntl.flock(_held_until_exit[-1], fcntl.LOCK_SH)
                return state
        time.sleep(0.5)


def stop(home: Home) -> bool:
    """Stop the stack. Return whether it was running."""
    with home.lock("starting"):
        home.pin.unlink(missing_ok=True)
        return _stop(home)


def _idle(home: Home, state: StackState) -> bool:
    from citeproof_client import Client

    while _held_until_exit:
        _held_until_exit.pop().close()
    with home.lock("in-use", fcntl.LOCK_EX | fcntl.LOCK_NB) as unused, Client(state.url, state.api_key) as client:
        return unused and not client.request("GET", "/stack").json()["busy"]


def _stop(home: Home) -> bool:
    from citeproof_cli.stack.servers import stop_recorded

    if state := home.state():
        deadline = time.monotonic() + _STOP_SECONDS
        with suppress(ProcessLookupError):
            os.kill(state.pid, signal.SIGTERM)
            while home.running() and time.monotonic() < deadline:
                time.sleep(0.02)
            if home.running():
                os.kill(state.pid, signal.SIGKILL)
    with home.lock("running"):
        for server in ("postgres", "nats"):
            stop_recorded(home.path / server)
    return state is not None


def _start(home: Home, say: Say) -> StackState:
    from citeproof_cli.stack import programs
    from citeproof_cli.stack.servers import Postgres

    # A fault in the secrets is named here, and not through the stack's log.
    home.secrets()
    # Downloads happen here, where the user can see them.
    if not os.environ.get("CITEPROOF_DATABASE_URL"):
        programs.postgres_folder(Postgres.major(home.path / "postgres"), say)
    if not os.environ.get("CITEPROOF_BROKER_URL"):
        programs.nats_server(say)
    say("Starting the local stack")
    # A stack whose command was interrupted may still be starting, and an idle one may still be stopping.
    while home.running():
        if state := home.state():
            return state
        time.sleep(0.05)
    home.state_file.unlink(missing_ok=True)
    with home.log.open("w") as log:
        stack = subprocess.Popen(
            [sys.executable, "-P", "-m", "citeproof_cli.stack.supervisor", home.path],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    deadline = time.monotonic() + _START_SECONDS
    while not (state := home.state()):
        if stack.poll() is not None or time.monotonic() > deadline:
            stack.terminate()
            raise StackError(f"the local stack did not start: {home.log.read_text()[-1500:].strip()}")
        time.sleep(0.02)
    return state
