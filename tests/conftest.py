"""The fixtures that all tests share. Servers are real; providers are fakes on loopback."""

from argparse import BooleanOptionalAction
from pathlib import Path

import pytest
from hypothesis import settings

from citeproof_cli.stack import servers as local_servers
from citeproof_models.local import store
from citeproof_models.local.catalog import Role
from citeproof_runtime.resources import Resources
from tests.support import backends, containers, environment
from tests.support.command import Command
from tests.support.deployment import Deployment

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--containers",
        action=BooleanOptionalAction,
        help="Run the fixtures' PostgreSQL and NATS in Docker. Default: if a Docker engine answers.",
    )


def pytest_configure(config):
    if config.option.markexpr != "live":
        environment.isolate()


@pytest.fixture(scope="session")
def shared():
    """The labelled data and recorded replies, which a plain clone does not have."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session")
def prepared_models():
    """Fetch the usual local models now, so that no test's wait includes a download."""
    store.prepare([Role.RERANKER, Role.READER, Role.JUDGE, Role.LARGE_JUDGE])


@pytest.fixture(scope="session")
def servers(pytestconfig):
    """The module that provides `Postgres` and `Nats`."""
    wanted = pytestconfig.option.containers
    return containers if (containers.engine_answers() if wanted is None else wanted) else local_servers


@pytest.fixture(scope="session")
def postgres_url(tmp_path_factory, servers):
    postgres = backends.start_postgres(tmp_path_factory.mktemp("postgres"), servers, fsync="off")
    yield postgres.url
    postgres.stop()


@pytest.fixture
def backend(postgres_url, tmp_path_factory, servers):
    """A fresh database and broker."""
    backend = backends.Backend.start(postgres_url, tmp_path_factory.mktemp("nats"), servers)
    yield backend
    backend.nats.stop()


@pytest.fixture
async def resources(backend):
    """Resources with no service running. `tests.support.hosting` runs services on them."""
    resources = Resources.of(backend.settings())
    yield resources
    await resources.close_databases()


@pytest.fixture
def deployment(backend, tmp_path, prepared_models):
    deployment = Deployment(backend, tmp_path)
    yield deployment
    deployment.close()


@pytest.fixture(scope="session")
def citeproof(tmp_path_factory, prepared_models):
    """The command, on one local stack for all tests. Use a collection of your own, and leave `default` empty."""
    command = Command(CITEPROOF_HOME=tmp_path_factory.mktemp("home"))
    command("up")
    yield command
    command("down")


@pytest.fixture
def new_citeproof(tmp_path_factory, prepared_models):
    """A factory for the command on its own local stack, with the given variables. Each start takes seconds."""
    made = []

    def make(**variables):
        made.append(Command(**{"CITEPROOF_HOME": tmp_path_factory.mktemp("home"), **variables}))
        return made[-1]

    yield make
    for command in made:
        command("down")
