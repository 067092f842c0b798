import asyncio
import json
import shutil
from collections import Counter
from datetime import timedelta

import pytest
from psycopg import OperationalError

from citeproof_admission import bootstrap as admission
from citeproof_admission import sweeps
from citeproof_contracts.events import RunCancelled, StageQueued, work_subject
from citeproof_contracts.runs import Stage
from citeproof_contracts.stages import Question
from citeproof_runtime.failures import RetryableError, TerminalError
from citeproof_runtime.messaging import dead_letters
from citeproof_runtime.messaging.outbox import messages_for
from citeproof_runtime.resources import Resources
from tests.support.hosting import calling_as, hosting
from tests.support.stub_stages import empty, stub_services
from tests.support.upstream import GROUND, Upstream, requested
from tests.support.waiting import eventually

STAGES = ["gather", "verify", "synthesize", "publish"]


class Stages:
    """Empty stages that count their calls. `verify` is whatever the test makes it."""

    def __init__(self, verify=None):
        self.calls, self._verify = Counter(), verify

    async def __call__(self, job):
        self.calls[job.stage] += 1
        if job.stage is Stage.VERIFY and self._verify:
            await self._verify(job)
        return await empty(job)

    def hosted(self, resources):
        return hosting(resources, admission.build, *stub_services(self))


def raising(*errors):
    left = list(errors)

    async def verify(_):
        if left:
            raise left.pop(0)

    return verify


class Gate:
    def __init__(self):
        self.reached, self.open = asyncio.Event(), asyncio.Event()

    async def __call__(self, _):
        self.reached.set()
        await self.open.wait()


async def start(http, sentence="The ferry runs daily.", tenant="acme"):
    body = {**GROUND, "input": {**GROUND["input"], "sentence": sentence}}
    return (await http.post("/v1/runs", json=body, headers=calling_as(tenant))).json()["run_id"]


async def ended(http, run_id, tenant="acme"):
    return (await http.get(f"/v1/runs/{run_id}?wait=60", headers=calling_as(tenant))).json()


async def test_a_run_is_accepted_progresses_and_is_published_under_one_correlation_id(resources, backend):
    async with Stages().hosted(resources), Upstream(backend, "acme") as app:
        await app.send(requested(correlationid="order-7"))
        events = [await app.next() for _ in range(6)]
    assert Counter(event["type"].split(".")[2] for event in events) == {"accepted": 1, "progressed": 4, "published": 1}
    assert {event["correlationid"] for event in events} == {"order-7"}
    assert backend.value("SELECT array_agg(stage ORDER BY step) FROM steps") == STAGES


async def test_a_repeated_message_does_no_stage_again(resources, backend):
    gate = Gate()
    stages = Stages(gate)
    async with stages.hosted(resources) as http:
        run_id = await start(http)
        await gate.reached.wait()
        for stage in STAGES:
            async with resources.outbox.transaction() as transaction:
                transaction.emit("acme", StageQueued(run_id=run_id, stage=stage))
        gate.open.set()
        assert (await ended(http, run_id))["status"] == "published"
    assert stages.calls == dict.fromkeys(STAGES, 1)


@pytest.mark.parametrize(
    ("errors", "status", "code", "attempts"),
    [
        ([RetryableError("busy")] * 2, "published", None, 3),
        ([RetryableError("busy")] * 3, "failed", "provider_unavailable", 3),
        ([TerminalError("research_not_configured", "no key")], "failed", "research_not_configured", 1),
        ([ConnectionError(), KeyError("bug"), KeyError("bug")], "failed", "internal_error", 3),
    ],
)
async def test_errors_are_sorted_by_whether_retrying_can_help(resources, errors, status, code, attempts):
    stages = Stages(raising(*errors))
    async with stages.hosted(resources) as http:
        run = await ended(http, await start(http))
    assert (run["status"], run["error"] and run["error"]["code"], stages.calls["verify"]) == (status, code, attempts)


async def test_a_retry_waits_as_long_as_the_provider_asks(resources, backend):
    async with Stages(raising(RetryableError("busy", retry_after=500))).hosted(resources) as http:
        await start(http)
        await eventually(lambda: backend.value("SELECT queued_at > now() + interval '400 s' FROM runs"))


async def test_a_database_outage_uses_no_attempts(resources):
    async with Stages(raising(*[OperationalError()] * 5)).hosted(resources) as http:
        assert (await ended(http, await start(http)))["status"] == "published"


async def test_a_stored_error_is_bounded_and_cleared_of_secrets(resources):
    message = "postgresql://me:hunter2@db/x Bearer abcdefghijkl api_key=sk-ant-0123456789 " + "x" * 9_000
    async with Stages(raising(TerminalError("bad", message))).hosted(resources) as http:
        stored = (await ended(http, await start(http)))["error"]["message"]
    assert len(stored) <= 500
    assert not any(secret in stored for secret in ("hunter2", "abcdefghijkl", "0123456789"))


async def test_a_redelivered_stage_resumes_after_its_last_checkpoint(resources):
    researched = []

    async def verify(job):
        for ref in "abc":

            async def work(ref=ref):
                researched.append(ref)
                if researched == ["a", "b", "c"]:
                    raise RetryableError("busy")
                return Question(ref=ref, text=ref)

            assert (await job.checkpointed(ref, Question, work)).text == ref

    async with Stages(verify).hosted(resources) as http:
        assert (await ended(http, await start(http)))["status"] == "published"
    assert researched == ["a", "b", "c", "c"]


async def test_a_worker_that_lost_its_lease_cannot_write(resources, backend):
    async def overtaken(job):
        if job.lease == 2:
            backend.sql("UPDATE runs SET lease = lease + 1, leased_until = NULL")

    stages = Stages(overtaken)
    async with stages.hosted(resources) as http:
        await ended(http, await start(http))
    assert stages.calls["verify"] == 2
    assert backend.value("SELECT array_agg(stage ORDER BY step) FROM steps") == STAGES


async def test_a_lease_is_renewed_for_as_long_as_the_stage_takes(backend):
    stages = Stages(lambda _: asyncio.sleep(2.5))
    quick = backend.settings(lease_seconds=1)
    async with stages.hosted(Resources.of(quick)) as http, stages.hosted(Resources.of(quick)):
        await ended(http, await start(http))
    assert stages.calls["verify"] == 1


async def test_a_run_cancelled_during_its_last_stage_is_never_published(resources, backend):
    gate = Gate()

    async def stage(job):
        if job.stage is Stage.PUBLISH:
            await gate(job)
        return await empty(job)

    async with hosting(resources, admission.build, *stub_services(stage)) as http, Upstream(backend, "acme") as app:
        run_id = await start(http)
        await gate.reached.wait()
        assert (await http.post(f"/v1/runs/{run_id}/cancel")).json()["status"] == "cancelled"
        gate.open.set()
        await app.next("run.cancelled")
    assert backend.sql("SELECT status, (SELECT count(*) FROM reports) FROM runs") == [("cancelled", 0)]


async def test_stopping_lets_the_work_in_hand_finish(resources, backend):
    gate = Gate()
    async with Stages(gate).hosted(resources) as http:
        await start(http)
        await gate.reached.wait()
        asyncio.get_running_loop().call_later(0.3, gate.open.set)
    assert backend.sql("SELECT stage, leased_until FROM runs") == [("synthesize", None)]


async def test_unfinished_runs_are_republished_when_the_broker_loses_everything(resources, backend):
    async with hosting(resources, admission.build) as http:
        run_id = await start(http)
    backend.nats.stop()
    shutil.rmtree(backend.nats.folder / "jetstream")
    backend.nats.start()
    async with Stages().hosted(Resources.of(backend.settings())) as http:
        assert (await ended(http, run_id))["status"] == "published"


async def test_one_tenants_backlog_does_not_keep_anothers_run_waiting(backend):
    release = asyncio.Event()

    async def verify(job):
        if job.run.tenant_id == "acme":
            await release.wait()

    stages = Stages(verify)
    async with stages.hosted(Resources.of(backend.settings(concurrency=2))) as http:
        batch = [await start(http, f"Ferry {number} runs daily.") for number in range(30)]
        await eventually(lambda: stages.calls["gather"] == 30)
        assert (await ended(http, await start(http, tenant="globex"), "globex"))["status"] == "published"
        release.set()
        assert {(await ended(http, run_id))["status"] for run_id in batch} == {"published"}


async def test_a_poison_message_becomes_a_dead_letter_that_can_be_replayed(resources, backend):
    async with Stages().hosted(resources) as http:
        await resources.broker.connection.publish(work_subject("verify", "stage.queued"), b'{"tenantid":"acme"}')
        await eventually(lambda: backend.value("SELECT count(*) FROM dead_letters"))
        (letter,) = await dead_letters.list_dead_letters(resources.database)
        assert (letter.tenant_id, json.loads(letter.body)) == ("acme", {"tenantid": "acme"})
        assert (await ended(http, await start(http)))["status"] == "published"
        assert await dead_letters.remove_dead_letters(resources.database, [letter.id], replay=True) == 1
        await eventually(lambda: backend.value("SELECT count(*) FROM dead_letters WHERE id <> %s", letter.id))


async def test_an_event_that_a_crash_left_in_the_outbox_is_sent(resources, backend):
    async with hosting(resources, admission.build), Upstream(backend, "acme") as app:
        (letter,) = messages_for("acme", StageQueued(run_id="r", stage="verify"))
        backend.sql(
            "INSERT INTO outbox (id, subject, body, created_at) VALUES (%s, %s, %s, now() - interval '1 hour')",
            *(letter.id, "citeproof.stored.acme.run.progressed", letter.body),
        )
        assert (await app.next())["id"] == letter.id
        await eventually(lambda: backend.value("SELECT count(*) FROM outbox") == 0)


@pytest.mark.parametrize(
    ("lease", "age", "code"),
    [(1, 29, None), (1, 31, "run_stalled"), (None, 359, None), (-1, 359, None), (None, 361, "never_started")],
    ids=["working", "hung", "between stages", "its worker died", "never taken"],
)
async def test_the_sweep_fails_runs_whose_worker_is_silent_and_lets_others_wait(resources, backend, lease, age, code):
    async with hosting(resources, admission.build) as http:
        await start(http)
        backend.sql(
            "UPDATE runs SET status = 'running', leased_until = now() + %s::interval, heartbeat_at = now() - %s",
            *(lease and timedelta(minutes=lease), timedelta(minutes=age)),
        )
        await sweeps.fail_stuck(resources)
    assert backend.value("SELECT error->>'code' FROM runs") == code


async def test_progress_resumes_after_the_last_event_id(resources):
    async with Stages().hosted(resources) as http:
        run_id = await start(http)
        whole = (await http.get(f"/v1/runs/{run_id}/events")).text
        rest = (await http.get(f"/v1/runs/{run_id}/events", headers={"Last-Event-ID": "2"})).text
        after_end = await http.get(f"/v1/runs/{run_id}/events", headers={"Last-Event-ID": "end"})

    def ids(stream):
        return [line[4:] for line in stream.splitlines() if line.startswith("id: ")]

    assert (ids(whole), ids(rest), after_end.status_code) == (["1", "2", "3", "4", "end"], ["3", "4", "end"], 204)


async def test_a_service_may_send_only_the_events_that_it_declares(resources):
    async with Stages().hosted(resources):
        with pytest.raises(LookupError, match=r"run\.cancelled"):
            async with resources.for_service("verify").outbox.transaction() as transaction:
                transaction.emit("acme", RunCancelled(run_id="r"))
