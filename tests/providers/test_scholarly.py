"""Searches of Europe PMC, OpenAlex and Crossref, and retracted papers wherever they are found."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_contracts.stages import Question
from citeproof_gather.library.store import DocumentStore
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.web.providers.queries import boolean_query
from citeproof_gather.web.retractions import without_retracted
from citeproof_gather.web.snippets import snippet
from tests.fakes.search import FakeCrossref, FakeEuropePmc, FakeOpenAlex, FakeSearxng, Hit, matches

CLAIM = "Daily aspirin reduces the risk of stroke by 45% in adults over 70."
OPPOSITE = "Daily aspirin does not reduce the risk of stroke by 45% in adults over 70."
FINDING = "Aspirin lowered the incidence of stroke by 11% among older people."


@pytest.fixture(params=[FakeEuropePmc, FakeOpenAlex, FakeCrossref])
def service(request, bench, on_loopback):
    fake = on_loopback(request.param())
    bench.set(fake.environment)
    return fake


async def sources_for(bench, **question):
    scopes = await bench.web.scopes(await bench.job(web=True), Corpus(bench.tenant, DocumentStore(bench.resources)))
    return await scopes.scope(Question(ref="q", text=CLAIM, **question))


def titles(scope):
    return [document.title for document in scope.corpus.documents()]


async def test_a_paper_with_another_figure_and_other_words_is_found(bench, service):
    service.hits = [Hit("", "A trial", FINDING)]
    assert titles(await sources_for(bench)) == ["A trial"]


async def test_the_opposite_search_keeps_its_negation(bench, service):
    assert not (await sources_for(bench, queries=(OPPOSITE,))).failed
    assert sorted("not" in query for query in service.queries) == [False, True]


@given(st.lists(st.from_regex(r"x[a-z]{5}", fullmatch=True), min_size=4, max_size=15, unique=True), st.data())
def test_a_paper_may_lack_any_three_words_and_every_figure(words, data):
    lacking = data.draw(st.sets(st.sampled_from(words), max_size=3))
    query = boolean_query(f"{' '.join(words)} not 45.5% in 2020")
    assert matches(query, " ".join(word for word in words if word not in lacking))
    assert not matches(query, "Another subject")


async def test_a_preprint_is_marked(bench, service):
    service.hits = [Hit("", "A trial", FINDING, preprint=True)]
    assert titles(await sources_for(bench)) == ["A trial (preprint, not peer reviewed)"]


async def test_a_retracted_paper_is_left_out_with_a_note(bench, service):
    service.hits = [Hit("", "A fraud", CLAIM, retracted=True), Hit("", "A trial", FINDING)]
    scope = await sources_for(bench)
    assert (titles(scope), scope.failed) == (["A trial"], False)
    assert [note.reason.partition(":")[0] for note in scope.unchecked] == ["retracted"]


async def test_a_retraction_that_one_service_knows_of_holds_for_the_others(bench, on_loopback):
    knows, lags = on_loopback(FakeOpenAlex()), on_loopback(FakeEuropePmc())
    knows.hits, lags.hits = [Hit("", "A fraud", CLAIM, retracted=True)], [Hit("", "A Fraud.", CLAIM)]
    bench.set(knows.environment | lags.environment | {"CITEPROOF_WEB_PROVIDERS": "europepmc,openalex"})
    assert titles(await sources_for(bench)) == []


async def test_a_retracted_papers_page_is_no_source_whether_found_or_cited(bench, on_loopback, site):
    url, searxng = site.article("/paper", "RETRACTED: Aspirin and stroke", CLAIM), on_loopback(FakeSearxng())
    searxng.hits = [Hit(url, "Aspirin and stroke", CLAIM)]
    bench.set(searxng.environment)
    for scope in (await sources_for(bench), await sources_for(bench, urls=(url,))):
        assert (titles(scope), scope.unchecked[0].reason.partition(":")[0]) == ([], "retracted")


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        ("RETRACTED ARTICLE: Aspirin and stroke", False),
        ("WITHDRAWN: Aspirin and stroke", False),
        ("RETRACTED Aspirin and stroke", False),
        ("[Retracted] Aspirin and stroke", False),
        ("Aspirin and stroke (Retracted article. See vol. 3, 2020)", False),
        ("Retracted papers are still cited", True),
        ("Withdrawn behaviour in children: a review", True),
        ("WITHDRAWN CHILDREN IN SCHOOL", True),
        ("Retraction: Aspirin and stroke", True),
    ],
)
def test_only_a_publishers_mark_makes_a_title_retracted(title, kept):
    assert bool(without_retracted([snippet("https://a.example", title, "", None)])) == kept
