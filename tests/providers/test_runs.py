"""Whole runs through the five services, with fake providers and sites."""

import threading
from decimal import Decimal

import pytest

from citeproof_cli.services import SERVICES
from tests.fakes.anthropic import schema_of, text_reply
from tests.fakes.model_server import Failure
from tests.fakes.search import FakeClaudeSearch, FakeSearxng, FakeWikipedia, Hit
from tests.fakes.site import FakeSite
from tests.support.waiting import eventually

FERRY = "The Holm ferry carried 410,000 passengers in 2024."
BRIDGE = "The Lind bridge opened to traffic in 1998."
TUNNEL = "The Norvik tunnel is 7 kilometres long."
DRAFT = f"{FERRY} {BRIDGE} {TUNNEL}"
RETOLD = "In 2024 the Holm ferry carried 410,000 passengers, a count by the harbour office shows."
OWN = [{"id": "notes", "text": DRAFT}]


@pytest.fixture
def claude(on_loopback):
    return on_loopback(FakeClaudeSearch())


@pytest.fixture
def hits(site, on_loopback):
    """One fact, from two publishers."""
    other = on_loopback(FakeSite("127.0.0.2"))
    return [
        Hit(site.article("/ferry", "Ferry", FERRY, published="2025-02-01"), "Ferry", FERRY),
        Hit(other.article("/count", "Harbour", RETOLD, published="2026-06-01"), "Harbour", RETOLD),
    ]


def verdicts(report):
    return [sentence.verdict for sentence in report.sections[0].sentences]


def asks_about(body, statement):
    return body.get("tools") and statement in body["messages"][0]["content"][-1]["text"]


async def test_a_key_alone_sends_nothing_and_without_web_no_query_leaves(world, claude, on_loopback):
    searxng = on_loopback(FakeSearxng())
    await world.start(claude.environment, searxng.environment, {"CITEPROOF_MODEL": ""})
    report = await world.check(claim=FERRY, documents=OWN)
    assert (report.verdict, report.cost_usd, searxng.queries) == ("SUPPORTED", 0, [])
    await world.check(claim=FERRY, web=True)
    assert (bool(searxng.queries), claude.requests) == (True, [])


async def test_claude_searches_only_with_web_and_only_its_sources_are_shown(world, claude, hits, backend):
    claude.hits = hits
    await world.start(claude.environment)
    local = await world.check(claim=FERRY, documents=OWN)
    assert not claude.queries
    report = await world.check(claim=FERRY, web=True)
    assert (report.status, report.verdict, report.claims[0].support) == ("published", "SUPPORTED", "CORROBORATED")
    assert {source.url for source in report.sources} == {hit.url for hit in hits}
    assert not any(word in report.model_dump_json() for word in ("Unicorns", "invented"))
    assert local.cost_usd + report.cost_usd == claude.bill
    assert backend.value("SELECT bool_and(cost_usd < estimate_usd) FROM runs")


async def test_domains_and_dates_bound_results_whatever_the_provider_returns(world, hits, on_loopback):
    searxng = on_loopback(FakeSearxng())
    searxng.hits = [*hits, Hit("https://bit.ly/ferry", "Ferry", FERRY)]
    await world.start(searxng.environment)
    for bounds, kept in [
        ({"allowed_domains": ["127.0.0.2"]}, 1),
        ({"blocked_domains": ["127.0.0.2"]}, 0),
        ({"published_after": "2026-01-01"}, 1),
        ({"published_before": "2026-01-01"}, 0),
    ]:
        report = await world.check(claim=FERRY, web=True, **bounds)
        assert ([source.url for source in report.sources], report.verdict) == (
            [hits[kept].url],
            "INSUFFICIENT_EVIDENCE",
        )


async def test_one_providers_outage_spares_what_another_found(world, on_loopback):
    searxng, wikipedia = on_loopback(FakeSearxng()), on_loopback(FakeWikipedia())
    searxng.json_enabled, wikipedia.hits = False, [Hit("", "Holm ferry", FERRY)]
    await world.start(searxng.environment, wikipedia.environment, {"CITEPROOF_WEB_PROVIDERS": "searxng,wikipedia"})
    report = await world.check(claim=FERRY, web=True)
    assert (report.status, report.claims[0].evidence[0].quote) == ("partial", FERRY)
    assert "search.formats" in report.unchecked[0].reason


async def test_one_refused_question_gives_a_partial_report_that_names_it(world, claude, site):
    claude.hits = [Hit(site.serve("/all", DRAFT), "Crossings", DRAFT)]
    usual = claude.respond
    claude.respond = lambda body: text_reply("", "refusal") if asks_about(body, BRIDGE) else usual(body)
    await world.start(claude.environment)
    report = await world.check(draft=DRAFT, web=True, min_sources=1)
    assert (report.status, verdicts(report)) == ("partial", ["SUPPORTED", "INSUFFICIENT_EVIDENCE", "SUPPORTED"])
    assert [(note.what, "declined" in note.reason) for note in report.unchecked] == [(BRIDGE, True)]


async def test_money_running_out_gives_a_partial_report_with_the_reason(world, claude):
    claude.respond = lambda body: Failure(402, "billing_error")
    await world.start(claude.environment)
    report = await world.check(claim=FERRY, web=True)
    assert (report.status, report.cost_usd, len(claude.requests)) == ("partial", 0, 1)
    assert "out of money" in report.unchecked[0].reason


async def test_an_unreadable_judge_blocks_support(world, claude):
    claude.respond = lambda body: text_reply("Perhaps") if schema_of(body) else None
    await world.start(claude.environment)
    report = await world.check(claim=FERRY, documents=OWN)
    assert (report.status, report.verdict, report.cost_usd) == ("partial", "INSUFFICIENT_EVIDENCE", claude.bill)


@pytest.mark.parametrize(
    ("settings", "named"),
    [({"ANTHROPIC_API_KEY": ""}, "ANTHROPIC_API_KEY"), ({"CITEPROOF_WRITE_MODEL": "mystery"}, "no known price")],
)
async def test_a_set_up_that_cannot_work_is_refused_at_admission(world, claude, settings, named):
    await world.start(claude.environment, settings, services=["admission"])
    problem = (await world.post(claim=FERRY, documents=OWN)).json()
    assert (problem["code"], named in problem["detail"]) == ("research_not_configured", True)


async def test_killing_gather_after_two_of_three_questions_repeats_no_journalled_call(
    world, claude, site, deployment, backend
):
    claude.hits = [Hit(site.serve("/all", DRAFT), "Crossings", DRAFT)]
    usual, killed = claude.respond, threading.Event()

    def respond(body):
        if asks_about(body, TUNNEL) and not killed.is_set():
            return killed.wait() and Failure(500)
        return usual(body)

    claude.respond = respond
    await world.start(claude.environment, services=[name for name in SERVICES if name != "gather"])
    (gather,) = deployment.start("gather", wait=False)
    run_id = (await world.post(draft=DRAFT, web=True, min_sources=1)).json()["run_id"]
    checkpoints = "SELECT count(*) FROM steps WHERE question_ref IS NOT NULL"
    await eventually(lambda: backend.value(checkpoints) == 2 and TUNNEL in claude.queries)
    deployment.stop(gather)
    killed.set()
    # The journal alone must be enough, as for a kill between a reply and its checkpoint.
    backend.sql("DELETE FROM steps WHERE question_ref = 's1c1'")
    deployment.start("gather", wait=False)
    report = await world.report(run_id)
    assert (report.status, report.verdict) == ("published", "SUPPORTED")
    assert sorted(claude.queries) == [FERRY, BRIDGE, TUNNEL, TUNNEL]
    in_flight = backend.value("SELECT sum(estimate_usd) FROM calls WHERE outcome = 'unknown'")
    assert report.cost_usd == claude.bill + in_flight > Decimal(0)


async def test_a_run_reads_the_pages_that_it_names(world, site):
    await world.start()
    page, dead = site.article("/ferry", "Ferry", FERRY), f"{site.url}/gone"
    report = await world.check(claim=FERRY, urls=[page, dead])
    assert (report.status, report.verdict, report.sources[0].url) == ("partial", "SUPPORTED", page)
    assert [(note.what, note.reason[:9]) for note in report.unchecked] == [(dead, "dead_link")]
    report = await world.check(claim=FERRY, urls=[dead])
    assert (report.status, "dead_link" in report.error.message) == ("failed", True)


async def test_a_report_is_checked_against_its_own_links_alone(world, site):
    ferry, bridge = site.article("/ferry", "Ferry", FERRY), site.article("/bridge", "Bridge", BRIDGE)
    moved, dead = site.redirect("/moved", ferry), f"{site.url}/gone"
    draft = (
        f"# Crossings\n\n{FERRY}[^1][^2] {BRIDGE}[^1]\n\n{TUNNEL} ([source]({dead}))\n\n"
        f"{FERRY.replace('410', '950')} [Ferry]({ferry})\n\n{BRIDGE}\n\n[^1]: {moved}\n[^2]: {bridge}\n"
    )
    await world.start()
    report = await world.check(draft=draft, cited=True, documents=OWN)
    unverified = "INSUFFICIENT_EVIDENCE"
    assert verdicts(report) == ["SUPPORTED", unverified, unverified, "CONTRADICTED", unverified]
    assert {(note.what, note.reason.partition(":")[0]) for note in report.unchecked} == {
        (bridge, "not_stated"),
        (moved, "not_stated"),
        (dead, "dead_link"),
        (ferry, "contradicted"),
        (BRIDGE, "uncited"),
    }
    assert site.paths.count("/moved") == 1


async def test_a_page_that_is_cited_with_and_without_tracking_is_one_source(world, site):
    page = site.article("/crossings", "Crossings", DRAFT)
    site.article("/crossings?utm_source=letter", "Crossings", DRAFT)
    await world.start()
    report = await world.check(draft=f"{FERRY} ({page})\n\n{BRIDGE} ({page}?utm_source=letter)\n", cited=True)
    assert (verdicts(report), len(report.sources), report.unchecked) == (["SUPPORTED"] * 2, 1, ())


async def test_a_page_is_added_to_a_collection(world, site):
    await world.start()
    page = {"url": site.article("/ferry", "Ferry", FERRY), "collection": "pages"}
    upload_id = (await world.http.post("/v1/uploads", params=page)).json()["upload_id"]
    assert (await world.http.get(f"/v1/readings/{upload_id}?wait=30")).json()["added"][0]["status"] == "ready"
    assert (await world.check(claim=FERRY, collection="pages")).sources[0].url == page["url"]
