import json
from datetime import timedelta
from decimal import Decimal

import structlog

from tests.fakes.answers import prompt_data
from tests.fakes.anthropic import FakeAnthropic, prompt_of, schema_of, text_reply
from tests.fakes.dataforseo import FakeDataForSeo
from tests.fakes.site import FakeSite
from tests.market.shops import texts
from tests.support.hosting import calling_as
from tests.support.upstream import Upstream, requested

LOW = "The oat milk market in Sweden was worth €200 million in 2025."
HIGH = "The Swedish oat milk market was worth €320 million in 2025."
RULE = "A new law requires oat milk cartons to state their sugar content."
DOCUMENTS = [{"id": name, "title": name, "text": text} for name, text in (("Low", LOW), ("High", HIGH), ("Law", RULE))]


def shop(market, host, products=0, price="10.00"):
    site = market.fake(FakeSite(host))
    head = '<meta property="og:price:currency" content="EUR">'
    site.serve("/", f"<html><head>{head}</head><body><p>We sell oat milk by the case.</p></body></html>", "text/html")
    listed = [{"handle": f"p{n}", "title": f"Oat {n}", "variants": [{"price": price}]} for n in range(products)]
    if products:
        site.routes["/products.json"] = lambda asked: (
            200,
            {},
            {"products": listed[250 * (int(asked.query["page"]) - 1) :][:250]},
        )
    return site


async def test_claude_plans_and_extracts_and_cannot_invent_a_figure_or_hide_a_rival_one(market, backend):
    claude = market.fake(FakeAnthropic())
    worded = "In 2025 the oat milk market in Sweden was worth €200 million."

    def respond(body):
        data, title = prompt_data(prompt_of(body)), schema_of(body)["title"]
        if title == "Inquiries":
            return text_reply({"questions": [{"key": "size", "searches": ["havredryck marknad"]}]})
        if title == "Facts" and "laws" in data["question"]:
            return text_reply("", "refusal")
        if title == "Facts" and "large" in data["question"]:
            (low,) = (ref for ref, text in data.items() if LOW in text)
            facts = [(worded, low), (worded.replace("200", "900"), low), (RULE, "regulation.1")]
            return text_reply(
                {"facts": [{"statement": s, "findings": [f], "measure": None, "confidence": "low"} for s, f in facts]}
            )
        return None

    claude.respond = respond
    await market.start()
    async with Upstream(backend, "acme") as app:
        await app.send(
            requested(
                data={"kind": "industry", "input": {"topic": "oat milk", "region": "Sweden", "documents": DOCUMENTS}}
            )
        )
        report = await market.report((await app.next("run.published", "run.failed"))["data"]["run_id"])

    assert texts(report, "size") == [worded, HIGH]
    assert texts(report, "disagreements") == [
        "Market size of oat milk in Sweden in 2025: EUR 200 million (Low) and EUR 320 million (High)."
    ]
    assert [(each.confidence, "contested" in each.flags) for each in report.claims if each.statement == worded] == [
        ("low", True)
    ]
    assert ("900 million" in report.model_dump_json(), len(report.removed)) == (False, 1)
    # The refused question is listed, and code's quote stands in.
    assert (report.status, len(report.unchecked), texts(report, "regulation")) == ("partial", 1, [RULE])
    assert "havredryck" in backend.value("SELECT result FROM steps WHERE stage = 'plan'")
    checkpoints = backend.sql(
        "SELECT stage, count(question_ref) FROM steps WHERE stage IN ('gather', 'extract') GROUP BY 1"
    )
    assert dict(checkpoints) == {"gather": 8, "extract": 2}


async def test_ranks_are_measured_cached_per_tenant_and_guarded_by_a_breaker(market, backend):
    rival, store = shop(market, "127.0.0.1", 260, "8.00"), shop(market, "127.0.0.2", 5)
    results = {"oat milk": [rival.url, "https://www.new.example/a", store.url], "100%25 oat": ["https://new.example/b"]}
    google = market.fake(FakeDataForSeo(results, balance=2))
    await market.start()

    async def xray(*keywords, name="Rival", headers=None):
        return await market.run("xray", headers, url=rival.url, store_url=store.url, keywords=keywords, name=name)

    google.codes = [50301]
    with structlog.testing.capture_logs() as logs:
        report = await xray("Oat milk", "100% oat", "nothing ranks")
    assert [each.standing for each in report.ratings] == ["ahead", "ahead", "level", "not assessed", "ahead"]
    assert (report.status, report.cost_usd, report.signals[0].value) == ("published", Decimal("0.006"), 260)
    assert {each.domain: float(each.share_of_voice) for each in report.visibility} == {
        "new.example": 52.4,
        "127.0.0.1": 34.1,
        "127.0.0.2": 13.4,
    }
    assert any("new.example" in text for text in texts(report, "figures"))
    assert "rank provider balance low" in [entry["event"] for entry in logs]

    google.tasks.clear()
    assert ((await xray("oat milk")).cost_usd, google.tasks) == (0, [])
    assert (await xray("oat milk", headers=calling_as("globex"))).cost_usd > 0
    market.ahead, google.codes = timedelta(hours=25), [40200]
    broke, shut = await xray("oat milk"), await xray("oat milk", headers=calling_as("globex"))
    assert (len(google.tasks), broke.status, shut.status, shut.ratings[-1].standing) == (
        2,
        "partial",
        "partial",
        "not assessed",
    )
    assert any("billing failure" in note.reason for note in shut.unchecked)
    market.ahead += timedelta(minutes=16)
    assert (await xray("oat milk")).status == "published"

    backend.sql("UPDATE rank_pages SET provenance = DEFAULT")
    unstamped = await xray("oat milk", name="Again")
    assert ({row.provenance for row in unstamped.ranks}, unstamped.visibility) == ({"estimated"}, ())


async def test_a_models_ranks_are_a_labelled_fallback_and_a_shop_with_no_catalogue_is_sampled(market):
    rival, guessed, claude = shop(market, "127.0.0.1"), shop(market, "127.0.0.2"), market.fake(FakeAnthropic())
    links = "".join(f'<a href="/product/{n}">Oat</a>' for n in range(3))
    rival.serve("/", f"<html><body><p>We sell oat milk by the case.</p>{links}</body></html>", "text/html")
    for n in range(3):
        product = {"@type": "Product", "name": f"Oat {n}", "offers": {"price": 4 + n, "priceCurrency": "SEK"}}
        rival.serve(f"/product/{n}", f'<script type="application/ld+json">{json.dumps(product)}</script>', "text/html")
    guesses = text_reply({"searches": [{"keyword": "oat milk", "domains": ["guess.example", guessed.url]}]})
    claude.respond = lambda body: guesses if schema_of(body)["title"] == "Guesses" else None
    await market.start()

    report = await market.run("xray", url=rival.url, keywords=["oat milk"])
    assert [(row.domain, row.provenance, row.url) for row in report.ranks] == [("guess.example", "estimated", None)]
    assert texts(report, "estimated_ranks") == ["A model's guess, not measured, for “oat milk”: guess.example."]
    assert (report.visibility, guessed.requests) == ((), [])
    assert [(each.key, each.value, each.unit) for each in report.signals] == [("median_price", 5, "SEK")]
    assert (await market.run("xray", url=f"{rival.url}/gone")).error.code == "unreadable"
