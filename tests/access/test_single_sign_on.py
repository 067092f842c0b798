"""Signing in at a real provider. test_https.py does so in a browser."""

import re
from datetime import timedelta

import httpx
import pytest
from pydantic import ValidationError

from citeproof_cli.stack.servers import free_port
from citeproof_contracts.errors import CiteproofError
from citeproof_publish.bootstrap import build
from citeproof_publish.single_sign_on.provider import identity_from
from citeproof_publish.single_sign_on.settings import OidcSettings
from citeproof_runtime.accounts import csrf_token
from citeproof_runtime.host import Host

HERE = "http://127.0.0.1:8000"
LEADS = "CN=Leads,OU=Groups"
SET_UP = {"oidc_issuer": "https://id.example", "oidc_client_id": "citeproof", "oidc_roles": "acme:viewer=*"}


@pytest.fixture
def browser(resources, provider, monkeypatch):
    """A factory for a browser, given any variables to change."""
    settings = provider.settings(HERE)

    def opened(**variables):
        for name, value in (settings | variables).items():
            monkeypatch.setenv(name, value)
        return httpx.AsyncClient(transport=httpx.ASGITransport(Host(resources, [build]).app), base_url=HERE)

    return opened


async def callback(http, provider, username, onward="/", change=str):
    at_provider = (await http.get("/sign-in/sso", params={"next": onward})).headers["location"]
    return provider.sign_in(username, change(at_provider))


async def sign_in(http, provider, username, **options):
    return await http.get(await callback(http, provider, username, **options))


async def me(http):
    return (await http.get("/v1/me")).json()


def as_page(http):
    return {"X-CSRF-Token": csrf_token(http.cookies["citeproof-8000"])}


async def test_groups_give_the_role_at_each_sign_in_and_leaving_them_ends_all_access(browser, provider, backend):
    first, second = browser(), browser()
    provider.set_user("ida", "Ida@Acme.example", "staff", LEADS, "chess")
    assert (await sign_in(first, provider, "ida", onward="/runs?kind=check")).headers["location"] == "/runs?kind=check"
    assert await me(first) == {"tenant_id": "acme", "user_id": "ida@acme.example", "role": "admin"}
    assert timedelta(hours=11) < backend.value("SELECT expires_at - now() FROM sessions") <= timedelta(hours=12)
    key = (await first.post("/v1/keys", json={"days": 7}, headers=as_page(first))).json()["key"]
    with_key = {"Authorization": f"Bearer {key}"}
    assert (await second.post("/v1/keys", headers=with_key)).status_code == 403

    provider.set_user("ida", "Ida@Acme.example", "staff")
    assert (await sign_in(second, provider, "ida", onward="//other.example")).headers["location"] == "/"
    assert (await me(first))["role"] == (await second.get("/v1/me", headers=with_key)).json()["role"] == "viewer"

    provider.set_user("ida", "Ida@Acme.example", "chess")
    assert "None of your groups has a role here" in (await sign_in(second, provider, "ida")).text
    assert [(await first.get("/v1/me", headers=headers)).status_code for headers in ({}, with_key)] == [401, 401]
    log = [
        action for (action,) in backend.sql("SELECT action FROM audit_log WHERE tenant_id = 'acme' ORDER BY position")
    ]
    assert (log.count("session.started"), log.count("user.role_set"), log.count("session.refused")) == (2, 2, 1)


async def test_an_answer_that_was_meant_for_another_attempt_signs_nobody_in(browser, provider):
    provider.set_user("joe", "joe@acme.example", "research")
    http, other = browser(), browser()
    assert "began in another browser" in (await other.get(await callback(http, provider, "joe"))).text
    for name in ("state", "nonce", "code_challenge"):
        answer = await sign_in(
            http, provider, "joe", change=lambda url, name=name: re.sub(f"({name}=).{{8}}", r"\g<1>00000000", url)
        )
        assert (answer.status_code, (await me(http))["code"]) == (403, "unauthenticated"), name
    declined = re.sub("code=[^&]+", "error=access_denied", await callback(http, provider, "joe"))
    assert "did not sign you in (access_denied)" in (await http.get(declined)).text

    back = await callback(http, provider, "joe")
    other.cookies.update(http.cookies)
    assert [(await each.get(back)).status_code for each in (http, other)] == [303, 403]


async def test_another_person_with_the_same_address_does_not_become_that_user(browser, provider, backend):
    for username in ("kim", "kim2"):
        provider.set_user(username, "kim@acme.example", "research")
    await sign_in(browser(), provider, "kim")
    assert "Another account signs in as kim@acme.example" in (await sign_in(browser(), provider, "kim2")).text
    backend.sql("UPDATE api_keys SET revoked_at = now() WHERE user_id = 'kim@acme.example'")
    assert (await sign_in(browser(), provider, "kim2")).status_code == 303


async def test_on_loopback_a_browser_gets_its_session_only_under_its_private_name(browser, provider):
    provider.set_user("lou", "lou@acme.example", "research")
    http = browser()
    http.headers["Sec-Fetch-Site"] = "cross-site"
    moving = await http.get((await sign_in(http, provider, "lou", onward="/runs")).headers["location"])
    assert not http.cookies
    arrived = await http.get(re.search('href="(http.+?)"', moving.text)[1].replace("&amp;", "&"), follow_redirects=True)
    assert re.fullmatch(r"http://[0-9a-f]{32}\.localhost:8000/runs", str(arrived.url))
    assert "lou@acme.example" in arrived.text


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("CLIENT_SECRET", "wrong", "CITEPROOF_OIDC_CLIENT_SECRET"),
        ("ROLES", "acne:admin=*", "the tenant acne, which does not exist"),
        ("USER_CLAIM", "upn", "sent no claim “upn”"),
    ],
)
async def test_a_wrong_setting_is_named(browser, provider, variable, value, cause):
    provider.set_user("max", "max@acme.example", "staff")
    assert cause in (await sign_in(browser(**{f"CITEPROOF_OIDC_{variable}": value}), provider, "max")).text


async def test_keys_still_sign_in_while_the_provider_is_away(browser):
    answer = await browser(CITEPROOF_OIDC_ISSUER=f"http://127.0.0.1:{free_port()}").get("/sign-in/sso")
    assert (answer.status_code, "cannot be reached" in answer.text, 'name="key"' in answer.text) == (502, True, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"oidc_issuer": "http://id.example"}, "must be an https URL"),
        ({"oidc_roles": None}, "also needs CITEPROOF_OIDC_ROLES"),
        ({"oidc_roles": "acme:viewer=staff, acme:owner=leads"}, "entry 2 is not TENANT:ROLE=GROUP"),
    ],
)
def test_an_unsafe_or_incomplete_set_up_does_not_start(change, cause):
    with pytest.raises(ValidationError, match=cause):
        OidcSettings(**SET_UP | change)


def test_a_person_in_two_tenants_gets_their_highest_role_in_the_first():
    settings = OidcSettings(
        **SET_UP | {"oidc_roles": "acme:viewer=a; globex:admin=a\nacme:Member = b c, globex:viewer=*"}
    )
    assert [settings.grant_for(groups)[:2] for groups in (["a", "b c"], [])] == [
        ("acme", "member"),
        ("globex", "viewer"),
    ]


@pytest.mark.parametrize(
    ("name", "claims", "groups"),
    [
        ("groups", {"groups": "staff"}, ("staff",)),
        ("groups", {}, ()),
        ("realm_access.roles", {"realm_access": {"roles": ["staff", 7]}}, ("staff",)),
        ("https://acme.example/groups", {"https://acme.example/groups": ["staff"]}, ("staff",)),
    ],
)
def test_groups_are_read_in_the_shapes_that_providers_send(name, claims, groups):
    claims |= {"iss": "https://id.example", "sub": "1", "email": "a@acme.example"}
    settings = OidcSettings(**SET_UP, oidc_groups_claim=name)
    assert identity_from(claims, settings).groups == groups
    with pytest.raises(CiteproofError, match="not verified"):
        identity_from(claims | {"email_verified": False}, settings)
