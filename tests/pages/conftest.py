from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.command import Command


class Clock:
    """The real time, plus an offset that a test can advance."""

    def __init__(self):
        self.ahead = timedelta(0)

    def __call__(self):
        return datetime.now(UTC) + self.ahead


@pytest.fixture
def timed(resources):
    return replace(resources, clock=Clock())


@pytest.fixture(scope="session")
def keys(citeproof):
    """API keys of two users of a dedicated tenant, as these tests fill its default collection and its exports."""
    citeproof("admin", "tenants", "add", "readers", "--plan", "local")
    return {user: citeproof("admin", "keys", "add", "readers", user).out.strip() for user in ("ann", "ben")}


@pytest.fixture(scope="session")
def ann(citeproof, keys):
    """The CLI, signed in as the user `ann`."""
    return Command(CITEPROOF_URL=citeproof.variables["CITEPROOF_URL"], CITEPROOF_API_KEY=keys["ann"])
