import re
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.support.command import Command
from tests.support.waiting import WAIT_SECONDS

PRIVATE_HOST = f"{'0' * 32}.localhost"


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


# Not for the session: while Playwright runs, no asynchronous test can.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or pytest.fail("needs `chromium`"))


def harmless(said):
    """Return whether a console message is only a browser hint, or reports a refusal that the page shows."""
    return said.type not in ("error", "warning") or "Failed to load resource" in said.text


@pytest.fixture
def visit(chromium, citeproof):
    """Open a link in a new browser. A script error, a CSP violation or a request to another site fails the test.

    The browser starts at a private name, where signing in would take it. With `host`, it starts at that one.
    """
    home, faults, contexts = citeproof.variables["CITEPROOF_URL"], [], []
    own = re.compile(rf"http://(127\.0\.0\.1|[0-9a-f]{{32}}\.localhost):{urlsplit(home).port}/")

    def opened(link, host=PRIVATE_HOST, **options):
        contexts.append(chromium.new_context(base_url=home.replace("127.0.0.1", host), **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(WAIT_SECONDS * 1000)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: harmless(said) or faults.append(said.text))
        page.on("request", lambda request: own.match(request.url) or faults.append(request.url))
        page.goto(link.replace("127.0.0.1", host))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visit, ann):
    return visit(ann.client.sign_in_link())
