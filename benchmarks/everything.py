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

import psycopg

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


class Sitting:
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


def research(sitting):
    documents = sets.rows(SCIFACT / "corpus.jsonl")[: sitting.sized(DOCUMENTS)]
    corpus = sitting.file("corpus.jsonl", "\n".join(map(json.dumps, documents)))
    notes = sitting.file("notes.md", "\n\n".join(row["text"] for row in documents[: sitting.sized(50)]))
    sitting.command("--help", "--help")
    sitting.command("check --source, starting the stack", "check", sitting.claim, "--source", notes)
    sitting.command("add", "add", corpus)
    sitting.command("add --wait", "add", corpus, "--wait", repeats=0)
    sitting.command("search", "search", sitting.claim)
    sitting.command("ask", "ask", sitting.claim)
    sitting.command("ground", "ground", sitting.claim, "--passage", documents[0]["text"])
    sitting.command("check", "check", sitting.claim)
    sitting.time("check, over HTTP", lambda: sitting.run.client.check(sitting.claim()))
    upstream = [sys.executable, EXAMPLES / "upstream" / "app.py"]
    variables = {**sitting.run.environment, **sitting.run.variables}
    sitting.time("check, by event", lambda: subprocess.run(upstream, env=variables, check=True, capture_output=True))
    draft = "\n\n".join(sitting.claim() for _ in range(sitting.sized(DRAFT_SENTENCES)))
    sitting.command("check --file", "check", "--file", sitting.file("draft.md", draft), repeats=0)


def market(sitting):
    folder, numbers = sitting.stack.folder, count()
    subprocess.run(
        [sys.executable, EXAMPLES / "swot" / "make_exports.py", folder, str(sitting.sized(ORDERS_A_DAY))], check=True
    )
    exports = ["--orders", folder / "orders.csv", "--reviews", folder / "reviews.csv"]
    exports += ["--products", EXAMPLES / "swot" / "products.csv", "--inventory", EXAMPLES / "swot" / "inventory.csv"]
    sitting.command("swot", "swot", *exports, "--store", lambda: f"Store {next(numbers)}")
    sources = ("--source", EXAMPLES / "industry" / "sources")
    sitting.command(
        "industry", "industry", "specialty coffee", *sources, "--region", lambda: f"Germany {next(numbers)}"
    )
    with FakeSite() as site:
        site.serve("/", (EXAMPLES / "xray" / "site" / "index.html").read_text(), "text/html")
        sources = ("--source", EXAMPLES / "xray" / "press")
        sitting.command("xray", "xray", site.url, *sources, "--name", lambda: f"Tallow & Finch {next(numbers)}")


def reports(sitting):
    draft = sitting.latest("check").run_id
    sitting.command("show", "show", draft)
    for form in FORMATS:
        sitting.command(f"export {form}", "export", draft, "--format", form, "--output", sitting.stack.folder / form)
    sitting.command("audit", "audit", sitting.stack.folder / "bundle")


def lists(sitting):
    client, draft = sitting.run.client, sitting.latest("check").run_id
    with psycopg.connect(sitting.stack.home.state().database_url, autocommit=True) as connection:
        connection.execute(COPY_RUNS, [sitting.sized(STORED_RUNS)])
        connection.execute("VACUUM ANALYZE runs")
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
        sitting.command(command, *command.split())
    sitting.command("text", "text", ids["document_id"])
    for method, path in every_route():
        if method == "GET" and not path.startswith(
            ("/static", "/sign-in", "/{", "/v1/readings", "/v1/webhooks/", "/v1/schedules/")
        ):
            sitting.time(f"GET {path}", lambda path=path: client.request("GET", path.format(**ids)))
    sitting.time("POST /v1/search", lambda: client.search(sitting.claim()))
    sitting.time(
        "POST /v1/runs and cancel", lambda: client.cancel(client.start("check", {"claim": sitting.claim()}).run_id)
    )
    sitting.run("admin", "tenants", "set", "local", "--monthly-runs", 10 * STORED_RUNS)
    sitting.time("POST /v1/runs/estimate, under a quota", lambda: client.estimate("check", {"claim": sitting.claim()}))
    time.sleep(2)
    idle = sitting.stack.cost(lambda: time.sleep(20))
    print(
        json.dumps(
            {"name": "idle", "size": f"{sitting.tenths}x", "cpu_share": round(idle.cpu_seconds / idle.seconds, 4)}
        )
    )
    sitting.command("down", "down", repeats=0)


if __name__ == "__main__":
    environment.isolate()
    for tenths in map(int, sys.argv[1:] or (1, 10)):
        with fresh_stack(started=False) as stack:
            sitting = Sitting(stack, tenths)
            for part in (research, market, reports, lists):
                part(sitting)
