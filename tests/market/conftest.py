from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest

from citeproof_cli.services import SERVICES
from citeproof_contracts.report import Report
from citeproof_runtime.resources import Resources
from tests.support.hosting import hosting


class Market:
    """All five services in this process, on a clock that a test can put forward."""

    def __init__(self, backend, monkeypatch, stack):
        self._backend, self._monkeypatch, self._stack = backend, monkeypatch, stack
        self.ahead = timedelta()

    def fake(self, server):
        """Start a fake server and point the services at it. Call this before `start`."""
        self._stack.enter_context(server)
        for name, value in getattr(server, "environment", {}).items():
            self._monkeypatch.setenv(name, value)
        return server

    async def start(self):
        self._monkeypatch.setenv("CITEPROOF_INTRANET_HOSTS", "127.0.0.1,127.0.0.2")
        resources = Resources.of(self._backend.settings(), lambda: datetime.now(UTC) + self.ahead)
        builds = [import_module(f"citeproof_{name}.bootstrap").build for name in SERVICES]
        self.http = await self._stack.enter_async_context(hosting(resources, *builds))

    async def run(self, kind, headers=None, **fields):
        admitted = await self.http.post("/v1/runs", json={"kind": kind, "input": fields}, headers=headers)
        assert admitted.is_success, admitted.text
        return await self.report(admitted.json()["run_id"], headers)

    async def report(self, run_id, headers=None):
        while (await self.http.get(f"/v1/runs/{run_id}?wait=30", headers=headers)).json()["status"] in (
            "queued",
            "running",
        ):
            pass
        return Report.model_validate((await self.http.get(f"/v1/reports/{run_id}", headers=headers)).json())


@pytest.fixture
async def market(backend, monkeypatch):
    async with AsyncExitStack() as stack:
        yield Market(backend, monkeypatch, stack)
