"""X-Rays of one shop over time, and what a SWOT takes from earlier reports."""

import csv
import io
from itertools import product

import pytest

from benchmarks.market_figures import CASES
from benchmarks.market_relevance import reports_for
from benchmarks.sets import rows
from citeproof_gather.market.swot_context import consider_reports
from citeproof_market.swot.market_reports import StoreProfile
from tests.fakes.site import FakeSite
from tests.market.shops import texts
from tests.support.hosting import calling_as

HOME = '<html><head><meta property="og:price:currency" content="EUR"></head><body><p>We sell it all.</p></body></html>'
COFFEES = ["House Espresso", "Ethiopia Guji", "Colombia Huila", "Decaf Peru", "Paper Filters", "Hand Grinder"]
BIKES = ["City Cruiser 500Wh", "Cargo Hauler", "Commuter Helmet", "Pannier Bag", "Folding Pedelec"]


def storefront(market, prices, host="127.0.0.1"):
    """Serve a shop whose catalogue is the dictionary `prices`, as it stands at each request."""
    site = market.fake(FakeSite(host))
    site.serve("/", HOME, "text/html")

    def catalogue(asked):
        listed = [
            {"handle": name, "title": name, "variants": [{"price": str(price)}]} for name, price in prices.items()
        ]
        return 200, {}, {"products": listed if asked.query["page"] == "1" else []}

    site.routes["/products.json"] = catalogue
    return site


async def send_products(market, names, price=10):
    lines = [f"p{number},{name},{price}" for number, name in enumerate(names)]
    sent = await market.http.post("/v1/exports?kind=products", content="\n".join(["Handle,Title,Price", *lines]))
    return sent.json()["export_id"]


async def downloaded(market, report, key):
    answer = await market.http.get(f"/v1/reports/{report.run_id}/breakdowns/{key}")
    return list(csv.reader(io.StringIO(answer.content.decode("utf-8-sig"))))[1:]


def used(report):
    return {each.title: each.used for each in report.market_reports}


async def test_a_repeated_xray_leads_with_what_changed_whatever_the_shop_is_called(market):
    prices = dict.fromkeys(COFFEES, 8)
    site = storefront(market, prices)
    await market.start()
    products = await send_products(market, COFFEES)
    first = await market.run("xray", url=site.url, currency="EUR")
    same = await market.run("xray", url=f"{site.url}/", currency="EUR")
    del prices["Decaf Peru"]
    prices |= {"=Kenya AA": 14, "House Espresso": 6, "Hand Grinder": 9}
    changed = await market.run("xray", url=site.url, name="Rival", currency="EUR")

    assert (texts(first, "changes"), same.previous_run_id, changed.previous_run_id) == ([], first.run_id, same.run_id)
    assert texts(same, "changes")[0].endswith("no product was added or dropped, and no price has moved.")
    assert changed.sections[0].key == "changes"
    assert [text.partition("; ")[2] for text in texts(changed, "changes")[:4]] == [
        "that is “=Kenya AA”.",
        "that is “Decaf Peru”.",
        "that is “House Espresso”, from EUR 8.00 to EUR 6.00.",
        "that is “Hand Grinder”, from EUR 8.00 to EUR 9.00.",
    ]
    assert all(sentence.claim_refs for sentence in changed.sections[0].sentences)
    assert "Range went from" not in str(texts(changed, "changes"))
    assert (await downloaded(market, changed, "changes"))[::2] == [
        ["new", "'=Kenya AA", "", "14.00", ""],
        ["price cut", "House Espresso", "8.00", "6.00", "-25.0"],
    ]
    assert len(await downloaded(market, changed, "catalogue")) == len(prices)
    assert "Price: Rival is cheaper." in str(texts(changed, "ratings"))

    swot = await market.run("swot", products=products, currency="EUR")
    assert [each.run_id for each in swot.market_reports if each.used] == [changed.run_id]
    assert [item.title for item in swot.items] == ["Higher prices than Rival"]


async def test_a_swot_sets_a_competitor_against_todays_store(market):
    site = storefront(market, {f"Coffee {number}": 10 for number in range(12)})
    await market.start()
    await send_products(market, [f"Coffee {number}" for number in range(8)])
    xray = await market.run("xray", url=site.url, name="Rival", currency="EUR")
    grown = await send_products(market, [f"Coffee {number}" for number in range(15)])

    swot, without_export = await market.run("swot", products=grown, currency="EUR"), await market.run("swot")
    assert [(item.ref, item.title) for item in swot.items] == [("O1", "A wider range than Rival")]
    assert "the 15 at the store" in swot.items[0].text
    assert f"the 8 at the store; both were measured on {xray.created_at.day} " in without_export.items[0].text


async def test_a_corrected_match_counts_in_later_xrays_and_swots(market):
    site = storefront(market, {**dict.fromkeys(COFFEES[:4], 8), "Filter papers, white": 2})
    await market.start()
    products = await send_products(market, COFFEES)
    matches = [{"own": "paper filters", "theirs": "Filter papers, white"}, {"own": "Decaf Peru"}, {"own": "Sofa"}]
    await market.run("xray", url=site.url, name="Rival", currency="EUR", matches=matches)

    later = await market.run("xray", url=site.url, name="Rival", currency="EUR")
    rows = {row[0]: row[3:] for row in await downloaded(market, later, "matched_price.rival")}
    assert rows["Paper Filters"] == ["Filter papers, white", "2.00", "400.0", "a user"]
    assert (rows["Decaf Peru"], rows["House Espresso"][-1]) == (["", "", "", "a user"], "name")
    assert "the corrected match of “Sofa”" in [note.what for note in later.unchecked]
    stolen = await market.http.get(f"/v1/reports/{later.run_id}/breakdowns/catalogue", headers=calling_as("globex"))
    assert stolen.status_code == 404
    swot = await market.run("swot", products=products, currency="EUR")
    assert [each.competitor for each in swot.signals if each.key == "matched_price.rival"] == [6.5]
    assert "the gap is widest for “Paper Filters”" in str(texts(swot, "threats"))


async def test_a_swot_uses_only_the_reports_that_bear_on_the_store_unless_told(market):
    bike_shop = storefront(market, dict.fromkeys(BIKES, 900))
    await market.start()

    async def industry(topic, text):
        return await market.run("industry", topic=topic, documents=[{"id": topic, "text": text}])

    await industry("coffee", "The coffee market grew 6% in 2026.")
    bikes = await industry("e-bikes", "The e-bike market grew 9% in 2026. A new law caps the speed of e-bikes.")
    await market.run("xray", url=bike_shop.url, name="Spokes")
    products = await send_products(market, COFFEES)

    swot = await market.run("swot", products=products, currency="EUR")
    assert used(swot) == {"X-Ray of Spokes": False, "e-bikes": False, "coffee": True}
    assert [item.text for item in swot.items] == ["The coffee market grew 6% in 2026."]
    assert texts(swot, "market_reports")[0].startswith("Used: “coffee” of ")
    assert set(used(await market.run("swot")).items()) >= {("e-bikes", False), ("coffee", False)}
    both = await market.run("swot", products=products, reports=[bikes.run_id, swot.market_reports[-1].run_id])
    assert (len(texts(both, "opportunities")), len(texts(both, "threats"))) == (2, 1)


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        (lambda site: site.serve("/robots.txt", "User-agent: *\nDisallow: /products.json"), "robots.txt"),
        (lambda site: site.serve("/products.json", "", status=401), "needs a password"),
        (lambda site: site.redirect("/products.json", site.serve("/password", HOME, "text/html")), "behind a password"),
        (lambda site: site.routes.pop("/products.json"), "has no product list"),
    ],
)
async def test_a_catalogue_that_cannot_be_read_says_why(market, block, cause):
    site = storefront(market, {"Mug": 5})
    block(site)
    await market.start()
    report = await market.run("xray", url=site.url)
    assert [cause in note.reason for note in report.unchecked if "whole catalogue" in note.what] == [True]


async def test_few_xrays_of_other_kinds_of_shop_bear_on_a_store():
    stores = rows(CASES / "stores-tuning.jsonl")[:4]
    used = []
    for store, other in product(stores, stores):
        profile = StoreProfile(store["store"], store["products"])
        (choice,) = await consider_reports([next(reports_for(other))], profile, named=False)
        used += [store is other] * choice.used
    assert (used.count(True), used.count(False) <= 1) == (4, True)
