"""What every search provider must do. `make test-live` runs the tests that take `provider` on the real services."""

import json
import os
from contextlib import ExitStack
from datetime import date

import pytest

from citeproof_contracts.documents import Form
from citeproof_contracts.stages import Question
from citeproof_gather.filters import SourceFilter
from citeproof_gather.library.store import DocumentStore
from citeproof_gather.provider import Ask
from citeproof_gather.search.corpus import Corpus
from citeproof_models.search_settings import SearchProviderName
from tests.fakes.search import PROVIDERS, FakeBrave, FakeCrossref, FakeEuropePmc, FakeOpenAlex, FakePerplexity, Hit

QUERY = "Aspirin and platelet aggregation"
FACT = "Aspirin inhibits platelet aggregation, and p<0.05 in 3 of 4 trials."
LIVE_NEEDS = {
    "claude": "ANTHROPIC_API_KEY",
    "perplexity": "CITEPROOF_PERPLEXITY_API_KEY",
    "brave": "CITEPROOF_BRAVE_API_KEY",
    "searxng": "CITEPROOF_SEARXNG_URL",
}
LIVE = [pytest.param(fake.name, marks=pytest.mark.live, id=f"live-{fake.name}") for fake in PROVIDERS]
FAKES = [pytest.param(fake, id=fake.name) for fake in PROVIDERS]


def started(stack, bench, site, kind):
    fake = stack.enter_context(kind())
    fake.hits = [Hit(site.serve("/aspirin", FACT), "Aspirin", FACT, "2024-03-05")]
    bench.set({**fake.environment, "CITEPROOF_WEB_PROVIDERS": kind.name})
    return fake


@pytest.fixture(params=FAKES)
def fake(request, bench, site):
    with ExitStack() as stack:
        yield started(stack, bench, site, request.param)


@pytest.fixture(params=FAKES + LIVE)
def provider(request, bench, site):
    """The name of a provider that is set up."""
    with ExitStack() as stack:
        if not isinstance(name := request.param, str):
            name = started(stack, bench, site, request.param).name
        elif name in LIVE_NEEDS and not os.environ.get(LIVE_NEEDS[name]):
            pytest.skip(f"needs {LIVE_NEEDS[name]}")
        bench.set({"CITEPROOF_WEB_PROVIDERS": name, "CITEPROOF_MODEL": "anthropic" if name == "claude" else "local"})
        yield name


async def search(bench, name, *queries, job=None, searches=1, **bounds):
    return await bench.web.providers[SearchProviderName(name)](
        job or await bench.job(), Ask(queries, searches, SourceFilter(**bounds))
    )


def test_every_provider_has_a_fake():
    assert {fake.name for fake in PROVIDERS} == set(SearchProviderName) - {SearchProviderName.NONE}


async def test_a_search_gives_sources_and_its_metered_cost(bench, provider):
    found = await search(bench, provider, QUERY, job=(job := await bench.job()))
    assert not found.tool_errors
    assert len(found.queries) >= found.usage.searches == 1
    assert all(source.url.startswith("http") and source.form is not Form.UPLOAD for source in found.sources)
    assert any("aspirin" in source.text.lower() for source in found.sources)
    assert {finding.url for finding in found.findings} <= {source.url for source in found.sources}
    assert found.cost_usd == await bench.cost(job)
    assert bool(found.cost_usd) == (provider in ("claude", "perplexity", "brave"))


async def test_what_a_run_reads_is_stored(bench, provider):
    job, store = await bench.job(web=True, depth="quick"), DocumentStore(bench.resources)
    scopes = await bench.web.scopes(job, Corpus(bench.tenant, store))
    scope = await scopes.scope(Question(ref="q", text=QUERY))
    sections = [*await scope.corpus.search(QUERY, 3), *scope.sections]
    assert sections
    for section in sections:
        assert (await store.get(bench.tenant, section.document.id)).text[section.start : section.end] == section.text


async def test_a_query_with_operators_and_odd_text_is_only_text(bench, provider):
    odd = '!wp aspirin AND (title:"platelet*" NOT [a TO b]) 阿司匹林 100% &x=1 '
    odd += " ".join(f"aspirin{number:022}" for number in range(60))
    assert not (await search(bench, provider, odd)).tool_errors


async def test_the_text_and_date_are_the_sources_and_the_providers_prose_is_dropped(bench, fake):
    found = await search(bench, fake.name, QUERY)
    assert [(source.title, source.text, source.published) for source in found.sources] == [
        ("Aspirin", FACT, date(2024, 3, 5))
    ]
    assert "Unicorns" not in repr(found)
    assert "invented" not in repr(found)


async def test_nothing_found_is_no_failure(bench, fake):
    fake.hits = []
    found = await search(bench, fake.name, QUERY)
    assert (found.sources, found.tool_errors) == ((), ())


async def test_throttling_is_waited_out(bench, fake):
    fake.fail(429, 2, **{"retry-after": "0"})
    assert (await search(bench, fake.name, QUERY)).sources


async def test_a_failed_search_is_never_nothing_found(bench, fake):
    fake.fail(503, 3)
    assert (await search(bench, fake.name, QUERY)).tool_errors
    assert len(fake.queries) == 3


async def test_no_more_searches_are_made_than_were_allowed(bench, fake):
    await search(bench, fake.name, "aspirin", "heparin", "warfarin", searches=2)
    assert len(fake.queries) <= 2


@pytest.mark.parametrize("kind", [FakeBrave, FakePerplexity, FakeEuropePmc, FakeOpenAlex, FakeCrossref])
@pytest.mark.parametrize(
    ("window", "years"),
    [
        ({"after": date(2022, 2, 1)}, [2022, 2024]),
        ({"before": date(2022, 12, 30)}, [2020, 2022]),
        ({"after": date(2022, 3, 5), "before": date(2022, 3, 5)}, [2022]),
    ],
)
async def test_a_date_window_reaches_the_service(bench, site, kind, window, years):
    with ExitStack() as stack:
        fake = started(stack, bench, site, kind)
        fake.hits = [Hit(f"{site.url}/{year}", "Aspirin", FACT, f"{year}-03-05") for year in (2020, 2022, 2024)]
        found = await search(bench, kind.name, QUERY, **window)
    assert [source.published.year for source in found.sources] == years


@pytest.mark.parametrize(
    ("name", "bodies", "first_url", "words", "published"),
    [
        ("searxng", ["search"], "https://www.python.org/", "Python is a versatile", None),
        ("perplexity", ["agent_web_search"], "https://www.typescriptlang.org/", "syntax for types", None),
        ("brave", ["web_search"], "https://en.wikipedia.org/wiki/Blu_Tack", "Blu Tack is a reusable", "2023-11-23"),
        ("europepmc", ["search_core"], "https://europepmc.org/article/", "cancer", ...),
        ("openalex", ["works_search"], "https://doi.org/10.1063/1.4938384", "oxide layers", "2015-12-21"),
        ("crossref", ["works_query"], "https://doi.org/10.1093/obo/9780199830060-0238", "Communication is", ...),
    ],
)
async def test_recorded_replies_are_read(bench, site, wire, name, bodies, first_url, words, published):
    with ExitStack() as stack:
        fake = started(stack, bench, site, next(kind for kind in PROVIDERS if kind.name == name))
        fake.scripted += [(200, {}, wire(f"{name}/{body}")) for body in bodies]
        found = await search(bench, name, QUERY)
    first = found.sources[0]
    assert (first_url in first.url, words in first.text, found.tool_errors) == (True, True, ())
    assert published is ... or first.published == (published and date.fromisoformat(published))
    assert not any(mark in source.text for source in found.sources for mark in ("</", "&amp;", "&#x", "days ago"))


@pytest.mark.parametrize(
    ("name", "body", "failed"),
    [
        ("europepmc", "europepmc/search_empty", False),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "timeout"]]}, True),
        ("perplexity", {"status": "failed", "output": []}, True),
        ("wikipedia", {"error": {"code": "cirrussearch-too-busy-error"}}, True),
        ("openalex", json.dumps("<html>Maintenance</html>"), True),
    ],
)
async def test_an_outage_inside_a_200_is_told_from_an_absence(bench, site, wire, name, body, failed):
    with ExitStack() as stack:
        fake = started(stack, bench, site, next(kind for kind in PROVIDERS if kind.name == name))
        fake.scripted.append((200, {}, body if failed else wire(body)))
        found = await search(bench, name, QUERY)
    assert (found.sources, bool(found.tool_errors)) == ((), failed)
