import os
import signal
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import psycopg
import pytest

from citeproof_cli.stack import StackError, programs
from citeproof_cli.stack.home import Home
from tests.support.waiting import until


def status(citeproof):
    return citeproof("status", "--json").json


def test_commands_share_one_stack_which_recovers_from_a_kill_and_follows_the_settings(new_citeproof):
    citeproof = new_citeproof()
    assert status(citeproof)["running"] is False
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(citeproof, ["env", "env"])
    assert first.out == second.out
    stack = psutil.Process(status(citeproof)["pid"])
    servers = stack.children()

    run_id = citeproof.client.start("ground", {"sentence": "It rains.", "passages": ["It rains."]}).run_id
    os.kill(stack.pid, signal.SIGKILL)
    until(lambda: not status(citeproof)["running"])
    assert citeproof("show", run_id, "--json").json["verdict"] == "SUPPORTED"
    assert citeproof("env").out == first.out
    assert not [server for server in servers if server.is_running() and server.status() != psutil.STATUS_ZOMBIE]

    hosted = citeproof("ground", "It snows.", "--passage", "It snows.", env={"CITEPROOF_MODEL": "anthropic"}, code=3)
    assert "ANTHROPIC_API_KEY" in hosted.err
    servers = psutil.Process(status(citeproof)["pid"]).children()
    citeproof("down")
    until(lambda: not [server for server in servers if server.is_running()])


def test_an_idle_stack_stops_by_itself(new_citeproof):
    citeproof = new_citeproof(CITEPROOF_IDLE_SECONDS=0.5)
    assert citeproof("runs", "--json").out == ""
    until(lambda: not status(citeproof)["running"])


def test_a_wrong_setting_is_named(new_citeproof):
    assert "CITEPROOF_MODEL" in new_citeproof(CITEPROOF_MODEL="oracle")("up", code=3).err


def test_the_servers_listen_on_loopback_with_passwords_that_only_the_owner_can_read(citeproof):
    home = Home(Path(citeproof.environment["CITEPROOF_HOME"]))
    stack = psutil.Process(home.state().pid)
    listening = [c for p in (stack, *stack.children()) for c in p.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"] * 3
    for name in ("secrets.json", "stack.json", "nats/nats.conf"):
        assert stat.S_IMODE((home.path / name).stat().st_mode) == 0o600
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(home.state().database_url, password="guess")


def test_no_program_is_run_from_a_cache_that_others_can_write(tmp_path, monkeypatch):
    planted = tmp_path / "programs" / "nats-server-1" / "bin" / "nats-server"
    planted.parent.mkdir(parents=True)
    planted.touch()
    planted.parent.chmod(0o777)
    monkeypatch.setattr(programs.shutil, "which", lambda *_, **__: None)
    monkeypatch.setattr(programs, "_cache", lambda: tmp_path / "programs")
    with pytest.raises(StackError, match="writ"):
        programs.nats_server(print)
