"""Restarts, a release that runs ahead, and a restored backup, on the five real services."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import pytest

from citeproof_cli.services import SERVICES
from citeproof_cli.stack.programs import postgres_folder
from citeproof_judgement import RULES_VERSION
from citeproof_models.local.catalog import fingerprint
from citeproof_runtime.tables import SCHEMA
from deploy.tools import ROOT
from tests.support import stub_stages
from tests.support.backends import new_database
from tests.support.waiting import until

pytestmark = pytest.mark.deployment

CALLERS = 3
MIGRATE = [sys.executable, "-m", "citeproof_runtime.migrations"]
NEXT_MIGRATION = """
from alembic import op

revision, down_revision = "{revision:04}", "{last:04}"

def upgrade():
    op.execute("ALTER TABLE runtime.runs ADD COLUMN urgency int NOT NULL DEFAULT 0")
"""
NEXT_RULES = str(int(RULES_VERSION) + 1)
STRICTER_CHECK = f"""
_earlier_faults = report_faults

def report_faults(report):
    return _earlier_faults(report) + ["judged by other rules"] * (report.rules_version != "{NEXT_RULES}")
"""


def fact(number):
    return f"The ferry carried {1000 + number} passengers in 2019."


class Load:
    """Callers that each start a run, wait for its report, and start the next."""

    def __init__(self, deployment):
        self.reports = []
        self._deployment, self._numbers, self._stop = deployment, count(), threading.Event()

    @contextmanager
    def running(self):
        with ThreadPoolExecutor(CALLERS) as threads:
            self._callers = [threads.submit(self._call) for _ in range(CALLERS)]
            try:
                self.wait_for_more_reports()
                yield self
                self.wait_for_more_reports()
            finally:
                self._stop.set()
        assert [caller.result() for caller in self._callers] == [None] * CALLERS
        assert {(report.status, report.verdict) for report in self.reports} == {("published", "SUPPORTED")}
        statuses = self._deployment.backend.sql("SELECT status, count(*) FROM runs GROUP BY status")
        assert statuses == [("published", len(self.reports))]
        print(f"{len(self.reports)} runs were published")

    def wait_for_more_reports(self):
        wanted = len(self.reports) + CALLERS
        until(lambda: len(self.reports) >= wanted or any(caller.done() for caller in self._callers))

    def _call(self):
        with self._deployment.client() as client:
            while not self._stop.is_set():
                sentence = fact(next(self._numbers))
                self.reports.append(client.ground(sentence, [sentence]))


def replace(deployment, service, **environment):
    """As a Deployment does: the new replica is ready before the old one is told to stop."""
    (old,) = deployment.of(service)
    deployment.start(service, **environment)
    assert deployment.stop(old, signal.SIGTERM) == 0


def test_a_rolling_restart_of_all_five_under_load_fails_no_run_and_no_caller(deployment):
    deployment.start()
    with Load(deployment).running() as load:
        for service in SERVICES:
            replace(deployment, service)
            load.wait_for_more_reports()


def test_callers_who_wait_on_a_run_outlast_the_replica_that_they_wait_on(deployment):
    deployment.command = stub_stages.command_for(stub_stages.__name__)
    deployment.start("admission", "gather", "synthesize", "publish")
    client = deployment.client()
    run_id = client.start("ground", {"sentence": fact(0), "passages": [fact(0)]}).run_id
    with ThreadPoolExecutor() as threads:
        published = threads.submit(until, lambda: client.state(run_id, wait=60).status == "published")
        steps = threads.submit(lambda: [step.stage for step in client.progress(run_id) if not step.question_ref])
        (old,) = deployment.of("admission")
        replace(deployment, "admission")
        deployment.start("verify")
        assert published.result()
        assert steps.result() == ["gather", "verify", "synthesize", "publish"]
    assert '"level": "error"' not in old.log.read_text()


def copy_libraries(folder, *libraries):
    """Copy libraries, and return the variables with which a service runs on the copies."""
    for library in libraries:
        shutil.copytree(ROOT / f"libs/{library}/src/citeproof_{library}", folder / f"citeproof_{library}")
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def change(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def add_event_field(folder):
    for event in ('name = "stage.queued"', 'name = "run.progressed"'):
        change(folder / "citeproof_contracts/events.py", event, f"{event}\n    urgency: int = 7")


def next_release(folder):
    """Copy the libraries, adding a column that the runner writes and a field in its events."""
    ahead = copy_libraries(folder, "contracts", "runtime")
    last = SCHEMA.required_revision
    migration = folder / f"citeproof_runtime/migrations/versions/{last + 1:04}_urgency.py"
    migration.write_text(NEXT_MIGRATION.format(revision=last + 1, last=last))
    change(
        folder / "citeproof_runtime/stages/leases.py", "SET status = 'running',", "SET urgency = 7, status = 'running',"
    )
    change(folder / "citeproof_runtime/tables.py", '"stage, status, step,', '"urgency, stage, status, step,')
    add_event_field(folder)
    return ahead


def next_rules(folder):
    """Copy the libraries, adding a field in the events and a rule that withholds whatever today's rules have judged."""
    ahead = copy_libraries(folder, "contracts", "judgement")
    change(folder / "citeproof_judgement/__init__.py", f'= "{RULES_VERSION}"', f'= "{NEXT_RULES}"')
    with (folder / "citeproof_judgement/guard/__init__.py").open("a") as guard:
        guard.write(STRICTER_CHECK)
    add_event_field(folder)
    return ahead


@pytest.mark.parametrize("first", SERVICES)
def test_any_service_takes_new_rules_alone_under_load_and_no_run_fails(deployment, tmp_path, first):
    backend, ahead = deployment.backend, next_rules(tmp_path / "next")
    deployment.start()
    with Load(deployment).running() as load:
        replace(deployment, first, **ahead)
        if first == "admission":
            load.wait_for_more_reports()
        else:
            until(lambda: any("waits for this service" in each.log.read_text() for each in deployment.replicas))
        for service in (service for service in SERVICES if service != first):
            replace(deployment, service, **ahead)
    assert backend.value("SELECT count(*) FROM dead_letters") == 0
    assert {report.rules_version for report in load.reports} == {RULES_VERSION, NEXT_RULES}
    assert load.reports[-1].setup.local_models == fingerprint()
    # No stage worked on what newer rules had made.
    applied = """
        SELECT array_agg(CAST(CAST(versions AS json) ->> 'rules' AS int) ORDER BY step)
        FROM steps WHERE result IS NOT NULL OR stage = 'publish' GROUP BY run_id
    """
    assert all(rules == sorted(rules) for (rules,) in backend.sql(applied))


def test_one_service_runs_ahead_with_a_new_migration_and_a_new_event_field_and_is_rolled_back(deployment, tmp_path):
    backend, ahead = deployment.backend, next_release(tmp_path / "next")
    environment = {**os.environ, **backend.environment}
    backend.sql("""
        CREATE TABLE sent (subject text, body text);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS
            $$ BEGIN INSERT INTO public.sent VALUES (NEW.subject, NEW.body); RETURN NEW; END $$;
        CREATE TRIGGER note AFTER INSERT ON outbox FOR EACH ROW EXECUTE FUNCTION note()
    """)
    deployment.start()
    with Load(deployment).running() as load:
        (old,), (new,) = deployment.of("verify"), deployment.start("verify", wait=False, **ahead)
        until(lambda: "waiting for the migration" in new.log.read_text())
        load.wait_for_more_reports()
        assert not new.ready()
        subprocess.run(MIGRATE, env={**environment, **ahead}, check=True)
        until(new.ready)
        load.wait_for_more_reports()
        assert deployment.stop(old, signal.SIGTERM) == 0
        load.wait_for_more_reports()
        subprocess.run(MIGRATE, env=environment, check=True)
        replace(deployment, "verify")
    assert backend.value("SELECT count(*) FROM runs WHERE urgency = 7") > 0
    heard = backend.sql("SELECT body FROM sent WHERE subject = 'citeproof.work.v1.synthesize.stage.queued'")
    assert {json.loads(body)["data"].get("urgency") for (body,) in heard} == {None, 7}


def test_a_restored_backup_opens_every_report_and_finishes_the_runs_in_hand(deployment, postgres_url, tmp_path):
    backend, client, programs = deployment.backend, deployment.client(), postgres_folder(None, print)
    deployment.start()
    (tmp_path / "ferry.txt").write_text(f"{fact(0)} It sails from Torpoint — 渡し船.")
    client.add(tmp_path / "ferry.txt")
    reports = [client.check(fact(0)), client.check(fact(1)), client.ask("How many passengers did the ferry carry?")]
    reports += [client.ground(fact(number), [fact(1)]) for number in range(3)]
    reports += [(other := deployment.client("globex")).ground(fact(0), [fact(0)])]
    deployment.stop(*deployment.of("verify"))
    unfinished = client.start("ground", {"sentence": fact(9), "passages": [fact(9)]}).run_id
    until(lambda: client.state(unfinished).stage == "verify")

    dump = tmp_path / "citeproof.dump"
    subprocess.run([programs / "pg_dump", "--format=custom", f"--file={dump}", backend.database_url], check=True)
    for replica in list(deployment.replicas):
        deployment.stop(replica)
    backend.nats.stop()
    shutil.rmtree(backend.nats.folder / "jetstream")
    backend.nats.start()
    restored = new_database(postgres_url, template="template0")
    subprocess.run(
        [programs / "pg_restore", "--no-owner", "--no-acl", "--single-transaction", f"--dbname={restored}", dump],
        check=True,
    )
    subprocess.run(MIGRATE, env={**os.environ, "CITEPROOF_DATABASE_URL": restored}, check=True)
    deployment.start(CITEPROOF_DATABASE_URL=restored)

    assert [*(client.report(r.run_id) for r in reports[:-1]), other.report(reports[-1].run_id)] == reports
    quotes = [(report, item) for report in reports[:-1] for claim in report.claims for item in claim.evidence]
    assert quotes
    for report, item in quotes:
        (source,) = (source for source in report.sources if source.ref == item.source_ref)
        assert client.text(source.document_id)[item.start : item.end] == item.quote
    assert client.wait(unfinished).verdict == "SUPPORTED"
    assert client.search("Torpoint").hits
