"""A deployment behind an ingress that ends TLS, used from a browser and from the command line."""

import shutil
import subprocess

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.command import Command
from tests.support.ingress import Ingress
from tests.support.waiting import WAIT_SECONDS

CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost "
    "-addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem"
)


@pytest.fixture
def url(deployment, provider, tmp_path):
    subprocess.run(CERTIFICATE.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = {"ssl_certfile": tmp_path / "certificate.pem", "ssl_keyfile": tmp_path / "key.pem"}
    ingress = Ingress(lambda service: [replica.port for replica in deployment.of(service)], **tls)
    url = f"https://localhost:{httpx.URL(ingress.url).port}"
    deployment.start("admission", "publish", CITEPROOF_PUBLIC_URL=url, **provider.settings(url))
    yield url
    ingress.stop()


@pytest.fixture
def page(url):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or pytest.fail("needs `chromium`")
        )
        page = chromium.new_page(base_url=url, ignore_https_errors=True)
        page.set_default_timeout(WAIT_SECONDS * 1000)
        expect.set_options(timeout=WAIT_SECONDS * 1000)
        yield page


def test_a_user_signs_on_makes_a_key_for_the_command_and_is_signed_out_in_time(url, page, provider, backend, tmp_path):
    provider.set_user("nia", "nia@acme.example", "research")
    page.goto("/team")
    with page.expect_request("**/login.html?*") as at_provider:
        page.get_by_role("link", name="Sign in with single sign-on").click()
    page.wait_for_url(f"{provider.url}/**")
    page.evaluate("url => location.assign(url)", provider.sign_in("nia", at_provider.value.url))
    expect(page.locator(".lead")).to_contain_text("You are a member of acme")
    (cookie,) = page.context.cookies(url)
    assert (cookie["name"], cookie["secure"], cookie["httpOnly"]) == ("__Host-citeproof", True, True)
    assert page.request.get("/v1/runs").json()["runs"] == []

    page.get_by_role("button", name="Make a key").click()
    expect(page.locator("[name=key]")).to_be_visible()
    key = page.locator("[name=key]").input_value()
    citeproof = Command(CITEPROOF_URL=url, CITEPROOF_API_KEY=key, SSL_CERT_FILE=tmp_path / "certificate.pem")
    assert citeproof("whoami").out == "nia@acme.example, a member of acme\n"

    backend.sql("UPDATE sessions SET expires_at = now()")
    assert page.request.get("/v1/runs").status == 401
    page.get_by_role("button", name="Make a key").click()
    expect(page.locator(".new-key .fault")).to_contain_text("You are signed out")
    page.reload()
    expect(page).to_have_url(f"{url}/sign-in?next=%2Fteam")
