"""Makes a home with release 0.1.0, and checks that today's code opens it whole.

`python -m tests.upgrade.release` writes the stored copy in `format_1`, which the quick tests restore.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import psycopg
from standardwebhooks import Webhook

from citeproof_cli.stack.home import Home, Secrets
from citeproof_cli.stack.programs import postgres_folder
from citeproof_cli.stack.servers import Postgres
from citeproof_contracts.formats import Format
from citeproof_contracts.kinds import KINDS
from tests.fakes.site import FakeSite
from tests.support import environment
from tests.support.command import SCRIPTS, Command
from tests.support.waiting import until

COMMIT = "ce45d99"
ROOT = Path(__file__).parents[2]
STORED = Path(__file__).with_name("format_1")
OWNER_KEY = "cp_test_format_1"
CLAIM = "The Port of Velmora handled 4.2 million containers in 2025."
# Refuses the result of synthesize as an outage would, so that a run stays there and uses no attempts.
HOLD_RUNS = """
CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE connection_failure; END $$;
CREATE TRIGGER hold BEFORE INSERT ON steps FOR EACH ROW WHEN (NEW.stage = 'synthesize') EXECUTE FUNCTION hold()
"""


def install(folder):
    """Unpack the release from git into `folder`, with its pinned dependencies in `.venv`."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", COMMIT], check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    for command in (
        ["venv", "--no-project", "--python", sys.executable, ".venv"],
        ["pip", "install", "--python", ".venv", "--no-sources", "--constraint", "requirements.txt", "."],
    ):
        subprocess.run([SCRIPTS / "uv", "--quiet", *command], cwd=folder, check=True)
    return folder


def new_home(folder):
    home = Home(folder)
    folder.mkdir(mode=0o700)
    home.save(Secrets(api_key=OWNER_KEY))
    return home


@contextmanager
def database_of(home):
    """Run the PostgreSQL of a stack that is stopped, and yield its URL."""
    postgres = Postgres(home.path / "postgres", home.secrets().postgres)
    postgres.start()
    try:
        yield postgres.url
    finally:
        postgres.stop()


def sql(url, statement, *values):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement, values or None)


def http_client(home, key=OWNER_KEY):
    headers = {"Authorization": f"Bearer {key}"}
    return httpx.Client(base_url=home.state().url, headers=headers, timeout=120, trust_env=False)


def fill(release, home, bundle):
    """Use the release installed at `release` on a home. Return its secrets, and what its API then answered."""
    variables = {"PATH": f"{release}/.venv/bin{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}
    old = Command(release / ".venv/bin/citeproof", CITEPROOF_HOME=home.path, **variables)
    shell = Command("sh", EXAMPLE_HOME=home.path, **variables)
    old("up")
    try:
        with FakeSite() as site, http_client(home) as http:
            site.routes["/hook"] = lambda _: (200, {}, "")
            webhook = old("webhooks", "add", f"{site.url}/hook", "--event", "proposal.decided", "--json").json
            old("add", release / "examples/corpus", "--collection", "demo", "--wait")
            check = old("check", CLAIM, "--collection", "demo", "--json").json["run_id"]
            old("export", check, "--format", "bundle", "--with-documents", "--output", bundle)
            old("ask", "Why did container traffic at the Port of Velmora grow?", "--collection", "demo")
            old("ground", "The ferry runs daily.", "--passage", "The ferry runs daily.")
            for kind in ("industry", "xray", "swot"):
                swot = shell(release / "examples" / kind / "run.sh", "--json").json["run_id"]
            old("items", "dismiss", swot, "W1", "--reason", "On order")
            proposal = old("proposals", "add", swot, "W2", "--json").json["proposal_id"]
            schedule = old("schedules", "add", swot, "0 8 1 1 *", "--timezone", "Europe/Berlin", "--json").json
            http.patch(f"/v1/schedules/{schedule['schedule_id']}", json={"paused": True}).raise_for_status()
            keys = {user: old("admin", "keys", "add", "local", user).out.strip() for user in ("ann", "gone")}
            old("admin", "keys", "revoke", "local", "gone")
            old("admin", "tenants", "set", "local", "--monthly-usd", "7.50")
            old(
                "proposals",
                "approve",
                proposal,
                env={"CITEPROOF_URL": home.state().url, "CITEPROOF_API_KEY": keys["ann"]},
            )
            deliveries = f"/v1/webhooks/{webhook['webhook_id']}/deliveries"
            until(lambda: [each["status"] for each in http.get(deliveries).json()["deliveries"]] == ["delivered"])
            answers = _answers(http, swot)
            unfinished = _leave_runs_unfinished(http, home)
    finally:
        old("down")
    with database_of(home) as url:
        sql(url, "DROP FUNCTION hold CASCADE")
    return {"answers": answers, "keys": keys, "webhook": webhook, "unfinished": unfinished}


def _answers(http, swot):
    runs = http.get("/v1/runs").json()["runs"]
    assert {run["kind"] for run in runs} == {"check", "brief", "ground", "industry", "xray", "swot"}
    documents = http.get("/v1/collections/demo/documents").json()["documents"]
    paths = [
        *(f"/v1/{resource}/{run['run_id']}" for run in runs for resource in ("runs", "reports")),
        *(f"/v1/documents/{document['document_id']}" for document in documents),
        f"/v1/runs/{swot}/items",
        *("/v1/collections/demo", "/v1/collections/demo/documents", "/v1/proposals", "/v1/schedules", "/v1/webhooks"),
    ]
    return {path: http.get(path).raise_for_status().json() for path in paths}


def _leave_runs_unfinished(http, home):
    sql(home.state().database_url, HOLD_RUNS)
    inputs = {"check": {"claim": CLAIM}, "brief": {"question": "How many containers did Velmora handle in 2025?"}}
    started = {}
    for kind, fields in inputs.items():
        body = {"kind": kind, "input": {**fields, "collection": "demo"}}
        started[kind] = http.post("/v1/runs", json=body, headers={"Idempotency-Key": kind}).json()["run_id"]
        until(lambda kind=kind: http.get(f"/v1/runs/{started[kind]}").json()["stage"] == "synthesize")
    return started


def differences(old, new, at=""):
    """Yield where `new` lacks or changes something in `old`. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from differences(value, new.get(name, "missing"), f"{at}.{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{at}[{index}]")
    elif old != new:
        yield f"{at}: {old!r} became {new!r}"


def assert_opens_whole(citeproof, home, made, bundle):
    """Start today's local stack on the home, and use everything that the release left in it."""
    citeproof("up")
    client = citeproof.client
    with http_client(home) as http:
        answers = {path: http.get(path).raise_for_status().json() for path in made["answers"]}
        assert list(differences(made["answers"], answers)) == []
        reports = [answer for path, answer in answers.items() if path.startswith("/v1/reports/")]
        assert {report["kind"] for report in reports} <= set(KINDS)
        for run_id in (report["run_id"] for report in reports):
            http.get(f"/runs/{run_id}").raise_for_status()
            for format in (Format.MD, Format.BUNDLE):
                http.get(f"/v1/reports/{run_id}/export", params={"format": format}).raise_for_status()

        assert client.wait(made["unfinished"]["check"]).verdict == "SUPPORTED"
        assert client.wait(made["unfinished"]["brief"]).answered
        repeated = client.start("check", {"claim": CLAIM, "collection": "demo"}, key="check")
        assert repeated.run_id == made["unfinished"]["check"]
        assert client.search("containers", collection="demo").retrieval == "hybrid"
        assert str(client.usage().max_usd) == "7.5"
        (schedule,) = client.schedules()
        again = client.run(schedule.run.kind, **schedule.run.input)
        assert [item.decision.reason for item in again.items if item.decision] == ["On order"]
        _assert_webhook_signs_with_its_secret(http, home, made["webhook"])
    for user, status in (("ann", 200), ("gone", 401)):
        with http_client(home, made["keys"][user]) as http:
            assert http.get("/v1/usage").status_code == status
    citeproof("audit", bundle)


def _assert_webhook_signs_with_its_secret(http, home, webhook):
    received = []
    with FakeSite() as site:
        site.routes["/hook"] = lambda request: received.append(request) or (200, {}, "")
        sql(home.state().database_url, "UPDATE publish.webhooks SET url = %s", f"{site.url}/hook")
        http.post(f"/v1/webhooks/{webhook['webhook_id']}/test").raise_for_status()
        (request,) = until(lambda: received)
    Webhook(webhook["secret"]).verify(request.body, dict(request.headers))


def store(release, scratch):
    """Write the stored copy: a dump of the home's database, the bundle, and what `fill` returned."""
    home = new_home(scratch / "home")
    STORED.mkdir(exist_ok=True)
    (STORED / "bundle.zip").unlink(missing_ok=True)
    made = fill(release, home, STORED / "bundle.zip")
    with database_of(home) as url:
        command = [postgres_folder(None, print) / "pg_dump", "--no-owner", "--inserts", url]
        lines = subprocess.check_output(command, text=True).splitlines(keepends=True)
    dump = "".join(line for line in lines if not line.startswith(("\\restrict", "\\unrestrict")))
    for name, text in (("database.sql.gz", dump), ("made.json.gz", json.dumps(made))):
        (STORED / name).write_bytes(gzip.compress(text.encode(), mtime=0))


def restore(database_url):
    """Load the stored copy into an empty database, and return what `fill` returned."""
    sql(database_url, gzip.decompress((STORED / "database.sql.gz").read_bytes()).decode())
    return json.loads(gzip.decompress((STORED / "made.json.gz").read_bytes()))


if __name__ == "__main__":
    environment.isolate()
    with tempfile.TemporaryDirectory() as name:
        store(install(Path(tempfile.mkdtemp(dir=name))), Path(name))
