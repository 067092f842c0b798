"""The search providers on loopback. Each gives its `hits`, in its own shape, within the dates that it is given.

Europe PMC and OpenAlex give only those that meet the query, and the others all of them.
"""

import re
import threading
import time
from collections import deque
from dataclasses import dataclass
from html import escape
from urllib.parse import unquote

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
    preprint: bool = False
    retracted: bool = False


class FakeSearch(Server):
    """`queries` holds each search that arrived. Scripted `(status, headers, body)` responses go first.

    A search over `rate_limit` gets a 429 and is counted in `throttled`.
    """

    name = path = asked_in = key_setting = None
    seconds_per_search = 0

    def __init__(self):
        super().__init__()
        self.hits, self.queries, self.scripted = [], [], deque()
        self.throttled, self._arrivals, self._open, self._lock = 0, [], 0, threading.Lock()

    @property
    def environment(self):
        key = {self.key_setting: KEY} if self.key_setting else {}
        return {"CITEPROOF_WEB_PROVIDERS": self.name, f"CITEPROOF_{self.name.upper()}_URL": self.url, **key}

    def fail(self, status, times=1, **headers):
        self.scripted += [(status, headers, {"error": "failed"})] * times

    def handle(self, request):
        if status := self.refusal(request) or (request.path != self.path and 404):
            return status, {}, {"error": "refused"}
        if not self._admits(*self.rate_limit(request)):
            return 429, {"retry-after": "1"}, {"error": "too many requests"}
        time.sleep(self.seconds_per_search)
        with self._lock:
            self._open -= 1
        self.queries += filter(None, [(request.json if request.body else request.query).get(self.asked_in)])
        return self.scripted.popleft() if self.scripted else (200, {}, self.results(request))

    def refusal(self, request):
        return None

    def rate_limit(self, request):
        """The most requests in a period, the period's seconds, and the most requests at once."""
        return 1_000, 1, 1_000

    def _admits(self, requests, seconds, at_once):
        with self._lock:
            now = time.monotonic()
            if self._open >= at_once or sum(arrival > now - seconds for arrival in self._arrivals) >= requests:
                self.throttled += 1
                return False
            self._arrivals.append(now)
            self._open += 1
            return True

    def dated(self, after=None, before=None):
        return [hit for hit in self.hits if (after or "") <= (hit.published or "") <= (before or "9999")]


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
        filters = request.json["tools"][0].get("filters", {})
        days = (filters.get(f"search_{end}_date_filter", "") for end in ("after", "before"))
        hits = self.dated(*(re.sub(r"(..)/(..)/(....)", r"\3-\1-\2", day) for day in days))
        found = [
            {"id": number, "url": hit.url, "title": hit.title, "snippet": hit.text, "date": hit.published}
            for number, hit in enumerate(hits, 3)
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
        hits = self.dated(*request.query.get("freshness", "").split("to"))
        found = [{"url": h.url, "title": h.title, "description": h.text, "page_age": h.published} for h in hits]
        return {"query": {"original": request.query["q"]}, **({"web": {"results": found}} if found else {})}


class FakeWikipedia(FakeSearch):
    """`articles` maps a title to its HTML, where that is more than the hit's text. `read` lists the titles served."""

    name, path, asked_in = "wikipedia", "/w/api.php", "srsearch"
    minute = 60

    def __init__(self):
        super().__init__()
        self.articles, self.read = {}, []

    @property
    def environment(self):
        return {**super().environment, "CITEPROOF_WEB_CONTACT": "operator@acme.example"}

    def refusal(self, request):
        return not re.fullmatch(r"\S+/\S+ \(.+\)", request.headers.get("user-agent", "")) and 403

    def rate_limit(self, request):
        return 200 if re.search(r"@|https?://", request.headers["user-agent"]) else 10, self.minute, 3

    def handle(self, request):
        if not request.path.startswith("/wiki/"):
            return super().handle(request)
        self.read.append(title := unquote(request.path.removeprefix("/wiki/")).replace("_", " "))
        articles = {hit.title: f"<p>{escape(hit.text)}</p>" for hit in self.hits} | self.articles
        if title not in articles:
            return 404, {}, "Wikipedia does not have an article with this exact name."
        page = f'<nav>Main page</nav><h1>{escape(title)}</h1><div id="mw-content-text">{articles[title]}</div>'
        return 200, {"content-type": "text/html; charset=UTF-8"}, f"<html><body>{page}<footer>Privacy</footer>"

    def results(self, request):
        if len(request.query["srsearch"]) > 300:
            return {"error": {"code": "request_too_long"}}
        return {"query": {"search": [{"title": hit.title, "timestamp": hit.published} for hit in self.hits]}}


class FakeEuropePmc(FakeSearch):
    name, path, asked_in = "europepmc", "/search", "query"

    def results(self, request):
        core = request.query.get("resultType") == "core"
        query, _, dates = request.query["query"].partition(" AND FIRST_PDATE:")
        found = [
            {"id": str(number), "source": "PPR" if hit.preprint else "MED", "title": hit.title}
            | {"firstPublicationDate": hit.published}
            | {"commentCorrectionList": {"commentCorrection": [{"type": "Retraction in"}] * hit.retracted}}
            | ({"abstractText": hit.text} if core else {})
            for number, hit in enumerate(self.dated(*re.findall(r"[\d-]{10}", dates)))
            if matches(query, f"{hit.title} {hit.text}")
        ]
        return {"resultList": {"result": found}} if request.query.get("format") == "json" else "<responseWrapper/>"


class FakeOpenAlex(FakeSearch):
    name, path, asked_in = "openalex", "/works", "search"

    def results(self, request):
        filters = _filters(request)
        hits = enumerate(self.dated(filters.get("from_publication_date"), filters.get("to_publication_date")))
        found = [(n, hit) for n, hit in hits if matches(request.query["search"], f"{hit.title} {hit.text}")]
        return {"results": [self._work(number, hit) for number, hit in found]}

    def _work(self, number, hit):
        words = hit.text.split()
        index = {word: [place for place, other in enumerate(words) if other == word] for word in sorted(words)}
        work = {"id": f"https://openalex.org/W{number}", "doi": f"https://doi.org/10.5555/{number}"}
        work |= {"type": "preprint" if hit.preprint else "article", "is_retracted": hit.retracted}
        return {**work, "title": hit.title, "publication_date": hit.published, "abstract_inverted_index": index}


class FakeCrossref(FakeSearch):
    name, path, asked_in = "crossref", "/works", "query"

    @property
    def environment(self):
        return {**super().environment, "CITEPROOF_WEB_CONTACT": "Acme (operator@acme.example)"}

    def rate_limit(self, request):
        return (3, 1, 3) if request.query.get("mailto") == "operator@acme.example" else (1, 1, 1)

    def results(self, request):
        filters = _filters(request)
        items = [
            {"DOI": f"10.5555/{number}", "title": [hit.title], "abstract": f"<jats:p>{hit.text}</jats:p>"}
            | {"issued": {"date-parts": [hit.published.split("-") if hit.published else [None]]}}
            | {"type": "posted-content" if hit.preprint else "journal-article"}
            | {"updated-by": [{"type": "retraction" if hit.retracted else "correction"}]}
            for number, hit in enumerate(self.dated(filters.get("from-pub-date"), filters.get("until-pub-date")))
        ]
        return {"message": {"items": items}}


def _filters(request):
    return dict(each.split(":") for each in request.query.get("filter", "").split(",") if each)


def matches(query, text):
    """Whether the text meets a query of words and bracketed OR groups. Everything outside a group is required."""
    words = set(keywords_in(text))
    required = re.findall(r"\([^()]*\)|[^\s()]+", query.replace(" AND ", " "))
    if not required or "not" in query.lower().replace("(", " ").replace(")", " ").split():
        raise ValueError("an empty query, or a bare `not`, which is an operator")
    return all(any(words.issuperset(keywords_in(word)) for word in part.split(" OR ")) for part in required)


def keywords_in(text):
    return re.findall(r"\w+", text.lower())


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
