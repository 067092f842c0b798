"""Rate limits, kept by two replicas that share only the database."""

import asyncio
import time

import pytest

from citeproof_gather.provider import Ask
from citeproof_gather.web import Web
from citeproof_gather.web.providers import wikipedia
from citeproof_gather.web.providers.pacing import Pacer, RateLimit
from citeproof_models.search_settings import SearchProviderName
from citeproof_runtime.failures import RetryableError
from citeproof_runtime.ids import new_id
from tests.fakes.search import FakeCrossref, FakeWikipedia, Hit

FACT = "The Holm ferry carried 410,000 passengers in 2024."
ANONYMOUS = {"CITEPROOF_WEB_CONTACT": ""}


async def search_on_two_replicas(bench, name, claims):
    replicas = [Web(bench.resources, bench.gateway) for _ in range(2)]
    asks = [Ask((f"ferry{number} sails", f"ferry{number} does not sail"), 2) for number in range(claims)]
    providers = [replica.providers[SearchProviderName(name)] for replica in replicas]
    job = await bench.job()
    try:
        return await asyncio.gather(*(providers[number % 2](job, ask) for number, ask in enumerate(asks)))
    finally:
        for replica in replicas:
            await replica.close()


async def test_twelve_claims_stay_within_wikipedias_allowance_for_no_contact(bench, on_loopback, monkeypatch):
    fake = on_loopback(FakeWikipedia())
    fake.hits, fake.minute = [Hit("", "Holm ferry", FACT)], 2
    monkeypatch.setattr(wikipedia, "ANONYMOUS_LIMIT", wikipedia.ANONYMOUS_LIMIT._replace(seconds=fake.minute))
    bench.set(fake.environment | ANONYMOUS)
    results = await search_on_two_replicas(bench, "wikipedia", 12)
    assert [([source.text for source in found.sources], found.tool_errors) for found in results] == [([FACT], ())] * 12
    assert (len(fake.queries), fake.throttled) == (12, 0)
    assert len(fake.read) <= 2


async def test_an_article_is_reused_until_it_is_edited_but_never_by_another_tenant(bench, on_loopback):
    fake = on_loopback(FakeWikipedia())
    bench.set(fake.environment)
    reads = []
    for edited, new_tenant in [
        ("2025-01-01", False),
        ("2025-01-01", False),
        ("2025-01-02", False),
        ("2025-01-02", True),
    ]:
        fake.hits = [Hit("", "Holm ferry", FACT, edited)]
        if new_tenant:
            await bench.new_tenant()
        await search_on_two_replicas(bench, "wikipedia", 1)
        reads.append(len(fake.read))
    assert reads == [1, 1, 2, 3]


@pytest.mark.parametrize(("settings", "claims"), [(ANONYMOUS, 2), ({}, 3)])
async def test_crossref_is_never_sent_more_than_it_allows(bench, on_loopback, settings, claims):
    fake = on_loopback(FakeCrossref())
    fake.seconds_per_search = 0.05
    bench.set(fake.environment | settings)
    await search_on_two_replicas(bench, "crossref", claims)
    assert (len(fake.queries), fake.throttled) == (2 * claims, 0)


async def test_a_retry_after_that_one_replica_gets_holds_for_the_others(bench):
    endpoint, limit = new_id(), RateLimit(100, 1, 100)
    start = time.monotonic()
    with pytest.raises(RetryableError):
        async with Pacer(bench.database, 30).request(endpoint, limit):
            raise RetryableError("throttled", retry_after=0.5)
    async with Pacer(bench.database, 30).request(endpoint, limit):
        assert time.monotonic() - start >= 0.5


async def test_a_request_that_never_ends_frees_its_place_at_its_time_out(bench):
    endpoint, limit = new_id(), RateLimit(100, 1, at_once=1)
    start = time.monotonic()
    async with Pacer(bench.database, 0.5).request(endpoint, limit), Pacer(bench.database, 30).request(endpoint, limit):
        assert time.monotonic() - start >= 0.5
