"""Roles, private collections and the session cookie, in a browser."""

from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from tests.fakes.site import FakeSite
from tests.pages.browsing import CARRIED, FERRIES, fits_a_phone
from tests.support.team import Team


@pytest.fixture(scope="module")
def team(citeproof):
    team = Team(citeproof, "pages")
    team.ann.add(FERRIES, collection="fleet")
    return team


def test_another_server_on_this_machine_is_sent_nothing_that_signs_in(team, visit):
    plain = visit(team.ann.sign_in_link(), host="127.0.0.1", java_script_enabled=False)
    expect(plain.locator(".who")).to_contain_text("ann")
    page = visit(team.ann.sign_in_link(), host="127.0.0.1")
    expect(page.locator(".who")).to_contain_text("ann")
    private = urlsplit(page.url).hostname
    with FakeSite() as other:
        tab, address = page.context.new_page(), other.serve("/", "Another app")
        for host in ("127.0.0.1", "localhost"):
            tab.goto(address.replace("127.0.0.1", host))
        assert len(other.requests) >= 2
        assert not any("cookie" in each.headers or private in str(each.headers) for each in other.requests)

    # A bookmark of the shared address still opens signed in, and a link that is handed on holds no private name.
    page.goto(f"{team.url}/documents?collection=fleet#held")
    expect(page.locator("#held")).to_contain_text("1 document")
    assert (urlsplit(page.url).hostname, urlsplit(page.url).fragment) == (private, "held")
    run_id = team.ann.check(CARRIED, collection="fleet").run_id
    review = page.evaluate(
        "path => fetch(path).then(it => it.json())", f"/v1/reports/{run_id}/export?format=claimreview"
    )
    assert review["url"] == f"{team.url}/runs/{run_id}"


def test_a_browser_that_cannot_resolve_its_private_name_is_told_what_to_do(team, chromium):
    link = team.ann.sign_in_link()
    with chromium.new_page() as page:
        page.route(lambda url: ".localhost" in url, lambda route: route.abort("namenotresolved"))
        page.goto(link)
        expect(page.get_by_role("alert")).to_contain_text("Open this same address in Chrome or Firefox")
        assert page.url == link


def test_a_cookie_under_the_shared_name_is_ended_when_a_browser_brings_it(team):
    with httpx.Client(base_url=team.url, trust_env=False) as http:
        http.get(team.ann.sign_in_link())
        copied = dict(http.cookies)
        assert http.get("/v1/me").status_code == 200
        http.get("/", headers={"Sec-Fetch-Site": "none"}, follow_redirects=True)
    assert httpx.get(f"{team.url}/v1/me", cookies=copied, trust_env=False).status_code == 401


def test_an_owner_limits_a_collection_a_viewer_only_reads_and_an_admin_sees_what_was_done(team, visit):
    run_id = team.ann.check(CARRIED, collection="fleet").run_id
    page = visit(team.ann.sign_in_link())
    page.goto("/documents?collection=fleet")
    page.get_by_text("Who has access").click()
    page.get_by_label("vera").check()
    page.get_by_role("button", name="Save the access").click()
    expect(page.locator(".access")).to_contain_text("Only ann, vera and admins")
    assert team.ben.collections() == ()

    page = visit(team.vera.sign_in_link())
    for path, shown in ((f"/runs/{run_id}", ".report"), ("/documents?collection=fleet", "#held li")):
        page.goto(path)
        expect(page.locator(shown)).to_be_visible()
        assert set(page.locator("main button:visible").all_inner_texts()) <= {"Search"}

    page = visit(team.root.sign_in_link())
    page.get_by_role("link", name="Team").click()
    page.get_by_label("Role of walt", exact=True).select_option("member")
    with page.expect_navigation():
        page.get_by_role("button", name="Save the role of walt").click()
    assert (team.walt.me().role, fits_a_phone(page)) == ("member", True)
    page.get_by_role("link", name="Audit log").click()
    expect(page.locator(".rows li").first).to_contain_text("user.role_set walt")
    expect(page.locator(".rows li", has_text="collection.access_changed")).to_contain_text("ann, vera")
    assert fits_a_phone(page)
