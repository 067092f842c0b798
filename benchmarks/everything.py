"""Every kind, command and route: cold and warm, at the usual size and ten times that, with the stack's peak memory.

Cold is the first call on its stack; warm is the median of three more, each with new input where a repeat would be a
duplicate. Commands run as a user runs them, so their times include Python's start.
"""

import json
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks import sets
from benchmarks.stacks import fresh_stack
from tests.contracts.generated import every_route
from tests.fakes.site import FakeSite
from tests.support import environment

EXAMPLES = Path(__file__).parents[1] / "examples"
SCIFACT = sets.DATA / "scifact"
# At ten times the usual size.
DOCUMENTS, DRAFT_SENTENCES, STORED_RUNS, ORDERS_A_DAY = 5_183, 200, 100_000, 500
FORMATS = ("md", "html", "json", "csv", "docx", "pdf", "bundle")
COPY_RUNS = """
INSERT INTO runs (id, tenant_id, kind, depth, title, input, setup, stages, stage, status, created_at, finished_at)
SELECT md5(n::text), tenant_id, kind, depth, title, input, setup, stages, stage, status,
    created_at - n * interval '1 ms', finished_at
FROM (SELECT * FROM runs WHERE status = 'published' LIMIT 1) run, generate_series(1, %s) n
"""


class BenchmarkSession:
    def __init__(self, stack, tenths):
        self.stack, self.run, self.tenths = stack, stack.run, tenths
        self.claims = iter(row["claim"] for row in sets.rows(SCIFACT / "claims.jsonl"))

    def sized(self, most):
        return most * self.tenths // 10

    def time(self, name, work, repeats=3):
        cold, *warm = (self.stack.cost(work) for _ in range(1 + repeats))
        figures = {"cold_s": cold.seconds, "warm_s": warm and median(cost.seconds for cost in warm)}
        figures = {key: round(value, 3) for key, value in figures.items() if value}
        peak = round(max(cost.peak_mb for cost in (cold, *warm)))
        print(json.dumps({"name": name, "size": f"{self.tenths}x", **figures, "peak_mb": peak}), flush=True)

    def command(self, name, *arguments, repeats=3):
        """An argument may be a function, called anew each time."""
        self.time(name, lambda: self.run(*(a() if callable(a) else a for a in arguments), code=0), repeats)

    def file(self, name, text):
        (self.stack.folder / name).write_text(text, encoding="utf-8")
        return self.stack.folder / name

    def claim(self):
        return next(self.claims)

    def latest(self, kind):
        return next(self.run.client.runs(kind, page=1))


def research(session):
    documents = sets.rows(SCIFACT / "corpus.jsonl")[: session.sized(DOCUMENTS)]
    corpus = session.file("corpus.jsonl", "\n".join(map(json.dumps, documents)))
    notes = session.file("notes.md", "\n\n".join(row["text"] for row in documents[: session.sized(50)]))
    session.command("--help", "--help")
    session.command("check --source, starting the stack", "check", session.claim, "--source", notes)
    session.command("add", "add", corpus)
    session.command("add --wait", "add", corpus, "--wait", repeats=0)
    session.command("search", "search", session.claim)
    session.command("ask", "ask", session.claim)
    session.command("ground", "ground", session.claim, "--passage", documents[0]["text"])
    session.command("check", "check", session.claim)
    session.time("check, over HTTP", lambda: session.run.client.check(session.claim()))
    upstream = [sys.executable, EXAMPLES / "upstream" / "app.py"]
    variables = {**session.run.environment, **session.run.variables}
    session.time("check, by event", lambda: subprocess.run(upstream, env=variables, check=True, capture_output=True))
    draft = "\n\n".join(session.claim() for _ in range(session.sized(DRAFT_SENTENCES)))
    session.command("check --file", "check", "--file", session.file("draft.md", draft), repeats=0)


def market(session):
    folder, numbers = session.stack.folder, count()
    subprocess.run(
        [sys.executable, EXAMPLES / "swot" / "make_exports.py", folder, str(session.sized(ORDERS_A_DAY))], check=True
    )
    exports = ["--orders", folder / "orders.csv", "--reviews", folder / "reviews.csv"]
    exports += ["--products", EXAMPLES / "swot" / "products.csv", "--inventory", EXAMPLES / "swot" / "inventory.csv"]
    session.command("swot", "swot", *exports, "--store", lambda: f"Store {next(numbers)}")
    sources = ("--source", EXAMPLES / "industry" / "sources")
    session.command(
        "industry", "industry", "specialty coffee", *sources, "--region", lambda: f"Germany {next(numbers)}"
    )
    with FakeSite() as site:
        site.serve("/", (EXAMPLES / "xray" / "site" / "index.html").read_text(), "text/html")
        sources = ("--source", EXAMPLES / "xray" / "press")
        session.command("xray", "xray", site.url, *sources, "--name", lambda: f"Tallow & Finch {next(numbers)}")


def reports(session):
    draft = session.latest("check").run_id
    session.command("show", "show", draft)
    for form in FORMATS:
        session.command(f"export {form}", "export", draft, "--format", form, "--output", session.stack.folder / form)
    session.command("audit", "audit", session.stack.folder / "bundle")


def lists(session):
    client, draft = session.run.client, session.latest("check").run_id
    session.stack.sql(COPY_RUNS, [session.sized(STORED_RUNS)])
    session.stack.sql("VACUUM ANALYZE runs")
    ids = {"run_id": draft, "number": 1, "name": "default", "document_id": next(client.documents()).document_id}
    for command in (
        "runs",
        "usage",
        "status",
        "env",
        "collections",
        "documents",
        "doctor",
        "schedules list",
        "webhooks list",
        "proposals list",
        "admin tenants list",
    ):
        session.command(command, *command.split())
    session.command("text", "text", ids["document_id"])
    for method, path in every_route():
        if method == "GET" and not path.startswith(
            ("/static", "/sign-in", "/{", "/v1/readings", "/v1/webhooks/", "/v1/schedules/")
        ):
            session.time(f"GET {path}", lambda path=path: client.request("GET", path.format(**ids)))
    session.time("POST /v1/search", lambda: client.search(session.claim()))
    session.time(
        "POST /v1/runs and cancel", lambda: client.cancel(client.start("check", {"claim": session.claim()}).run_id)
    )
    session.run("admin", "tenants", "set", "local", "--monthly-runs", 10 * STORED_RUNS)
    session.time("POST /v1/runs/estimate, under a quota", lambda: client.estimate("check", {"claim": session.claim()}))
    time.sleep(2)
    idle = session.stack.cost(lambda: time.sleep(20))
    print(
        json.dumps(
            {"name": "idle", "size": f"{session.tenths}x", "cpu_share": round(idle.cpu_seconds / idle.seconds, 4)}
        )
    )
    session.command("down", "down", repeats=0)


if __name__ == "__main__":
    environment.isolate()
    for tenths in map(int, sys.argv[1:] or (1, 10)):
        with fresh_stack(started=False) as stack:
            session = BenchmarkSession(stack, tenths)
            for part in (research, market, reports, lists):
                part(session)
