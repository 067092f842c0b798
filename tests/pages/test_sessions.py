import re
from contextlib import asynccontextmanager

import httpx
import pytest

from citeproof_publish.bootstrap import build
from citeproof_runtime.host import Host
from tests.support.backends import key_of
from tests.support.hosting import calling_as

HERE = "http://127.0.0.1:8000"


@pytest.fixture
def browser(resources):
    @asynccontextmanager
    async def opened(url=HERE):
        transport = httpx.ASGITransport(Host(resources, [build]).app)
        async with httpx.AsyncClient(transport=transport, base_url=url, headers={"Accept": "text/html"}) as http:
            yield http

    return opened


async def sign_in(http, **fields):
    return await http.post("/sign-in", data={"key": key_of("acme"), **fields})


async def csrf_of(http):
    return {"X-CSRF-Token": re.search(r'name="csrf-token" content="(\w+)"', (await http.get("/")).text)[1]}


async def test_a_link_signs_in_once_with_a_cookie_that_is_not_the_key(browser, backend):
    async with browser() as http:
        assert (await http.get("/runs?kind=check")).headers["location"] == "/sign-in?next=%2Fruns%3Fkind%3Dcheck"
        links = [(await http.post("/v1/sign-in-links", headers=calling_as("acme"))).json()["url"] for _ in range(2)]
        cookie = (await http.get(links[0])).headers["set-cookie"]
        assert "HttpOnly" in cookie
        assert "SameSite=lax" in cookie
        assert key_of("acme") not in cookie
        assert (await http.get("/runs")).status_code == 200
        http.cookies.clear()
        assert "has been used" in (await http.get(links[0])).text
        as_cookie = {"Cookie": f"citeproof-8000={links[1].partition('=')[2]}"}
        assert (await http.get("/v1/webhooks", headers=as_cookie)).status_code == 401
        backend.sql("UPDATE sessions SET expires_at = now()")
        assert "has expired" in (await http.get(links[1])).text


async def test_a_change_needs_the_csrf_token_and_this_origin(browser):
    async with browser() as http:
        await sign_in(http)
        csrf, cookie = await csrf_of(http), {"Cookie": f"citeproof-8000={http.cookies['citeproof-8000']}"}
        for headers in ({}, {"X-CSRF-Token": "0" * 64}, csrf | {"Origin": "http://127.0.0.1:9000"}):
            assert (await http.delete("/v1/session", headers=headers)).json()["code"] == "forbidden"
        assert (await http.post("/v1/sign-in-links", headers=csrf)).status_code == 403
        assert (await http.delete("/v1/session", headers=csrf | {"Origin": HERE})).status_code == 204
        assert (await http.get("/v1/webhooks", headers=cookie)).status_code == 401


async def test_another_site_cannot_sign_a_browser_in_or_send_it_away(browser):
    async with browser() as http:
        foreign = await http.post("/sign-in", data={"key": key_of("acme")}, headers={"Origin": "https://other.example"})
        assert foreign.status_code == 403
        assert "unknown or revoked" in (await sign_in(http, key="cp_wrong")).text
        for onward in ("//other.example", "/\\other.example", "https://other.example", "/\t/other.example"):
            assert (await sign_in(http, onward=onward)).headers["location"] == "/"
        assert (await sign_in(http, onward="/runs?kind=check")).headers["location"] == "/runs?kind=check"


async def test_only_loopback_and_the_public_url_are_served(browser, monkeypatch):
    monkeypatch.setenv("CITEPROOF_PUBLIC_URL", "https://Proof.example:443/")
    async with browser("https://proof.example") as http:
        cookie = (await sign_in(http)).headers["set-cookie"]
        assert cookie.startswith("__Host-citeproof=")
        assert "Secure" in cookie
        assert (await http.get("/")).status_code == 200
        for host in ("rebound.example", "127.0.0.1.rebound.example", "proof.example:444"):
            headers = {"Host": host, "Cookie": cookie.partition(";")[0]}
            assert [(await http.get(path, headers=headers)).status_code for path in ("/sign-in", "/v1/webhooks")] == [
                403
            ] * 2


async def test_revoking_a_key_ends_its_sessions(browser, backend):
    async with browser() as http:
        await sign_in(http)
        backend.sql("UPDATE api_keys SET revoked_at = now()")
        assert (await http.get("/")).headers["location"] == "/sign-in"


async def test_a_session_ends_after_its_hours(browser, backend, monkeypatch):
    monkeypatch.setenv("CITEPROOF_SESSION_HOURS", "2")
    async with browser() as http:
        assert "Max-Age=7200" in (await sign_in(http)).headers["set-cookie"]
        for earlier, status in (("110 minutes", 200), ("10 minutes", 401)):
            backend.sql("UPDATE sessions SET expires_at = expires_at - %s::interval", earlier)
            assert (await http.get("/v1/me")).status_code == status
        assert (await http.get("/runs")).headers["location"] == "/sign-in?next=%2Fruns"


async def test_every_page_has_a_strict_policy_and_an_empty_or_error_state(browser):
    states = {"/runs": "No runs yet", "/documents": "Nothing here yet", "/approvals": "Nothing to approve"}
    states |= {"/runs/0": "no such run", "/nowhere": "no such page", "/documents?skip=-1": "Skip: "}
    async with browser() as http:
        await sign_in(http)
        for path, words in states.items():
            page = await http.get(path)
            assert words in page.text
            assert page.headers["content-security-policy"].startswith("default-src 'none'")
            assert "unsafe" not in page.headers["content-security-policy"]
        assert (await http.get("/v1/nowhere")).json()["code"] == "not_found"
        assert (await http.get("/healthz")).status_code == 200


def test_a_session_from_publish_is_good_at_admission_in_a_deployment(deployment):
    deployment.start("admission", "publish")
    with httpx.Client(base_url=deployment.url, follow_redirects=True, trust_env=False) as http:
        assert "Ask your sources" in http.get(deployment.client().sign_in_link()).text
        assert http.get("/v1/runs").json()["runs"] == []
        assert http.post("/v1/runs/0/cancel").status_code == 403
