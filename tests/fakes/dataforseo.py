"""DataForSEO on loopback."""

from base64 import b64encode

from tests.fakes.server import Server

LOGIN, PASSWORD = "operator@example.com", "fake-password"


class FakeDataForSeo(Server):
    """`results` maps a keyword to its organic URLs, in order. `codes` are given to the next tasks in place of 20000."""

    def __init__(self, results, balance=50):
        super().__init__()
        self.results, self.balance, self.codes, self.tasks = results, balance, [], []

    @property
    def environment(self):
        settings = {"URL": self.url, "LOGIN": LOGIN, "PASSWORD": PASSWORD}
        return {f"CITEPROOF_DATAFORSEO_{name}": value for name, value in settings.items()}

    def handle(self, request):
        if request.headers["authorization"] != "Basic " + b64encode(f"{LOGIN}:{PASSWORD}".encode()).decode():
            return 401, {}, {"status_code": 40100, "tasks": None}
        if request.path == "/v3/appendix/user_data":
            return _answer(20000, 0, [{"money": {"balance": self.balance}}])
        assert request.path == "/v3/serp/google/organic/live/advanced"
        (task,) = request.json
        assert task.keys() == {"keyword", "location_code", "language_code", "device", "depth"}
        self.tasks.append(task)
        if self.codes:
            return _answer(self.codes.pop(0), 0, None)
        if task["keyword"] not in self.results:
            return _answer(40102, 0.002, [{"keyword": task["keyword"], "items": None}])
        organic = [
            {"type": "organic", "rank_group": rank, "rank_absolute": rank + 2, "domain": url.split("/")[2], "url": url}
            for rank, url in enumerate(self.results[task["keyword"]], 1)
        ]
        others = [{"type": "paid", "rank_group": 1, "url": "https://advert.example/"}, {"type": "people_also_ask"}]
        return _answer(20000, 0.002, [{"keyword": task["keyword"], "items": [*others, *organic]}])


def _answer(code, cost, result):
    """The request succeeds whatever becomes of its task."""
    return (
        200,
        {},
        {"status_code": 20000, "cost": cost, "tasks": [{"status_code": code, "cost": cost, "result": result}]},
    )
