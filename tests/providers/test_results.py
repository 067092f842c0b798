"""From a provider's results to stored text."""

import pytest

from citeproof_contracts.stages import Question
from citeproof_gather.library.store import Store
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.web.snippets import snippet
from tests.fakes.search import FakeClaudeSearch, Hit

FERRY = "The Holm ferry carried 410,000 passengers in 2024."


@pytest.fixture
def claude(bench):
    with FakeClaudeSearch() as fake:
        bench.set(fake.environment)
        yield fake


async def scope_of(bench):
    scopes = await bench.web.scopes(await bench.job(web=True), Corpus(bench.tenant, Store(bench.resources)))
    return await scopes.scope(Question(ref="q", text="Holm ferry passengers"))


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("3 days ago · It sails daily. It carried 410 ...", "It sails daily."),
        ("... approved the drug. Sales rose.", "Sales rose."),
        ("It sails daily.\n...\nIt is red.", "It sails daily.\n\nIt is red."),
    ],
)
def test_a_snippet_keeps_only_whole_sentences(given, kept):
    assert snippet("https://a.example", "", given, None).text == kept


async def test_a_cut_citation_grows_to_its_sentence_and_one_not_on_the_page_is_dropped(bench, claude, site):
    long = f"The Holm ferry, {'which is old and slow, ' * 7}carried 410,000 passengers unless the count is wrong."
    url = site.serve("/ferry", f"It is red. {long} It is loud.")
    claude.hits = [Hit(url, "Ferry", long), Hit(url, "Ferry", "The Holm ferry sank.")]
    assert [section.text for section in (await scope_of(bench)).sections] == [long]


async def test_our_own_reading_of_a_page_beats_the_providers_copy(bench, claude, site):
    hidden = "The Holm ferry sank."
    url = site.serve("/ferry", f"<html><body><p>{FERRY}</p><p hidden>{hidden}</p></body></html>", "text/html")

    def fetched(url):
        document = {"type": "document", "source": {"type": "text", "data": f"{FERRY} {hidden}"}}
        result = {"type": "web_fetch_result", "url": url, "content": document}
        return {"type": "web_fetch_tool_result", "tool_use_id": "1", "content": result}

    claude.script({"content": [fetched(url), fetched(site.serve("/shut", "", status=403))]})
    documents = (await scope_of(bench)).corpus.documents()
    assert [(each.form, hidden in each.text) for each in documents] == [("page", False), ("snippet", True)]


async def test_a_tool_error_inside_a_200_is_a_failed_search(bench, claude):
    error = {"type": "web_search_tool_result_error", "error_code": "too_many_requests"}
    claude.script({"content": [{"type": "web_search_tool_result", "tool_use_id": "1", "content": error}]})
    scope = await scope_of(bench)
    assert (scope.failed, "too_many_requests" in scope.unchecked[0].reason) == (True, True)


async def test_results_that_cannot_be_read_are_a_failed_search_and_are_not_named(bench, claude, site):
    claude.hits = [Hit(f"{site.url}/gone", "Gone", "")]
    (note,) = (await scope_of(bench)).unchecked
    assert note.reason == "search_failed: no result was readable: dead_link"
