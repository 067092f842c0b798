"""Real runs, uploads and removals through two replicas of each service, with a paid provider, while everything breaks.

`make chaos` drives 1,000 runs; the test suite, a few dozen.
"""

import json
import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count

import pytest

from citeproof_client import CiteproofError
from tests.chaos.faults import Faults
from tests.chaos.library import Library
from tests.chaos.retries import with_retries
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.model_server import Failure
from tests.support import backends
from tests.support.deployment import Deployment
from tests.support.waiting import until

RUNS = int(os.environ.get("CITEPROOF_TEST_CHAOS_RUNS", 48))
SEED = int(os.environ.get("CITEPROOF_TEST_CHAOS_SEED", 1))
MIN_FAULTS, CONCURRENCY = 8, 12
# Triggers record what the product does not keep: every committed event, when each reply was journalled, and when each
# document was deleted.
AUDIT_TRIGGERS = """
CREATE TABLE told (event jsonb);
CREATE TABLE journalled (call_id text, at timestamptz);
CREATE TABLE deleted_documents (document_id text, at timestamptz);
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
    AS 'BEGIN INSERT INTO public.told VALUES (NEW.body::jsonb); RETURN NULL; END';
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
    AS 'BEGIN INSERT INTO public.journalled VALUES (NEW.id, clock_timestamp()); RETURN NULL; END';
CREATE FUNCTION note_deletion() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
    AS 'BEGIN INSERT INTO public.deleted_documents VALUES (OLD.id, clock_timestamp()); RETURN NULL; END';
CREATE TRIGGER note_deletion AFTER DELETE ON documents FOR EACH ROW EXECUTE FUNCTION note_deletion();
CREATE TRIGGER tell AFTER INSERT ON outbox FOR EACH ROW EXECUTE FUNCTION tell();
CREATE TRIGGER note AFTER UPDATE ON calls FOR EACH ROW WHEN (NEW.reply IS NOT NULL) EXECUTE FUNCTION note();
"""


def log_of(number):
    return f"Ferry {number} carried {number + 300} passengers in May. It sails from Skarn."


def request(number, sources):
    if number % 2:
        return "brief", {"question": f"How many passengers did ferry {number} carry in May?", **sources}
    return "check", {"claim": f"Ferry {number} had {number + 300} passengers, and it sails from Skarn.", **sources}


def drive(clients, library, number):
    """Start a run, then wait for it or sometimes cancel it. Return its id and whether it was cancelled.

    Every third run reads a file that is first uploaded to a collection, and may be removed while the run is in flight.
    """
    client, chance = clients[number % len(clients)], random.Random(f"{SEED} {number}")
    sources, document_id, to_remove = {"documents": [{"id": "log", "text": log_of(number)}]}, None, False
    if number % 3 == 0:
        collection, document_id, to_remove = library.add(client, number, log_of(number), chance)
        sources = {"collection": collection}
    run_id = with_retries(client.start, *request(number, sources), "standard", f"run-{number}").run_id
    if document_id:
        library.read_by[run_id] = document_id
    if to_remove:
        time.sleep(chance.choice([0, chance.random()]))
        library.remove(client, collection, document_id)
    if chance.random() < 0.1:
        time.sleep(chance.random())
        with suppress(CiteproofError):
            return with_retries(client.cancel, run_id).run_id, True
    until(lambda: with_retries(client.state, run_id, 5).finished_at, 300)
    return run_id, False


@pytest.fixture
def chaos(tmp_path):
    with ExitStack() as stack:
        postgres = backends.start_postgres(tmp_path / "postgres")
        stack.callback(postgres.stop)
        backend = backends.Backend.start(postgres.url, tmp_path / "nats")
        stack.callback(backend.nats.stop)
        backend.sql(AUDIT_TRIGGERS)
        claude, rng = stack.enter_context(FakeAnthropic()), random.Random(SEED)
        overloaded = Failure(529, "overloaded_error", "Overloaded")
        claude.respond = lambda _: overloaded if rng.random() < 0.02 else time.sleep(rng.random() / 2)
        deployment = Deployment(backend, tmp_path)
        stack.callback(deployment.close)
        deployment.environment |= claude.environment
        deployment.start(replicas=2)
        yield deployment, Faults(SEED, deployment, postgres), claude


@pytest.mark.timeout(600 + 3 * RUNS)
def test_every_run_ends_once_and_the_money_adds_up(chaos):
    deployment, faults, claude = chaos
    backend, injected, library = deployment.backend, Counter(), Library()
    clients = [deployment.client(tenant) for tenant in backends.TENANTS]
    with ThreadPoolExecutor(CONCURRENCY) as pool:
        numbers, driven = count(), []
        for fault in faults.schedule():
            # Start new runs before each fault, so that it hits work in progress.
            until(lambda: sum(not run.done() for run in driven) <= CONCURRENCY / 2, 300)
            share = min(RUNS // MIN_FAULTS, 2 * CONCURRENCY, RUNS - len(driven))
            if not share:
                break
            driven.extend(pool.submit(drive, clients, library, next(numbers)) for _ in range(share))
            time.sleep(0.7)
            fault()
            injected[fault.__name__] += 1
        cancelled = dict(run.result() for run in driven)
    until(lambda: not backend.value("SELECT count(*) FROM outbox"))

    statuses = dict(backend.sql("SELECT id, status FROM runs"))
    assert statuses.keys() == cancelled.keys()
    assert len(statuses) == RUNS
    assert set(statuses.values()) <= {"published", "partial", "cancelled"}
    terminal = backend.sql(
        "SELECT event#>>'{data,run_id}', split_part(event->>'type', '.', 3) FROM told "
        "WHERE event->>'type' ~ 'run.(published|failed|cancelled)'"
    )
    assert sorted(terminal) == sorted((run, status.replace("partial", "published")) for run, status in statuses.items())
    assert all(statuses[run] == "cancelled" for run, granted in cancelled.items() if granted)
    reported = {run for (run,) in backend.sql("SELECT run_id FROM reports")}
    assert reported == {run for run, status in statuses.items() if status != "cancelled"}
    assert backend.sql("SELECT 1 FROM steps GROUP BY run_id, stage, question_ref HAVING count(*) > 1") == []
    assert backend.sql("SELECT reason FROM dead_letters") == []

    paid_again = """
        SELECT later.id FROM calls first JOIN journalled j ON j.call_id = first.id
        JOIN calls later USING (run_id, key) WHERE later.created_at > j.at
    """
    assert backend.sql(paid_again) == []
    assert backend.value("SELECT sum(cost_usd) FROM runs") == backend.value("SELECT sum(cost_usd) FROM calls")
    metered = Counter(cost for (cost,) in backend.sql("SELECT cost_usd FROM calls WHERE outcome = 'replied'"))
    unknown = backend.sql("SELECT cost_usd, estimate_usd FROM calls WHERE outcome = 'unknown'")
    unmetered = Counter(claude.charges) - metered
    assert metered.total() > RUNS / 4
    assert metered <= Counter(claude.charges)
    assert all(cost == estimate for cost, estimate in unknown)
    assert unmetered.total() <= len(unknown)
    assert sum(unmetered.elements()) <= sum(cost for cost, _ in unknown)

    figures = {
        "runs": Counter(statuses.values()),
        "faults": injected,
        "uploads": library.check(deployment),
        "calls": {"billed": len(claude.charges), "metered": metered.total(), "charged their estimate": len(unknown)},
        "usd": {"billed": claude.bill, "metered": backend.value("SELECT sum(cost_usd) FROM runs")},
    }
    print(json.dumps(figures, default=str))
