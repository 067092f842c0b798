"""The search providers on loopback. Each gives its `hits`, in its own shape, for any query that it accepts."""

import re
from collections import deque
from dataclasses import dataclass

from tests.fakes.answers import prompt_data
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.model_server import Failure
from tests.fakes.server import Server

KEY = "fake-search-key"


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    text: str
    published: str | None = None


class FakeSearch(Server):
    """`queries` holds each search that arrived. Scripted `(status, headers, body)` responses go first."""

    name = path = asked_in = key_setting = None

    def __init__(self):
        super().__init__()
        self.hits, self.queries, self.scripted = [], [], deque()

    @property
    def environment(self):
        key = {self.key_setting: KEY} if self.key_setting else {}
        return {"CITEPROOF_WEB_PROVIDERS": self.name, f"CITEPROOF_{self.name.upper()}_URL": self.url, **key}

    def fail(self, status, times=1, **headers):
        self.scripted += [(status, headers, {"error": "failed"})] * times

    def handle(self, request):
        if status := self.refusal(request) or (request.path != self.path and 404):
            return status, {}, {"error": "refused"}
        self.queries += filter(None, [(request.json if request.body else request.query).get(self.asked_in)])
        return self.scripted.popleft() if self.scripted else (200, {}, self.results(request))

    def refusal(self, request):
        return None


class FakeSearxng(FakeSearch):
    name, path, asked_in = "searxng", "/search", "q"
    json_enabled = True

    def refusal(self, request):
        return request.query.get("format") == "json" and not self.json_enabled and 403

    def results(self, request):
        if request.query.get("format") != "json" or re.search(r"(?:^| )!", request.query["q"]):
            return "<html></html>"
        found = [{"url": h.url, "title": h.title, "content": h.text, "publishedDate": h.published} for h in self.hits]
        return {"query": request.query["q"], "results": found, "unresponsive_engines": []}


class FakePerplexity(FakeSearch):
    name, path, asked_in, key_setting = "perplexity", "/v1/responses", "input", "CITEPROOF_PERPLEXITY_API_KEY"

    def refusal(self, request):
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return 401
        return 403 if request.path == "/chat/completions" else "preset" in request.json and 400

    def results(self, request):
        found = [
            {"id": number, "url": hit.url, "title": hit.title, "snippet": hit.text, "date": hit.published}
            for number, hit in enumerate(self.hits, 3)
        ]
        prose = {"type": "output_text", "text": "Unicorns agree.[3] See https://invented.example", "annotations": []}
        return {
            "status": "completed",
            "output": [{"type": "search_results", "results": found}, {"type": "message", "content": [prose]}],
            "usage": {"input_tokens": 900, "output_tokens": 20, "cost": {"total_cost": 0.003}},
        }


class FakeBrave(FakeSearch):
    name, path, asked_in, key_setting = "brave", "/res/v1/web/search", "q", "CITEPROOF_BRAVE_API_KEY"

    def refusal(self, request):
        query = request.query["q"]
        fits = len(query) <= 400 and len(query.split()) <= 50 and int(request.query["count"]) <= 20
        return 401 if request.headers.get("x-subscription-token") != KEY else not fits and 422

    def results(self, request):
        found = [{"url": h.url, "title": h.title, "description": h.text, "page_age": h.published} for h in self.hits]
        return {"query": {"original": request.query["q"]}, **({"web": {"results": found}} if found else {})}


class FakeWikipedia(FakeSearch):
    name, path, asked_in = "wikipedia", "/w/api.php", "srsearch"

    def refusal(self, request):
        return not re.fullmatch(r"\S+/\S+ \(.+\)", request.headers.get("user-agent", "")) and 403

    def results(self, request):
        if len(request.query.get("srsearch", "")) > 300:
            return {"error": {"code": "request_too_long"}}
        if request.query.get("list") == "search":
            return {"query": {"search": [{"title": hit.title, "timestamp": hit.published} for hit in self.hits]}}
        hit = next(hit for hit in self.hits if hit.title == request.query["titles"].split("|")[0])
        return {"query": {"pages": {"1": {"title": hit.title, "extract": hit.text}}}}


class FakeEuropePmc(FakeSearch):
    name, path, asked_in = "europepmc", "/search", "query"

    def results(self, request):
        core = request.query.get("resultType") == "core"
        found = [
            {"id": str(number), "source": "MED", "title": hit.title, "firstPublicationDate": hit.published}
            | ({"abstractText": hit.text} if core else {})
            for number, hit in enumerate(self.hits)
        ]
        return {"resultList": {"result": found}} if request.query.get("format") == "json" else "<responseWrapper/>"


class FakeOpenAlex(FakeSearch):
    name, path, asked_in = "openalex", "/works", "search"

    def results(self, request):
        return {"results": [self._work(number, hit) for number, hit in enumerate(self.hits)]}

    def _work(self, number, hit):
        words = hit.text.split()
        index = {word: [place for place, other in enumerate(words) if other == word] for word in sorted(words)}
        work = {"id": f"https://openalex.org/W{number}", "doi": f"https://doi.org/10.5555/{number}"}
        return {**work, "title": hit.title, "publication_date": hit.published, "abstract_inverted_index": index}


class FakeCrossref(FakeSearch):
    name, path, asked_in = "crossref", "/works", "query"

    def results(self, request):
        items = [
            {"DOI": f"10.5555/{number}", "title": [hit.title], "abstract": f"<jats:p>{hit.text}</jats:p>"}
            | {"issued": {"date-parts": [hit.published.split("-") if hit.published else [None]]}}
            for number, hit in enumerate(self.hits)
        ]
        return {"message": {"items": items}}


class FakeClaudeSearch(FakeAnthropic):
    """Claude, searching once. It cites each hit, cut as the real one cuts, among prose that nothing supports."""

    name = "claude"

    def __init__(self):
        super().__init__()
        self.hits = []
        self.respond = lambda body: self.searched(body) if body.get("tools") else None

    @property
    def queries(self):
        return [self._question(body) for body in self.requests if body.get("tools")]

    def fail(self, status, times=1, **headers):
        self.script(*[Failure(status, headers=headers)] * times)

    def searched(self, body):
        use = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search"}
        found = [
            {"type": "web_search_result", "url": h.url, "title": h.title, "page_age": h.published} for h in self.hits
        ]
        # A PDF is billed whole, whatever `max_content_tokens` says.
        fetches = any(tool["name"] == "web_fetch" for tool in body["tools"])
        reads_pdf = fetches and any(hit.url.endswith(".pdf") for hit in self.hits)
        direct = all(tool.get("allowed_callers") == ["direct"] for tool in body["tools"])
        return {
            "content": [
                {**use, "input": {"query": self._question(body)}},
                {"type": "web_search_tool_result", "tool_use_id": use["id"], "content": found},
                {"type": "text", "text": "Unicorns agree. See https://invented.example"},
                *(
                    {"type": "text", "text": "Unicorns say so.", "citations": [self._cited(h)] * direct}
                    for h in self.hits
                ),
            ],
            **({"usage": {"input_tokens": 600_000, "output_tokens": 100}} if reads_pdf else {}),
        }

    def _question(self, body):
        return prompt_data(body["messages"][0]["content"][-1]["text"])["question"].splitlines()[0]

    def _cited(self, hit):
        quote = hit.text if len(hit.text) <= 150 else f"{hit.text[:150]}..."
        return {"type": "web_search_result_location", "url": hit.url, "title": hit.title, "cited_text": quote}


PROVIDERS = (FakeClaudeSearch, *FakeSearch.__subclasses__())
