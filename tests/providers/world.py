"""The five services in the test's own process, set up by environment variables."""

from importlib import import_module

from citeproof_cli.services import SERVICES
from citeproof_contracts.report import Report
from tests.support.hosting import hosting


class World:
    def __init__(self, resources, monkeypatch, stack):
        self._resources, self._monkeypatch, self._stack = resources, monkeypatch, stack

    async def start(self, *environments, services=SERVICES):
        for environment in ({"CITEPROOF_INTRANET_HOSTS": "127.0.0.1,127.0.0.2"}, *environments):
            for name, value in environment.items():
                self._monkeypatch.setenv(name, value)
        builds = [import_module(f"citeproof_{name}.bootstrap").build for name in services]
        self.http = await self._stack.enter_async_context(hosting(self._resources, *builds))

    async def post(self, kind="check", **fields):
        return await self.http.post("/v1/runs", json={"kind": kind, "input": fields})

    async def check(self, **fields):
        return await self.run("check", **fields)

    async def run(self, kind, **fields):
        admitted = await self.post(kind, **fields)
        assert admitted.is_success, admitted.text
        return await self.report(admitted.json()["run_id"])

    async def report(self, run_id):
        while (await self.http.get(f"/v1/runs/{run_id}?wait=30")).json()["status"] in ("queued", "running"):
            pass
        return Report.model_validate((await self.http.get(f"/v1/reports/{run_id}")).json())
