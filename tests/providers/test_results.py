"""From a provider's results to stored text."""

import pytest

from citeproof_contracts.documents import Form
from citeproof_contracts.evidence import Finding
from citeproof_contracts.stages import Gathered, Question
from citeproof_gather.library.store import DocumentStore
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.web import merge_sources_by_url
from citeproof_gather.web.snippets import snippet
from citeproof_judgement.sources import source_of
from citeproof_runtime.failures import TerminalError
from citeproof_text import quotes_in
from tests.fakes.model_server import Failure
from tests.fakes.search import FakeClaudeSearch, FakeSearxng, Hit

FERRY = "The Holm ferry carried 410,000 passengers in 2024."


@pytest.fixture
def claude(bench):
    with FakeClaudeSearch() as fake:
        bench.set(fake.environment)
        yield fake


async def scope_of(bench, job=None):
    job = job or await bench.job(web=True)
    scopes = await bench.web.scopes(job, Corpus(bench.tenant, DocumentStore(bench.resources)))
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

    bench.set({"CITEPROOF_CLAUDE_FETCH": "true"})
    claude.script({"content": [fetched(url), fetched(site.serve("/shut", "", status=403))]})
    documents = (await scope_of(bench)).corpus.documents()
    assert [(each.form, hidden in each.text) for each in documents] == [("page", False), ("snippet", True)]
    assert [tool["name"] for tool in claude.requests[0]["tools"]] == ["web_search", "web_fetch"]


async def test_a_pdf_among_the_results_is_not_billed_by_the_page(bench, claude, site):
    claude.hits = [Hit(site.serve("/report.pdf", FERRY), "Ferry", FERRY)]
    await scope_of(bench, job := await bench.job(web=True))
    (call,) = await bench.calls(job)
    assert call.cost_usd == claude.bill <= call.estimate_usd


@pytest.mark.parametrize("others", [["127.0.0.1"], []])
async def test_a_domain_that_blocks_claudes_crawler_is_dropped_and_named(bench, claude, site, others):
    claude.hits = [Hit(site.serve("/ferry", FERRY), "Ferry", FERRY)]
    scope = await scope_of(bench, await bench.job(web=True, allowed_domains=["reuters.com", *others]))
    assert [body["tools"][0].get("allowed_domains") for body in claude.requests[1:]] == [others] * len(others)
    assert ([section.text for section in scope.sections], scope.failed) == ([FERRY] * len(others), False)
    assert scope.unchecked[0].reason == "reuters.com blocks Claude's crawler, so Claude did not search it"


async def test_a_tool_error_inside_a_200_is_a_failed_search(bench, claude):
    error = {"type": "web_search_tool_result_error", "error_code": "too_many_requests"}
    claude.script({"content": [{"type": "web_search_tool_result", "tool_use_id": "1", "content": error}]})
    scope = await scope_of(bench)
    assert (scope.failed, "too_many_requests" in scope.unchecked[0].reason) == (True, True)


async def test_results_that_cannot_be_read_are_a_failed_search_and_are_not_named(bench, claude, site):
    claude.hits = [Hit(f"{site.url}/gone", "Gone", "")]
    (note,) = (await scope_of(bench)).unchecked
    assert note.reason == "search_failed: no result was readable: dead_link"


async def test_results_that_our_own_rules_refuse_say_which_rule(bench, claude, site):
    bench.set({"CITEPROOF_INTRANET_HOSTS": ""})
    claude.hits = [Hit(site.serve("/ferry", FERRY), "Ferry", FERRY), Hit("https://bit.ly/ferry", "Ferry", FERRY)]
    (note,) = (await scope_of(bench)).unchecked
    assert (note.reason, note.fault) == ("no search result may be read: blocked_domain, private_address", False)


@pytest.fixture
def beside_searxng(bench, claude):
    with FakeSearxng() as searxng:
        bench.set(searxng.environment | {"CITEPROOF_WEB_PROVIDERS": "claude,searxng"})
        yield


async def test_a_rejected_key_fails_the_run_though_another_provider_answers(bench, claude, beside_searxng):
    claude.script(Failure(401, "authentication_error"))
    with pytest.raises(TerminalError):
        await scope_of(bench)


async def test_a_providers_own_words_stay_out_of_unchecked(bench, claude, beside_searxng):
    claude.script(Failure(429, "rate_limit_error", "Org 77: see https://a.example", {"retry-after": "300"}))
    (note,) = (await scope_of(bench)).unchecked
    assert note.reason == "search_failed: claude: the provider is overloaded"


RED, OLD, SANK = "The ferry is red.", "The ferry is old.", "The ferry sank."
PAGE, SNIPPET = Form.PAGE, Form.SNIPPET


@pytest.mark.parametrize(
    ("found", "texts", "quotes"),
    [
        ([(SNIPPET, RED), (SNIPPET, OLD), (SNIPPET, RED)], [f"{RED}\n\n{OLD}"], [RED, OLD, RED]),
        ([(SNIPPET, OLD), (SNIPPET, f"{RED} {OLD}")], [f"{RED} {OLD}"], [OLD, RED, OLD]),
        ([(SNIPPET, f"{SANK} {RED}"), (PAGE, f"{OLD} {RED}")], [f"{OLD} {RED}"], [RED, OLD, RED]),
        ([(PAGE, RED), (PAGE, RED)], [RED], [RED, RED]),
        ([(PAGE, RED), (PAGE, OLD)], [RED, OLD], [RED, OLD]),
        ([(Form.UPLOAD, RED), (Form.UPLOAD, OLD)], [RED, OLD], [RED, OLD]),
    ],
)
async def test_questions_that_come_upon_one_url_share_one_source(bench, found, texts, quotes):
    urls = ["https://a.example/ferry", "http://www.a.example/ferry/", "https://a.example/ferry?utm_source=x"]
    contents = [
        snippet(url, url, text, None).replace(form=form) for url, (form, text) in zip(urls, found, strict=False)
    ]
    store = DocumentStore(bench.resources)
    documents = await store.put(bench.tenant, contents)
    findings = [
        Finding(**dict(quote), ref=f"q{number}.{quote.start}", question_ref=f"q{number}", relevance=1)
        for number, document in enumerate(documents)
        for quote in quotes_in(document)
    ]
    gathered = Gathered(findings=findings, sources=[source_of(document) for document in documents])
    merged = await merge_sources_by_url(gathered, Corpus(bench.tenant, store))
    kept = {source.ref: await store.get(bench.tenant, source.document_id) for source in merged.sources}
    assert [kept[source.ref].text for source in merged.sources] == texts
    assert [kept[each.source_ref].text[each.start : each.end] for each in merged.findings] == quotes
    assert all(each.context.title == kept[each.source_ref].title for each in merged.findings)
