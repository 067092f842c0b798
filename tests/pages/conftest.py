from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest


class Clock:
    """The real time, and however far a test has moved it on."""

    def __init__(self):
        self.ahead = timedelta(0)

    def __call__(self):
        return datetime.now(UTC) + self.ahead


@pytest.fixture
def timed(resources):
    return replace(resources, clock=Clock())
