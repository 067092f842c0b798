import json
from contextlib import AsyncExitStack, ExitStack
from decimal import Decimal

import pytest
from pydantic import SecretStr

from citeproof_runtime.resources import Resources
from citeproof_runtime.settings import Settings
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.openai import FakeOpenAI
from tests.fakes.site import FakeSite
from tests.providers.bench import Bench
from tests.providers.world import World
from tests.support.backends import new_database


@pytest.fixture(scope="session")
def bench_database(postgres_url):
    return new_database(postgres_url)


@pytest.fixture
async def bench(bench_database, monkeypatch):
    """Each test has a tenant of its own in one database, and needs no broker."""
    urls = {"database_url": SecretStr(bench_database), "broker_url": SecretStr("nats://127.0.0.1:1")}
    bench = Bench(Resources.of(Settings(**urls, retry_seconds=0.001)), monkeypatch)
    await bench.new_tenant(Decimal(25))
    yield bench
    await bench.close()


@pytest.fixture
def claude(bench):
    with FakeAnthropic() as fake:
        bench.set(fake.environment)
        yield fake


@pytest.fixture
def compatible(bench):
    with FakeOpenAI() as fake:
        bench.set(fake.environment)
        yield fake


@pytest.fixture
def site():
    with FakeSite() as fake:
        yield fake


@pytest.fixture
def wire(shared):
    return lambda name: json.loads((shared / "wire" / f"{name}.json").read_text())


@pytest.fixture
async def world(resources, monkeypatch):
    async with AsyncExitStack() as stack:
        yield World(resources, monkeypatch, stack)


@pytest.fixture
def on_loopback():
    with ExitStack() as stack:
        yield stack.enter_context
