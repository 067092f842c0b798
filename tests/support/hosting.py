"""Services inside the test's own process, for tests that inject a clock or a stage."""

from contextlib import asynccontextmanager

import httpx

from citeproof_runtime.host import Host
from tests.support.backends import key_of


@asynccontextmanager
async def hosting(resources, *builds):
    """Run the services and yield an HTTP client for `acme`. Pass `headers=calling_as(...)` for another tenant."""
    host = Host(resources, builds)
    transport = httpx.ASGITransport(host.app, raise_app_exceptions=False)
    async with (
        host.workers.running(),
        httpx.AsyncClient(transport=transport, base_url="http://citeproof", headers=calling_as("acme")) as http,
    ):
        yield http


def calling_as(tenant, user="owner"):
    return {"Authorization": f"Bearer {key_of(tenant, user)}"}
