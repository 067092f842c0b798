"""Market reports in real Chromium, against fake storefronts, a fake DataForSEO and a fake Claude."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.fakes.anthropic import FakeAnthropic, schema_of, text_reply
from tests.fakes.dataforseo import FakeDataForSeo
from tests.fakes.site import FakeSite
from tests.pages.browsing import EXAMPLES, add, fits_a_phone, start, text_file
from tests.support.command import Command

CATALOGUE = json.loads((EXAMPLES / "xray/site/products.json").read_text())["products"]


@pytest.fixture(scope="module")
def fakes():
    with ExitStack() as stack:
        shop = stack.enter_context(FakeSite())
        google = stack.enter_context(FakeDataForSeo({"espresso beans": [shop.url, "https://new.example/a"]}))
        yield SimpleNamespace(shop=shop, google=google, claude=stack.enter_context(FakeAnthropic()))


@pytest.fixture(scope="module")
def citeproof(tmp_path_factory, fakes):
    """A local stack of this module's own, which uses the fakes."""
    command = Command(
        CITEPROOF_HOME=tmp_path_factory.mktemp("home"), **fakes.google.environment, **fakes.claude.environment
    )
    command("up")
    yield command
    command("down")


@pytest.fixture
def sign_in(citeproof, visit, request):
    """Return a function that opens a browser as a user of a tenant that only this test has."""
    tenant = re.sub("[^a-z]", "", request.node.name)[:30]
    citeproof("admin", "tenants", "add", tenant, "--plan", "local")

    def signed_in(user):
        key = citeproof("admin", "keys", "add", tenant, user).out.strip()
        command = Command(CITEPROOF_URL=citeproof.variables["CITEPROOF_URL"], CITEPROOF_API_KEY=key)
        return visit(command.client.sign_in_link())

    return signed_in


def section(page, heading):
    return page.locator("section.part", has=page.get_by_role("heading", name=heading, exact=True))


def build_swot(page, folder):
    subprocess.run([sys.executable, EXAMPLES / "swot/make_exports.py", folder], check=True)
    page.goto("/?form=swot")
    page.locator("[name=orders]").set_input_files(folder / "orders.csv")
    for kind in ("products", "inventory"):
        page.locator(f"[name={kind}]").set_input_files(EXAMPLES / f"swot/{kind}.csv")
    start(page, store="Larkspur")


def test_an_xray_shows_its_rows_takes_a_corrected_match_and_says_what_changed(sign_in, fakes):
    products, page = list(CATALOGUE), sign_in("ann")
    fakes.shop.serve("/", (EXAMPLES / "xray/site/index.html").read_text(), "text/html")
    fakes.shop.routes["/products.json"] = lambda asked: (200, {}, {"products": products * (asked.query["page"] == "1")})
    page.goto("/?form=xray")
    page.get_by_label("Your products").set_input_files(EXAMPLES / "swot/products.csv")
    start(page, url=fakes.shop.url, name="Rival", currency="EUR", keywords="espresso beans")

    expect(page.locator(".ratings div", has_text="Price")).to_contain_text("Rival is cheaper")
    expect(page.locator(".prices .bar", has_text="House Espresso - 250 g")).to_contain_text("11.50 against 9.90")
    expect(page.locator(".breakdown", has_text="Measured search ranks")).to_contain_text("new.example")
    with page.expect_download() as download:
        page.locator(".breakdown", has_text="Catalogue of Rival").get_by_text("Download CSV").click()
    assert "House Espresso,1 kg,32.00,36.00" in download.value.path().read_text()

    page.locator(".prices").get_by_text("Check and correct the matches").click()
    products.append({"handle": "new", "title": "Kenya AA", "variants": [{"price": "14.00"}]})
    page.get_by_label("Their product for Decaf Peru").fill("No such thing")
    page.get_by_role("button", name="Run again").click()
    expect(page.locator(".fault:not(:empty)")).to_contain_text("choose one from the list")
    page.get_by_label("Their product for Decaf Peru").fill("")
    page.get_by_role("button", name="Run again").click()
    expect(page.locator("section.part").first).to_contain_text(re.compile("What changed.*Kenya AA", re.S))
    expect(page.locator(".prices")).not_to_contain_text("Decaf Peru")
    assert fits_a_phone(page)


def test_a_swot_names_its_files_and_reports_and_lets_the_user_choose(sign_in, fakes, tmp_path):
    page, worded = sign_in("ann"), "In 2026 the coffee market grew 6%."
    fact = {"statement": worded, "findings": ["growth.1"], "measure": None, "confidence": "high"}
    fakes.claude.respond = lambda body: (
        text_reply({"facts": [fact]}) if schema_of(body)["title"] == "Facts" and "How fast" in str(body) else None
    )
    page.goto("/?form=industry")
    add(page, text_file("coffee.txt", "The coffee market grew 6% in 2026."))
    start(page, topic="coffee")
    expect(section(page, "Growth")).to_contain_text(worded)

    build_swot(page, tmp_path)
    expect(section(page, "Market reports")).to_contain_text("Used: “coffee”")
    expect(page.locator(".trend")).to_have_count(2)
    page.locator("#item-S1 a.sentence").click()
    expect(page.locator(".evidence .workings")).to_contain_text(re.compile("The sum of.*orders.csv", re.S))
    page.get_by_role("link", name="Choose market reports").click()
    page.get_by_role("checkbox", name="coffee").uncheck()
    page.get_by_role("button", name="Build with these reports").click()
    expect(section(page, "Strengths")).to_be_visible()
    expect(section(page, "Opportunities")).to_have_count(0)

    page.goto("/?form=swot")
    page.get_by_label("Use those that bear on the store").uncheck()
    page.get_by_role("checkbox", name="coffee").check()
    start(page)
    expect(section(page, "Market reports")).to_contain_text("it was chosen for this SWOT")


def test_decisions_show_who_and_why_and_a_stale_page_erases_none(sign_in, tmp_path):
    ann, ben = sign_in("ann"), sign_in("ben")
    build_swot(ann, tmp_path)
    report = ann.url.partition("?")[0]
    ben.goto(report)
    first, second = (ann.locator(f"#item-{ref} a.sentence").inner_text()[:50] for ref in ("W1", "W2"))

    for ref in ("W1", "W2"):
        ann.locator(f"#item-{ref}").get_by_text("Propose", exact=True).click()
        ann.locator(f"#item-{ref}").get_by_role("button", name="Ask for approval").click()
        expect(ann.locator(f"#item-{ref}")).to_contain_text("Proposal pending")
    ann.locator("#item-W1").get_by_text("Dismiss", exact=True).click()
    expect(ann.locator("#item-W1")).to_contain_text("also withdraws the proposal")
    ann.locator("#item-W1").get_by_label("Why?").fill("On order")
    ann.get_by_role("button", name="Dismiss the item").click()
    expect(section(ann, "Dismissed")).to_contain_text(re.compile("Dismissed.*by ann.*On order.*withdrawn", re.S))
    expect(section(ann, "Summary")).not_to_contain_text("(W1)")

    ben.locator("#item-W1 a.sentence").click()
    expect(ben.locator(".evidence")).to_contain_text(first)
    ben.locator("#item-W1").get_by_role("button", name="Accept").click()
    expect(ben.locator("#item-W1 .fault:not(:empty)")).to_contain_text("Dismissed by ann")

    ann.goto("/approvals")
    expect(ann.locator(".proposal").first).to_contain_text(re.compile(f"Larkspur: .*{re.escape(second)}"))
    ann.get_by_role("button", name="Withdraw").click()
    expect(ann.locator(".pill.withdrawn")).to_have_count(2)
    ann.get_by_role("link", name="See item W2").click()
    expect(ann.locator(".evidence")).to_contain_text(second)
    expect(ann.locator(".evidence")).not_to_contain_text(first)
