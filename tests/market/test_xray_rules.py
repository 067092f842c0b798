import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_contracts.exports import Variant
from citeproof_contracts.ranks import Rank
from citeproof_contracts.signals import Signal
from citeproof_gather.market.markup import Markup
from citeproof_gather.market.storefronts import ratings_on
from citeproof_market.xray.ranks import discover_competitors, visibility_by_domain, visibility_score
from citeproof_market.xray.ratings import rate_competitor
from citeproof_market.xray.shops import Shop, StarRating, overall_rating, rank_signals, shop_signals


def page(keyword, *domains, **stamp):
    stamp = stamp or {"provenance": "measured"}
    return [Rank(keyword=keyword, rank=rank, domain=domain, **stamp) for rank, domain in enumerate(domains, 1)]


RANKS = [
    *page("beans", "rival.example", "amazon.com", "new.example"),
    *page("grinder", "new.example", "amazon.com", "once.example"),
]


def shop(name, prices, currency="EUR", whole=True, reduced=0, **details):
    variants = [
        Variant(f"{name}{n}", f"{name} {n}", "", "", None, Decimal(price), Decimal(99) if n < reduced else None)
        for n, price in enumerate(prices)
    ]
    return Shop(name, f"{name}.example", variants, whole, currency, **details)


def standings(rival, store, ranks=()):
    measures = (*shop_signals(rival, store), *rank_signals(ranks, rival, store))
    return [
        rating.standing
        for rating in rate_competitor([each for each in measures if isinstance(each, Signal)], rival.name)
    ]


def test_the_roll_up_weights_ranks_by_clicks():
    rolled = {each.domain: each for each in visibility_by_domain(RANKS, ["store.example"])}
    new, store = rolled["new.example"], rolled["store.example"]
    assert (new.searches, new.best_rank, new.average_rank) == (2, 1, 2)
    assert (new.share_of_voice, new.score) == (Decimal("36.1"), Decimal("69.6"))
    assert (store.searches, store.share_of_voice, store.best_rank) == (0, 0, None)


def test_discovery_finds_sites_that_rank_for_several_keywords_and_no_platform():
    assert [each.domain for each in discover_competitors(RANKS, ["rival.example"])] == ["new.example"]


@given(st.lists(st.sampled_from(["rival.example", "guess.example", "store.example"]), min_size=1, max_size=10))
def test_an_unstamped_rank_counts_as_an_estimate_and_reaches_no_number(domains):
    guessed = [row for keyword in ("beans", "kettle") for row in page(keyword, *domains, device="desktop")]
    rival, store = shop("rival", []), shop("store", [])
    assert {row.provenance for row in guessed} == {"estimated"}
    for number in (
        visibility_by_domain,
        lambda rows: discover_competitors(rows, []),
        lambda rows: list(rank_signals(rows, rival, store)),
    ):
        assert number([*RANKS, *guessed]) == number(RANKS)
        assert number(guessed) == []


def test_a_missing_component_renormalises_the_weights_and_with_none_there_is_no_score():
    assert visibility_score({"desktop": Decimal(60), "mobile": Decimal(30), "brand": Decimal(100)}) == 56
    assert visibility_score({"desktop": Decimal(60), "brand": Decimal(90)}) == 70
    assert visibility_score({}) is None


def test_each_dimension_is_rated_against_the_store():
    rival = shop("rival", [12] * 8, reduced=2, stars=StarRating(Decimal("4.1"), 50))
    store = shop("store", [10] * 4, reduced=1, stars=StarRating(Decimal("4.6"), 50))
    assert standings(rival, store, RANKS) == ["ahead", "behind", "level", "behind", "ahead"]


@pytest.mark.parametrize(
    ("rival", "store"),
    [
        pytest.param(
            shop("rival", [12] * 8, stars=StarRating(Decimal(4), 50)), Shop("store"), id="nothing of the store"
        ),
        pytest.param(shop("rival", [12] * 8, "USD", whole=False), shop("store", [10] * 4), id="a sample, in dollars"),
        pytest.param(shop("rival", [12] * 8, "", whole=False), shop("store", [10] * 4, ""), id="no currency"),
    ],
)
def test_what_cannot_be_compared_is_not_assessed(rival, store):
    assert set(standings(rival, store)) == {"not assessed"}


def test_json_ld_is_read_in_its_several_shapes_and_a_broken_script_is_passed_over():
    offer = {"@type": "Offer", "price": 12.5, "priceCurrency": "eur"}
    group = {
        "@type": "ProductGroup",
        "name": "Tee",
        "hasVariant": [{"name": "Tee - M", "gtin13": "401", "offers": [offer]}],
    }
    pot = {"@type": ["Product"], "name": "Pot &amp; lid", "offers": {"lowPrice": "30,00", "priceCurrency": "EUR"}}
    pot["aggregateRating"] = {"ratingValue": "9", "bestRating": 10, "reviewCount": 7}
    unclear = {"@type": "Product", "name": "Sofa", "offers": {"price": "1,299"}}
    scripts = ("{broken", json.dumps({"@graph": [group]}), json.dumps([pot, unclear]))
    html = "".join(f'<script type="application/ld+json">{script}</script>' for script in scripts)
    markup = Markup.of("https://a.example/", f'{html}<a href="/p/1?x=1">1</a><a href="//b.example/p/2">2</a>'.encode())
    assert [(each.name, each.price, each.barcode, code) for each, code in markup.offers] == [
        ("Tee - M", Decimal("12.5"), "401", "EUR"),
        ("Pot & lid", 30, "", "EUR"),
    ]
    assert (markup.product_stars, markup.links) == ({"Pot & lid": (Decimal("4.5"), 7)}, ["https://a.example/p/1"])


@pytest.mark.parametrize(
    ("ratings", "rows", "average"),
    [
        ([(5, 10), (5, 10), (2, 10)], [("p0", "5.00", "10"), ("p1", "5.00", "10"), ("p2", "2.00", "10")], 4),
        ([(4, 90), (4, 90), (4, 90)], [("The whole shop", "4.00", "90")], 4),
    ],
)
def test_a_competitors_rating_is_recomputed_from_its_rows(ratings, rows, average):
    pages = [Markup("", "", [], None, {f"p{n}": StarRating(Decimal(a), b)}, []) for n, (a, b) in enumerate(ratings)]
    read = ratings_on(pages)
    table, signal = shop_signals(Shop("rival", stars=overall_rating(read), ratings=read), Shop("store"))
    assert (list(table.rows), signal.value, signal.breakdown) == (rows, average, table.key)
