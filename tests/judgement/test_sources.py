import json

import pytest
from hypothesis import given, provisional, settings

from citeproof_contracts.evidence import Reliability
from citeproof_judgement.sources import canonical_url, publisher_of, registrable_domain, source_of
from tests.judgement.building import page, upload


def test_a_canonical_url_has_no_www_fragment_tracking_or_trailing_slash_and_a_sorted_query():
    url = "https://WWW.News.example:443/A/b/?z=1&utm_source=x&fbclid=y&a=2#top"
    assert canonical_url(url) == "https://news.example/A/b?a=2&z=1"


@settings(max_examples=50, derandomize=True, deadline=None)
@given(provisional.urls())
def test_a_canonical_url_is_its_own(url):
    assert canonical_url(canonical_url(url)) == canonical_url(url)


@pytest.mark.parametrize(
    ("url", "publisher"),
    [
        ("https://news.bbc.co.uk/a", "bbc.co.uk"),
        ("https://ada.github.io/", "ada.github.io"),
        ("shop.acme.example/a", "acme.example"),
        ("https://bücher.de/", "xn--bcher-kva.de"),
        ("https://reuters.com@other.example/", "other.example"),
        ("http://192.0.2.7:8080/a", "192.0.2.7"),
    ],
)
def test_a_publisher_is_the_registrable_domain_private_section_included(url, publisher):
    assert publisher_of(url) == publisher


def test_every_public_suffix_vector_holds(shared):
    rows = [json.loads(line) for line in (shared / "data/public-suffix/domains.jsonl").read_bytes().splitlines()]
    assert [registrable_domain(row["host"] or "") for row in rows] == [row["registrable_domain"] for row in rows]


def test_a_document_with_no_url_is_its_own_publisher():
    assert source_of(upload("Text.", "a")).publisher != source_of(upload("Text.", "b")).publisher


@pytest.mark.parametrize(
    ("host", "reliability"),
    [
        ("data.census.gov", Reliability.OFFICIAL),
        ("ons.gov.uk", Reliability.OFFICIAL),
        ("gov.uk.other.example", Reliability.UNKNOWN),
        ("www.reuters.com", Reliability.PRESS),
        ("prnewswire.com", Reliability.VENDOR),
        ("ada.substack.com", Reliability.USER_GENERATED),
    ],
)
def test_reliability_goes_by_the_type_of_publisher(host, reliability):
    assert source_of(page(host, "Text.")).reliability is reliability


def test_an_override_beats_the_table():
    overrides = {"reuters.com": Reliability.VENDOR}
    assert source_of(page("blogs.reuters.com", "Text."), overrides).reliability is Reliability.VENDOR
