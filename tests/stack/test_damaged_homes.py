"""A full disk and a home without its secrets are named at once."""

import asyncio
import shutil
from types import SimpleNamespace

import httpx
import pytest
from fastapi import FastAPI

from citeproof_cli.stack import launcher
from citeproof_cli.stack.disk import DiskGuard
from citeproof_cli.stack.home import Home
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.http import problems
from tests.support.command import Command


@pytest.fixture
def disk(monkeypatch):
    usage = SimpleNamespace(free=10**9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    return usage


@pytest.mark.parametrize(("content", "fault"), [(None, "is missing"), ("{", "cannot be read")])
def test_a_home_without_its_secrets_says_so_and_is_left_as_it_is(tmp_path, content, fault):
    (tmp_path / "postgres" / "cluster" / "data").mkdir(parents=True)
    if content:
        (tmp_path / "secrets.json").write_text(content)
    (line,) = Command(CITEPROOF_HOME=tmp_path)("runs", code=3).err.splitlines()
    assert f"secrets.json {fault}" in line
    assert (tmp_path / "secrets.json").exists() == bool(content)


def test_the_stack_does_not_start_on_a_full_disk(tmp_path, disk):
    disk.free = 3_000_000
    with pytest.raises(CiteproofError, match="is full: 3 MB are free"):
        launcher.ensure_running(Home(tmp_path / "home"), print, current=True)


async def test_a_full_disk_ends_waits_and_refuses_new_data_but_not_reading(tmp_path, disk):
    app = FastAPI()
    problems.install(app)
    app.add_middleware(DiskGuard, Home(tmp_path))

    @app.api_route("/v1/runs", methods=["GET", "POST"])
    async def runs(wait: int = 0, down: bool = False):
        if wait:
            disk.free = 0
            await asyncio.sleep(wait)
        if down:
            raise CiteproofError(Code.QUEUE_UNAVAILABLE, "the database is unreachable")

    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://citeproof") as http:
        requests = [
            ("POST", ""),
            ("GET", "down=1"),
            ("GET", "wait=600"),
            ("POST", ""),
            ("GET", "down=1"),
            ("GET", ""),
        ]
        statuses = [(await http.request(method, f"/v1/runs?{query}")).status_code for method, query in requests]
    assert statuses == [200, 503, 507, 507, 507, 200]
